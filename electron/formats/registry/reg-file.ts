// The text of a `.reg` file, as Regedit and `reg export` write it.
import { isAscii, isUtf8 } from 'node:buffer';
import { msg, type Text } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import { BrokenText } from '../text.ts';
import { decodeString, encodeString, normalizeKeyPath, REG_SZ, STRING_TYPES } from './model.ts';
import type { RegistryData, RegistryKey } from './model.ts';
import { formatNumericData, Scanner } from './syntax.ts';

export const REG_HEADER = /^\s*(REGEDIT4|Windows Registry Editor Version 5\.00)[ \t]*(?=[\r\n;]|$)/;
const LINE_END = '\r\n';
/** Windows escapes only the backslash and the quote. Wine adds these. */
const ESCAPED_CHARACTERS: Record<string, string> = { n: '\n', r: '\r', '0': '\0' };

export interface RegDialect {
  /** Of the file's bytes. With `utf16le`, offsets count UTF-16 units. */
  encoding: 'utf16le' | 'utf8' | 'latin1';
  /** REGEDIT4, whose strings have one byte for each character also where they are written in hex. */
  isAnsi: boolean;
  lineEnd: string;
}

export interface RegValue {
  name: string;
  /** Undefined for `"name"=-`, which deletes the value. */
  content?: RegistryData;
  /** `end` includes the line end. */
  offsets: { start: number; nameEnd: number; dataStart: number; dataEnd: number; end: number };
}

export interface RegSection {
  path: string;
  /** Written as `[-path]`. */
  isDeletion: boolean;
  values: RegValue[];
  offsets: { start: number; headerEnd: number; end: number };
}

const CANONICAL_DIALECT: RegDialect = { encoding: 'utf16le', isAnsi: false, lineEnd: LINE_END };

const hasUtf16Bom = (bytes: Buffer) => bytes[0] === 0xff && bytes[1] === 0xfe;

class RegParser extends Scanner {
  readonly dialect: RegDialect;

  constructor(bytes: Buffer) {
    const isUtf16 = hasUtf16Bom(bytes);
    super(bytes.toString(isUtf16 ? 'utf16le' : 'latin1'));
    this.match(/\ufeff|\xef\xbb\xbf/y);
    const header = this.match(new RegExp(REG_HEADER.source.slice(1), 'y'));
    const isAnsi = header?.[1] === 'REGEDIT4';
    const encoding = isUtf16 ? 'utf16le' : isUtf8(bytes) && !(isAnsi && isAscii(bytes)) ? 'utf8' : 'latin1';
    this.dialect = { encoding, isAnsi, lineEnd: /\r?\n/.exec(this.text)?.[0] ?? LINE_END };
    if (!header) throw this.#createError('Windows Registry Editor Version 5.00');
  }

