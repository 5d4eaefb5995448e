// Checks that XML is well formed, and notes its elements. Libraries build strings and objects for all of a file, which
// takes many times as long. No entity is expanded and nothing is fetched: a DOCTYPE is only stepped over.
import { msg, type Text } from '../../../shared/messages/text.ts';
import { bomLength } from '../../wrappers/wrapper.ts';
import { skipSpace } from '../json/scan.ts';
import { Tape } from '../tape.ts';
import { BrokenText, byteSet } from '../text.ts';

const [BANG, QUOTE, APOSTROPHE, SLASH, OPEN, EQUALS, CLOSE, QUESTION] = [33, 34, 39, 47, 60, 61, 62, 63];
const NAME = byteSet(/[\w:.-]/, true);

const EXPECTED = {
  name: msg('a name'),
  element: msg('an element'),
  value: msg('a value in quotes after "="'),
};

const literally = (text: string): Text => msg('"{text}"', { text });
const broken = (bytes: Buffer, at: number, expected: Text) => new BrokenText('XML', bytes, at, expected);

function nameEnd(bytes: Buffer, start: number): number {
  let at = start;
  while (at < bytes.length && NAME[bytes[at] as number]) at++;
  if (at === start) throw broken(bytes, at, EXPECTED.name);
  return at;
}

function after(bytes: Buffer, start: number, mark: string): number {
  const at = bytes.indexOf(mark, start);
  if (at < 0) throw broken(bytes, bytes.length, literally(mark));
  return at + mark.length;
}

export interface Attribute {
  from: number;
  nameEnd: number;
  /** Of the value, inside its quotes. */
  start: number;
  end: number;
}

/** Reads from the end of a tag's name to the end of the tag. */
function tagEnd(bytes: Buffer, at: number, attributes?: Attribute[]): number {
  for (;;) {
    at = skipSpace(bytes, at);
    if (bytes[at] === CLOSE) return at + 1;
    if (bytes[at] === SLASH && bytes[at + 1] === CLOSE) return at + 2;
    if (bytes[at] === SLASH) throw broken(bytes, at + 1, literally('>'));
    const [from, named] = [at, nameEnd(bytes, at)];
    at = skipSpace(bytes, named);
    if (bytes[at] !== EQUALS) throw broken(bytes, at, EXPECTED.value);
    at = skipSpace(bytes, at + 1);
    const quote = bytes[at++];
    if (quote !== QUOTE && quote !== APOSTROPHE) throw broken(bytes, at - 1, EXPECTED.value);
    const start = at;
    while (bytes[at] !== quote) if (!bytes[at++]) throw broken(bytes, at - 1, EXPECTED.value);
    attributes?.push({ from, nameEnd: named, start, end: at });
    at++;
  }
}

function doctypeEnd(bytes: Buffer, at: number): number {
  for (let depth = 0; at < bytes.length;) {
    const char = String.fromCharCode(bytes[at++] as number);
    if (char === '"' || char === "'") at = after(bytes, at, char);
    else if (char === '<' && bytes.toString('latin1', at, at + 3) === '!--') at = after(bytes, at, '-->');
    else if (char === '<') depth++;
    else if (char === '>' && --depth === 0) return at;
  }
  throw broken(bytes, at, literally('>'));
}

function closingEnd(tape: Tape, row: number, at: number): number {
  const { bytes } = tape;
  const [from, end] = [tape.from(row) + 1, tape.keyEnd(row)];
  let [name, place] = [from, at + 2];
  while (name < end && bytes[name] === bytes[place]) [name, place] = [name + 1, place + 1];
  place = name === end ? skipSpace(bytes, place) : place;
  if (name === end && bytes[place] === CLOSE) return place + 1;
  throw broken(bytes, place, literally(`</${tape.slice(from, end)}>`));
}

/**
 * Row 0 is the file. An element's key is "<" and its name, and its value is its content. Text that stands beside
 * elements is a row without a key.
 */
export function scanXml(bytes: Buffer, language: string): Tape {
  const tape = new Tape(language, bytes);
  const parents: number[] = [];
  let row = tape.open(0, 0, 0);
  let at = bomLength(bytes);
  let [textStart, hasText] = [at, false];
  for (;;) {
    at = skipSpace(bytes, at);
    if (at < bytes.length && bytes[at] !== OPEN) {
      if (row === 0) throw broken(bytes, at, EXPECTED.element);
      hasText = true;
      while (bytes[at] && bytes[at] !== OPEN) at++;
    }
    if (!bytes[at]) {
      if (row === 0 && tape.size > 1) break;
      throw broken(bytes, at, row ? literally(`</${tape.keyText(row).slice(1)}>`) : EXPECTED.element);
    }
    const second = bytes[at + 1];
    if (second === QUESTION) at = after(bytes, at + 2, '?>');
    else if (second === BANG) {
      const start = bytes.toString('latin1', at, at + 9);
      if (start === '<![CDATA[' && row !== 0) [at, hasText] = [after(bytes, at, ']]>'), true];
      else at = start.startsWith('<!--') ? after(bytes, at + 4, '-->') : doctypeEnd(bytes, at);
    } else {
      if (hasText && (second !== SLASH || tape.size > row + 1)) tape.add(textStart, textStart, textStart, at);
      if (second === SLASH && row !== 0) {
        tape.close(row, at);
        at = closingEnd(tape, row, at);
        row = parents.pop() as number;
      } else {
        const named = nameEnd(bytes, at + 1);
        const start = bytes[named] === CLOSE ? named + 1 : tagEnd(bytes, named);
        if (bytes[start - 2] === SLASH) tape.add(at, named, start, start);
        else {
          parents.push(row);
          row = tape.open(at, named, start);
        }
        at = start;
      }
      textStart = at;
      hasText = false;
    }
  }
  tape.close(0, bytes.length);
  return tape;
}

export function getTagName(tape: Tape, row: number): string {
  return tape.slice(tape.from(row) + 1, tape.keyEnd(row));
}

export function closesItself(tape: Tape, row: number): boolean {
  return tape.bytes[tape.start(row) - 2] === SLASH;
}

/** Where a row ends, after its closing tag. */
export function outerEnd(tape: Tape, row: number): number {
  let at = tape.end(row);
  if (tape.hasKey(row) && !closesItself(tape, row)) while (tape.bytes[at++] !== CLOSE);
  return at;
}

export function listAttributes(tape: Tape, row: number): Attribute[] {
  const attributes: Attribute[] = [];
  if (row !== 0 && tape.start(row) > tape.keyEnd(row) + 1) tagEnd(tape.bytes, tape.keyEnd(row), attributes);
  return attributes;
}
