// Unity's PlayerPrefs on Linux: `<pref name="Gold" type="int">120</pref>`, with strings in base64.
import { isUtf8 } from 'node:buffer';
import { bytesLeaf, float32Type, integerType, createLeaf, parseLeaf, STRING } from '../../../shared/values/leaf.ts';
import type { LeafType, Node } from '../../../shared/values/node.ts';
import { toTaggedJson } from '../../../shared/values/tagged-json.ts';
import { cannotHold } from '../branch.ts';
import type { Format } from '../format.ts';
import { jsonInText } from '../json/plain.ts';
import { DECIMAL, WHOLE } from '../scalars.ts';
import { embedDocument, embeddedBytes, splicedDocument } from '../splice.ts';
import type { Tape } from '../tape.ts';
import { toStorableText } from '../text.ts';
import { readText, writeText } from './characters.ts';
import { readXml } from './index.ts';
import { listAttributes, getTagName, outerEnd, type Attribute } from './scan.ts';
import { insertElement, removeElement, setContent } from './write.ts';

const INT = integerType('int', 32, true);
const FLOAT: LeafType = { ...float32Type('float'), finite: true };
const BLANKS = [createLeaf(STRING, ''), createLeaf(INT, '0'), createLeaf(FLOAT, '0')];
const ROOT = 1;

function attribute(tape: Tape, row: number, name: string): Attribute | undefined {
  return listAttributes(tape, row).find(({ from, nameEnd }) => tape.slice(from, nameEnd) === name);
}

function attributeText(tape: Tape, row: number, name: string): string {
  const found = attribute(tape, row, name);
  return found ? readText(tape, found.start, found.end, true) : '';
}

const toBase64 = (bytes: Uint8Array) => Buffer.from(bytes).toString('base64');

function readPref(tape: Tape, row: number): Node {
  const [type, text] = [attributeText(tape, row, 'type'), tape.text(row)];
  if (type === 'int' && WHOLE.test(text)) return createLeaf(INT, text);
  if (type === 'float' && DECIMAL.test(text)) return createLeaf(FLOAT, text);
  if (type !== 'string') return createLeaf(STRING, text);
  const bytes = Buffer.from(text, 'base64');
  if (!isUtf8(bytes)) return bytesLeaf(bytes);
  const json = jsonInText(bytes.toString());
  return json
    ? embedDocument(json, (edited) => [setContent(tape, row, toBase64(edited))])
    : createLeaf(STRING, bytes.toString());
}

/** The game reads a key with the type that it wrote, so a pref keeps its own. */
function writePref(value: Node, type: string): string {
  if (value.kind !== 'leaf' && type === 'string')
    return toBase64(embeddedBytes(value) ?? Buffer.from(toTaggedJson(value)));
  if (value.kind !== 'leaf' || value.type.input === 'none') throw cannotHold(value);
  if (type === 'string') return toBase64(value.bytes ?? Buffer.from(toStorableText(value.text)));
  return parseLeaf(type === 'int' ? INT : FLOAT, value.text).text;
}

function typeFor(value: Node): string {
  if (value.kind !== 'leaf') return 'string';
  if (value.type.input === 'integer' || (value.type.name === 'number' && WHOLE.test(value.text))) return 'int';
  return value.type.input === 'number' ? 'float' : 'string';
}

function readPrefs(bytes: Buffer): Node {
  const tape = readXml(bytes);
  const rows: number[] = [];
  const keys: string[] = [];
  for (const row of tape.children(ROOT)) {
    const name = getTagName(tape, row) === 'pref' ? attribute(tape, row, 'name') : undefined;
    if (!name) continue;
    rows.push(row);
    keys.push(readText(tape, name.start, name.end, true));
  }
  const rowOf = (index: number) => rows[index] as number;
  const quoted = (key: string) => writeText(tape, key, undefined, `"'`);
  return tape.branch(ROOT, {
    kind: 'object',
    typeName: 'PlayerPrefs',
    size: rows.length,
    source: bytes,
    range: (index) => [tape.from(rowOf(index)), outerEnd(tape, rowOf(index))],
    key: (index) => keys[index] as string,
    at: (index) => readPref(tape, rowOf(index)),
    blanks: (index) => (index === undefined ? BLANKS : []),
    set: (index, value) => [
      setContent(tape, rowOf(index), writePref(value, attributeText(tape, rowOf(index), 'type'))),
    ],
    insert(index, key, value) {
      const pref = `<pref name="${quoted(key)}" type="${typeFor(value)}">${writePref(value, typeFor(value))}</pref>`;
      return [insertElement(tape, ROOT, rows, index, Buffer.from(pref))];
    },
    remove: (index) => [removeElement(tape, rows, index)],
    rename: (index, to) => [{ ...(attribute(tape, rowOf(index), 'name') as Attribute), bytes: quoted(to) }],
  });
}

export const playerPrefs: Format = {
  id: 'player-prefs',
  label: 'Unity PlayerPrefs',
  probe: ({ head }) => (/^\s*(?:<\?xml[^>]*>\s*)?<unity_prefs[\s>]/.test(head) ? 'sure' : undefined),
  open: ({ bytes }) => splicedDocument(bytes, readPrefs),
};
