// A table with the keys 1 to n in order is a list, one with only strings for keys an object, and any other a map.
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import { isSequence, type Leaf, type Node } from '../../../shared/values/node.ts';
import { Trail } from '../../../shared/values/trail.ts';
import { cannotHold, listChildren, type Members, type Splice } from '../branch.ts';
import type { Format } from '../format.ts';
import { jsonBlanks } from '../json/leaf.ts';
import { WHOLE } from '../scalars.ts';
import { splicedDocument } from '../splice.ts';
import { insertItem, joinParts, removeItem, type Tape } from '../tape.ts';
import { unlessOtherText } from '../text.ts';
import { keySegment, readConstant, readKey, writeConstant, writeKey } from './constants.ts';
import { scanLua } from './scan.ts';

/** To set nil is to remove, and Lua has only one kind of table. */
const BLANKS = jsonBlanks.filter((blank) =>
  blank.kind === 'leaf' ? blank.type.input !== 'none' : blank.kind !== 'list',
);

const isTable = (tape: Tape, row: number) => tape.bytes[tape.start(row)] === 0x7b;

function write(tape: Tape, value: Node, old?: number, trail = new Trail()): Splice['bytes'] {
  const copy = tape.originOf(value)?.row ? tape.copyOf(value) : undefined;
  if (copy) return copy;
  if (value.kind === 'leaf') return writeConstant(value, old === undefined ? undefined : tape.valueBytes(old));
  if (!trail.enter(value)) throw cannotHold(value);
  const fields = listChildren(value).map(([key, child], index) => {
    const opening = isSequence(value) ? '' : `${writeKey(key, value.kind === 'map', false)}=`;
    return joinParts(index ? ',' : '', opening, write(tape, child, undefined, trail));
  });
  trail.leave(value);
  return joinParts('{', Buffer.concat(fields), '}');
}

function valuesOf(tape: Tape, rows: number[]) {
  const rowOf = (index: number) => rows[index] as number;
  return {
    typeName: 'table',
    size: rows.length,
    source: tape.bytes,
    at: (index) => tape.node(rowOf(index), readValue),
    blanks: () => BLANKS,
    set: (index, value) => [tape.replace(rowOf(index), write(tape, value, rowOf(index)))],
  } satisfies Partial<Members>;
}

function equalsOf(tape: Tape, model: number | undefined): string {
  return model !== undefined && tape.slice(tape.keyEnd(model), tape.start(model)) === ' = ' ? ' = ' : '=';
}

function listMembers(tape: Tape, row: number, rows: number[]): Members {
  const isNumbered = tape.hasKey(rows[0] as number);
  const renumbered = (first: number, by: number) =>
    isNumbered ? rows.slice(first).map((item, index) => tape.replaceKey(item, `[${first + index + 1 + by}]`)) : [];
  return {
    ...valuesOf(tape, rows),
    kind: 'list',
    range: (index) => [tape.start(rows[index] as number), tape.end(rows[index] as number)],
    insert(index, _, value) {
      const item = joinParts(isNumbered ? `[${index + 1}]${equalsOf(tape, rows[0])}` : '', write(tape, value));
      return [insertItem(tape, rows, index, tape.start(row) + 1, item), ...renumbered(index, 1)];
    },
    remove: (index) => [removeItem(tape, rows, index), ...renumbered(index + 1, -1)],
  };
}

function unnumbered(): Error {
  return invalidValue(msg('This item has no key in the file: its position is its key.'));
}

function keyedMembers(tape: Tape, row: number, rows: number[]): Members {
  let position = 0;
  const keys = rows.map((field): Leaf | number =>
    tape.hasKey(field) ? readKey(tape.bytes.subarray(tape.from(field), tape.keyEnd(field))) : ++position,
  );
  const isMap = keys.some((key) => typeof key === 'number' || key.type.input !== 'text');
  const bare = rows.some((field) => tape.hasKey(field) && tape.bytes[tape.from(field)] !== 0x5b);
  return {
    ...valuesOf(tape, rows),
    kind: isMap ? 'map' : 'object',
    range: (index) => [tape.from(rows[index] as number), tape.end(rows[index] as number)],
    key(index) {
      const key = keys[index] as Leaf | number;
      return typeof key === 'number' ? String(key) : isMap ? keySegment(key) : key.text;
    },
    insert(index, key, value) {
      // An empty table may as well be a list, whose first position is 0.
      const isFirst = rows.length === 0 && WHOLE.test(key);
      const written = writeKey(isFirst && key === '0' ? '1' : key, isMap || isFirst, bare);
      const equals = equalsOf(
        tape,
        rows.find((field) => tape.hasKey(field)),
      );
      return [insertItem(tape, rows, index, tape.start(row) + 1, joinParts(written, equals, write(tape, value)))];
    },
    remove(index) {
      // The items without a key that follow would each move down by one, so they get their keys written out.
      const moved =
        typeof keys[index] === 'number' ? rows.filter((field, at) => at > index && !tape.hasKey(field)) : [];
      const first = Number(keys[index]) + 1;
      return [removeItem(tape, rows, index), ...moved.map((field, at) => tape.replaceKey(field, `[${first + at}]=`))];
    },
    rename(index, to) {
      if (typeof keys[index] === 'number') throw unnumbered();
      return [tape.replaceKey(rows[index] as number, writeKey(to, isMap, bare))];
    },
  };
}

function readValue(tape: Tape, row: number): Node {
  if (!isTable(tape, row)) return tape.leaf(row, ...readConstant(tape.text(row), () => tape.valueBytes(row)));
  const rows = tape.children(row);
  const isNumbered = () => rows.every((field, index) => tape.keyText(field) === `[${index + 1}]`);
  const isList = rows.length > 0 && (rows.every((field) => !tape.hasKey(field)) || isNumbered());
  return tape.branch(row, (isList ? listMembers : keyedMembers)(tape, row, rows));
}

function readLua(bytes: Buffer): Node {
  const tape = scanLua(bytes);
  const rows = tape.children(0);
  if (rows.length === 1 && !tape.hasKey(1)) return readValue(tape, 1);
  const key = (index: number) => tape.keyText(rows[index] as number) || 'return';
  return tape.branch(0, { ...valuesOf(tape, rows), kind: 'object', typeName: 'variables', key });
}

const START =
  /^(?:(?:do\s+)?(?:local\s+)?\w+\s*=\s*\{|(?:if\s[^{]{1,200}\sthen\s+)?return\s*\{|\{\s*(?:\[[^\]]*\]|[a-z_]\w*)\s*=)/i;

export const lua: Format = {
  id: 'lua',
  label: 'Lua',
  probe({ head }) {
    const start = (head.includes('--') ? head.replace(/--\[\[.*?\]\]|--[^\r\n]*/gs, '') : head).trimStart();
    if (START.test(start)) return 'likely';
    return /\{|(?:local\s+)?\w+\s*=.*?\n\w+\s*=\s*\{/sy.test(start) ? 'maybe' : undefined;
  },
  open: ({ bytes }) => unlessOtherText(() => splicedDocument(bytes, readLua)),
};
