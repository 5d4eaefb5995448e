// A Wine prefix's `user.reg` or `system.reg`, as Wine's `server/registry.c` reads and writes it. Key paths in it are
// relative to the hive, and a key that has subkeys but no values is implicit.
import { msg, type Text } from '../../shared/messages/text.ts';
import { areValuesEqual, decodeString, encodeString, foldName, getKeySuffix } from '../formats/registry/model.ts';
import { REG_SZ, STRING_TYPES, type RegistryKey, type RegistryValue } from '../formats/registry/model.ts';
import { formatNumericData, Scanner } from '../formats/registry/syntax.ts';
import { BrokenText } from '../formats/text.ts';

const HEADER = 'WINE REGISTRY Version 2';
const CONTROL_ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  e: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};
/** `#time=` counts 100 ns since 1601. */
const TICKS_PER_MS = 10_000n;
const UNIX_EPOCH_TICKS = 116_444_736_000_000_000n;

interface Section {
  path: string;
  start: number;
  end: number;
}

export interface HiveKey extends RegistryKey {
  /** Milliseconds since 1970. */
  modified?: number;
  /** Lines such as `#class="…"` and `#link`. */
  options: string[];
  /** Each of `values` as the file spells it. */
  valueTexts: string[];
}

function unescapeText(raw: string): string {
  const text = /[\x80-\xff]/.test(raw) ? Buffer.from(raw, 'latin1').toString() : raw;
  return text.replace(/\\(?:x([\da-fA-F]{1,4})|([0-7]{1,3})|(.))/g, (_, hex?: string, octal?: string, other = '') => {
    if (hex ?? octal) return String.fromCharCode(hex ? parseInt(hex, 16) : parseInt(octal as string, 8));
    return CONTROL_ESCAPES[other as string] ?? (other as string);
  });
}

