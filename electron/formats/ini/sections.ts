// Files of `[section]` and `key=value` lines. A dialect says how keys and values are spelt.
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import type { Node } from '../../../shared/values/node.ts';
import { toNode } from '../../../shared/values/plain.ts';
import { bomLength } from '../../wrappers/wrapper.ts';
import { cannotHold, listChildren, type Members, type Splice } from '../branch.ts';
import { skipSpace } from '../json/scan.ts';
import { joinParts, Tape } from '../tape.ts';
import { BrokenText, CR, lineEnd, detectLineEnding, nextLine, SPACE, toStorableText, TAB } from '../text.ts';

const [QUOTE, HASH, SLASH, SEMICOLON, EQUALS, BRACKET] = [0x22, 0x23, 0x2f, 0x3b, 0x3d, 0x5b];

export interface Dialect {
  readonly language: string;
  /** Notes the value that starts at `start`, and gives its end. */
  scanValue(tape: Tape, from: number, keyEnd: number, start: number): number;
  read(tape: Tape, row: number): Node;
  /** The bytes for a value that replaces that of `row`, or is new. */
  write(tape: Tape, value: Node, row?: number): Splice['bytes'];
  blanks(old?: Node): readonly Node[];
  readKey(written: string): string;
  writeKey(key: string): string;
}

export function trimmedEnd(bytes: Buffer, start: number, end: number): number {
  while (end > start && (bytes[end - 1] === SPACE || bytes[end - 1] === TAB)) end--;
  return end;
}

function lineStart(bytes: Buffer, at: number): number {
  return trimmedEnd(bytes, 0, at);
}

const EXPECTED = msg('a key and "=", or a [section]');

