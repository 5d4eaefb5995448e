import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory } from '../../../../testing/directories.ts';
import { defineFileContainer } from '../../../containers/file-container.ts';
import { containerAdapters } from '../../../containers/index.ts';
import { SourcePaths } from '../scan/source-paths.ts';
import { SourceWatcher } from '../scan/watch.ts';
import { edit, listSlotIds, link, listReasons, findSlot } from '../testing/games.ts';
import { Journal } from './journal.ts';

/** A JSON object of titles, each an object of entries. */
const adapter = defineFileContainer({
  listEntries: (bytes, title) =>
    Object.entries(JSON.parse(bytes.toString())[title] ?? {}).map(([name, text]) => ({
      name,
      bytes: Buffer.from(text),
    })),
  replaceEntries(bytes, title, entries) {
    const part = Object.fromEntries(entries.map((entry) => [entry.name, Buffer.from(entry.bytes).toString()]));
    return Buffer.from(JSON.stringify({ ...JSON.parse(bytes?.toString() ?? '{}'), [title]: part }));
  },
});
containerAdapters['json-card'] = adapter;

async function linkCard() {
  const root = join(createTempDirectory(), 'shared.card');
  const readCard = () => JSON.parse(readFileSync(root, 'utf8'));
  const save = (titles) => writeFileSync(root, JSON.stringify({ ...(existsSync(root) && readCard()), ...titles }));
  save({ own: { 'a.json': '{"gold":1}', 'b.json': '{"gold":5}' }, other: { 'a.json': '1' } });
  const sources = [{ name: '', root, container: { kind: 'json-card', selector: 'own' } }];
  return { ...(await link(sources)), root, sources, readCard, save };
}

test('a restore, an edit and a deletion change only the selected part', async () => {
  const { game, root, readCard, save } = await linkCard();
  expect(await listSlotIds(game)).toEqual(['a.json', 'b.json']);
  save({ own: { 'a.json': '{"gold":2}', 'b.json': '{"gold":6}' }, other: { 'a.json': '2' } });
  await game.restore('a.json', 1);
  expect(readCard()).toEqual({ own: { 'a.json': '{"gold":1}', 'b.json': '{"gold":6}' }, other: { 'a.json': '2' } });
  expect(await listReasons(game, 'a.json')).toEqual(['restore', 'save', 'save']);
  await edit(game, 'b.json', '/b.json/gold', '7');
  const trashEntry = await game.deleteSlot('a.json');
  expect(readCard()).toEqual({ own: { 'b.json': '{"gold":7}' }, other: { 'a.json': '2' } });
  await game.undelete(trashEntry);
  expect(readCard().own['a.json']).toBe('{"gold":1}');
  expect(readdirSync(dirname(root))).toEqual(['shared.card']);
});

test("another title's save makes no version, and leaves the slot's time", async () => {
  const { game, save } = await linkCard();
  const { updated } = await findSlot(game, 'a.json');
  save({ other: { 'a.json': '2' } });
  await game.snapshot();
  expect(await findSlot(game, 'a.json')).toMatchObject({ version: 1, updated });
});

test('a corrupt container erases no history and is never written', async () => {
  const { game, root } = await linkCard();
  writeFileSync(root, '{"own":');
  await game.snapshot().catch(() => undefined);
  await expect(game.restore('a.json', 1)).rejects.toThrow('shared.card');
  expect(readFileSync(root, 'utf8')).toBe('{"own":');
  expect(await game.listTrash()).toEqual([]);
});

test("a write that was killed between two parts is rolled back, and the other title's later save stays", async () => {
  const { game, root, historyRoot, readCard, save } = await linkCard();
  const toEntries = (text) => [{ name: 'a.json', bytes: Buffer.from(text) }];
  const createSwap = (selector) => ({
    root,
    kind: 'json-card',
    selector,
    before: toEntries('1'),
    after: toEntries('2'),
  });
  await new Journal(historyRoot).write([], { containerSwaps: [createSwap('own'), createSwap('second')] });
  save({ own: { 'a.json': '2' }, second: { 'a.json': '1' }, other: { 'a.json': '9' } });
  await game.listSlots();
  expect(readCard()).toEqual({ own: { 'a.json': '1' }, second: { 'a.json': '1' }, other: { 'a.json': '9' } });
  expect(new Journal(historyRoot).exists).toBe(false);
});

test('a save by another title during a write is not overwritten', async () => {
  const { game, readCard, save } = await linkCard();
  const { writeEntries } = adapter;
  vi.spyOn(adapter, 'writeEntries').mockImplementationOnce((...parameters) => {
    const writing = writeEntries(...parameters);
    save({ other: { 'a.json': 'late' } });
    return writing;
  });
  await edit(game, 'a.json', '/a.json/gold', '3');
  expect(readCard()).toMatchObject({ own: { 'a.json': '{"gold":3}' }, other: { 'a.json': 'late' } });
});

test('the watcher reports the entries that changed', async () => {
  const { sources, root, save } = await linkCard();
  const onEvent = vi.fn();
  const watcher = new SourceWatcher(new SourcePaths(sources), {}, onEvent);
  onTestFinished(() => watcher.close());
  while (watcher.needsListing) await watcher.scan([], () => {});
  save({ own: { 'a.json': '{"gold":1}', 'b.json': '{"gold":6}' } });
  await expect.poll(() => onEvent.mock.calls.length, { timeout: 20_000 }).toBeGreaterThan(0);
  const onChange = vi.fn();
  await watcher.scan([], onChange);
  expect(onChange.mock.calls).toEqual([['b.json', false]]);
  expect(watcher.listing.files.get('b.json').modified).toBe(statSync(root).mtimeMs);
});
