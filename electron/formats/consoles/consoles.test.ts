import fc from 'fast-check';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { readDuckStationScreenshot } from './duckstation-state.ts';
import { readIconSysTitle } from './icon-sys.ts';
import { readGciImage, readWiiImage } from './nintendo.ts';
import { readParamSfo } from './param-sfo.ts';
import { formatPs1Card, getPs1SaveData, listPs1Saves, readPs1Icon, readPs1Title, replacePs1Saves } from './ps1-card.ts';
import { renderPs2Icon } from './ps2-icon.ts';
import * as made from './testing/saves.ts';

const SERIALS = ['SLUS-00001', 'SLUS-00002', 'SLUS-00003'];
const toHex = (saves) => Object.fromEntries(saves.map(({ name, bytes }) => [name, Buffer.from(bytes).toString('hex')]));
const getFrame = (card, index) => card.subarray(index * 128, (index + 1) * 128);
const createSave = (index, options) => made.createPs1Save(`BA${SERIALS[index]}A`, 'Title', options);

test("replacing one title's saves retains the others', and every frame's checksum", () => {
  const step = fc.tuple(fc.constantFrom(...SERIALS), fc.array(fc.integer({ min: 1, max: 2 }), { maxLength: 2 }));
  const property = fc.property(fc.array(step, { maxLength: 8 }), (steps) => {
    let card = formatPs1Card();
    const expected = new Map();
    for (const [fill, [serial, blockCounts]] of steps.entries()) {
      const saves = blockCounts.map((blockCount, n) =>
        made.createPs1Save(`BA${serial}S${n}`, 'T', { blockCount, fill }),
      );
      card = replacePs1Saves(card, serial, saves);
      expected.set(serial, saves);
    }
    for (const serial of SERIALS) expect(toHex(listPs1Saves(card, serial))).toEqual(toHex(expected.get(serial) ?? []));
    for (let index = 0; index < 36; index++) expect(getFrame(card, index).reduce((a, b) => a ^ b)).toBe(0);
  });
  fc.assert(property, { seed: 26, numRuns: 30 });
});

test("a full card, another title's save and a file that is no card are refused", () => {
  const card = made.createPs1Card(createSave(0, { blockCount: 14 }));
  const replace = (bytes, save) => () => replacePs1Saves(bytes, SERIALS[1], [save]);
  expect(replace(card, createSave(1, { blockCount: 2 }))).toThrow(/1 of the 2 required/);
  expect(replace(card, createSave(2))).toThrow(/not a PlayStation save of the title SLUS-00002/);
  expect(replace(Buffer.alloc(131_072), createSave(1))).toThrow(/not a PlayStation memory card/);
});

test('a broken chain is reported for its own title, and its blocks are not given to another', () => {
  const card = made.createPs1Card(createSave(0, { blockCount: 2, fill: 7 }));
  getFrame(card, 2).writeUInt16LE(0, 8);
  getFrame(card, 2)[0] = 0xa0;
  expect(() => listPs1Saves(card, SERIALS[0])).toThrow(/broken after block 2/);
  const replaced = replacePs1Saves(card, SERIALS[1], [createSave(1)]);
  expect(replaced.subarray(8192, 3 * 8192).equals(card.subarray(8192, 3 * 8192))).toBe(true);
  expect(toHex(listPs1Saves(replaced, SERIALS[1]))).toEqual(toHex([createSave(1)]));
});

test('a title in full-width Shift-JIS is folded, and the icon has its palette', () => {
  const data = getPs1SaveData(made.createPs1Save('BASLUS-00001', '\x82\x65\x82\x65\x82\x56\x81\x40\x83\x5a').bytes);
  expect(readPs1Title(data)).toBe('FF7 セ');
  expect([...decode(readPs1Icon(data)).data.subarray(0, 4)]).toEqual([255, 0, 0, 255]);
});

test('a PlayStation 2 icon is drawn with its compressed texture', () => {
  const toBytes = (...words) => Buffer.from(Int16Array.from(words).buffer);
  const createVertex = (x, y) => toBytes(x, y, 0, 0, 0, 0, 0, 0, 0, 0, 0x8080, 0x8080);
  const icon = Buffer.concat([
    toBytes(0, 1, 1, 0, 15, 0, 0, 0, 3, 0),
    createVertex(0, 0),
    createVertex(4096, 0),
    createVertex(0, 4096),
    Buffer.alloc(20),
    toBytes(8, 0, -1, 0x03e0, 16_383, 0x001f),
  ]);
  const { data, width } = decode(renderPs2Icon(icon));
  const getPixel = (position) => [...data.subarray(4 * position * (width + 1)).subarray(0, 4)];
  expect([getPixel(10), getPixel(90)]).toEqual([
    [0, 255, 0, 255],
    [0, 0, 0, 0],
  ]);
});

test.each([
  ['PARAM.SFO', made.createParamSfo({ TITLE: 'Lantern' }), (bytes) => readParamSfo(bytes).get('TITLE'), 'Lantern'],
  ['icon.sys', made.createIconSys('Lantern'), (bytes) => readIconSysTitle(bytes)[0], 'Lantern'],
  ['GCI', made.createGci('GLNE', 'Lantern'), (bytes) => readGciImage(bytes) && decode(readGciImage(bytes)).width, 96],
  ['banner.bin', made.createWiiBanner('L'), (bytes) => readWiiImage(bytes) && decode(readWiiImage(bytes)).width, 192],
  ['state', made.createDuckStationState('L').subarray(0, 199), readDuckStationScreenshot, undefined],
])('%s is read, and a truncated one throws nothing', (_, bytes, read, expected) => {
  expect(read(bytes)).toBe(expected);
  for (const length of [0, 3, 19, 30, 70, 198]) read(bytes.subarray(0, length));
});
