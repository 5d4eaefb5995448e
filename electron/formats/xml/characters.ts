// Between XML's character data and text.
import { isUtf8 } from 'node:buffer';
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import type { Tape } from '../tape.ts';
import { toStorableText } from '../text.ts';

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };
const NAMES = Object.fromEntries(Object.entries(ENTITIES).map(([name, char]) => [char, name]));
const MARKUP =
  /<!\[CDATA\[(.*?)\]\]>|<!--.*?-->|<\?.*?\?>|&(?:#x([\da-fA-F]{1,6})|#(\d{1,7})|(lt|gt|amp|quot|apos));/gs;

/** The encoding that a file declares, unless that is Unicode, which by now is UTF-8 whatever it was. */
export function getDeclaredEncoding(bytes: Buffer): string {
  const declared = /^<\?xml[^>]*encoding\s*=\s*["']([\w-]+)/.exec(bytes.toString('latin1', 0, 200))?.[1] ?? 'utf-8';
  try {
    const { encoding } = new TextDecoder(declared);
    return encoding.startsWith('utf-') ? 'utf-8' : encoding;
  } catch {
    return 'utf-8';
  }
}

/** An XML tape's language is its encoding, behind this. */
export const XML = 'xml ';
const UNICODE_XML = `${XML}utf-8`;
const isUnicode = (tape: Tape) => tape.language === UNICODE_XML;

function decoded(tape: Tape, start: number, end: number): string {
  if (isUnicode(tape)) return tape.slice(start, end);
  return new TextDecoder(tape.language.slice(XML.length)).decode(tape.bytes.subarray(start, end));
}

/** An entity that the file declares for itself stays as it is written. */
export function readText(tape: Tape, start: number, end: number, inAttribute = false): string {
  const written = decoded(tape, start, end);
  if (!/[&<\r\n\t]/.test(written)) return written;
  const lines = written.replace(/\r\n?/g, '\n');
  return (inAttribute ? lines.replace(/[\n\t]/g, ' ') : lines).replace(MARKUP, (all, data, hex, decimal, name) => {
    const point = hex ? parseInt(hex, 16) : Number(decimal);
    if (hex || decimal) return point <= 0x10ffff ? String.fromCodePoint(point) : all;
    return data ?? ENTITIES[name] ?? '';
  });
}

/** Character data for `text`, in place of the bytes `old`. `quote` is the one around an attribute's value. */
export function writeText(tape: Tape, text: string, old: Buffer = Buffer.alloc(0), quote?: string): string {
  toStorableText(text, isUnicode(tape) || isUtf8(old) ? old : undefined);
  if (/[^\t\n\r -\ufffd]/.test(text)) {
    throw invalidValue(msg('XML cannot hold control characters.'));
  }
  const before = old.toString();
  const isData = /^<!\[CDATA\[.*\]\]>$/s.test(before);
  if (isData && isUnicode(tape) && !/\]\]>|\r/.test(text)) return `<![CDATA[${text}]]>`;
  const entity = before
    .replace(MARKUP, '')
    .match(/&[\w.-]+;/g)
    ?.find((name) => text.includes(name));
  if (entity) {
    throw invalidValue(
      msg("{entity} is an entity of this file's own, which Slotkeeper does not expand. Replace it with its text.", {
        entity,
      }),
    );
  }
  const special = `[&<>\\r${quote ? `${quote}\\n\\t` : ''}${isUnicode(tape) ? '' : '\\u{80}-\\u{10ffff}'}]`;
  return text.replace(new RegExp(special, 'gu'), (char) => `&${NAMES[char] ?? `#${char.codePointAt(0)}`};`);
}

/** The name that a key stands for, without the number of a repeated one. */
export function checkedName(tape: Tape, key: string): string {
  const name = key.replace(/#\d+$/, '');
  if ((isUnicode(tape) ? /^[\p{L}_][\p{L}\d_:.-]*$/u : /^[a-z_][\w:.-]*$/i).test(name)) return name;
  throw invalidValue(
    msg('"{key}" cannot be a name in XML, which takes letters, digits, "_", "-" and ".". To repeat a name, add #2.', {
      key,
    }),
  );
}
