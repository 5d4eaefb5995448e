import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { readFiles, createDirectoryWith, LONG_AGO, writeFiles } from '../games/linked-game/testing/games.ts';
import { builtProgram } from './testing/program.ts';
import { parseTime } from './timeline-commands.ts';

const { run, text, json, error } = builtProgram();
const LATER = LONG_AGO + 3_600_000;

test.each([
  ['2024-03-05T10:00Z', Date.UTC(2024, 2, 5, 10)],
  ['2024-03-05T12:00:00.25+02', Date.UTC(2024, 2, 5, 10, 0, 0, 250)],
  ['2024-03-05 10:00:07', new Date(2024, 2, 5, 10, 0, 7, 999).getTime()],
  ['2024-03-05', new Date(2024, 2, 5).getTime()],
])('the time %s is parsed', (time, expected) => {
  expect(parseTime(time)).toBe(expected);
});

test.each(['Tuesday', '2024-02-30T10:00', '2024-03-05T25:00', '5'])('the time %s is refused', (time) => {
  expect(() => parseTime(time)).toThrow(/ISO 8601/);
});

test('a game is listed by time, previewed, extracted, restored, and the restore undone', async () => {
  const original = { 'slot1.json': '{"gold":1}' };
  const later = { 'slot1.json': '{"gold":2}', 'slot2.json': '{"gold":3}' };
  const directory = createDirectoryWith(original);
  await text('link', directory);
  await text('snapshot', directory);
  writeFiles(directory, later, LATER);
  const [latest, first] = await json('timeline', directory);
  expect(first).toEqual({ time: new Date(LONG_AGO).toISOString(), changes: [{ slot: 'slot1.json', version: 1 }] });
  expect([latest.time, latest.changes.length]).toEqual([new Date(LATER).toISOString(), 2]);

  const files = [
    { path: 'slot1.json', action: 'replace' },
    { path: 'slot2.json', action: 'delete' },
  ];
  expect(await json('restore', directory, '--time', first.time, '--dry-run')).toEqual({ files });
  const output = join(createTempDirectory(), 'old');
  expect(await json('extract', directory, output, '--time', first.time)).toEqual({ files: ['slot1.json'] });
  expect([readFiles(output), readFiles(directory)]).toEqual([original, later]);
  expect(await json('extract', directory, output, '--slot', 'slot2.json')).toEqual({ files: ['slot2.json'] });

  const [, undoTime] = /restore with --time (\S+)/.exec(await text('restore', directory, '--time', first.time));
  expect(readFiles(directory)).toEqual(original);
  await text('restore', directory, '--time', undoTime);
  expect(readFiles(directory)).toEqual(later);

  expect(await error('restore', directory, '--time', '2001-01-01')).toMatch(/no snapshot at or before/);
  expect((await run('restore', directory, 'slot1.json', '1', '--dry-run')).status).toBe(2);
}, 120_000);
