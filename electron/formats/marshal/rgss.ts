// RPG Maker's own classes, which dump themselves as packed numbers.
import type { Node } from '../../../shared/values/node.ts';
import { createFloatCodec, createIntegerCodec, type ByteRange } from '../binary/codec.ts';
import { createTupleCodec } from '../binary/records.ts';
import { createBranch } from '../branch.ts';

const double = createFloatCodec('Float', 8);
const cell = createIntegerCodec('int16', 2, true);

const RECORDS = new Map([
  ['Color', createTupleCodec('Color', 'red green blue alpha', double)],
  ['Tone', createTupleCodec('Tone', 'red green blue gray', double)],
  ['Rect', createTupleCodec('Rect', 'x y width height', createIntegerCodec('int32', 4, true))],
]);

/** Five numbers come before the cells: how many dimensions, three sizes, and their product. */
const TABLE_HEAD = 20;

/** Undefined for a class whose bytes are not understood. */
export function rgssNode(className: string, place: ByteRange): Node | undefined {
  const { bytes, start, end } = place;
  const record = RECORDS.get(className);
  if (record?.width === end - start) return record.read(place);
  const size = (end - start - TABLE_HEAD) / 2;
  if (className !== 'Table' || size < 0 || bytes.readInt32LE(start + 16) !== size) return undefined;
  const sizes = [4, 8, 12].map((at) => bytes.readInt32LE(start + at)).slice(0, bytes.readInt32LE(start));
  const range = (index: number): [number, number] => [
    start + TABLE_HEAD + index * 2,
    start + TABLE_HEAD + index * 2 + 2,
  ];
  const placeAt = (index: number) => ({ bytes, start: range(index)[0], end: range(index)[1] });
  return createBranch({
    kind: 'list',
    typeName: `Table ${sizes.join('×')}`,
    size,
    source: bytes,
    range,
    at: (index) => cell.read(placeAt(index)),
    set: (index, value) => [{ ...placeAt(index), bytes: cell.write(value) }],
  });
}
