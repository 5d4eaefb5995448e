// An element with only text is a leaf, one whose children all share a name is a list, and any other is an object.
import { msg } from '../../../shared/messages/text.ts';
import { BOOLEAN, float32Type, integerType, invalidValue, parseLeaf, STRING } from '../../../shared/values/leaf.ts';
import type { Leaf, LeafType, Node } from '../../../shared/values/node.ts';
import { toNode } from '../../../shared/values/plain.ts';
import type { Members, Splice } from '../branch.ts';
import { FINITE } from '../json/leaf.ts';
import { blankLike, DECIMAL, readUntyped, untypedBlanks, SCALAR_BLANKS, WHOLE, writeUntyped } from '../scalars.ts';
import type { Tape } from '../tape.ts';
import { checkedName, readText, writeText } from './characters.ts';
import { listAttributes, closesItself, getTagName, outerEnd, type Attribute } from './scan.ts';
import { insertElement, removeElement, setContent, TEXT_KEY, writeAttribute, writeElement } from './write.ts';

/** XML Schema's names, which .NET uses for the items of a list and in `xsi:type`. */
const DECLARED = new Map<string, LeafType>([
  ...Object.entries({
    short: 16,
    int: 32,
    long: 64,
    unsignedByte: 8,
    unsignedShort: 16,
    unsignedInt: 32,
    unsignedLong: 64,
  }).map(([name, bits]) => [name, integerType(name, bits, !name.startsWith('unsigned'))] as const),
  ['float', { ...float32Type('float'), finite: true }],
  ['double', { ...FINITE, name: 'double' }],
  ['boolean', BOOLEAN],
  ['string', STRING],
]);

const LOOKS = { integer: WHOLE, number: DECIMAL, boolean: /^(?:true|false)$/ } as Record<string, RegExp | undefined>;

function typed(text: string, name: string): [LeafType, string] {
  const declared = DECLARED.get(name);
  return declared && LOOKS[declared.input]?.test(text) !== false ? [declared, text] : readUntyped(text, name);
}

/** The text for `value` in place of `old`, which is written as `written`. A declared type holds. */
function textFor(value: Node, old: Leaf, written: string): string {
  const text = writeUntyped(value, written);
  return DECLARED.get(old.type.name) === old.type && old.type !== STRING && old.type !== BOOLEAN
    ? parseLeaf(old.type, (value as Leaf).text).text
    : text;
}

/** One key of an object: an attribute, the element's own text, or a row inside it. */
interface Member {
  key: string;
  range: [start: number, end: number];
  read(): Node;
  set(value: Node): Splice[];
  remove(): Splice[];
  rename(to: string): Splice[];
}

const textOf = (tape: Tape, row: number) => readText(tape, tape.start(row), tape.end(row));

function setText(tape: Tape, row: number, value: Node, old: Leaf): Splice[] {
  const copy = value.kind === 'leaf' ? tape.copyOf(value) : undefined;
  if (value.kind === 'leaf' && value.text === old.text && value.type.input === old.type.input) return [];
  return [setContent(tape, row, copy ?? writeText(tape, textFor(value, old, textOf(tape, row)), tape.valueBytes(row)))];
}

function setElement(tape: Tape, row: number, value: Node): Splice[] {
  const old = readElement(tape, row);
  if (old.kind === 'leaf' && value.kind === 'leaf') return setText(tape, row, value, old);
  const itemName = old.kind === 'list' ? getTagName(tape, row + 1) : undefined;
  const bytes = writeElement(tape, getTagName(tape, row), value, itemName);
  return [{ start: tape.from(row), end: outerEnd(tape, row), bytes }];
}

function attributeMember(tape: Tape, element: string, { from, nameEnd, start, end }: Attribute): Member {
  const name = tape.slice(from, nameEnd);
  const written = () => readText(tape, start, end, true);
  const read = (): Leaf => {
    // Android's preferences: <int name="gold" value="120" />
    const [type, text] =
      name === 'value' && DECLARED.has(element) ? typed(written(), element) : readUntyped(written(), name);
    return { kind: 'leaf', type, text };
  };
  return {
    key: `@${name}`,
    range: [from, end],
    read,
    set(value) {
      const [old, quote] = [tape.bytes.subarray(start, end), tape.slice(end, end + 1)];
      return [{ start, end, bytes: writeText(tape, textFor(value, read(), written()), old, quote) }];
    },
    remove: () => [{ start: from - 1, end: end + 1, bytes: '' }],
    rename: (to) => [{ start: from, end: nameEnd, bytes: checkedName(tape, to.replace(/^@/, '')) }],
  };
}

function textMember(tape: Tape, row: number, name: string): Member {
  const read = (): Leaf => {
    const [type, text] = typed(textOf(tape, row), name);
    return { kind: 'leaf', type, text };
  };
  const remove = () => [tape.replace(row, '')];
  return {
    key: TEXT_KEY,
    range: [tape.start(row), tape.end(row)],
    read,
    set: (value) => setText(tape, row, value, read()),
    remove,
    rename: fixedText,
  };
}

function fixedText(): never {
  throw invalidValue(msg("An element's text has no name to change."));
}

function elementMember(tape: Tape, rows: number[], index: number): Member {
  const row = rows[index] as number;
  if (!tape.hasKey(row)) return textMember(tape, row, 'string');
  return {
    key: getTagName(tape, row),
    range: [tape.from(row), outerEnd(tape, row)],
    read: () => tape.node(row, readElement),
    set: (value) => setElement(tape, row, value),
    remove: () => [removeElement(tape, rows, index)],
    rename(to) {
      const bytes = writeElement(tape, checkedName(tape, to), readElement(tape, row));
      return [{ start: tape.from(row), end: outerEnd(tape, row), bytes }];
    },
  };
}

