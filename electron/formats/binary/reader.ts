import { SlotkeeperError } from '../../../shared/errors.ts';
import { MAX_DEPTH, tooDeep } from '../../../shared/limits.ts';
import { msg, type Text } from '../../../shared/messages/text.ts';

/** Little-endian, at a place that is known to exist. Buffer's own method spends most of its time checking that. */
export function readInt32(bytes: Buffer, at: number): number {
  return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
}

/** Walks binary data, and checks every length against the bytes that are left. */
export class Reader {
  #depth = 0;

  constructor(
    readonly bytes: Buffer,
    public at = 0,
    public limit = bytes.length,
  ) {}

  fail(cause: Text): never {
    throw new SlotkeeperError('damaged', msg('The data is broken at byte {at}: {cause}.', { at: this.at, cause }));
  }

  unknownType(code: number): never {
    this.fail(msg('{code} is no known type here', { code }));
  }

  wrongSize(): never {
    this.fail(msg('a size does not match its content'));
  }

  danglingReference(): never {
    this.fail(msg('a reference leads nowhere'));
  }

  /** Returns where the skipped bytes start. */
  skip(length: number): number {
    const start = this.at;
    if (length < 0) this.wrongSize();
    if (length > this.limit - start) this.fail(msg('it is cut short'));
    this.at = start + length;
    return start;
  }

  take(length: number): Buffer {
    return this.bytes.subarray(this.skip(length), this.at);
  }

  text(length: number, encoding: BufferEncoding = 'utf8'): string {
    return this.bytes.toString(encoding, this.skip(length), this.at);
  }

  byte(): number {
    return this.bytes[this.skip(1)] as number;
  }

  int32(): number {
    return readInt32(this.bytes, this.skip(4));
  }

  /** Moves past `mark` if it comes next. */
  passes(mark: Uint8Array): boolean {
    if (mark.length > this.limit - this.at) return false;
    for (let index = 0; index < mark.length; index++) if (this.bytes[this.at + index] !== mark[index]) return false;
    this.at += mark.length;
    return true;
  }

  enter(): void {
    if (++this.#depth > MAX_DEPTH) throw tooDeep();
  }

  leave(): void {
    this.#depth--;
  }
}

/** The first reading that the data bears out. If none does, the first one's complaint is thrown. */
export function firstThatFits<Option, Result>(options: readonly Option[], read: (option: Option) => Result): Result {
  let complaint: SlotkeeperError | undefined;
  for (const option of options) {
    try {
      return read(option);
    } catch (error) {
      if (!(error instanceof SlotkeeperError) || error.code !== 'damaged') throw error;
      complaint ??= error;
    }
  }
  throw complaint;
}
