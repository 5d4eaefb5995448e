// Kerbal Space Program's ConfigNode: `key = value` lines, and named nodes whose braces are on lines of their own.
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import type { Node } from '../../../shared/values/node.ts';
import { bomLength } from '../../wrappers/wrapper.ts';
import { cannotHold, type Members } from '../branch.ts';
import type { Format } from '../format.ts';
import { trimmedEnd } from '../ini/sections.ts';
import { skipSpace } from '../json/scan.ts';
import { readUntyped, SCALAR_BLANKS, untypedBlanks, writeUntyped } from '../scalars.ts';
import { splicedDocument } from '../splice.ts';
import { indentBefore, joinParts, Tape } from '../tape.ts';
import { BrokenText, lineEnd, detectLineEnding, nextLine, SPACE, toStorableText } from '../text.ts';

const LANGUAGE = 'ConfigNode';
const [EQUALS, OPEN_BRACE, CLOSE_BRACE, SLASH] = [0x3d, 0x7b, 0x7d, 0x2f];

/** Row 0 is the file. A node's value runs from its opening brace through its closing one. */
function scanNodes(bytes: Buffer): Tape {
  const tape = new Tape(LANGUAGE, bytes);
  const openRows = [tape.open(0, 0, bomLength(bytes))];
  for (let offset = skipSpace(bytes, bomLength(bytes)); offset < bytes.length; offset = skipSpace(bytes, offset)) {
    const [start, end] = [offset, lineEnd(bytes, offset)];
    if (bytes[start] === CLOSE_BRACE && openRows.length > 1) {
      tape.close(openRows.pop() as number, ++offset);
      continue;
    }
    if (bytes[start] === SLASH && bytes[start + 1] === SLASH) {
      offset = end;
      continue;
    }
    while (offset < end && bytes[offset] !== EQUALS) offset++;
    const keyEnd = trimmedEnd(bytes, start, offset);
    if (offset < end) {
      tape.add(start, keyEnd, offset + 1 + Number(bytes[offset + 1] === SPACE), end);
      offset = end;
      continue;
    }
    // A node may have no name.
    const isUnnamed = bytes[start] === OPEN_BRACE;
    offset = isUnnamed ? start : skipSpace(bytes, end);
    if (bytes[offset] !== OPEN_BRACE) throw new BrokenText(LANGUAGE, bytes, offset, msg('"{char}"', { char: '{' }));
    openRows.push(tape.open(start, isUnnamed ? start : keyEnd, offset++));
  }
  if (openRows.length > 1) throw new BrokenText(LANGUAGE, bytes, bytes.length, msg('"{char}"', { char: '}' }));
  tape.close(0, bytes.length);
  return tape;
}

const isNodeRow = (tape: Tape, row: number) => !tape.bytes.subarray(tape.keyEnd(row), tape.start(row)).includes(EQUALS);

/** The format has no escapes: the game takes `//` for a comment and a brace for a node's, also inside a value. */
function validateText(text: string, forbidden = /\/\/|[{}\p{Cc}]|^\s|\s$/u): string {
  if (!forbidden.test(text)) return toStorableText(text);
  throw invalidValue(
    msg(
      'The game would not read this text back. It cannot contain braces, "//" or a line break, or have spaces at its ends.',
    ),
  );
}

function serializeValue(tape: Tape, value: Node, previousText?: string): Buffer | string {
  const copy = tape.copyOf(value);
  if (copy) return copy;
  if (value.kind !== 'leaf') throw cannotHold(value);
  return validateText(writeUntyped(value, previousText));
}

function readNode(tape: Tape, row: number): Node {
  if (row > 0 && !isNodeRow(tape, row)) return tape.leaf(row, ...readUntyped(tape.text(row), tape.keyText(row)));
  return tape.branch(row, listMembers(tape, row));
}

function listMembers(tape: Tape, row: number): Members {
  const { bytes } = tape;
  const rows = tape.children(row);
  const getRow = (index: number) => rows[index] as number;
  const getChild = (index: number) => tape.node(getRow(index), readNode);
  const getIndent = (offset: number) => indentBefore(tape, offset).replace(/^\r?\n/, '');
  const members: Members = {
    kind: 'object',
    typeName: 'node',
    size: rows.length,
    at: getChild,
    key: (index) => tape.keyText(getRow(index)),
    source: bytes,
    range: (index) => [tape.from(getRow(index)), tape.end(getRow(index))],
    blanks: (index) => (index === undefined ? SCALAR_BLANKS : untypedBlanks(getChild(index))),
    set(index, value) {
      const child = getRow(index);
      if (isNodeRow(tape, child) === (value.kind === 'leaf')) throw cannotHold(value);
      return [tape.replace(child, serializeValue(tape, value, value.kind === 'leaf' ? tape.text(child) : undefined))];
    },
  };
  if (row === 0) return members;
  const serializeKey = (key: string) => validateText(key.replace(/#\d+$/, ''), /\/\/|[={}\p{Cc}]|^\s|\s$|^$/u);
  return {
    ...members,
    insert(index, key, value) {
      const start = nextLine(bytes, index === 0 ? tape.start(row) : tape.end(getRow(index - 1)));
      const [indent, newline] = [`${getIndent(tape.start(row))}\t`, detectLineEnding(bytes)];
      const separator = value.kind === 'leaf' ? ' = ' : newline + indent;
      const member = joinParts(indent, serializeKey(key), separator, serializeValue(tape, value), newline);
      return [{ start, end: start, bytes: member }];
    },
    remove(index) {
      const start = trimmedEnd(bytes, 0, tape.from(getRow(index)));
      return [{ start, end: nextLine(bytes, tape.end(getRow(index))), bytes: '' }];
    },
    rename: (index, key) => [tape.replaceKey(getRow(index), serializeKey(key))],
  };
}

export const configNode: Format = {
  id: 'config-node',
  label: LANGUAGE,
  probe: ({ head }) => (/^GAME\r?\n\{\r?\n/.test(head) ? 'likely' : undefined),
  open({ bytes }) {
    try {
      return splicedDocument(bytes, (content) => readNode(scanNodes(content), 0));
    } catch (error) {
      // The game also reads layouts that only people write, such as `NAME { a = 1 }`. Those open as lines.
      const isComplete =
        /\n\}\s*$/.test(bytes.toString('latin1', Math.max(0, bytes.length - 64))) && !bytes.includes(0);
      if (error instanceof BrokenText && isComplete) return undefined;
      throw error;
    }
  },
};