  #createError(expected: Text | string): BrokenText {
    const encoding = this.dialect.encoding === 'utf16le' ? 'utf8' : 'latin1';
    const offset = Buffer.byteLength(this.text.slice(0, this.offset), encoding);
    const text = typeof expected === 'string' ? msg('"{token}"', { token: expected }) : expected;
    return new BrokenText('.reg', Buffer.from(this.text, encoding), offset, text);
  }

  #decode(raw: string): string {
    return this.dialect.encoding === 'utf8' ? Buffer.from(raw, 'latin1').toString() : raw;
  }

  #readString(): string | undefined {
    if (this.text[this.offset] !== '"') return undefined;
    const raw = this.readQuoted();
    if (raw === undefined) throw this.#createError(msg('a closing quote'));
    // Windows writes a line feed in a string as it does the end of a line.
    const unescape = (match: string) => ESCAPED_CHARACTERS[match.slice(1)] ?? match.slice(1);
    return this.#decode(raw).replace(/\\[\\"nr0]|\r\n/g, unescape);
  }

  #skipLineEnd(): void {
    this.match(/[ \t]*(?:;[^\r\n]*)?/y);
    if (!this.match(/\r\n|[\r\n]|$/y)) throw this.#createError(msg('the end of the line'));
  }

  #readContent(): RegistryData | undefined {
    if (this.match(/-/y)) return undefined;
    const text = this.#readString();
    if (text !== undefined) return { type: REG_SZ, data: encodeString(text) };
    const content = this.readNumericData();
    if (!content) throw this.#createError(msg('a string, "dword:" or "hex:"'));
    const isNarrow = this.dialect.isAnsi && STRING_TYPES.includes(content.type);
    return isNarrow ? { ...content, data: Buffer.from(content.data.toString('latin1'), 'utf16le') } : content;
  }

  #readValue(): RegValue {
    const start = this.offset;
    const name = this.match(/@/y) ? '' : this.#readString();
    if (name === undefined) throw this.#createError(msg('a key or a quoted value name'));
    const nameEnd = this.offset;
    if (!this.match(/[ \t]*=[ \t]*/y)) throw this.#createError('=');
    const dataStart = this.offset;
    const content = this.#readContent();
    const dataEnd = this.offset;
    this.#skipLineEnd();
    return { name, content, offsets: { start, nameEnd, dataStart, dataEnd, end: this.offset } };
  }

  #readSectionHeader(): RegSection {
    const start = this.offset;
    // A key's name may contain a bracket.
    const [, minus, path] = this.match(/\[(-?)([^\r\n]+?)\](?=[ \t]*(?:;[^\r\n\]]*)?(?:[\r\n]|$))/y) ?? [];
    if (path === undefined) {
      const isHeader = this.match(/\[[^\r\n]*/y) !== undefined;
      throw this.#createError(isHeader ? ']' : '[');
    }
    this.#skipLineEnd();
    const offsets = { start, headerEnd: this.offset, end: this.offset };
    return { path: normalizeKeyPath(this.#decode(path)), isDeletion: minus === '-', values: [], offsets };
  }

  readSections(): RegSection[] {
    const sections: RegSection[] = [];
    while (true) {
      while (this.match(/[ \t\r\n]+|[;#][^\r\n]*/y));
      if (this.offset === this.text.length) return sections;
      const section = sections.at(-1);
      if (!section || this.text[this.offset] === '[') sections.push(this.#readSectionHeader());
      else {
        section.values.push(this.#readValue());
        section.offsets.end = this.offset;
      }
    }
  }
}

export function isRegFile(bytes: Buffer): boolean {
  return REG_HEADER.test(bytes.toString(hasUtf16Bom(bytes) ? 'utf16le' : 'utf8', 0, 256));
}

/** Throws `BrokenText`. */
export function parseRegFile(bytes: Buffer): { dialect: RegDialect; sections: RegSection[] } {
  const parser = new RegParser(bytes);
  return { dialect: parser.dialect, sections: parser.readSections() };
}

/** Throws for a file that deletes a key or a value, since it is then no export. */
export function readRegKeys(bytes: Buffer): RegistryKey[] {
  const createDeletionError = (path: string) =>
    invalidValue(msg('The file deletes {path}, so it is a script and no saved state.', { path }));
  return parseRegFile(bytes).sections.map(({ path, isDeletion, values }) => {
    if (isDeletion) throw createDeletionError(path);
    const toValue = ({ name, content }: RegValue) => {
      if (!content) throw createDeletionError(`${path}\\${name}`);
      return { name, ...content };
    };
    return { path, values: values.map(toValue) };
  });
}

/** Throws for text that the file's encoding cannot represent. */
export function encodeRegText(text: string, encoding: RegDialect['encoding']): Buffer {
  const bytes = Buffer.from(text, encoding);
  if (bytes.toString(encoding) === text) return bytes;
  throw invalidValue(msg("The text has a character that this file's encoding lacks."));
}

const quote = (text: string) => `"${text.replace(/[\\"]/g, '\\$&')}"`;

export function formatValueName(name: string): string {
  return name ? quote(name).replaceAll('\n', '\\n').replaceAll('\r', '\\r').replaceAll('\0', '\\0') : '@';
}

/** A string is quoted only if both Windows and Wine import that exactly. */
export function formatContent(content: RegistryData | undefined, { isAnsi, lineEnd }: RegDialect): string {
  if (!content) return '-';
  const { type, data } = content;
  const text = type === REG_SZ ? decodeString(data) : undefined;
  if (text !== undefined && !/[\p{Cc}\p{Cs}]/u.test(text)) return quote(text);
  const isNarrow = isAnsi && STRING_TYPES.includes(type);
  return formatNumericData(
    { type, data: isNarrow ? encodeRegText(data.toString('utf16le'), 'latin1') : data },
    lineEnd,
  );
}

export interface RegChange {
  path: string;
  isDeletion?: boolean;
  values: Pick<RegValue, 'name' | 'content'>[];
}

export function formatSection({ path, isDeletion, values }: RegChange, dialect: RegDialect): string {
  const lines = values.map(({ name, content }) => `${formatValueName(name)}=${formatContent(content, dialect)}`);
  return ['', `[${isDeletion ? '-' : ''}${path}]`, ...lines, ''].join(dialect.lineEnd);
}

/** A file that Regedit can import. */
export function serializeRegFile(changes: readonly RegChange[]): Buffer {
  const sections = changes.map((change) => formatSection(change, CANONICAL_DIALECT)).join('');
  return Buffer.from(`\ufeffWindows Registry Editor Version 5.00${LINE_END}${sections}${LINE_END}`, 'utf16le');
}
