import { withLocation, SlotkeeperError } from '../../../shared/errors.ts';
import { msg, type Text } from '../../../shared/messages/text.ts';
import { diffNodes, type Difference, type DiffOptions } from '../../../shared/values/diff.ts';
import {
  getInnerNode,
  type Branch,
  type Document,
  type Edit,
  type Node,
  type ObjectDocument,
  type Path,
} from '../../../shared/values/node.ts';
import { plainBlanks, toNode } from '../../../shared/values/plain.ts';
import { findNode, locateEdit, toPointer } from '../../../shared/values/pointer.ts';
import { searchNodes, type Hit, type SearchOptions } from '../../../shared/values/search.ts';
import { isBackup } from '../../engines/generic/companions.ts';
import type { NativeSaves, Game, ObjectChanges, SlotContent } from '../game.ts';

/** An object as it was read, with its digest, or as it was edited, without. */
interface Member {
  readonly digest?: string;
  open(): ObjectDocument;
}

/** A whole object that is put back or copied keeps its format, which its root alone does not tell. */
const documentOfRoot = new WeakMap<Node, ObjectDocument>();

function rootOf(member: Member): Node {
  const document = member.open();
  const { root } = document;
  documentOfRoot.set(root, document);
  return root;
}

/** A list of ids that is too short grows by nulls, as the game's own would. */
function grownTo(document: ObjectDocument, path: Path): ObjectDocument {
  const above = path.slice(0, -1);
  const list = findNode(document.root, above);
  if (!list || list.kind === 'leaf' || !list.holdsIds) return document;
  for (let size = list.size; size <= Number(path.at(-1)); size++) {
    document = document.apply({ op: 'insert', path: [...above, String(size)], value: toNode(null) });
  }
  return document;
}

/** An edit to what several objects share is an edit to each of them. */
function carryToPeers(members: [string, Member][], { peers = [] }: ObjectDocument, edited: ObjectDocument): void {
  for (const entry of peers.length > 1 ? members : []) {
    const peer = edited.peers?.[peers.indexOf(entry[1].open())];
    if (peer) entry[1] = { open: () => peer };
  }
}

/** A slot's objects as one tree, in which a pointer's first segment is the object's name. */
export class SlotDocument implements Document {
  readonly root: Branch;
  readonly #members: ReadonlyMap<string, Member>;
  readonly #newObject?: NativeSaves['newObject'];

  constructor(members: ReadonlyMap<string, Member>, newObject?: NativeSaves['newObject']) {
    this.#members = members;
    this.#newObject = newObject;
    const names = [...members.keys()];
    this.root = {
      kind: 'object',
      typeName: 'slot',
      size: names.length,
      flexible: newObject !== undefined,
      keyAt: (index) => names[index] as string,
      at: (index) => rootOf(members.get(names[index] as string) as Member),
      indexOf: (name) => names.indexOf(name),
      blanks: () => (newObject ? plainBlanks() : []),
    };
  }

  object(name: string): ObjectDocument | undefined {
    return this.#members.get(name)?.open();
  }

