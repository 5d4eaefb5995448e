import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { verbatim } from '../../../shared/messages/text.ts';
import { tempCopy, createTempDirectory } from '../../../testing/directories.ts';
import { Catalog } from '../catalog/catalog.ts';
import { renameSources } from '../catalog/rename-sources.ts';
import { openLinkedGame } from '../linked-game/index.ts';
import { createDirectoryWith, listIssues, writeFiles } from '../linked-game/testing/games.ts';
import { snapshotAndCheck, readOverview } from './overview.ts';
import { dismissIssues, getOpenIssues, readHealthRecord, reportIssues } from './record.ts';

const createIssue = (kind, subject?) => ({ kind, subject, text: verbatim(kind) });
const listIds = (directory) => getOpenIssues(readHealthRecord(directory)).map(({ id }) => id);

test('a report replaces only its own kinds, and concurrent reports all arrive', async () => {
  const directory = createTempDirectory();
  await Promise.all([
    reportIssues(directory, ['unreadable'], [createIssue('unreadable', 'a'), createIssue('unreadable', 'b')]),
    reportIssues(directory, ['budget'], [createIssue('budget')]),
    reportIssues(directory, ['disk-space'], [createIssue('disk-space')]),
  ]);
  await reportIssues(directory, ['unreadable', 'budget'], [createIssue('unreadable', 'b')]);
  expect(listIds(directory)).toEqual(['disk-space ', 'unreadable b']);
});

test('a dismissal lasts as long as its cause, and a recurrence is reported again', async () => {
  const directory = createTempDirectory();
  const report = (...issues) => reportIssues(directory, ['budget'], issues);
  await report(createIssue('budget'));
  await dismissIssues(directory, listIds(directory));
  await report(createIssue('budget'));
  expect(listIds(directory)).toEqual([]);
  await report();
  await report(createIssue('budget'));
  expect(listIds(directory)).toHaveLength(1);
});

test('a report without a change writes nothing, and a corrupt record is replaced', async () => {
  const directory = createTempDirectory();
  await reportIssues(directory, ['budget'], []);
  expect(existsSync(join(directory, 'health.json'))).toBe(false);
  writeFileSync(join(directory, 'health.json'), '\0\0');
  await reportIssues(directory, ['budget'], [createIssue('budget')]);
  expect(listIds(directory)).toHaveLength(1);
});

test('the losses and dismissals that 1f154a5 stored are migrated', async () => {
  const directory = tempCopy(join(import.meta.dirname, 'fixtures/1f154a5'));
  const game = await openLinkedGame(join(directory, 'saves'), join(directory, 'history'));
  onTestFinished(() => game.close());
  const before = readHealthRecord(directory);
  expect(before.statistics).toMatchObject({ slots: 3, versions: 8 });
  expect(await game.capture({}, before.reported)).toEqual([]);
  expect((await listIssues(game)).map(({ kind, slot }) => `${kind} ${slot}`)).toEqual([
    'damaged damaged.json',
    'deleted deleted.json',
    'shrunk shrunk.json',
  ]);
  expect(readHealthRecord(directory).deletions).toEqual(before.deletions);
  expect(['overview.json', 'history/noticed.json'].filter((name) => existsSync(join(directory, name)))).toEqual([]);
});

test('losses and dismissals follow their slots into a history whose paths were renamed', async () => {
  const catalog = new Catalog(createTempDirectory());
  const parent = createDirectoryWith({
    'saves/a.json': '[1]',
    'saves/b.json': '[2]',
    'saves/c.json': '[333]',
    'saves/d.json': '[4]',
  });
  const folder = join(parent, 'saves');
  const entry = await catalog.add({ kind: 'linked', name: 'Game', folder });
  await snapshotAndCheck(catalog, entry);
  const game = await catalog.open(entry);
  await game.emptyTrash([await game.deleteSlot('a.json')]);
  rmSync(join(folder, 'b.json'));
  await game.snapshot();
  await game.dismiss((await listIssues(game)).map(({ id }) => id));
  for (const content of ['[3', '[]']) {
    writeFiles(folder, { 'c.json': content });
    await game.snapshot();
  }
  await game.close();

  const sources = [{ ...entry.sources[0], root: parent }];
  await snapshotAndCheck(catalog, await renameSources(catalog, entry, { sources, mapPath: (path) => `saves/${path}` }));
  expect(readOverview(catalog, entry.id).overview.issues).toMatchObject([
    { kind: 'damaged', slot: 'saves/c.json', recovery: { version: 1 } },
  ]);
});
