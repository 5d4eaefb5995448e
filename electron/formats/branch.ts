// Makes a `Branch` from the little that is particular to a format.
import type { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { invalidValue } from '../../shared/values/leaf.ts';
import { parseIndex, getTypeName, type Branch, type Node } from '../../shared/values/node.ts';
import { uniqueSegments } from '../../shared/values/pointer.ts';
import { getTypeLabel } from '../../shared/values/type-names.ts';

/** Replaces a range of a file's bytes. Text is written as UTF-8. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly bytes: Uint8Array | string;
}

export interface Members extends Pick<Branch, 'kind' | 'typeName' | 'size' | 'sharedId' | 'holdsIds'> {
  at(index: number): Node;
  /** For objects and maps. A repeated key is numbered. */
  key?(index: number): string;
  /** Other keys that also find the children, by position. */
  readonly aliases?: readonly string[];
  blanks?(index?: number): readonly Node[];
  /** With `range`, lets a diff skip equal children. A child's range must decide its key and its value alone. */
  readonly source?: Buffer;
  range?(index: number): readonly [start: number, end: number];
  /** How `splicedDocument` makes each edit. A branch with `insert` is flexible. */
  set?(index: number, value: Node): readonly Splice[];
  insert?(index: number, key: string, value: Node): readonly Splice[];
  remove?(index: number): readonly Splice[];
  rename?(index: number, to: string): readonly Splice[];
}

export class MemberBranch implements Branch {
  readonly kind: Branch['kind'];
  readonly typeName: string;
  readonly size: number;
  readonly flexible: boolean;
  readonly sharedId: string | undefined;
  readonly holdsIds: boolean | undefined;
  #keys?: { segments: string[]; positions: Map<string, number> };

  constructor(readonly members: Members) {
    ({ kind: this.kind, typeName: this.typeName, size: this.size } = members);
    ({ sharedId: this.sharedId, holdsIds: this.holdsIds } = members);
    this.flexible = members.insert !== undefined;
  }

  #readKeys() {
    if (this.#keys) return this.#keys;
    const keys = Array.from({ length: this.size }, (_, index) => this.members.key?.(index) as string);
    const positions = new Map<string, number>();
    keys.forEach((key, index) => positions.set(key, index));
    if (positions.size === keys.length) return (this.#keys = { segments: keys, positions });
    const unique = uniqueSegments(keys);
    return (this.#keys = { segments: [...unique.keys()], positions: unique });
  }

  at(index: number): Node {
    return this.members.at(index);
  }

  keyAt(index: number): string {
    if (!this.members.key) return String(index);
    return this.#readKeys().segments[index] as string;
  }

  indexOf(key: string): number {
    if (!this.members.key) return parseIndex(key, this.size);
    return this.#readKeys().positions.get(key) ?? this.members.aliases?.indexOf(key) ?? -1;
  }

  blanks(index?: number): readonly Node[] {
    return this.members.blanks?.(index) ?? [];
  }

  equalEnds(other: Branch): { head: number; tail: number } {
    const [a, b] = [this.members, other instanceof MemberBranch ? other.members : undefined];
    if (!a.source || !a.range || !b?.source || !b.range) return { head: 0, tail: 0 };
    const same = (mine: number, theirs: number) => {
      const [[start, end], [otherStart, otherEnd]] = [a.range!(mine), b.range!(theirs)];
      if (end - start !== otherEnd - otherStart) return false;
      // The bytes of an item do not hold its position, and a repeated key is numbered by those before it.
      if (a.source!.compare(b.source!, otherStart, otherEnd, start, end) !== 0) return false;
      return !a.key || this.keyAt(mine) === other.keyAt(theirs);
    };
    const most = Math.min(a.size, b.size);
    let [head, tail] = [0, 0];
    while (head < most && same(head, head)) head++;
    while (head + tail < most && same(a.size - 1 - tail, b.size - 1 - tail)) tail++;
    return { head, tail };
  }
}

export function createBranch(members: Members): MemberBranch {
  return new MemberBranch(members);
}

/** A view of `parent` without the child at `hidden`, if there is one. Edits go to the document that has `parent`. */
export function withoutChild(parent: Branch, hidden: number): Branch {
  const { kind, typeName, size, flexible } = parent;
  const shown = (index: number) => (index < hidden ? index : index + 1);
  return {
    kind,
    typeName,
    flexible,
    size: hidden < size ? size - 1 : size,
    keyAt: (index) => parent.keyAt(shown(index)),
    at: (index) => parent.at(shown(index)),
    blanks: (index) => parent.blanks(index === undefined ? index : shown(index)),
    indexOf(key) {
      const index = parent.indexOf(key);
      return index === hidden ? -1 : index - Number(index > hidden);
    },
  };
}

export function listChildren(parent: Branch): [key: string, child: Node][] {
  return Array.from({ length: parent.size }, (_, index) => [parent.keyAt(index), parent.at(index)]);
}

export function cannotHold(value: Node): SlotkeeperError {
  return invalidValue(
    msg('This file cannot hold a value of type {type} here.', { type: getTypeLabel(getTypeName(value)) }),
  );
}
