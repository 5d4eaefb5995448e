// Lua's table constructors, read as data. An expression in one is stepped over and never run.
import { msg, type Text } from '../../../shared/messages/text.ts';
import { bomLength } from '../../wrappers/wrapper.ts';
import { skipSpace } from '../json/scan.ts';
import { EXPECTED } from '../json/syntax-error.ts';
import { Tape } from '../tape.ts';
import { BrokenText, byteSet, lineEnd, quotedEnd } from '../text.ts';

const LUA = 'Lua';
const [QUOTE, APOSTROPHE, COMMA, MINUS, SEMICOLON, EQUALS] = [0x22, 0x27, 0x2c, 0x2d, 0x3b, 0x3d];
const [BRACKET, CLOSE_BRACKET, BRACE, CLOSE_BRACE] = [0x5b, 0x5d, 0x7b, 0x7d];
const NAME_START = byteSet(/[a-z_]/i);
const NAME = byteSet(/\w/);
const WORD = byteSet(/[\w.#]/);
const OPERATOR = byteSet(/[-+*/^%.]/);
const [OPENER, CLOSER] = [byteSet(/[([{]/), byteSet(/[)\]}]/)];

const broken = (bytes: Buffer, at: number, expected: Text) => new BrokenText(LUA, bytes, at, expected);

/** The end of the `[==[ ]==]` that starts here, or 0 if none does. */
function longEnd(bytes: Buffer, start: number): number {
  let at = start + 1;
  while (bytes[at] === EQUALS) at++;
  if (bytes[start] !== BRACKET || bytes[at] !== BRACKET) return 0;
  const closing = `]${'='.repeat(at - start - 1)}]`;
  const end = bytes.indexOf(closing, at);
  if (end < 0) throw broken(bytes, bytes.length, EXPECTED.quote);
  return end + closing.length;
}

function skipBlank(bytes: Buffer, at: number): number {
  for (at = skipSpace(bytes, at); bytes[at] === MINUS && bytes[at + 1] === MINUS;) {
    at = skipSpace(bytes, longEnd(bytes, at + 2) || lineEnd(bytes, at));
  }
  return at;
}

function stringEnd(bytes: Buffer, at: number): number {
  if (bytes[at] === QUOTE || bytes[at] === APOSTROPHE) return quotedEnd(LUA, bytes, at, false);
  return bytes[at] === BRACKET ? longEnd(bytes, at) : 0;
}

function bracketsEnd(bytes: Buffer, at: number): number {
  for (let depth = 0; bytes[at]; at = skipBlank(bytes, at)) {
    const string = stringEnd(bytes, at);
    if (!string) depth += (OPENER[bytes[at] as number] as number) - (CLOSER[bytes[at] as number] as number);
    at = string || at + 1;
    if (depth === 0) return at;
  }
  throw broken(bytes, at, msg('a closing bracket'));
}

/** The end of a value that is no table: a constant, or an expression such as `1/0` or `big({3}, 1)`. */
function expressionEnd(bytes: Buffer, at: number): number {
  for (;;) {
    if (bytes[at] === MINUS) at++;
    const start = at;
    at = stringEnd(bytes, at) || at;
    if (at === start) while (WORD[bytes[at] as number]) at++;
    while (OPENER[bytes[at] as number]) at = bracketsEnd(bytes, at);
    if (at === start) throw broken(bytes, at, EXPECTED.value);
    const next = skipBlank(bytes, at);
    if (!OPERATOR[bytes[next] as number]) return at;
    for (at = next; OPERATOR[bytes[at] as number];) at++;
    at = skipBlank(bytes, at);
  }
}

function nameEnd(bytes: Buffer, at: number): number {
  if (NAME_START[bytes[at] as number]) while (NAME[bytes[at] as number]) at++;
  return at;
}

function scanValue(tape: Tape, from: number, keyEnd: number, start: number): number {
  const { bytes } = tape;
  if (bytes[start] !== BRACE) {
    const end = expressionEnd(bytes, start);
    tape.add(from, keyEnd, start, end);
    return end;
  }
  const row = tape.open(from, keyEnd, start);
  let at = skipBlank(bytes, start + 1);
  while (bytes[at] !== CLOSE_BRACE) {
    at = skipBlank(bytes, scanField(tape, at));
    if (bytes[at] === COMMA || bytes[at] === SEMICOLON) at = skipBlank(bytes, at + 1);
    else if (bytes[at] !== CLOSE_BRACE) throw broken(bytes, at, EXPECTED.nextMember);
  }
  tape.close(row, at + 1);
  return at + 1;
}

function scanField(tape: Tape, from: number): number {
  const { bytes } = tape;
  let keyEnd = nameEnd(bytes, from);
  const inBrackets = bytes[from] === BRACKET && bytes[from + 1] !== BRACKET && bytes[from + 1] !== EQUALS;
  if (inBrackets) {
    keyEnd = skipBlank(bytes, expressionEnd(bytes, skipBlank(bytes, from + 1)));
    if (bytes[keyEnd++] !== CLOSE_BRACKET) throw broken(bytes, keyEnd - 1, msg('"]"'));
  }
  const equals = skipBlank(bytes, keyEnd);
  if (keyEnd > from && bytes[equals] === EQUALS) return scanValue(tape, from, keyEnd, skipBlank(bytes, equals + 1));
  if (inBrackets) throw broken(bytes, equals, msg('"="'));
  return scanValue(tape, from, from, from);
}

const GUARD_CONDITION = /^if\s[\w\s.()~=<>]+?\sthen\s+return\b/;
const MAX_CONDITION_BYTES = 256;

/** Skips `if CONDITION then return VALUE end`. A mod prepends it to supply a fallback for the game without the mod. */
function skipGuardClause(bytes: Buffer, start: number): number {
  const condition = GUARD_CONDITION.exec(bytes.toString('latin1', start, start + MAX_CONDITION_BYTES));
  if (!condition) throw broken(bytes, start, EXPECTED.end);
  const keywordStart = skipBlank(bytes, expressionEnd(bytes, skipBlank(bytes, start + condition[0].length)));
  const keywordEnd = nameEnd(bytes, keywordStart);
  if (bytes.toString('latin1', keywordStart, keywordEnd) !== 'end') throw broken(bytes, keywordStart, EXPECTED.end);
  // A file that ends here has lost its table.
  const next = skipBlank(bytes, keywordEnd);
  if (next >= bytes.length) throw broken(bytes, next, EXPECTED.value);
  return next;
}

/** Row 0 is the file. It holds what the file assigns to names, and without a key the table that it returns or is. */
export function scanLua(bytes: Buffer): Tape {
  const tape = new Tape(LUA, bytes);
  tape.open(0, 0, 0);
  for (let at = skipBlank(bytes, bomLength(bytes)); at < bytes.length; at = skipBlank(bytes, at)) {
    const end = nameEnd(bytes, at);
    const [word, next] = [tape.slice(at, end), skipBlank(bytes, end)];
    if (['do', 'end', 'local'].includes(word) || bytes[at] === SEMICOLON) at = Math.max(end, at + 1);
    else if (word === 'if' && tape.size === 1) at = skipGuardClause(bytes, at);
    else if (word === 'return' && bytes[next] !== BRACE) at = expressionEnd(bytes, next);
    else if (word === 'return' || (bytes[at] === BRACE && tape.size === 1)) at = scanValue(tape, next, next, next);
    else if (word && bytes[next] === EQUALS) at = scanField(tape, at);
    // Any other statement makes this a program, even at the very end.
    else throw broken(bytes, at, EXPECTED.end);
  }
  tape.close(0, bytes.length);
  return tape;
}
