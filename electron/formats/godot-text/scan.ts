// Godot's values as text, as its VariantParser reads them.
import { msg, type Text } from '../../../shared/messages/text.ts';
import { skipSpace } from '../json/scan.ts';
import { EXPECTED } from '../json/syntax-error.ts';
import { Tape } from '../tape.ts';
import { BrokenText, byteSet, lineEnd, quotedEnd } from '../text.ts';

export const GODOT = 'Godot text';

const [QUOTE, PAREN, CLOSE_PAREN, COMMA, COLON, SEMICOLON] = [0x22, 0x28, 0x29, 0x2c, 0x3a, 0x3b];
const [BRACKET, CLOSE_BRACKET, BRACE, CLOSE_BRACE] = [0x5b, 0x5d, 0x7b, 0x7d];
const WORD = byteSet(/[\w.+#-]/);
const NUMBER_PART = byteSet(/[\d.eE+-]/);
/** Before the quotes of a StringName or a NodePath. */
const STRING_MARK = byteSet(/[&^@]/);
const KEYWORD = /^(?:true|false|null|nil|nan|-?inf|inf_neg|#[\da-fA-F]{3,8})$/;

const broken = (bytes: Buffer, at: number, expected: Text) => new BrokenText(GODOT, bytes, at, expected);

function skipBlank(bytes: Buffer, at: number): number {
  for (at = skipSpace(bytes, at); bytes[at] === SEMICOLON;) at = skipSpace(bytes, lineEnd(bytes, at));
  return at;
}

function past(bytes: Buffer, at: number, byte: number): number {
  if (bytes[at] === byte) return at + 1;
  const char = String.fromCharCode(byte);
  throw broken(bytes, at, msg('"{char}"', { char }));
}

/** A key gets no row, so those that reading it made are dropped. */
function keyEndOf(tape: Tape, start: number): number {
  const { bytes } = tape;
  if (bytes[start] === QUOTE) return quotedEnd(GODOT, bytes, start, true);
  const mark = tape.size;
  const end = scanValue(tape, start, start, start);
  tape.size = mark;
  return end;
}

/** Reads members up to `closer`, and gives the place after it. */
function scanMembers(tape: Tape, at: number, closer: number, keyed: boolean): number {
  const { bytes } = tape;
  for (at = skipBlank(bytes, at); bytes[at] !== closer;) {
    const keyEnd = keyed ? keyEndOf(tape, at) : at;
    const start = keyed ? skipBlank(bytes, past(bytes, skipBlank(bytes, keyEnd), COLON)) : at;
    at = skipBlank(bytes, scanValue(tape, at, keyEnd, start));
    if (bytes[at] !== closer) at = skipBlank(bytes, past(bytes, at, COMMA));
  }
  return at + 1;
}

/** Notes the value at `start`, and gives its end. */
export function scanValue(tape: Tape, from: number, keyEnd: number, start: number): number {
  const { bytes } = tape;
  let at = start;
  if (bytes[at] === QUOTE || (STRING_MARK[bytes[at] as number] && bytes[++at] === QUOTE)) {
    at = quotedEnd(GODOT, bytes, at, true);
    tape.add(from, keyEnd, start, at);
    return at;
  }
  at = start;
  while (NUMBER_PART[bytes[at] as number]) at++;
  const isNumber =
    at > start && !WORD[bytes[at] as number] && (bytes[at - 1] as number) <= 0x39 && (bytes[at - 1] as number) >= 0x2e;
  while (WORD[bytes[at] as number]) at++;
  if (isNumber || (at > start && bytes[at] !== PAREN && KEYWORD.test(tape.slice(start, at)))) {
    tape.add(from, keyEnd, start, at);
    return at;
  }

  const row = tape.open(from, keyEnd, start);
  // `Array[int]([1])` and `Dictionary[int, int]({})` wrap a plain one.
  const isTyped = at > start && bytes[at] === BRACKET;
  if (isTyped) at = skipBlank(bytes, past(bytes, bytes.indexOf(CLOSE_BRACKET, at) + 1 || bytes.length, PAREN));
  if (at > start && !isTyped) {
    const isObject = at - start === 6 && tape.slice(start, at) === 'Object';
    at = past(bytes, skipSpace(bytes, at), PAREN);
    if (isObject) for (at = skipSpace(bytes, at); WORD[bytes[at] as number] || bytes[at] === COMMA;) at++;
    at = scanMembers(tape, at, CLOSE_PAREN, isObject);
  } else if (bytes[at] === BRACKET) at = scanMembers(tape, at + 1, CLOSE_BRACKET, false);
  else if (bytes[at] === BRACE) at = scanMembers(tape, at + 1, CLOSE_BRACE, true);
  else throw broken(bytes, at, EXPECTED.value);
  if (isTyped) at = past(bytes, skipBlank(bytes, at), CLOSE_PAREN);
  tape.close(row, at);
  return at;
}

/** Throws unless `text` is one value. */
export function checkValue(text: string): string {
  const bytes = Buffer.from(text);
  const end = scanValue(new Tape(GODOT, bytes), 0, 0, 0);
  if (end < bytes.length) throw broken(bytes, end, EXPECTED.end);
  return text;
}