/** An empty element may be a list without items, which can be given its first. */
function blanksFor(node: Node): readonly Node[] {
  return node.kind === 'leaf' && node.text === '' ? [node, toNode({ item: '' })] : untypedBlanks(node);
}

function readList(tape: Tape, row: number, rows: number[]): Node {
  const name = getTagName(tape, row + 1);
  const at = (index: number) => tape.node(rows[index] as number, readElement);
  return tape.branch(row, {
    kind: 'list',
    typeName: `${name}[]`,
    size: rows.length,
    at,
    source: tape.bytes,
    range: (index) => [tape.from(rows[index] as number), outerEnd(tape, rows[index] as number)],
    blanks(index) {
      const model = at(index ?? rows.length - 1);
      return index !== undefined ? blanksFor(model) : [model.kind === 'leaf' ? blankLike(model) : model];
    },
    set: (index, value) => setElement(tape, rows[index] as number, value),
    insert(index, _, value) {
      const declared = DECLARED.get(name);
      const item = declared && value.kind === 'leaf' ? parseLeaf(declared, value.text) : value;
      return [insertElement(tape, row, rows, index, writeElement(tape, name, item))];
    },
    remove: (index) => [removeElement(tape, rows, index)],
  });
}

function readObject(tape: Tape, row: number, rows: number[], attributes: Attribute[]): Node {
  const own = attributes.map((attribute) => attributeMember(tape, getTagName(tape, row), attribute));
  const declared = own.find(({ key }) => key === '@xsi:type' || key === '@i:type')?.read() as Leaf | undefined;
  const typeName = declared?.text.replace(/^\w+:/, '');
  if (rows.length === 0 && !closesItself(tape, row)) own.push(textMember(tape, row, typeName ?? getTagName(tape, row)));
  const member = (index: number) => own[index] ?? elementMember(tape, rows, index - own.length);
  const shape = {
    kind: 'object',
    typeName: row === 0 ? 'XML' : (typeName ?? 'element'),
    size: own.length + rows.length,
    key: (index: number) => member(index).key,
    source: tape.bytes,
    range: (index: number) => member(index).range,
    at: (index: number) => member(index).read(),
    set: (index: number, value: Node) => member(index).set(value),
  } as const;
  // Texts that stand between elements would run together if one of those went.
  if (row === 0 || rows.some((child) => !tape.hasKey(child))) return tape.branch(row, shape);
  const editing: Pick<Members, 'aliases' | 'blanks' | 'insert' | 'remove' | 'rename'> = {
    // A list that is down to one item looks like an object, and an edit that was meant for the list still finds it.
    aliases: own.length === 0 && rows.length === 1 ? ['0'] : undefined,
    blanks: (index) =>
      index === undefined
        ? SCALAR_BLANKS
        : index < own.length
          ? untypedBlanks(shape.at(index))
          : blanksFor(shape.at(index)),
    insert(index, key, value) {
      if (key[0] === '@') {
        const at = attributes[index]
          ? attributes[index].from - 1
          : (attributes.at(-1)?.end ?? tape.keyEnd(row) - 1) + 1;
        return [{ start: at, end: at, bytes: writeAttribute(tape, key, value) }];
      }
      const isText = key.startsWith(TEXT_KEY);
      const name = isText ? '' : /^\d+$/.test(key) && rows[0] ? getTagName(tape, rows[0]) : checkedName(tape, key);
      const bytes = isText ? Buffer.from(writeText(tape, writeUntyped(value))) : writeElement(tape, name, value);
      return [insertElement(tape, row, rows, Math.max(0, index - own.length), bytes)];
    },
    remove(index) {
      // Beside attributes, an open tag with nothing in it would show as an empty text.
      const isLast = attributes.length > 0 && index === attributes.length && shape.size === index + 1;
      if (!isLast || tape.text(row).includes('<!--')) return member(index).remove();
      return [{ start: tape.start(row) - 1, end: outerEnd(tape, row), bytes: ' />' }];
    },
    rename: (index, to) => member(index).rename(to),
  };
  // A spread followed by more members gives each object its own hidden class, which takes a third of a diff's time.
  return tape.branch(row, Object.assign(shape, editing));
}

function sharesName(tape: Tape, rows: number[]): boolean {
  const { bytes } = tape;
  const [from, end] = [tape.from(rows[0] as number), tape.keyEnd(rows[0] as number)];
  return rows.every((row) => {
    const offset = tape.from(row) - from;
    let at = from;
    while (at < end && bytes[at] === bytes[at + offset]) at++;
    return at === end && tape.keyEnd(row) === end + offset;
  });
}

export function readElement(tape: Tape, row: number): Node {
  const rows = tape.children(row);
  // Namespaces are no values, and the game needs them as they are.
  const attributes = listAttributes(tape, row).filter(
    ({ from, nameEnd }) => !/^xmlns\b/.test(tape.slice(from, nameEnd)),
  );
  if (attributes.length > 0 || row === 0) return readObject(tape, row, rows, attributes);
  if (rows.length === 0) return tape.leaf(row, ...typed(textOf(tape, row), getTagName(tape, row)));
  return rows.length > 1 && sharesName(tape, rows) ? readList(tape, row, rows) : readObject(tape, row, rows, []);
}
