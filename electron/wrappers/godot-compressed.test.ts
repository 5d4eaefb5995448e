import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { formatText } from '../../shared/messages/format.ts';
import { lacks, written } from '../formats/binary/testing/oracle.ts';
import { openDocument } from '../formats/index.ts';
import { type } from '../formats/testing/editing.ts';

const read = (name) => readFileSync(join(import.meta.dirname, `fixtures/godot-${name}.save`));
const SAVED = { gold: 120, name: 'Ada', diary: 'It rained. '.repeat(400), bag: ['rope', 'lamp'] };

test.skipIf(lacks('godot3-server')).each([
  ['fastlz', '0'],
  ['deflate', '1'],
  ['zstd', '2'],
  ['gzip', '3'],
])('Godot reads an edited %s file of one block or several, and with a short last one', (name, mode) => {
  const save = openDocument('save', read(name));
  const diaries = [0, 3984, 3988, 3992, 3996, 9000].map((length) => 'x'.repeat(length));
  const files = written([type(save, '/gold', '950'), ...diaries.map((diary) => type(save, '/diary', diary))]);
  const script = join(import.meta.dirname, 'testing/compressed.gd');
  const options = { encoding: 'utf8', cwd: dirname(files[0]) };
  const { stdout } = spawnSync('godot3-server', ['-s', script, 'check', mode, ...files], options);
  expect(stdout.match(/(?<=^value: ).*/gm).map((line) => JSON.parse(line))).toEqual([
    { ...SAVED, gold: 950 },
    ...diaries.map((diary) => ({ ...SAVED, diary })),
  ]);
});

test('a cut file is damaged, and one in another mode has no numbers to set', () => {
  expect(openDocument('save', read('fastlz').subarray(0, -20)).unreadable.code).toBe('damaged');
  const { unreadable, root } = openDocument('save', Buffer.from(read('gzip').with(4, 4)));
  expect([formatText(unreadable.text).includes('Brotli'), root.places]).toEqual([true, undefined]);
});
