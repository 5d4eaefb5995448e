import { Encoder } from 'cbor-x';
import { expect, test } from 'vitest';
import { createLeaf } from '../../../../shared/values/leaf.ts';
import { openDocument } from '../../../formats/index.ts';
import { guessFields } from '../../guess.ts';
import { getContentNode, toStoredEdit } from '../content.ts';

const concat = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const withLength = (part) => concat([part.length], part);
const encodeCbor = (value) => Buffer.from(new Encoder({ useRecords: false, variableMapSize: true }).encode(value));

const createCbor = (gold) => encodeCbor({ name: 'Ada', at: [1.5, -3, null], hero: { gold, health: 300 } });

const createVersionedJson = (digits) =>
  concat(
    'SBVJ01',
    withLength('Hero'),
    [1, 0, 0, 0, 30, 7, 2],
    withLength('money'),
    [4],
    digits,
    withLength('on'),
    [3, 1],
  );

function createProtobuf(digits) {
  const createEntry = (name, value) => concat([10], withLength(concat([10], withLength(name), [16], value)));
  return concat([8, 1, 18], withLength(concat(createEntry('gold', digits), createEntry('health', [3]))), [24, 1]);
}

test.each([
  ['CBOR', createCbor(5), '70000', createCbor(70_000)],
  ['CBOR', createCbor(5), '-300', createCbor(-300)],
  ['versioned JSON', createVersionedJson([10]), '480', createVersionedJson([0x87, 0x40])],
  ['versioned JSON', createVersionedJson([10]), '-1', createVersionedJson([1])],
  ['Protocol Buffers', createProtobuf([5]), '150', createProtobuf([0x96, 1])],
  ['Protocol Buffers', createProtobuf([5]), '6', createProtobuf([6])],
])('the money in %s (case %#) is a choice, and is set at any width', (_, bytes, text, expected) => {
  const document = openDocument('save', bytes);
  const { candidates, isAmbiguous } = guessFields({ names: ['save'], open: () => document.root }).get('money');
  const path = candidates[0].path.slice(1);
  const leaf = getContentNode(document.root, path);
  expect([leaf.text, isAmbiguous]).toEqual(['5', true]);
  const edit = toStoredEdit(document.root, { op: 'set', path, value: createLeaf(leaf.type, text) });
  expect(Buffer.from(document.apply(edit).bytes())).toEqual(expected);
});
