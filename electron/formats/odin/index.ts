// Odin's marks are kept and hidden: `$type` becomes the type's name, and `$rcontent` with its `$rlength` a list.
import { BOOLEAN, createLeaf, NULL, NUMBER, STRING } from '../../../shared/values/leaf.ts';
import type { Leaf, Node } from '../../../shared/values/node.ts';
import { cannotHold, type Splice } from '../branch.ts';
import type { Format } from '../format.ts';
import { FINITE } from '../json/leaf.ts';
import { asFloat, blankLike, DECIMAL, fixedReference, INTEGER, REFERENCE, listRetypings, WHOLE } from '../scalars.ts';
import { splicedDocument } from '../splice.ts';
import { insertItem, removeItem, type Tape } from '../tape.ts';
import { copyRow, getMark, getTypeName, withoutValue } from './marks.ts';
import { scanOdin } from './scan.ts';

const CONTROLS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', 0: '\0' };
const LETTERS = Object.fromEntries(Object.entries(CONTROLS).map(([letter, char]) => [char, letter]));

function readString(written: string): string {
  return written.slice(1, -1).replace(/\\(u[\da-fA-F]{4}|.)/gs, (_, escape: string) => {
    return escape.length > 1 ? String.fromCharCode(parseInt(escape.slice(1), 16)) : (CONTROLS[escape] ?? escape);
  });
}

/** Odin writes only ASCII. */
function writeString(text: string): string {
  const escape = (char: string) => LETTERS[char] ?? `u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `"${text.replace(/["\\]/g, '\\$&').replace(/[^ -~]/g, (char) => `\\${escape(char)}`)}"`;
}

function readLeaf(tape: Tape, row: number): Leaf {
  const text = tape.text(row);
  if (text[0] === '"') return tape.leaf(row, STRING, readString(text));
  if (DECIMAL.test(text)) return tape.leaf(row, WHOLE.test(text) ? INTEGER : FINITE, text);
  if (text === 'true' || text === 'false') return tape.leaf(row, BOOLEAN, text);
  return tape.leaf(row, text === 'null' ? NULL : /^(?:NaN|-?Infinity)$/.test(text) ? NUMBER : REFERENCE, text);
}

/** A new object needs a .NET type, so only one from such a file can be written. */
function write(tape: Tape, value: Node, at: number, old = ''): Splice['bytes'] {
  const origin = tape.originOf(value);
  if (origin) return copyRow(origin, tape, at);
  if (value.kind !== 'leaf' || value.bytes || value.type.input === 'date') throw cannotHold(value);
  if (value.type === REFERENCE) throw fixedReference();
  if (value.type.input === 'text') return writeString(value.text);
  if (value.type.input === 'none') return 'null';
  return value.type === FINITE || /^-?\d+\./.test(old) ? asFloat(value.text) : value.text;
}

