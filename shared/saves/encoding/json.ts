// The value of a JSON file that was imported into a store, and is kept as it came.
import { gunzipSync } from 'fflate';
import { MAX_BYTES, tooLarge } from '../../limits.ts';
import { isRounded, removeTags } from '../../values/tags.ts';

/** Strings, and what games write that `JSON.parse` would refuse or round. */
const TOKENS =
  /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\w.+-])(?:-?\d{16,}(?![\w.])|NaN|nan|-?Infinity|-?inf)|,(?=\s*[\]}])|(?<=[\]}"\w])[ \t]*[\r\n]\s*(?=[-\w"[{])/gs;

/** Godot writes \v, and leaves other control characters raw. */
function strictString(token: string): string {
  // oxlint-disable-next-line no-control-regex
  return token.replace(/\\.|[\0-\x1f]/gs, (found) =>
    found === '\\v' ? '\\u000b' : found.length > 1 ? found : JSON.stringify(found).slice(1, -1),
  );
}

function strict(token: string): string {
  if (token[0] === '"') return strictString(token);
  if (token === ',') return '';
  if (/^\s/.test(token)) return ',';
  if (/\d$/.test(token)) return isRounded(token) ? `{"$bigint":"${token}"}` : token;
  return `{"$number":"${token.replace(/nan/, 'NaN').replace(/inf$/, 'Infinity')}"}`;
}

function unzipped(file: Uint8Array): Uint8Array {
  if (file[0] !== 0x1f || file[1] !== 0x8b) return file;
  if (new DataView(file.buffer, file.byteOffset).getUint32(file.length - 4, true) > MAX_BYTES) throw tooLarge();
  return gunzipSync(file);
}

export function jsonText(file: Uint8Array): string {
  const bytes = unzipped(file);
  return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
}

/** As `JSON.parse` would give it, with tags for what JSON lacks. Several values on lines of their own make a list. */
export function parseJson(file: string | Uint8Array): unknown {
  const text = typeof file === 'string' ? file : jsonText(file);
  const lines = JSON.parse(`[${text.trim().replace(TOKENS, strict)}]`) as unknown[];
  if (lines.length === 0) throw new SyntaxError('there is no value');
  return lines.length > 1 ? lines : lines[0];
}

/** An integer that a number would round is a bigint. */
export function parseTaggedJson(file: string | Uint8Array): unknown {
  return removeTags(parseJson(file));
}
