// Lua's strings, numbers and keys.
import { BOOLEAN, createLeaf, NULL, NUMBER, parseLeaf, STRING } from '../../../shared/values/leaf.ts';
import type { Leaf, LeafType } from '../../../shared/values/node.ts';
import { keyJson, stringKeySegment } from '../../../shared/values/pointer.ts';
import { cannotHold } from '../branch.ts';
import { FINITE } from '../json/leaf.ts';
import { asFloat, DECIMAL, fixedReference, inJsonSyntax, REFERENCE } from '../scalars.ts';
import { toStorableText } from '../text.ts';

const CONTROLS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const ESCAPE = /\\(?:(\d{1,3})|x([\da-fA-F]{2})|u\{([\da-fA-F]{1,5})\}|(z\s*)|(\r\n?|\n\r?)|(.))/gs;

/** A Lua string is bytes. Undefined for what is not one string, such as two that are joined. */
function stringBytes(written: Buffer): Buffer | undefined {
  const text = written.toString('latin1');
  const long = /^\[(=*)\[(?:\r\n?|\n)?/.exec(text);
  if (long) {
    const end = text.indexOf(`]${long[1]}]`);
    const isWhole = end + (long[1] as string).length + 2 === text.length;
    return isWhole ? Buffer.from(text.slice(long[0].length, end).replace(/\r\n?/g, '\n'), 'latin1') : undefined;
  }
  const [quote, body] = [text.charAt(0), text.slice(1, -1)];
  if (!'"\''.includes(quote) || !text.endsWith(quote) || body.replace(ESCAPE, '').includes(quote)) return undefined;
  const unescaped = body.replace(ESCAPE, (_, decimal, hex, point, skipped, lineEnd, char) => {
    if (decimal || hex) return String.fromCharCode(hex ? parseInt(hex, 16) : Number(decimal));
    if (point) return Buffer.from(String.fromCodePoint(parseInt(point, 16))).toString('latin1');
    return skipped ? '' : lineEnd ? '\n' : (CONTROLS[char] ?? char);
  });
  return Buffer.from(unescaped, 'latin1');
}

/** In a way that every version of Lua reads. */
function writeString(text: string, old?: Buffer): string {
  const quote = old?.[0] === 0x27 ? "'" : '"';
  const escaped = toStorableText(text, old && stringBytes(old)).replace(/[^ -\uffff]|[\\"']/g, (char) => {
    if (char >= ' ') return char === '\\' || char === quote ? `\\${char}` : char;
    return char === '\n' ? '\\n' : `\\${String(char.charCodeAt(0)).padStart(3, '0')}`;
  });
  return quote + escaped + quote;
}

const SPECIAL: Record<string, string> = { Infinity: '1/0', '-Infinity': '-1/0', NaN: '0/0' };
const SPECIAL_NAMES = new Map([
  ...Object.entries(SPECIAL).map(([name, written]) => [written, name] as const),
  ['math.huge', 'Infinity'],
  ['-math.huge', '-Infinity'],
]);

export function readConstant(text: string, written: () => Buffer): [LeafType, string] {
  if (DECIMAL.test(text)) return [FINITE, text];
  if (/^"[^"\\]*"$/.test(text)) return [STRING, text.slice(1, -1)];
  if (text === 'true' || text === 'false') return [BOOLEAN, text];
  if (text === 'nil') return [NULL, 'null'];
  if (/^-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i.test(text)) return [FINITE, inJsonSyntax(text)];
  if (/^-?0x[\da-f]{1,15}$/i.test(text)) return [FINITE, text.replace(/0x.*/i, (hex) => String(BigInt(hex)))];
  const [special, string] = [SPECIAL_NAMES.get(text), stringBytes(written())];
  return special ? [NUMBER, special] : string ? [STRING, string.toString()] : [REFERENCE, text];
}

export function writeConstant(value: Leaf, old?: Buffer): string {
  const { type, text } = value;
  if (type === REFERENCE) throw fixedReference();
  if (value.bytes || type.input === 'date') throw cannotHold(value);
  if (type.input === 'text') return writeString(text, old);
  if (type.input === 'none') return 'nil';
  if (type.input === 'boolean') return text;
  // Since Lua 5.3, 5 and 5.0 are of different types.
  return SPECIAL[text] ?? (/^-?\d*\./.test(String(old)) ? asFloat(text) : text);
}

const KEYWORDS =
  /^(?:and|break|do|else|elseif|end|false|for|function|goto|if|in|local|nil|not|or|repeat|return|then|true|until|while)$/;

function isName(key: string): boolean {
  return /^[a-z_]\w*$/i.test(key) && !KEYWORDS.test(key);
}

/** The key that is written as `name` or `[constant]`. */
export function readKey(written: Buffer): Leaf {
  const text = written.toString();
  if (text[0] !== '[') return createLeaf(STRING, text);
  const inside = () =>
    Buffer.from(
      written
        .toString('latin1')
        .slice(1, -1)
        .replace(/^[ \t]+|[ \t]+$/g, ''),
      'latin1',
    );
  return createLeaf(...readConstant(text.slice(1, -1).trim(), inside));
}

/** A map's segment for a key. */
export function keySegment({ type, text }: Leaf): string {
  return type.input === 'text' ? stringKeySegment(text) : text;
}

/** `bare` allows `name` for `["name"]`. */
export function writeKey(segment: string, isMap: boolean, bare: boolean): string {
  const json = isMap ? keyJson(segment) : JSON.stringify(segment);
  if (json === 'true' || json === 'false') return `[${json}]`;
  if (!/^"(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-f]{4}|[\x7f-\x9f])*"$/u.test(json))
    return `[${parseLeaf(FINITE, json).text}]`;
  const key = JSON.parse(json) as string;
  return bare && isName(key) ? key : `[${writeString(key)}]`;
}
