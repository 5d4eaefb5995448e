// Texts in which a name does not directly precede its number.
import { createLeaf } from '../../../shared/values/leaf.ts';
import type { Branch } from '../../../shared/values/node.ts';
import { readUntyped } from '../../formats/scalars.ts';
import { createList, createObject, type Member } from './structures/nodes.ts';
import type { TextLeaf } from './text-outline.ts';

const TABLE_HEADER = /^"?\p{L}[\p{L}\d_ ]*"?([,;\t|])(?: ?"?\p{L}[\p{L}\d_ ]*"?(?:\1|(?=\n)))+(?=\n)/u;
const MAX_TABLE_ROWS = 400;
/** Haxe's `Serializer` starts an object, or a class instance, with a string that has a length. */
const HAXE_START = /^[oc]y\d+:/;

const createTextLeaf = (text: string, start: number): TextLeaf => ({
  ...createLeaf(...readUntyped(text, '', 'number')),
  start,
  isStandalone: false,
});

/** CSV and the like. Without a number in the first column, two columns are names and values instead. */
function outlineTable(text: string): Branch | undefined {
  const [header, separator] = TABLE_HEADER.exec(text.slice(0, 4000)) ?? [];
  if (header === undefined || separator === undefined) return undefined;
  const names = header
    .replaceAll('"', '')
    .split(separator)
    .map((name) => name.trim());
  const rows: Branch[] = [];
  let offset = header.length + 1;
  for (const line of text.slice(offset).split('\n', MAX_TABLE_ROWS)) {
    const cells = line.split(separator);
    if (cells.length !== names.length) break;
    const members = cells.map((cell, index): Member => {
      const value = cell.replaceAll('"', '').trim();
      const leaf = createTextLeaf(value, offset + cell.indexOf(value));
      offset += cell.length + 1;
      return [names[index] as string, leaf];
    });
    rows.push(createObject(members));
  }
  const isNameAndValue = names.length === 2 && !/^"?\d/.test(text.slice(header.length + 1));
  return rows.length === 0 || isNameAndValue ? undefined : createList(rows);
}

/** `y4:goldi5`. A repeated string is `R` and its index. A zero is `z`, which has no digits to replace. */
function outlineHaxe(text: string): Branch | undefined {
  // A digest at the end has a salt that only the game knows.
  if (!HAXE_START.test(text) || /[\da-f]{32}$/.test(text.slice(-32))) return undefined;
  const token = /y(\d+):|s(\d+):|R(\d+)/g;
  const number = /[id](-?\d+(?:\.\d+)?(?:e[+-]\d+)?)/y;
  const strings: string[] = [];
  const members: Member[] = [];
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [, length, byteLength, reference] = match;
    const start = token.lastIndex;
    token.lastIndex = number.lastIndex = start + Number(length ?? byteLength ?? 0);
    if (length) strings.push(text.slice(start, token.lastIndex));
    const name = length ? strings.at(-1) : strings[Number(reference)];
    const digits = number.exec(text)?.[1];
    if (name && digits) members.push([name, createTextLeaf(digits, token.lastIndex + 1)]);
  }
  return createObject(members);
}

export const outlineSpecialText = (text: string) => outlineHaxe(text) ?? outlineTable(text);
