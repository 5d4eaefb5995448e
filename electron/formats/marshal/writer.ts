// Adding or dropping an object or a symbol renumbers all that follow. So an edit copies the document, and writes each
// link anew. What is first met through a link, because its place was removed, is written out there.
import { MAX_DEPTH, tooDeep } from '../../../shared/limits.ts';
import { utf8 } from '../binary/codec.ts';
import { CODE, longBytes, MARK, Stream } from './stream.ts';

/** The new numbers of a document's objects. Those outside `start` to `end` are looked up in `outer`. */
interface Scope {
  stream: Stream;
  numbers: Map<number, number>;
  start: number;
  end: number;
  outer?: Scope;
}

/** For objects of `stream`, an earlier version of the document: where the same object starts in the document. */
export interface Survivors {
  stream: Stream;
  starts: ReadonlyMap<number, number>;
}

export class Writer {
  #bytes: Buffer;
  #length = 0;
  #objects = 0;
  #symbolCount = 0;
  #depth = 0;
  readonly #symbols = new Map<string, number>();
  readonly #scopes = new Map<Stream, Scope>();

  readonly #survivorStarts: Set<number>;

  constructor(
    readonly document: Stream,
    private readonly survivors?: Survivors,
  ) {
    this.#survivorStarts = new Set(survivors?.starts.values());
    this.#bytes = Buffer.allocUnsafe(document.end - document.start + 256);
  }

  get bytes(): Buffer {
    return this.#bytes.subarray(0, this.#length);
  }

  raw(bytes: ArrayLike<number>, start = 0, end = bytes.length): void {
    if (this.#length + end - start > this.#bytes.length) {
      this.#bytes = Buffer.concat([this.bytes], (this.#length + end - start) * 2);
    }
    for (let at = start; at < end; at++) this.#bytes[this.#length++] = bytes[at] as number;
  }

  sized(bytes: Uint8Array): void {
    this.raw(longBytes(bytes.length));
    this.raw(bytes);
  }

  /** Starts an object, which takes the next number. */
  object(...codes: number[]): void {
    this.#objects++;
    this.raw(codes);
  }

  symbol(name: string): void {
    if (this.#linkSymbol(name)) return;
    this.#symbols.set(name, this.#symbolCount++);
    const encoded = this.document.marksEncodings && /[^\0-\x7f]/.test(name);
    this.raw(encoded ? [CODE.withVariables, CODE.symbol] : [CODE.symbol]);
    this.sized(utf8(name));
    if (encoded) this.markUtf8();
  }

  markUtf8(): void {
    this.raw(longBytes(1));
    this.symbol('E');
    this.raw([CODE.true]);
  }

  /** Carries a part of the edited document over. */
  keep(start: number, end: number): void {
    this.#copy(this.#scopeOf(this.document), start, end);
  }

  /** Writes a part of any document as new objects. Links that lead out of it still lead to what they did. */
  duplicate(stream: Stream, start: number, end: number): void {
    const outer = this.#scopeOf(stream);
    this.#copy({ stream: outer.stream, numbers: new Map(), start, end, outer }, start, end);
  }

  #scopeOf(stream: Stream): Scope {
    let scope = this.#scopes.get(stream);
    scope ??= { stream: new Stream(stream.bytes, stream.start, true), numbers: new Map(), start: 0, end: Infinity };
    this.#scopes.set(stream, scope);
    return scope;
  }

  #linkSymbol(name: string): boolean {
    const known = this.#symbols.get(name);
    if (known !== undefined) this.raw([CODE.symbolLink, ...longBytes(known)]);
    return known !== undefined;
  }

  /** `opened` says that the mark at `start` has been dealt with. */
  #copy(scope: Scope, start: number, end: number, opened = false): void {
    if (++this.#depth > MAX_DEPTH) throw tooDeep();
    const { stream } = scope;
    const { starts, ends, marks, bytes } = stream;
    let at = start;
    for (let index = starts.firstFrom(start + Number(opened)); index < starts.length; index++) {
      const place = starts.get(index);
      if (place >= end) break;
      if (place < at) continue;
      this.raw(bytes, at, place);
      at = this.#mark(scope, place, marks.get(index) & 7, marks.get(index) >> 3, end) ? ends.get(index) : place;
    }
    this.raw(bytes, at, end);
    this.#depth--;
  }

  /** True if it wrote all that the mark stands for. */
  #mark(scope: Scope, place: number, mark: number, number: number, limit: number): boolean {
    const { stream } = scope;
    if (mark === MARK.symbol || mark === MARK.symbolLink) {
      const name = stream.nameOf(number);
      // Names that are not UTF-8 may read alike and yet differ.
      const identity = name.includes('\ufffd') ? `${name}\0${number}` : name;
      if (this.#linkSymbol(identity)) return true;
      this.#symbols.set(identity, this.#symbolCount++);
      const start = stream.symbols.get(number);
      this.#copy(scope, start, stream.endOf(start), true);
      return true;
    }
    const start = stream.objects.get(number);
    const survivorStart = stream.bytes === this.survivors?.stream.bytes ? this.survivors.starts.get(start) : undefined;
    if (survivorStart !== undefined) {
      this.keep(survivorStart, this.document.endOf(survivorStart));
      return true;
    }
    const home = start >= scope.start && start < scope.end ? scope : (scope.outer as Scope);
    const known = home.numbers.get(number);
    if (known !== undefined) {
      this.raw([CODE.link, ...longBytes(known)]);
      return true;
    }
    if (mark === MARK.link) {
      this.#copy(home, start, stream.endOf(start));
      return true;
    }
    if (mark === MARK.dumped) this.#copy(scope, place, Math.min(stream.endOf(place), limit), true);
    if (stream.linked.has(start) || this.#survivorStarts.has(start)) home.numbers.set(number, this.#objects);
    this.#objects++;
    return mark === MARK.dumped;
  }
}
