import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import { diffNodes } from '../../../shared/values/diff.ts';
import { rebaseEdit } from '../../../shared/values/rebase.ts';
import { openDocument } from '../index.ts';
import { at, type } from '../testing/editing.ts';
import { changesBetween } from './changes.ts';
import { findOffsets } from './find.ts';
import { parseSpanKey } from './numbers.ts';
import { ownSave } from './testing/saves.ts';

const open = (bytes, name = 'save.bin') => openDocument(name, bytes);
const changes = (before, after) =>
  diffNodes(open(before).root, open(after).root).map(
    ({ path, before: a, after: b }) => `${path} ${a.text} → ${b.text}`,
  );

test('a diff gives the changed ranges as their likely numbers', () => {
  expect(changes(ownSave(), ownSave({ gold: 950, health: 100, level: 8, name: 'Bert' }))).toEqual([
    '0x4:bytes4 41726961 → 42657274',
    '0x80:float32 87.5 → 100',
    '0x101:uint8 7 → 8',
    '0x1A4:int32 120 → 950',
  ]);
});

test.each([
  ['int32', 'writeInt32LE', 16, 256, 512],
  ['int32', 'writeInt32LE', 17, 100_000, 100_010],
  ['int32', 'writeInt32LE', 16, 5, -1],
  ['int32be', 'writeInt32BE', 16, 120, 950],
  ['uint16', 'writeUInt16LE', 18, 120, 950],
  ['float32', 'writeFloatLE', 17, 12.5, 0.75],
  ['float32', 'writeFloatLE', 16, 87.34126, 91.20773],
  ['float64', 'writeDoubleLE', 16, 100, 87.5],
  ['float64', 'writeDoubleLE', 16, 1234.56789012, 1301.00234567],
])('a changed %s (%s at %i) is told from %d to %d', (name, write, offset, before, after) => {
  const file = (value) => ((bytes) => (bytes[write](value, offset), bytes))(Buffer.alloc(40, 0xee));
  expect(changes(file(before), file(after))).toEqual([`0x${offset.toString(16)}:${name} ${before} → ${after}`]);
});

test('numbers are followed past a text that grew', () => {
  const [before, after] = [ownSave(), ownSave({ name: 'Ariadne', gold: 950 })];
  expect(changes(before, after)).toEqual(['0x8:bytes3  → 646e65', '0x1A7:int32 120 → 950']);
  expect([...findOffsets(after, '950', { bytes: before, was: '120' })]).toEqual(['0x1A7:int32']);
});

test('the ranges of any two versions cover every difference', () => {
  const bytes = fc.uint8Array({ maxLength: 60, max: 5 });
  fc.assert(
    fc.property(bytes, bytes, bytes, bytes, (head, one, other, tail) => {
      const [before, after] = [Buffer.concat([head, one, tail]), Buffer.concat([head, other, tail])];
      const undone = changesBetween(before, after).reduceRight((file, { key, before: old }) => {
        const { start, length, type: read } = parseSpanKey(key);
        return Buffer.concat([
          file.subarray(0, start),
          old.bytes ?? read.codec.write(old),
          file.subarray(start + length),
        ]);
      }, after);
      expect(undone).toEqual(before);
    }),
    { numRuns: 300 },
  );
});

test('a file that is encrypted anew is one change', () => {
  const noise = (seed, outputLength) => createHash('shake128', { outputLength }).update(seed).digest();
  expect(changesBetween(noise('a', 300_000), noise('b', 300_000))?.length ?? 1).toBeLessThan(5);
  expect(changesBetween(noise('a', 300_000), noise('b', 300_016))?.length ?? 1).toBeLessThan(5);
});

test('a number is found once at each place, and narrowed by what it was', () => {
  const now = ownSave();
  expect([...findOffsets(now, '120')]).toEqual(['0x40:int32', '0x1A4:int32']);
  expect([...findOffsets(now, '120', { bytes: ownSave({ gold: 80 }), was: '80' })]).toEqual(['0x1A4:int32']);
  expect([...findOffsets(now, '120', { bytes: ownSave({ gold: 80 }), was: '81' })]).toEqual([]);
  expect([...findOffsets(now, '120', { bytes: ownSave({ gold: 80 }) })]).toEqual(['0x1A4:int32']);
  expect([...findOffsets(now, '87.5')]).toEqual(['0x80:float32']);
  expect([...findOffsets(now, '7')]).toEqual(['0x101:uint8']);
  expect([...findOffsets(ownSave({ gold: 12_500 }), '12,500')]).toEqual(['0x1A4:int32']);
  expect([...findOffsets(now, '0x1a4')]).toContain('0x1A4:uint16');
});

test('a number that fell to zero is found among a million zeros', () => {
  const [before, now] = [Buffer.alloc(2 ** 20), Buffer.alloc(2 ** 20)];
  before.writeInt32LE(950, 0x8000);
  expect([...findOffsets(now, '0', { bytes: before, was: '950' })]).toEqual(['0x8000:int32']);
});

test('a number is set in its own bytes and its own range, also inside a wrapper', () => {
  const edited = type(open(gzipSync(ownSave())), '/0x1A4:int32', '950');
  expect(gunzipSync(edited.bytes())).toEqual(ownSave({ gold: 950 }));
  expect(formatText(edited.caution)).toContain('may check its file');
  expect(() => type(edited, '/0x101:uint8', '256')).toThrow('from 0 to 255');
  expect(() => type(edited, '/0x4:bytes4', '41')).toThrow('exactly 4 bytes');
  expect(() => at(edited, '/0x25E:int32')).toThrow('no value');
});

test("an edit is carried over the game's next save, and follows bytes that have moved", () => {
  const base = open(ownSave());
  const edit = { op: 'set', path: ['0x1A4:int32'], value: at(open(ownSave({ gold: 950 })), '/0x1A4:int32') };
  const onto = (bytes) => rebaseEdit(edit, base.root, () => base.apply(edit).root, open(bytes).root);
  expect(onto(ownSave({ level: 8 }))).toEqual({ edit });
  expect(onto(ownSave({ gold: 80 })).conflict.theirs.text).toBe('80');
  expect(onto(Buffer.concat([ownSave(), Buffer.of(0)]))).toEqual({ edit });
  expect(onto(ownSave({ name: 'Ariadne' }))).toEqual({ edit: { ...edit, path: ['0x1A7:int32'] } });
  expect(onto(ownSave({ name: 'Al', gold: 80 })).edit.path).toEqual(['0x1A2:int32']);
  const padded = Buffer.concat([ownSave({ name: 'Al' }), Buffer.alloc(2)]);
  for (const bytes of [padded, ownSave().subarray(0, 0x100)]) {
    expect(onto(bytes).edit).toBeUndefined();
    expect(formatText(onto(bytes).conflict.refused)).toContain('have moved');
  }
});

test("pictures, a database's log and damaged files have no numbers", () => {
  const files = [
    open(Buffer.from('\x89PNG\r\n\x1a\n\0', 'latin1')),
    open(ownSave(), 'save.db-wal'),
    open(gzipSync(ownSave()).subarray(0, 30)),
  ];
  expect(files.map(({ root }) => root.places)).toEqual([undefined, undefined, undefined]);
});