function escapeText(text: string, delimiters: string): string {
  return text.replace(/[^ -~]|[\\"[\]]/g, (character) => {
    if (character === '\\' || delimiters.includes(character)) return `\\${character}`;
    return /[ -~]/.test(character) ? character : `\\x${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

function formatValue(value: RegistryValue): string {
  const { name, type, data } = value;
  const text = STRING_TYPES.includes(type) ? decodeString(data) : undefined;
  const prefix = type === REG_SZ ? '' : `str(${type}):`;
  const content = text === undefined ? formatNumericData(value, '\n') : `${prefix}"${escapeText(text, '"')}"`;
  return `${name ? `"${escapeText(name, '"')}"` : '@'}=${content}`;
}

export class WineHive {
  readonly #text: string;
  readonly #sections: Section[] = [];

  /** `hiveName` is what its keys are relative to. Throws `BrokenText` for a file that is foreign or truncated. */
  constructor(
    private readonly bytes: Buffer,
    private readonly hiveName: string,
  ) {
    this.#text = bytes.toString('latin1');
    if (!this.#text.startsWith(HEADER)) throw this.#createError(0, msg('"{token}"', { token: HEADER }));
    if (!this.#text.endsWith('\n')) throw this.#createError(bytes.length, msg('the end of the line'));
    for (const { 1: rawPath, index: start } of this.#text.matchAll(/^[ \t]*\[((?:[^\]\\\n]|\\.)*)\]/gm)) {
      const previous = this.#sections.at(-1);
      if (previous) previous.end = start;
      this.#sections.push({
        path: rawPath ? `${hiveName}\\${unescapeText(rawPath)}` : hiveName,
        start,
        end: bytes.length,
      });
    }
  }

  get keyPaths(): string[] {
    return this.#sections.map(({ path }) => path);
  }

  #createError(offset: number, expected: Text): BrokenText {
    return new BrokenText('Wine registry', this.bytes, offset, expected);
  }

  #readString(scanner: Scanner): string {
    const raw = scanner.readQuoted();
    if (raw === undefined || raw.includes('\n')) throw this.#createError(scanner.offset, msg('a closing quote'));
    return unescapeText(raw);
  }

  #readValue(scanner: Scanner): RegistryValue {
    const name = scanner.match(/@/y) ? '' : this.#readString(scanner);
    if (!scanner.match(/[ \t]*=[ \t]*/y)) throw this.#createError(scanner.offset, msg('"{token}"', { token: '=' }));
    const prefix = scanner.match(/(?:str(?:\(([27])\))?:)?(?=")/y);
    const content = prefix
      ? { type: Number(prefix[1] ?? REG_SZ), data: encodeString(this.#readString(scanner)) }
      : scanner.readNumericData();
    if (!content) throw this.#createError(scanner.offset, msg('a string, "dword:" or "hex:"'));
    if (!scanner.match(/[ \t]*\r?\n/y)) throw this.#createError(scanner.offset, msg('the end of the line'));
    return { name, ...content };
  }

  #readKey({ path, start, end }: Section): HiveKey {
    const scanner = new Scanner(this.#text, start);
    const seconds = scanner.match(/.*\](?: (\d+))?.*/y)?.[1];
    const key: HiveKey = {
      path,
      values: [],
      options: [],
      valueTexts: [],
      modified: seconds ? Number(seconds) * 1000 : undefined,
    };
    while (scanner.match(/\s*/y) && scanner.offset < end) {
      const line = scanner.match(/[#;].*/y)?.[0];
      const ticks = line && /^#time=([\da-f]{1,16})$/i.exec(line)?.[1];
      if (ticks) key.modified = Number((BigInt(`0x${ticks}`) - UNIX_EPOCH_TICKS) / TICKS_PER_MS);
      else if (line) key.options.push(line);
      else {
        const valueStart = scanner.offset;
        key.values.push(this.#readValue(scanner));
        key.valueTexts.push(this.#text.slice(valueStart, scanner.offset).trimEnd());
      }
    }
    return key;
  }

  #listSections(rootPath: string): Section[] {
    return this.#sections.filter(({ path }) => getKeySuffix(rootPath, path) !== undefined);
  }

  /** The keys at or below `rootPath`. */
  readKeys(rootPath: string): HiveKey[] {
    return this.#listSections(rootPath).map((section) => this.#readKey(section));
  }

  #formatKey(path: string, lines: string[], modified: number): string {
    const ticks = BigInt(Math.round(modified)) * TICKS_PER_MS + UNIX_EPOCH_TICKS;
    const header = `[${escapeText(path.slice(this.hiveName.length + 1), '[]')}] ${Math.floor(modified / 1000)}`;
    return [header, `#time=${ticks.toString(16)}`, ...lines, '', ''].join('\n');
  }

  /** The file with exactly `keys` at and below `rootPath`. Every other key, and each unchanged value, retains its bytes. */
  replaceKeys(rootPath: string, keys: readonly RegistryKey[], modified: number): Buffer {
    const text = this.#text;
    const oldSections = this.#listSections(rootPath);
    const sectionsByPath = new Map(oldSections.map((section) => [foldName(section.path), section]));
    const replacement = keys.map((key, index) => {
      const section = sectionsByPath.get(foldName(key.path));
      const hasSubkeys = Boolean(getKeySuffix(key.path, keys[index + 1]?.path ?? ''));
      if (!section)
        return hasSubkeys && key.values.length === 0
          ? ''
          : this.#formatKey(key.path, key.values.map(formatValue), modified);
      const { values, valueTexts, options } = this.#readKey(section);
      const oldValues = new Map(
        values.map((value, valueIndex) => [value.name, { ...value, text: valueTexts[valueIndex] }]),
      );
      const unchangedTexts = key.values.map((value) => {
        const oldValue = oldValues.get(value.name);
        return areValuesEqual(value, oldValue) ? oldValue?.text : undefined;
      });
      const isUnchanged =
        section.path.slice(rootPath.length) === key.path.slice(rootPath.length) &&
        values.length === key.values.length &&
        !unchangedTexts.includes(undefined);
      if (isUnchanged) return text.slice(section.start, section.end);
      const path = section.path.slice(0, rootPath.length) + key.path.slice(rootPath.length);
      const lines = key.values.map((value, valueIndex) => unchangedTexts[valueIndex] ?? formatValue(value));
      return this.#formatKey(path, [...options, ...lines], modified);
    });
    const parts = [text.slice(0, oldSections[0]?.start), oldSections.length === 0 ? '\n' : '', replacement.join('')];
    for (const [index, { end }] of oldSections.entries()) parts.push(text.slice(end, oldSections[index + 1]?.start));
    return Buffer.from(parts.join(''), 'latin1');
  }
}