  /** Files bear their slot's name, as `save1.dat` and `save1.png` do. Those that differ only so compare as one object. */
  namedLike(other: SlotDocument): SlotDocument {
    const onlyIn = (a: SlotDocument, b: SlotDocument) => [...a.#members.keys()].filter((name) => !b.#members.has(name));
    const [own, theirs] = [onlyIn(this, other), onlyIn(other, this)];
    const isSingle = this.#members.size === 1 && other.#members.size === 1;
    const endingOf = (name: string) => /(\.\w+|_[a-z]+)?$/.exec(name)?.[0];
    const partnerOf = (name: string) => {
      const alike = (names: string[]) => names.filter((one) => isSingle || endingOf(one) === endingOf(name));
      const isPair = own.includes(name) && alike(own).length === 1 && alike(theirs).length === 1;
      return isPair && (isSingle || !this.#newObject) ? (alike(theirs)[0] as string) : name;
    };
    return new SlotDocument(
      new Map(Array.from(this.#members, ([name, one]) => [partnerOf(name), one])),
      this.#newObject,
    );
  }

  apply(edit: Edit): this {
    const [name, ...inside] = edit.path;
    if (name === undefined) {
      throw new SlotkeeperError('bad-pointer', msg("A pointer starts with an object's name."));
    }
    const members = [...this.#members];
    const { index } = locateEdit(this.root, inside.length ? { op: 'set', path: [name], value: this.root } : edit);
    const member = members[index]?.[1] as Member;
    try {
      if (inside.length) members[index] = [name, this.#edited(member.open(), edit)];
      else if (edit.op === 'remove') members.splice(index, 1);
      else if (edit.op === 'rename') members[index] = [edit.to, member];
      else if (edit.op === 'insert') members.splice(index, 0, [name, this.#whole(edit.value, member)]);
      else members[index] = [name, this.#whole(edit.value, member)];
    } catch (error) {
      throw withLocation(toPointer(edit.path), error);
    }
    if (inside.length) carryToPeers(members, member.open(), (members[index] as [string, Member])[1].open());
    return new SlotDocument(new Map(members), this.#newObject) as this;
  }

  #edited(document: ObjectDocument, edit: Edit): Member {
    const { unreadable, root } = document;
    if (unreadable && getInnerNode(root) === root) throw new SlotkeeperError(unreadable.code, unreadable.text);
    const path = edit.path.slice(1);
    const edited = (edit.op === 'set' ? grownTo(document, path) : document).apply({ ...edit, path });
    return { open: () => edited };
  }

  #whole(value: Node, replaced: Member): Member {
    const known = documentOfRoot.get(value);
    // The copy of an object that has peers would be saved as that same object.
    const isCopy = known?.peers && [...this.#members.values()].some((member) => member.open() === known);
    const document = (isCopy ? undefined : known) ?? this.#newObject?.(value);
    return document ? { open: () => document } : this.#edited(replaced.open(), { op: 'set', path: [''], value });
  }

  /** What has to be written to turn `base` into this. */
  changesSince(base: SlotContent): ObjectChanges {
    const changes = new Map<string, ObjectDocument | undefined>();
    for (const name of base.objects.keys()) if (!this.#members.has(name)) changes.set(name, undefined);
    for (const [name, member] of this.#members) if (member !== base.objects.get(name)) changes.set(name, member.open());
    return changes;
  }

  /** What the user should know before the edits are saved. */
  cautions(): Text[] {
    const edited = [...this.#members.values()].filter(({ digest }) => digest === undefined);
    return [...new Set(edited.flatMap((member) => member.open().caution ?? []))];
  }

  search(text: string, { limit = Infinity, branches }: SearchOptions = {}): Hit[] {
    let hits: Hit[] = [];
    for (const [name, member] of this.#members) {
      if (hits.length >= limit) break;
      const document = member.open();
      const { root } = document;
      const byName = name.toLowerCase().includes(text.toLowerCase()) && (branches || root.kind === 'leaf');
      if (byName) hits.push({ path: [name], node: root });
      if (byName && root.kind === 'leaf') continue;
      const inside = searchNodes(document, text, { limit: limit - hits.length, branches });
      hits = hits.concat(inside.map(({ path, node }) => ({ path: [name, ...path], node })));
    }
    return hits;
  }

  /** The changes from this to `after`. Objects with equal bytes are not even parsed. */
  diff(after: SlotDocument, limit = Infinity, holdsIds?: DiffOptions['holdsIds']): Difference[] {
    let changes: Difference[] = [];
    const names = [...new Set([...after.#members.keys(), ...this.#members.keys()])];
    const saves = names.filter((name) => !isBackup(name));
    const isChanged = (name: string) => this.#members.get(name)?.digest !== after.#members.get(name)?.digest;
    // The backups of a single file only repeat its earlier changes.
    for (const name of saves.length === 1 && saves.every(isChanged) ? saves : names) {
      const [a, b] = [this.#members.get(name), after.#members.get(name)];
      if (changes.length >= limit || a === b || (a?.digest !== undefined && a.digest === b?.digest)) continue;
      changes = changes.concat(
        diffNodes(a && rootOf(a), b && rootOf(b), { limit: limit - changes.length, base: [name], holdsIds }),
      );
    }
    return changes;
  }
}

export async function readDocument(game: Game, slot: string, version?: number): Promise<SlotDocument> {
  return new SlotDocument((await game.read(slot, version)).objects, game.native?.newObject);
}