/** `System.Collections.Generic.List`1[[Game.Item, Game]], mscorlib` is `List<Item>`. */
function shortName(name: string): string {
  return name
    .replace(/, [^[\]]*/g, '')
    .replace(/[\w.]*[.+]/g, '')
    .replace(/`\d+\[\[/g, '<')
    .replaceAll('],[', ', ')
    .replaceAll(']]', '>');
}

const HIDDEN = /^\$(?:id|type|[rp]length)$/;
const CONTENT = /^\$[rp]content$/;
const ITEMS: [RegExp, Leaf][] = [
  [/^(?:\w+<)?String(?:>|\[\])$/, createLeaf(STRING, '')],
  [/^(?:\w+<)?(?:U?Int\d\d|S?Byte)(?:>|\[\])$/, createLeaf(INTEGER, '0')],
  [/^(?:\w+<)?(?:Single|Double)(?:>|\[\])$/, createLeaf(FINITE, '0')],
  [/^(?:\w+<)?Boolean(?:>|\[\])$/, createLeaf(BOOLEAN, 'false')],
];

function valuesOf(tape: Tape, rows: number[], read: (tape: Tape, row: number) => Node) {
  const at = (index: number) => tape.node(rows[index] as number, read);
  return {
    size: rows.length,
    at,
    source: tape.bytes,
    range: (index: number) => [tape.from(rows[index] as number), tape.end(rows[index] as number)] as const,
    blanks: (index?: number) => (index === undefined ? [] : listRetypings(at(index))),
    set(index: number, value: Node): Splice[] {
      const row = rows[index] as number;
      if (CONTENT.test(getMark(tape, row) ?? '')) throw cannotHold(value);
      const old = tape.next(row) === row + 1 ? tape.text(row) : '';
      return [tape.replace(row, write(tape, value, tape.start(row), old)), ...withoutValue(tape, row)];
    },
  };
}

/** `owner` is the row that a copy of the list takes. The length is written right before the content. */
function readList(tape: Tape, row: number, owner: number, typeName: string, canResize: boolean): Node {
  const rows = tape.children(row);
  const values = valuesOf(tape, rows, readValue);
  const resized = (by: number) => tape.replace(row - 1, String(rows.length + by));
  const changes = {
    blanks(index?: number): readonly Node[] {
      if (index !== undefined) return values.blanks(index);
      const declared = ITEMS.find(([name]) => name.test(typeName))?.[1];
      const last = declared ?? (rows.length > 0 ? values.at(rows.length - 1) : undefined);
      if (last?.kind !== 'leaf') return last ? [last] : [];
      return [last.type === REFERENCE || last.type === NULL ? last : blankLike(last)];
    },
    insert(index: number, _: string, value: Node) {
      const item = write(tape, value, index < rows.length ? tape.from(rows[index] as number) : tape.end(row));
      return [resized(1), insertItem(tape, rows, index, tape.start(row) + 1, item)];
    },
    remove: (index: number) => [
      resized(-1),
      removeItem(tape, rows, index),
      ...withoutValue(tape, rows[index] as number),
    ],
  };
  const hasLength = row > 0 && /^\$[rp]length$/.test(getMark(tape, row - 1) ?? '');
  return tape.branch(owner, { kind: 'list', typeName, ...values, ...(hasLength && canResize && changes) });
}

function readValue(tape: Tape, row: number): Node {
  const first = tape.bytes[tape.start(row)];
  if (first === 0x5b) return readList(tape, row, row, 'array', false);
  if (first !== 0x7b) return readLeaf(tape, row);
  const all = tape.children(row);
  const type = all.slice(0, 2).find((member) => getMark(tape, member) === '$type');
  const typeName = type === undefined ? 'object' : shortName(getTypeName(tape, type));
  const rows = all.filter((member) => !HIDDEN.test(getMark(tape, member) ?? ''));
  const isContent = (member: number) =>
    CONTENT.test(getMark(tape, member) ?? '') && tape.bytes[tape.start(member)] === 0x5b;
  if (rows.length === 1 && isContent(rows[0] as number)) return readList(tape, rows[0] as number, row, typeName, true);

  const key = (index: number) => readString(tape.keyText(rows[index] as number)) || String(index);
  // An array of several dimensions notes their sizes in "ranks".
  const canResize = () => !rows.some((member) => tape.keyText(member) === '"ranks"');
  const read = (_: Tape, member: number) =>
    isContent(member) ? readList(tape, member, member, 'array', canResize()) : readValue(tape, member);
  return tape.branch(row, { kind: 'object', typeName, key, ...valuesOf(tape, rows, read) });
}

const TYPED_START = /^\s*\{\s*(?:"\$id"\s*:\s*\d+\s*,\s*"\$type"\s*:\s*"|"\$type"\s*:\s*"0\|)/;

export const odinJson: Format = {
  id: 'odin-json',
  label: 'Odin JSON',
  probe({ head }) {
    if (TYPED_START.test(head)) return 'sure';
    const isMarked = /^\s*\{\s*"/.test(head) && /"\$[rp]length"\s*:|"\$type"\s*:\s*"0\||[:,[]\s*\$iref:\d/.test(head);
    return isMarked ? 'likely' : undefined;
  },
  open: ({ bytes }) => splicedDocument(bytes, (text) => readValue(scanOdin(text), 0)),
};
