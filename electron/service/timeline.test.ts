import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toDisplayKey } from '../../shared/field-words.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { readFiles, createDirectoryWith, LONG_AGO, writeFiles } from '../games/linked-game/testing/games.ts';
import { startService } from './testing/service.ts';

test('a snapshot is listed with its picture, pinned, found by its label, saved, restored, and the restore undone', async () => {
  const { call, catalog } = startService();
  const original = { 'slot1.json': '{"location":"Harbour"}', 'slot1.png': 'first picture' };
  const later = { 'slot1.json': '{"location":"Old Mill"}', 'slot1.png': 'other picture' };
  const directory = createDirectoryWith(original);
  const { id: game } = await catalog.add({ kind: 'linked', name: 'Game', folder: directory });
  async function listEntries(filter = {}) {
    await call('updateTimeline', { game });
    return (await call('listTimeline', { game, filter, start: 0, count: 100 })).rows.flatMap(
      ({ entry }) => entry ?? [],
    );
  }
  const [{ id: snapshot, hasPicture }] = await listEntries();
  writeFiles(directory, later, LONG_AGO + 60_000);
  await call('markSnapshot', { game, snapshot, pinned: true, label: 'Before the boss' });
  expect(await listEntries({ query: 'boss' })).toMatchObject([{ id: snapshot, pinned: true, isLatest: false }]);
  const picture = await call('readSnapshotPicture', { game, snapshot });
  expect([hasPicture, Buffer.from(picture).toString()]).toEqual([true, 'first picture']);

  const output = createTempDirectory();
  for (const name of ['___a', '___a (2)']) {
    expect(await call('extractSnapshot', { game, snapshot, file: output, name: '../a' })).toMatchObject({ name });
    expect(readFiles(join(output, name))).toEqual(original);
  }

  const options = { game, snapshot, includesSettings: false };
  expect(await call('previewSnapshot', options)).toMatchObject({ slots: [{ action: 'replace' }], activity: undefined });
  const { undoSnapshot } = await call('restoreSnapshot', options);
  expect(readFiles(directory)).toEqual(original);
  await call('restoreSnapshot', { ...options, snapshot: undoSnapshot });
  expect(readFiles(directory)).toEqual(later);
  writeFiles(directory, { 'slot1.json': '{"location":"Tower"}' }, Date.now() - 5000);
  expect(await call('previewSnapshot', options)).toMatchObject({ activity: 'saved-recently' });
});

test("a key is shown without Unreal's suffix", () => {
  const keys = [`NotifiedObjects_3_${'32F24395'.repeat(4)}`, 'slot_3_AB'];
  expect(keys.map(toDisplayKey)).toEqual(['NotifiedObjects', 'slot_3_AB']);
});