/** Row 0 is the file. A section's key is its whole header, and it reaches to the next. */
export function scanSections(bytes: Buffer, dialect: Dialect): Tape {
  const tape = new Tape(dialect.language, bytes);
  tape.open(0, 0, bomLength(bytes));
  let section = 0;
  for (let at = skipSpace(bytes, bomLength(bytes)); at < bytes.length; at = skipSpace(bytes, at)) {
    const [from, first] = [at, bytes[at]];
    if (first === SEMICOLON || first === HASH || (first === SLASH && bytes[at + 1] === SLASH)) at = lineEnd(bytes, at);
    else if (first === BRACKET) {
      at = lineEnd(bytes, at);
      const header = /^\[.*?\](?=\s*(?:[;#][^\]]*)?$)/s.exec(bytes.toString('latin1', from, at))?.[0];
      if (!header) throw new BrokenText(dialect.language, bytes, at, msg('"]"'));
      if (section) tape.close(section, lineStart(bytes, from));
      section = tape.open(from, from + header.length, nextLine(bytes, at));
    } else {
      if (first === QUOTE) at = Math.min(bytes.indexOf(QUOTE, at + 1) >>> 0, lineEnd(bytes, at));
      while (at < bytes.length && bytes[at] !== EQUALS && (bytes[at] as number) > CR) at++;
      while (bytes[at] === TAB || bytes[at] === SPACE) at++;
      if (bytes[at] !== EQUALS || at === from) throw new BrokenText(dialect.language, bytes, at, EXPECTED);
      const keyEnd = trimmedEnd(bytes, from, at++);
      while (bytes[at] === SPACE || bytes[at] === TAB) at++;
      at = lineEnd(bytes, dialect.scanValue(tape, from, keyEnd, at));
    }
  }
  if (section) tape.close(section, bytes.length);
  tape.close(0, bytes.length);
  return tape;
}

export const isSection = (tape: Tape, row: number) => tape.hasKey(row) && tape.bytes[tape.from(row)] === BRACKET;

function writeHeader(name: string): string {
  if (!/[\]\p{Cc}]/u.test(name)) return `[${toStorableText(name)}]`;
  throw invalidValue(msg('The name of a section cannot hold "]" or a line break.'));
}

/** The members of the file, for row 0, or of a section. */
export function sectionMembers(tape: Tape, row: number, dialect: Dialect): Members {
  const { bytes } = tape;
  const rows = tape.children(row);
  const rowOf = (index: number) => rows[index] as number;
  const readSection = (_: Tape, section: number) => tape.branch(section, sectionMembers(tape, section, dialect));
  const at = (index: number) => tape.node(rowOf(index), isSection(tape, rowOf(index)) ? readSection : dialect.read);
  const outerEnd = (child: number) => (isSection(tape, child) ? tape.end(child) : nextLine(bytes, tape.end(child)));
  const isNewSection = (value: Node) => row === 0 && value.kind === 'object' && value.typeName !== 'Dictionary';

  function writeEntry(key: string, value: Node): Buffer {
    let model = 1;
    while (model < tape.size && isSection(tape, model)) model++;
    const equals = model < tape.size ? /[ \t]*=[ \t]*/.exec(tape.slice(tape.keyEnd(model), tape.start(model))) : null;
    return joinParts(dialect.writeKey(key), equals?.[0] ?? '=', dialect.write(tape, value), detectLineEnding(bytes));
  }

  function writeBody(value: Node): Buffer {
    if (value.kind !== 'object') throw cannotHold(value);
    const copy = value.typeName === 'section' ? tape.copyOf(value) : undefined;
    if (!copy) return Buffer.concat(listChildren(value).map(([key, child]) => writeEntry(key, child)));
    return copy.length === 0 || /[\r\n]/.test(copy.toString('latin1', copy.length - 1))
      ? copy
      : joinParts(copy, detectLineEnding(bytes));
  }

  /** The last line of a file may lack its line end. */
  function lines(start: number, end: number, text: Buffer): Splice[] {
    const isInLine = start === bytes.length && start > bomLength(bytes) && lineEnd(bytes, start - 1) === start;
    return [{ start, end, bytes: isInLine ? joinParts(detectLineEnding(bytes), text) : text }];
  }

  return {
    kind: 'object',
    typeName: row === 0 ? 'sections' : 'section',
    size: rows.length,
    at,
    key(index) {
      const written = tape.keyText(rowOf(index));
      return isSection(tape, rowOf(index)) ? written.slice(1, -1) : dialect.readKey(written);
    },
    source: bytes,
    range: (index) => [tape.from(rowOf(index)), tape.end(rowOf(index))],
    blanks(index) {
      if (index !== undefined) return isSection(tape, rowOf(index)) ? [] : dialect.blanks(at(index));
      return row === 0 ? [toNode({}), ...dialect.blanks().filter(({ kind }) => kind !== 'object')] : dialect.blanks();
    },
    set(index, value) {
      const child = rowOf(index);
      if (isSection(tape, child)) return lines(tape.start(child), tape.end(child), writeBody(value));
      return [tape.replace(child, dialect.write(tape, value, child))];
    },
    insert(index, key, value) {
      // Keys of no section come before every section.
      const entries = rows.filter((child) => !isSection(tape, child)).length;
      const place = isNewSection(value) ? Math.max(index, entries) : Math.min(index, entries);
      const [before, first] = [rows[place - 1], rows[0]];
      let start = before === undefined ? tape.start(row) : outerEnd(before);
      if (before === undefined && first !== undefined) start = lineStart(bytes, tape.from(first));
      const name = key.replace(/#\d+$/, '');
      if (!isNewSection(value)) return lines(start, start, writeEntry(name, value));
      return lines(start, start, joinParts(writeHeader(name), detectLineEnding(bytes), writeBody(value)));
    },
    remove: (index) => [{ start: lineStart(bytes, tape.from(rowOf(index))), end: outerEnd(rowOf(index)), bytes: '' }],
    rename: (index, to) => [
      tape.replaceKey(rowOf(index), isSection(tape, rowOf(index)) ? writeHeader(to) : dialect.writeKey(to)),
    ],
  };
}
