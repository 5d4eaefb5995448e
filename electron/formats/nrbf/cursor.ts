import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg, type Text } from '../../../shared/messages/text.ts';
import { CODE, codecs, getCodec, Packed } from './primitives.ts';
import type { Primitive, Values } from './records.ts';

/** Reads MS-NRBF's small parts, and checks every length against the bytes that are left. */
export class Cursor {
  constructor(
    readonly source: Buffer,
    public offset: number,
  ) {}

  fail(cause: Text): never {
    throw new SlotkeeperError(
      'malformed',
      msg('The BinaryFormatter data is broken at byte {offset}: {cause}.', { offset: this.offset, cause }),
    );
  }

  need(length: number): void {
    if (length > this.source.length - this.offset) this.fail(msg('it is cut short'));
  }

  /** Returns where the skipped bytes start. */
  skip(length: number): number {
    this.need(length);
    return (this.offset += length) - length;
  }

  byte(): number {
    return this.source[this.skip(1)] as number;
  }

  int(): number {
    return this.source.readInt32LE(this.skip(4));
  }

  count(): number {
    const count = this.int();
    return count >= 0 ? count : this.fail(msg('{found} is no valid length here', { found: count }));
  }

  /** A count of things that take at least a byte each, and those things. */
  several<Item>(read: () => Item): Item[] {
    const length = this.count();
    this.need(length);
    return Array.from({ length }, read);
  }

  #skipText(): number {
    let length = 0;
    for (let scale = 1; scale <= 2 ** 28; scale *= 128) {
      const byte = this.byte();
      length += (byte & 127) * scale;
      if (byte < 128) return this.skip(length);
    }
    this.fail(msg('{found} is no valid length here', { found: length }));
  }

  text(): string {
    return this.source.toString('utf8', this.#skipText(), this.offset);
  }

  primitiveType(): number {
    const type = this.byte();
    return codecs[type] && type !== CODE.text
      ? type
      : this.fail(msg('{found} is no valid primitive type here', { found: type }));
  }

  primitive(type: number): Primitive {
    const start = this.offset;
    const { width, read } = getCodec(type);
    if (width) this.skip(width);
    else if (type === CODE.char) {
      const lead = this.byte();
      this.skip(lead < 0xc0 ? 0 : lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3);
    } else this.#skipText();
    const value = { type, source: this.source, start, end: this.offset };
    if (type === CODE.decimal && !/^-?(0|[1-9]\d*)(\.\d+)?$/.test(read(value))) {
      this.fail(msg('a decimal is not a number'));
    }
    return value;
  }

  primitives(type: number, length: number): Values {
    const { width } = getCodec(type);
    if (width) return new Packed(type, this.source.subarray(this.skip(length * width), this.offset));
    const values: Primitive[] = [];
    while (values.length < length) {
      const value = this.primitive(type);
      values.push(value);
      // Four bytes of UTF-8 are two chars. The first stands for both, and the second has no bytes.
      if (type === CODE.char && value.end - value.start === 4) values.push({ ...value, start: value.end });
    }
    return values;
  }
}
