import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import { blockColour } from '../../../shared/world-map.ts';
import { blockMap } from '../../engines/block-worlds/map.ts';
import { toNode } from '../../../shared/values/plain.ts';
import { toTaggedJson } from '../../../shared/values/tagged-json.ts';
import { openDocument } from '../index.ts';
import { at, insert, remove, getDocumentText, type } from '../testing/editing.ts';
import { readDocument } from '../index.ts';
import { worldThumbnail } from '../../engines/block-worlds/thumbnail.ts';

const clean = readFileSync(join(import.meta.dirname, 'fixtures/test0.txt'), 'utf8');
const open = (text) => readDocument('world', Buffer.from(text));
const world = open(clean);
const variants = {
  LF: clean,
  'CRLF and a BOM': `\ufeff${clean.replaceAll('\n', '\r\n')}`,
  'no last line end': clean.trimEnd(),
  'empty lines and stray spaces': `\n${clean.replaceAll('\n', ' \n\n')}`,
};

test('the player and the blocks are typed values', () => {
  expect(toTaggedJson(at(world, '/player/position'))).toBe('{"x":1.50,"y":2.08,"z":-0.25}');
  expect(
    ['/blocks/3/id', '/blocks/3/on', '/blocks/3/rotation/y'].map((pointer) => toTaggedJson(at(world, pointer))),
  ).toEqual(['"开关"', 'false', '-0.70711']);
  expect(at(world, '/blocks/0').indexOf('on')).toBe(-1);
});

describe.each(Object.entries(variants))('with %s', (_, text) => {
  test('the values are the same', () => expect(toTaggedJson(open(text).root)).toBe(toTaggedJson(world.root)));

  test('an edit changes that value only, and keeps the number of decimals', () => {
    const edited = type(type(open(text), '/blocks/3/on', 'true'), '/player/position/x', '-7');
    expect(getDocumentText(edited)).toBe(text.replace('False', 'True').replace('1.50', '-7.00'));
  });

  test('a block is added at the end and removed again', () => {
    const added = insert(open(text), '/blocks/4', at(world, '/blocks').blanks()[1]);
    expect(getDocumentText(added).trimEnd().split(/\r?\n/).at(-1)).toBe(
      'Lamp%(0.00, 0.00, 0.00)%(0.00000, 0.00000, 0.00000, 1.00000)%False',
    );
    expect(getDocumentText(remove(added, '/blocks/4'))).toBe(text);
  });
});

test("a world without blocks keeps the player's line, and takes a block from plain data", () => {
  const empty = Array(4).fill('/blocks/0').reduce(remove, world);
  const block = { id: 'Wire', position: { x: 1, y: 2.125, z: 3 }, rotation: { x: 0, y: 0, z: 0, w: 1 }, on: true };
  expect(getDocumentText(insert(empty, '/blocks/0', toNode(block)))).toBe(
    `${clean.split('\n')[0]}\nWire%(1.00, 2.125, 3.00)%(0.00000, 0.00000, 0.00000, 1.00000)%True\n`,
  );
  expect(getDocumentText(empty.apply({ op: 'set', path: [], value: world.root }))).toBe(clean);
});

test.each([
  ['/blocks/0/id', '50%', /splits on/],
  ['/blocks/0/id', '', /cannot be empty/],
  ['/blocks/0/id', 'a\nb', /line break/],
  ['/blocks/0/position/x', 'NaN', /a number from/],
  ['/blocks/2/on', 'yes', /true or false/],
])('%s refuses "%s", which the game could not load', (pointer, text, why) => {
  expect(() => type(world, pointer, text)).toThrow(why);
});

test('a broken line is named with its file and number', () => {
  const { unreadable } = openDocument('test0.txt', Buffer.from(clean.slice(0, 150)));
  expect(formatText(unreadable.text)).toMatch(/^test0.txt: Line 3 .*"Grass%\(1.00.*should be ID%/);
});

describe('the map', () => {
  const seen = (level) => blockMap(world.root, level).cells.map(({ id, on, path }) => [id, on, path[1]]);

  test('shows the highest block of each column that is not above the level', () => {
    expect(seen()).toEqual([
      ['Lamp', true, '2'],
      ['Grass', false, '1'],
      ['开关', false, '3'],
    ]);
    expect(seen(0)).toEqual([
      ['Stone', false, '0'],
      ['Grass', false, '1'],
    ]);
  });

  test('has the same bounds at every level, and the player with a heading', () => {
    expect(blockMap(world.root, 0)).toMatchObject({
      levels: [0, 1, 3],
      bounds: { minX: -2, maxX: 2, minZ: 0, maxZ: 4 },
      player: { x: 1.5, z: -0.25, heading: 90 },
    });
  });

  test('is the thumbnail, with north up', () => {
    const { data, width } = decode(worldThumbnail(world.root));
    const colourAt = (x, y) =>
      `#${Buffer.from(data.slice((y * width + x) * 4, (y * width + x) * 4 + 3)).toString('hex')}`;
    expect([colourAt(96, 48), colourAt(128, 112), colourAt(152, 116)]).toEqual([
      blockColour('开关'),
      '#fff3a0',
      '#e5383b',
    ]);
  });
});
