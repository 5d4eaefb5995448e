// Writes elements, and puts them among others.
import { isSequence, type Node } from '../../../shared/values/node.ts';
import { Trail } from '../../../shared/values/trail.ts';
import { cannotHold, listChildren, type Splice } from '../branch.ts';
import { writeUntyped } from '../scalars.ts';
import { indentBefore, joinParts, type Tape } from '../tape.ts';
import { checkedName, writeText } from './characters.ts';
import { closesItself, getTagName, outerEnd } from './scan.ts';

export const TEXT_KEY = '#text';

export function writeAttribute(tape: Tape, key: string, value: Node): string {
  return ` ${checkedName(tape, key.slice(1))}="${writeText(tape, writeUntyped(value), undefined, '"')}"`;
}

/** `itemName` is for the items of a list that comes from another format. */
export function writeElement(tape: Tape, name: string, value: Node, itemName = 'item', trail = new Trail()): Buffer {
  const origin = tape.originOf(value);
  if (origin?.tape.hasKey(origin.row)) {
    const { tape: from, row } = origin;
    const closing = closesItself(from, row) ? '' : `</${name}>`;
    return joinParts(`<${name}`, from.bytes.subarray(from.keyEnd(row), from.end(row)), closing);
  }
  if (value.kind === 'leaf') return joinParts(`<${name}>${writeText(tape, writeUntyped(value))}</${name}>`);
  if (!trail.enter(value)) throw cannotHold(value);
  const members = listChildren(value);
  const attributes = members.filter(([key]) => key[0] === '@').map(([key, one]) => writeAttribute(tape, key, one));
  const content = members.map(([key, child]) => {
    if (key[0] === '@') return '';
    if (key.startsWith(TEXT_KEY)) return joinParts(writeText(tape, writeUntyped(child)));
    return writeElement(tape, isSequence(value) ? itemName : checkedName(tape, key), child, undefined, trail);
  });
  trail.leave(value);
  const inside = Buffer.concat(content.filter((part) => part !== ''));
  return joinParts(`<${name}${attributes.join('')}>`, inside, `</${name}>`);
}

/** Replaces all that is between an element's tags. */
export function setContent(tape: Tape, row: number, content: Splice['bytes']): Splice {
  if (!tape.hasKey(row) || !closesItself(tape, row)) return tape.replace(row, content);
  const slash = tape.start(row) - 2;
  const start = slash - indentBefore(tape, slash).length;
  return { start, end: tape.start(row), bytes: joinParts('>', content, `</${getTagName(tape, row)}>`) };
}

/** Puts an element among the `rows` of `parent`, indented like them. */
export function insertElement(tape: Tape, parent: number, rows: number[], index: number, element: Buffer): Splice {
  const neighbour = rows[index] ?? rows.at(-1);
  if (neighbour === undefined) {
    if (closesItself(tape, parent)) return setContent(tape, parent, element);
    return { start: tape.end(parent), end: tape.end(parent), bytes: element };
  }
  const indent = indentBefore(tape, tape.from(neighbour));
  const at = index < rows.length ? tape.from(neighbour) : outerEnd(tape, neighbour);
  return { start: at, end: at, bytes: index < rows.length ? joinParts(element, indent) : joinParts(indent, element) };
}

/** An element that has its line to itself takes the line along. */
export function removeElement(tape: Tape, rows: number[], index: number): Splice {
  const row = rows[index] as number;
  const indent = indentBefore(tape, tape.from(row));
  const end = outerEnd(tape, row);
  const closing = rows.length === 1 ? (/^\s*(?=<\/)/.exec(tape.slice(end, end + 256))?.[0] ?? '') : '';
  return { start: tape.from(row) - indent.length, end: end + closing.length, bytes: '' };
}
