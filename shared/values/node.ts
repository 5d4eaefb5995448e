import type { Text } from '../messages/text.ts';

/** What a leaf accepts. Plain data, so the window checks typing by the same rules as the core. */
export interface LeafType {
  /** Shown to the user and printed by `find`: `string`, `int`, `float`, `DateTime`, an enum's name. */
  name: string;
  input: 'text' | 'integer' | 'number' | 'boolean' | 'date' | 'bytes' | 'none';
  /** Inclusive bounds of an integer or a number, in decimal. */
  min?: string;
  max?: string;
  /** A number that may not be NaN or infinite. */
  finite?: boolean;
  /** Text of exactly this many UTF-16 units. */
  length?: number;
  /** The file states no type, and this one is only what the value looks like. */
  guessed?: boolean;
}

/**
 * A value without children. It is carried as text so that no digit is rounded on its way:
 * numbers in JSON's syntax (or `NaN`, `Infinity`, `-Infinity`), `true` or `false`, dates in ISO 8601
 * (without a zone where the file has none), bytes as lowercase hex, and `null` or `undefined`.
 */
export interface Leaf {
  readonly kind: 'leaf';
  readonly type: LeafType;
  readonly text: string;
  /** Bytes only. Read this in place of `text`, which may be large and made on demand. */
  readonly bytes?: Uint8Array;
  /** Only for a file in a game's own format. */
  readonly places?: OffsetBranch;
}

/** The numbers and ranges in some bytes. It lists none, but has any whose key names it: `0x1A4:int32`. */
export interface OffsetBranch extends Branch {
  /** Undefined where too much differs for ranges to say anything. */
  changesSince(older: Uint8Array): PlaceChange[] | undefined;
  /** The key, in these bytes, of the value that has `key` in `source`. Undefined if its offset is ambiguous. */
  followKey(key: string, source: Uint8Array): string | undefined;
}

export interface PlaceChange {
  key: string;
  before: Leaf;
  after: Leaf;
}

/** A value with children. Immutable, and may make its children on demand. */
export interface Branch {
  readonly kind: 'object' | 'map' | 'list' | 'set';
  /** Shown to the user: `object`, `array`, `Map`, `Game_Party`, `List<Weapon>`. */
  readonly typeName: string;
  readonly size: number;
  /** Whether children can be inserted, removed and, in objects and maps, renamed. */
  readonly flexible: boolean;
  /** Present where several paths reach this one value, which may form a cycle. Unique in its document. */
  readonly sharedId?: string;
  /** On a reference to a shared value: the pointer to the one place where walks go into it. */
  readonly home?: string;
  /** The JavaScript value that it shows, if it shows one. */
  readonly plain?: object;
  /** Of an instance that a game saved through the library. */
  readonly className?: string;
  /** A list whose positions are ids: its items never move, and a missing one is null and can be set. */
  readonly holdsIds?: boolean;
  /** A child's pointer segment, unique in this branch: a position, a property name, or a map's `keySegment`. */
  keyAt(index: number): string;
  at(index: number): Node;
  /** The position of the child with this segment, or -1. */
  indexOf(key: string): number;
  /**
   * One fresh value of each type that the child at `index` may be changed to or, without an index, that may be
   * inserted. Empty where the type is fixed.
   */
  blanks(index?: number): readonly Node[];
  /** A shortcut for diffs: how many children at each end are certainly equal in `other`, with equal keys. */
  equalEnds?(other: Branch): { head: number; tail: number };
}

export type Node = Leaf | Branch;

/** The segments of a pointer. */
export type Path = readonly string[];

/**
 * `value` may come from any document: a format copies its own nodes faithfully, reads others through `Node`, and
 * refuses what the place cannot hold.
 */
export type Edit =
  | { op: 'set'; path: Path; value: Node }
  /** The last segment is the new position or key. A new key goes to position `at`, or last. */
  | { op: 'insert'; path: Path; value: Node; at?: number }
  | { op: 'remove'; path: Path }
  | { op: 'rename'; path: Path; to: string };

/** An immutable tree of values. */
export interface Document {
  readonly root: Node;
  /** The edited document. Throws a `SlotkeeperError` for an edit that the format cannot hold. */
  apply(edit: Edit): this;
  /**
   * A shortcut for searches: given a branch of this document, the ascending positions of the children whose key or
   * content may hold `text` in any letter case, or undefined for all of them.
   */
  sieve?(text: string): (branch: Branch) => Iterable<number> | undefined;
}

/** The values of one object of a slot, with the bytes that they are saved as. */
export interface ObjectDocument extends Document {
  /** In English: `JSON`, `base64 › XOR › JSON`. */
  readonly format: string;
  /** A file's `format`, as the user is shown it. */
  readonly label?: Text;
  /** The ids of a file's wrappers, outermost first, and then of its format. */
  readonly chain?: readonly string[];
  /** The documents that share values with this one, and this one. An edit gives new ones, in the same order. */
  readonly peers?: readonly ObjectDocument[];
  /** Why there are only bytes to show. */
  readonly unreadable?: { code: string; text: Text };
  /** What the user should know before saving an edit. */
  readonly caution?: Text;
  /** Without edits, exactly the bytes that were read. */
  bytes(): Uint8Array;
}

export function getTypeName(node: Node): string {
  return node.kind === 'leaf' ? node.type.name : node.typeName;
}

/** Whether children are addressed by position. */
export function isSequence(node: Node): boolean {
  return node.kind === 'list' || node.kind === 'set';
}

export function listKeys(branch: Branch): string[] {
  return Array.from({ length: branch.size }, (_, index) => branch.keyAt(index));
}

export function getChild(node: Node | undefined, key: string): Node | undefined {
  const parent = node && getInnerNode(node);
  if (!parent || parent.kind === 'leaf') return undefined;
  const index = parent.indexOf(key);
  return index < 0 ? undefined : parent.at(index);
}

/** What a path's next segment is looked up in. */
export function getInnerNode(node: Node): Node {
  return (node.kind === 'leaf' && node.places) || node;
}

export function isOffsetPath(path: Path): boolean {
  return /^0x[\dA-F]+:\w+$/.test(path.at(-1) ?? '');
}

/** `indexOf` for a list of this size. */
export function parseIndex(key: string, size: number): number {
  return /^(0|[1-9]\d*)$/.test(key) && Number(key) < size ? Number(key) : -1;
}
