// Bedrock writes UTF-8. Java writes its "modified UTF-8": each UTF-16 unit by itself, and zero in two bytes.
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import { createFilledBuffer, utf8, type Order } from '../binary/codec.ts';
import type { Reader } from '../binary/reader.ts';

const LONGEST = 0xffff;

export function stringLength(reader: Reader, order: Order): number {
  const at = reader.skip(2);
  return order === 'BE' ? reader.bytes.readUInt16BE(at) : reader.bytes.readUInt16LE(at);
}

export function readString(reader: Reader, order: Order): string {
  const length = stringLength(reader, order);
  const text = reader.text(length);
  if (order === 'LE' || !text.includes('\ufffd')) return text;
  const raw = reader.bytes.toString('latin1', reader.at - length, reader.at);
  return raw.replace(/[\xc0-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\x80-\xff]/g, (run) => {
    const low = (index: number) => run.charCodeAt(index) & 0x3f;
    if (run.length === 1) return '\ufffd';
    return String.fromCharCode(run.length === 2 ? (low(0) << 6) | low(1) : (low(0) << 12) | (low(1) << 6) | low(2));
  });
}

function modifiedUtf8(text: string): Buffer {
  const bytes = text.split('').flatMap((char) => {
    const unit = char.charCodeAt(0);
    if (unit > 0 && unit < 0x80) return [unit];
    const last = 0x80 | (unit & 0x3f);
    return unit < 0x800 ? [0xc0 | (unit >> 6), last] : [0xe0 | (unit >> 12), 0x80 | ((unit >> 6) & 0x3f), last];
  });
  return Buffer.from(bytes);
}

export function writeString(text: string, order: Order): Buffer {
  const bytes = order === 'BE' ? modifiedUtf8(text) : utf8(text);
  if (bytes.length > LONGEST) {
    throw invalidValue(
      msg('A string in NBT takes at most {longest} bytes, and this one has {byteCount}.', {
        longest: LONGEST,
        byteCount: bytes.length,
      }),
    );
  }
  return Buffer.concat([createFilledBuffer(2, (length) => length[`writeUInt16${order}`](bytes.length)), bytes]);
}
