import { parseIndex, type Branch, type Edit, type Node } from '../../../shared/values/node.ts';
import { uniqueSegments } from '../../../shared/values/pointer.ts';
import { equalMembers } from './equal-ends.ts';
import type { Keys } from './scan.ts';
import type { Finder } from './sieve.ts';
import { joinJson, type Json, type Span } from './span.ts';
import { quoteString } from './strings.ts';

/** What one family of games means by JSON. */
export interface Dialect {
  read(span: Span): Node;
  /** The JSON for a new outermost value. */
  writeRoot(value: Node, old: Span): Json;
  /** Marks in the bytes behind which a search may find text that is not written there. */
  readonly opaque: readonly string[];
  /** Sees the outermost value before and after an edit, to refuse or to mend it. */
  settle?(before: Span, after: Span, edit: Edit): Span;
}

const FEW_KEYS = 16;
const BATCH = 1024;
const NONE: readonly number[] = [];

/** An object or array in the bytes. Each dialect says what its members are and how a value is written into it. */
export abstract class JsonBranch implements Branch {
  readonly span: Span;
  readonly kind: Branch['kind'];
  readonly typeName: string;
  readonly size: number;
  readonly flexible = true;
  /** Ascending positions in `span` of the members that are an engine's marks and no values. */
  readonly #hidden: readonly number[];

  constructor(span: Span, kind: Branch['kind'], typeName: string, hidden = NONE) {
    this.span = span;
    this.kind = kind;
    this.typeName = typeName;
    this.size = span.size - hidden.length;
    this.#hidden = hidden;
  }

  abstract at(index: number): Node;
  abstract blanks(index?: number): readonly Node[];
  /** The JSON for a value that replaces the child at `index` or, without one, is inserted. */
  protected abstract write(value: Node, index?: number): Json;

  get #keyed(): boolean {
    return this.kind === 'object' || this.kind === 'map';
  }

  /** A child's position among the members of `span`. */
  #member(index: number): number {
    for (const hidden of this.#hidden) if (hidden <= index) index++;
    return index;
  }

  /** How many children come before a member of `span`. */
  #childrenBefore(member: number): number {
    let count = member;
    for (const hidden of this.#hidden) if (hidden < member) count--;
    return count;
  }

  valueSpan(index: number): Span {
    return this.span.value(this.#member(index));
  }

  protected keySpan(index: number): Span {
    return this.span.key(this.#member(index));
  }

  protected readKey(key: Span): string {
    return key.text;
  }

  protected writeKey(segment: string): Json {
    return quoteString(segment, this.span.source.syntax);
  }

  #keys(): Keys {
    const { outline } = this.span;
    if (outline.keys) return outline.keys;
    const keys: string[] = [];
    for (let index = 0; index < this.size; index++) keys.push(this.readKey(this.keySpan(index)));
    if (keys.length <= FEW_KEYS && keys.every((key, index) => keys.indexOf(key) === index)) {
      return (outline.keys = { segments: keys, positions: undefined, repeated: false });
    }
    let positions = new Map<string, number>();
    keys.forEach((key, index) => positions.set(key, index));
    const repeated = positions.size < keys.length;
    if (repeated) positions = uniqueSegments(keys);
    return (outline.keys = { segments: repeated ? [...positions.keys()] : keys, positions, repeated });
  }

  keyAt(index: number): string {
    return this.#keyed ? (this.#keys().segments[index] as string) : String(index);
  }

  indexOf(key: string): number {
    if (!this.#keyed) return parseIndex(key, this.size);
    const { segments, positions } = this.#keys();
    return positions ? (positions.get(key) ?? -1) : segments.indexOf(key);
  }

  equalEnds(other: Branch): { head: number; tail: number } {
    const comparable = other instanceof JsonBranch && other.constructor === this.constructor;
    if (!comparable || other.span.isLines !== this.span.isLines) return { head: 0, tail: 0 };
    const members = equalMembers(this.span, other.span);
    const head = this.#childrenBefore(members.head);
    // A repeated key is numbered by those before it.
    if (members.tail === 0 || (this.#keyed && (this.#keys().repeated || other.#keys().repeated))) {
      return { head, tail: 0 };
    }
    const tail = this.size - this.#childrenBefore(this.span.size - members.tail);
    return { head, tail: Math.min(tail, other.size - head) };
  }

  /** The children in whose bytes `next` finds something. */
  childrenWith(next: Finder): Iterable<number> {
    return this.span.size > BATCH ? this.#batchesWith(next) : this.#batchWith(next, 0);
  }

  /** A search that has found enough stops here too. Small branches are spared a generator's cost. */
  *#batchesWith(next: Finder): Iterable<number> {
    for (let first = 0; first < this.span.size; first += BATCH) yield* this.#batchWith(next, first);
  }

  #batchWith(next: Finder, first: number): number[] {
    const { span } = this;
    const stop = Math.min(first + BATCH, span.size);
    const end = stop < span.size ? span.startOf(stop) : span.end;
    const children: number[] = [];
    for (let member = first; member < stop; member++) {
      const found = next(span.startOf(member), end);
      if (found < 0) break;
      while (member + 1 < stop && span.startOf(member + 1) <= found) member++;
      if (!this.#hidden.includes(member)) children.push(this.#childrenBefore(member));
    }
    return children;
  }

  set(index: number, value: Node): Span {
    return this.valueSpan(index).replace(this.write(value, index));
  }

  insert(index: number, key: string, value: Node): Span {
    // Marks stay where the engine put them: a class's `__type` before the values, `@` after them.
    const member = index < this.size || index === 0 ? this.#member(index) : this.#member(index - 1) + 1;
    const colon = this.kind === 'map' && this.size === 0 ? ':' : this.span.usualColon;
    return this.span.insert(member, this.write(value), this.#keyed ? joinJson(this.writeKey(key), colon) : undefined);
  }

  remove(index: number): Span {
    return this.span.remove(this.#member(index));
  }

  rename(index: number, key: string): Span {
    return this.keySpan(index).replace(this.writeKey(key), true);
  }
}
