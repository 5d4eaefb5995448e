// The parts of a value's syntax that `.reg` files and Wine's hive files share.
import { encodeDword, REG_BINARY, REG_DWORD, type RegistryData } from './model.ts';

const HEX_BYTES_PER_LINE = 25;

/** A position in a text, which sticky patterns advance. */
export class Scanner {
  constructor(
    readonly text: string,
    public offset = 0,
  ) {}

  match(stickyPattern: RegExp): RegExpExecArray | undefined {
    stickyPattern.lastIndex = this.offset;
    const match = stickyPattern.exec(this.text);
    if (match) this.offset = stickyPattern.lastIndex;
    return match ?? undefined;
  }

  /** The text between quotes, still escaped. Undefined if no quote opens here, or none closes it. */
  readQuoted(): string | undefined {
    const { text, offset: start } = this;
    if (text[start] !== '"') return undefined;
    let end = start + 1;
    while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
    this.offset = Math.min(end + 1, text.length);
    return end < text.length ? text.slice(start + 1, end) : undefined;
  }

  /** Reads `dword:…`, `hex:…` or `hex(type):…`. It stops in front of anything malformed. */
  readNumericData(): RegistryData | undefined {
    const dword = this.match(/dword:[ \t]*([\da-f]{1,8})/iy)?.[1];
    if (dword) return { type: REG_DWORD, data: encodeDword(parseInt(dword, 16)) };
    const prefix = this.match(/hex(?:\(([\da-f]{1,8})\))?:/iy);
    if (!prefix) return undefined;
    const bytes: number[] = [];
    const nextByte = /[ \t]*(?:\\[ \t]*\r?\n[ \t]*)?([\da-f]{1,2})(?![\da-f])(?:[ \t]*,)?/iy;
    for (let byte; (byte = this.match(nextByte)?.[1]);) bytes.push(parseInt(byte, 16));
    return { type: prefix[1] ? parseInt(prefix[1], 16) : REG_BINARY, data: Buffer.from(bytes) };
  }
}

export function formatNumericData({ type, data }: RegistryData, lineEnd: string): string {
  if (type === REG_DWORD && data.length === 4) return `dword:${data.readUInt32LE().toString(16).padStart(8, '0')}`;
  const lines: string[] = [];
  for (let start = 0; start < data.length; start += HEX_BYTES_PER_LINE) {
    lines.push(data.toString('hex', start, start + HEX_BYTES_PER_LINE).replace(/..(?!$)/g, '$&,'));
  }
  return `${type === REG_BINARY ? 'hex' : `hex(${type.toString(16)})`}:${lines.join(`,\\${lineEnd}  `)}`;
}
