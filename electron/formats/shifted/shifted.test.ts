import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toNode, toValue } from '../../../shared/values/plain.ts';
import { oracles, samples, createTempDirectory } from '../../../testing/directories.ts';
import { openDocument } from '../index.ts';
import { insert, remove, type } from '../testing/editing.ts';

const record = readFileSync(join(import.meta.dirname, 'fixtures/record-shift-7.sav'));
const LINES = ['name=亚瑟 the Bold', 'gold=1500', 'note=~!(*-._)'];
const open = (bytes, shift) => openDocument('record.sav', bytes, { shift });
const content = (document) => gunzipSync(document.bytes()).toString();

test('records need their shift', () => {
  expect(open(record).unreadable.code).toBe('shift-required');
  expect(toValue(open(record, 6).root)[1]).toBe('hpme>2611');
  expect(toValue(open(record, 7).root)).toEqual(LINES);
});

test('lines are encoded exactly as Java encoded them', () => {
  const document = open(record, 7);
  expect(content(document.apply({ op: 'set', path: [], value: toNode(LINES) }))).toBe(content(document));
  expect(content(type(open(gzipSync('a\r\n'), 0), '/0', "a b*-._~!'()"))).toBe('a+b*-._%7E%21%27%28%29\r\n');
});

test('any line, under any shift, changes only itself', () => {
  const others = (text, index) => text.split('\r\n').toSpliced(index, 1);
  fc.assert(
    fc.property(fc.nat(2), fc.string(), fc.integer({ min: -200, max: 200 }), (index, text, shift) => {
      const edited = type(open(record, shift), `/${index}`, text);
      expect(open(edited.bytes(), shift).root.at(index).text).toBe(text);
      expect(others(content(edited), index)).toEqual(others(content(open(record, shift)), index));
    }),
  );
});

test('a character that the shift would turn into half of one is refused', () => {
  expect(() => type(open(record, 7), '/0', '\ud7fe')).toThrow('cannot store');
});

test('plain lines need no shift, and keep their line ends', () => {
  const plain = open(gzipSync('hp = 5\n50% done'));
  expect(toValue(plain.root)).toEqual(['hp = 5', '50% done']);
  expect(content(insert(plain, '/2', toNode('the end')))).toBe('hp = 5\n50% done\nthe end');
  expect(toValue(open(gzipSync('Ada\n120\n')).root)).toEqual(['Ada', '120']);
  expect(content(remove(plain, '/1'))).toBe('hp = 5');
  expect(() => type(plain, '/0', 'a\nb')).toThrow('line break');
});

test('gzipped binary data is not taken for lines', () => {
  expect(open(gzipSync(Buffer.of(1, 2, 3, 200)), 0).unreadable.code).toBe('unknown-format');
});

test.skipIf(spawnSync('javac', ['-version']).status !== 0)(
  "Java reads our edits of a game's record",
  { tags: 'real-saves' },
  () => {
    const original = open(readFileSync(join(samples, 'shifted/record-shift-5.sav')), 5);
    const edited = insert(remove(type(original, '/1', 'gold=9 + 金 😀 100%'), '/3'), '/0', toNode('first'));
    const file = join(createTempDirectory(), 'record.sav');
    writeFileSync(file, edited.bytes());
    const read = execFileSync('java', [join(oracles, 'ShiftedRecord.java'), 'read', file, '5'], { encoding: 'utf8' });
    expect(read).toBe('first\nhero,亚瑟,Lv 12,hp=340\ngold=9 + 金 😀 100%\nitems=铁剑*1,药草*5 ~ (rare)!\n');
  },
);
