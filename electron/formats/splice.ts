// Edits that replace ranges of a file's bytes, and leave every other byte alone.
import { SlotkeeperError } from '../../shared/errors.ts';
import { MAX_BYTES, tooLarge } from '../../shared/limits.ts';
import { msg } from '../../shared/messages/text.ts';
import { getChild, isSequence, type Branch, type Edit, type Node } from '../../shared/values/node.ts';
import { locateEdit } from '../../shared/values/pointer.ts';
import { getTypeLabel } from '../../shared/values/type-names.ts';
import { withChecksumRepaired } from '../wrappers/checksums.ts';
import { asBuffer } from '../wrappers/wrapper.ts';
import { cannotHold, MemberBranch, type Splice } from './branch.ts';
import type { Content } from './format.ts';

export type { Splice } from './branch.ts';

/** The ranges may come in any order, and do not overlap. */
export function applySplices(bytes: Uint8Array, splices: readonly Splice[]): Buffer {
  const parts: Uint8Array[] = [];
  let kept = 0;
  for (const { start, end, bytes: added } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    parts.push(bytes.subarray(kept, start), typeof added === 'string' ? Buffer.from(added) : added);
    kept = end;
  }
  parts.push(bytes.subarray(kept));
  if (parts.reduce((size, part) => size + part.length, 0) > MAX_BYTES) throw tooLarge();
  return Buffer.concat(parts);
}

export interface Details {
  /** Shown in place of the format's label. */
  label?: Content['label'];
  sieve?(bytes: Buffer, text: string): ReturnType<NonNullable<Content['sieve']>>;
  /** Whether bytes of the game's own follow the values. They may be a checksum. */
  hasRest?(root: Node): boolean;
  /** Makes the edit that sets the outermost value. */
  setRoot?(value: Node, root: Node, bytes: Buffer): readonly Splice[];
}

/** The outermost value of a document that a value of the file holds, such as JSON in a string. */
class Embedded extends MemberBranch {
  constructor(
    readonly document: Content,
    readonly rewrite: (bytes: Uint8Array) => readonly Splice[],
  ) {
    const root = document.root as Branch;
    const { kind, typeName, size } = root;
    const key = isSequence(root) ? undefined : (index: number) => root.keyAt(index);
    const insert = root.flexible ? () => [] : undefined;
    super({ kind, typeName, size, key, insert, at: (index) => root.at(index), blanks: (index) => root.blanks(index) });
  }
}

/** Edits inside it go to `document`, whose root is a branch, and `rewrite` puts the result into the file. */
export function embedDocument(document: Content, rewrite: Embedded['rewrite']): Node {
  return new Embedded(document, rewrite);
}

export function embeddedBytes(node: Node): Uint8Array | undefined {
  return node instanceof Embedded ? node.document.bytes() : undefined;
}

function splicesFor(root: Node, edit: Edit): readonly Splice[] {
  let node: Node | undefined = root;
  for (const [depth, segment] of edit.path.entries()) {
    if (node instanceof Embedded)
      return node.rewrite(node.document.apply({ ...edit, path: edit.path.slice(depth) }).bytes());
    node = getChild(node, segment);
  }
  const { parent, index, key } = locateEdit(root, edit);
  const members = parent instanceof MemberBranch ? parent.members : undefined;
  let splices;
  if (edit.op === 'set') splices = members?.set?.(index, edit.value);
  else if (edit.op === 'insert') splices = members?.insert?.(index, key, edit.value);
  else splices = edit.op === 'remove' ? members?.remove?.(index) : members?.rename?.(index, edit.to);
  if (splices) return splices;
  throw new SlotkeeperError(
    'fixed-shape',
    msg('This change cannot be made to a member of {type}.', { type: getTypeLabel(parent.typeName) }),
  );
}

/** The content of a format whose branches say how to splice each edit in. The result is then read afresh. */
export function splicedDocument(content: Uint8Array, read: (bytes: Buffer) => Node, details: Details = {}): Content {
  const bytes = asBuffer(content);
  const root = read(bytes);
  const document: Content = {
    label: details.label,
    root,
    bytes: () => bytes,
    sieve: details.sieve?.bind(details, bytes),
    apply(edit) {
      const isWhole = edit.op === 'set' && edit.path.length === 0;
      if (isWhole && !details.setRoot) throw cannotHold(edit.value);
      const edited = applySplices(
        bytes,
        (isWhole && details.setRoot?.(edit.value, root, bytes)) || splicesFor(root, edit),
      );
      if (edited.equals(bytes)) return document;
      return splicedDocument(details.hasRest?.(root) ? withChecksumRepaired(bytes, edited) : edited, read, details);
    },
  };
  return document;
}
