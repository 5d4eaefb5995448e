import { randomBytes } from 'node:crypto';
import fs, { appendFileSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { withLock } from '../filesystem/lock.ts';
import { Catalog } from '../games/catalog/catalog.ts';
import { snapshotAndCheck, readOverview } from '../games/health/overview.ts';
import { edit, createDirectoryWith, findSlot, readValue, writeFiles } from '../games/linked-game/testing/games.ts';
import { failure, intercept, lock } from '../games/linked-game/testing/obstacles.ts';
import { listFiles, flipByte } from '../store/testing/files.ts';
import { startRuntime } from './testing/runtime.ts';

async function link(folder) {
  const catalog = new Catalog(createTempDirectory());
  const entry = await catalog.add({ kind: 'linked', name: 'Game', folder });
  await snapshotAndCheck(catalog, entry);
  const game = await catalog.open(entry);
  onTestFinished(() => game.close());
  await game.snapshot();
  async function guard(intervals, options) {
    const started = await startRuntime(catalog, intervals, options);
    onTestFinished(() => expect(started.listErrors()).toEqual([]));
    return started;
  }
  /** Listing makes no version. */
  const waitForVersion = (id, version) =>
    expect.poll(async () => (await findSlot(game, id))?.version, { timeout: 20_000 }).toBe(version);
  return { catalog, entry, game, folder, guard, waitForVersion };
}

const FAST = { debounce: 50, poll: 200, refresh: 200 };

test('catches up at the start, then makes one version of a save that takes a while', async () => {
  const { game, folder, guard, waitForVersion } = await link(
    createDirectoryWith({ 'slot/hero.json': '{"gold":1}', 'slot/map.json': '[1]' }),
  );
  writeFiles(folder, { 'slot/hero.json': '{"gold":2}' });
  await guard({ suspect: 600_000 });
  await waitForVersion('slot', 2);

  renameSync(join(folder, 'slot/hero.json'), join(folder, 'slot/hero.json.tmp.bak'));
  await yieldToEventLoop();
  writeFileSync(join(folder, 'slot/hero.json'), '{"gold":');
  await yieldToEventLoop();
  appendFileSync(join(folder, 'slot/hero.json'), '3}');
  writeFileSync(join(folder, 'slot/map.json'), '[3]');
  await waitForVersion('slot', 3);
  expect((await game.history('slot'))[0]).toMatchObject({ version: 3, changed: ['hero.json', 'map.json'] });
  expect(await readValue(game, 'slot', '/hero.json/gold', 3)).toBe('3');
});

test('a file that never rests does not hold up the other slots', async () => {
  const { game, folder, guard, waitForVersion } = await link(createDirectoryWith({ 'clock.json': '[0]' }));
  const ticking = setInterval(() => writeFileSync(join(folder, 'clock.json'), `[${Date.now()}]`), 20);
  onTestFinished(() => clearInterval(ticking));
  await guard();
  writeFiles(folder, { 'save.json': '{}' });
  await waitForVersion('save.json', 1);
  expect((await findSlot(game, 'clock.json')).version).toBe(1);
});

test('follows a folder that is deleted and made again', async () => {
  const { folder, guard, waitForVersion } = await link(createDirectoryWith({ 'save.json': '[1]' }));
  const { waitForFinding } = await guard({ ...FAST, suspect: 100 });
  await waitForVersion('save.json', 1);
  rmSync(folder, { recursive: true });
  await waitForFinding({ kind: 'missing' });
  writeFiles(folder, { 'save.json': '[2]' });
  await waitForVersion('save.json', 2);
  writeFiles(folder, { 'save.json': '[3]' });
  await waitForVersion('save.json', 3);
});

test('files that take turns changing get a version', async () => {
  const { game, folder, guard } = await link(createDirectoryWith({ 'slot/0': '', 'slot/1': '', 'slot/2': '' }));
  let turn = 0;
  const ticking = setInterval(() => writeFileSync(join(folder, `slot/${turn++ % 3}`), `turn ${turn}`), 100);
  onTestFinished(() => clearInterval(ticking));
  await (await guard({ debounce: 200, maxWait: 800 })).waitForFinding({ slot: 'slot', version: 3 });
  expect((await game.history('slot')).at(-2)).toMatchObject({ version: 2, mayBeTorn: true });
});

test('a pause within a save makes no damaged version, no pin and no deletion', async () => {
  const { game, folder, guard } = await link(
    createDirectoryWith({ 'a.json': '{"gold":1}', 'b.json': '[]', 'clock.json': '[0]' }),
  );
  const found = await guard({ ...FAST, suspect: 600_000 });
  writeFileSync(join(folder, 'a.json'), '{"gold":');
  rmSync(join(folder, 'b.json'));
  writeFiles(folder, { 'clock.json': '[1]' });
  await found.waitForFinding({ slot: 'clock.json' });
  appendFileSync(join(folder, 'a.json'), '2}');
  writeFiles(folder, { 'b.json': '[2]' });
  for (const slot of ['a.json', 'b.json']) {
    await found.waitForFinding({ slot, version: 2 });
    expect(await game.history(slot)).toMatchObject([{ pinned: false }, { pinned: false }]);
  }
  expect(found.listFindings().map(({ kind }) => kind)).toEqual(['saved', 'saved', 'saved']);
});

test('two watchers make one version of each save, and both report what it was', async () => {
  const { game, folder, guard } = await link(createDirectoryWith({ 'a.json': '[1]', 'b.json': '[1]' }));
  const both = [await guard({ ...FAST, suspect: 100 }), await guard({ ...FAST, suspect: 100 })];
  for (let save = 2; both.some((found) => found.listFindings().length === 0); save++) {
    writeFiles(folder, { 'b.json': `[${save}]` });
    await Promise.any(both.map((found) => found.waitForFinding({ version: save })));
  }
  writeFiles(folder, { 'a.json': '[' });
  rmSync(join(folder, 'b.json'));
  for (const found of both) {
    await found.waitForFinding({ slot: 'a.json', kind: 'damaged', version: 2, lastGood: 1 });
    await found.waitForFinding({ slot: 'b.json', kind: 'deleted' });
  }
  expect(await game.history('a.json')).toHaveLength(2);
});

test('a save is kept once its lock is gone, and watching stops no rename of a folder', async () => {
  const { folder, guard } = await link(createDirectoryWith({ 'slot/maps/1': '1', 'other/x': '' }));
  writeFiles(folder, { 'slot/maps/1': '2' });
  const release = lock(join(folder, 'slot', 'maps', '1'));
  const found = await guard({ ...FAST, suspect: 100 });
  await found.waitForFinding({ kind: 'unreadable', name: 'slot/maps/1' });
  release();
  await found.waitForFinding({ slot: 'slot', version: 2 });
  renameSync(join(folder, 'slot'), join(folder, 'moved'));
  await found.waitForFinding({ slot: 'moved', version: 1 });
});

test('a save looks at its own slot only', async () => {
  const { game, folder } = await link(createDirectoryWith({ 'a/hero.json': '{"gold":1}', 'b/hero.json': '{}' }));
  const looked = [];
  for (const name of ['statSync', 'lstatSync', 'readdirSync', 'openSync'])
    intercept(name, (_, path) => looked.push(String(path)));
  await edit(game, 'a', '/hero.json/gold', '2');
  expect(looked).toContain(join(folder, 'a', 'hero.json'));
  expect(looked.filter((path) => path.startsWith(join(folder, 'b')))).toEqual([]);
});

/** Holds the game's lock as a suspended process would, and returns the way to release it. */
function holdLock(catalog, entry) {
  return new Promise((resolve) => void withLock(catalog.getHistoryDirectory(entry.id), () => new Promise(resolve)));
}

function listCopies({ home }) {
  const paths = readdirSync(home, { recursive: true }).filter((path) => /^staging.\d+-[^\\/]+[\\/]./.test(path));
  return paths.filter((path) => !path.includes('.state')).map((path) => readFileSync(join(home, path), 'utf8'));
}

test('each save that is made while snapshots are blocked becomes a version afterwards', async () => {
  const { catalog, entry, game, folder, guard, waitForVersion } = await link(
    createDirectoryWith({ 'a.json': '{"gold":0}' }),
  );
  await guard(FAST);
  const releaseLock = await holdLock(catalog, entry);
  for (let gold = 1; gold <= 6; gold++) {
    writeFiles(folder, { 'a.json': `{"gold":${gold}}` });
    await vi.waitFor(() => expect(listCopies(catalog)).toContain(`{"gold":${gold}}`), 20_000);
  }
  releaseLock();
  await waitForVersion('a.json', 7);
  for (let gold = 0; gold <= 6; gold++)
    expect(await readValue(game, 'a.json', '/a.json/gold', gold + 1)).toBe(`${gold}`);
  await vi.waitFor(() => expect(listCopies(catalog)).toEqual([]), 20_000);
});

test.each(['a snapshot', 'the next runtime'])(
  'saves that were still queued when their runtime ended become versions at %s',
  async (successor) => {
    const { catalog, entry, game, folder, guard } = await link(createDirectoryWith({ 'a.json': '{"gold":0}' }));
    const { runtime } = await guard(FAST);
    const releaseLock = await holdLock(catalog, entry);
    for (let gold = 1; gold <= 3; gold++) {
      writeFiles(folder, { 'a.json': `{"gold":${gold}}` });
      await vi.waitFor(() => expect(listCopies(catalog)).toContain(`{"gold":${gold}}`), 20_000);
    }
    await runtime.close(0);
    writeFiles(folder, { 'a.json': '{"gold":4}' });
    releaseLock();
    if (successor === 'a snapshot') await game.snapshot();
    else await (await guard(FAST)).waitForFinding({ version: 5 });
    for (let gold = 0; gold <= 4; gold++)
      expect(await readValue(game, 'a.json', '/a.json/gold', gold + 1)).toBe(`${gold}`);
    expect(readdirSync(catalog.home, { recursive: true }).filter((path) => path.endsWith('.state'))).toEqual([]);
  },
);

test('a copy that is older than an edit does not become the current version', async () => {
  const { catalog, entry, game, folder } = await link(createDirectoryWith({ 'a.json': '{"gold":0}', 'b.json': '[]' }));
  const runtimeCatalog = new Catalog(catalog.home);
  let resumeOpening;
  const resumed = new Promise((resolve) => (resumeOpening = resolve));
  const { waitForFinding } = await startRuntime(runtimeCatalog, FAST);
  vi.spyOn(runtimeCatalog, 'open').mockImplementation(() => resumed.then(() => catalog.open(entry)));
  writeFiles(folder, { 'a.json': '{"gold":1}' });
  await vi.waitFor(() => expect(listCopies(catalog)).toContain('{"gold":1}'), 20_000);
  await edit(game, 'a.json', '/a.json/gold', '900');
  resumeOpening();
  writeFiles(folder, { 'b.json': '[1]' });
  await waitForFinding({ slot: 'b.json' });
  expect((await game.history('a.json')).map(({ reason }) => reason)).toEqual(['edit', 'save', 'save']);
});

test('a file that is rewritten in place without pause gets marked versions, and the last whole one is pinned', async () => {
  const { game, folder, guard } = await link(
    createDirectoryWith({ 'slot/world.bin': Buffer.alloc(300_000, 1), 'slot/hero': '0' }),
  );
  const { waitForFinding } = await guard({ debounce: 300, maxWait: 600 });
  let writeCount = 1;
  const write = () =>
    writeFileSync(join(folder, 'slot/world.bin'), Buffer.alloc(300_000, (++writeCount % 250) + 2), { flag: 'r+' });
  const timer = setInterval(write, 20);
  onTestFinished(() => clearInterval(timer));
  writeFiles(folder, { 'slot/hero': '1' });
  await waitForFinding({ slot: 'slot', version: 4 });
  clearInterval(timer);
  const listVersions = () =>
    game.exclusively((store, heads) => store.history(heads.get('slot').stored.id, { meta: true }));
  await expect.poll(async () => (await listVersions())[0].meta.torn, { timeout: 20_000 }).toBeUndefined();
  expect((await game.history('slot')).slice(-4)).toMatchObject([
    { mayBeTorn: true },
    { mayBeTorn: true },
    { mayBeTorn: true, changed: ['hero', 'world.bin'] },
    { version: 1, pinned: true },
  ]);
});

test('a save file is never open between two turns of the event loop', async () => {
  const { game, folder, guard } = await link(createDirectoryWith({ 'a.bin': 'x' }));
  const openPaths = new Map();
  const { openSync } = fs;
  vi.spyOn(fs, 'openSync').mockImplementation((path, ...rest) => {
    const descriptor = openSync(path, ...rest);
    if (String(path).startsWith(folder)) openPaths.set(descriptor, path);
    return descriptor;
  });
  intercept('closeSync', (_, descriptor) => openPaths.delete(descriptor));
  const heldPaths = [];
  intercept('open', (_, path) => String(path).startsWith(folder) && heldPaths.push(path), fs.promises);
  const timer = setInterval(() => heldPaths.push(...openPaths.values()));
  onTestFinished(() => (clearInterval(timer), vi.restoreAllMocks(), undefined));
  writeFiles(folder, { 'a.bin': randomBytes(3_000_000) });
  await game.snapshot();
  const { waitForFinding } = await guard(FAST);
  writeFiles(folder, { 'a.bin': randomBytes(3_000_000) });
  await waitForFinding({ version: 3 });
  expect(heldPaths).toEqual([]);
});

test('a game that is being played is polled where the file system sends no events', async () => {
  const { folder, guard } = await link(createDirectoryWith({ 'a.json': '[0]' }));
  const stopFailing = intercept('watch', () => {
    throw new Error('No events');
  });
  writeFiles(folder, { 'a.json': '[1]' });
  const { waitForFinding } = await guard({ debounce: 50, poll: 100, refresh: 3_600_000 });
  await waitForFinding({ version: 2 });
  writeFiles(folder, { 'a.json': '[2]' });
  await waitForFinding({ version: 3 });
  stopFailing();
});

test('a failure to capture is a stored health issue until a snapshot succeeds', async () => {
  const { catalog, entry, folder } = await link(createDirectoryWith({ 'a.json': '[0]' }));
  const { waitForFinding } = await startRuntime(catalog, FAST);
  const listIssueKinds = () => readOverview(catalog, entry.id).overview.issues.map(({ kind }) => kind);
  const open = vi.spyOn(catalog, 'open').mockRejectedValue(failure('EIO'));
  writeFiles(folder, { 'a.json': '[1]' });
  await expect.poll(listIssueKinds, { timeout: 20_000 }).toEqual(['capture']);
  open.mockRestore();
  await waitForFinding({ version: 2 });
  await expect.poll(listIssueKinds, { timeout: 20_000 }).toEqual([]);
});

test('a save has parity without any compaction', async () => {
  const { catalog, entry, game, folder, guard } = await link(createDirectoryWith({ 'a.bin': 'x' }));
  const { events, waitForFinding } = await guard(FAST);
  const save = randomBytes(50_000);
  writeFiles(folder, { 'a.bin': save });
  await waitForFinding({ version: 2 });
  await expect.poll(() => events.at(-1).type, { timeout: 20_000 }).toBe('overview');
  writeFiles(folder, { 'a.bin': randomBytes(50_000) });
  await waitForFinding({ version: 3 });
  await expect.poll(() => events.at(-1).type, { timeout: 20_000 }).toBe('overview');
  const largeFiles = listFiles(catalog.getHistoryDirectory(entry.id)).filter((path) => fs.statSync(path).size > 40_000);
  expect(largeFiles).toHaveLength(2);
  for (const path of largeFiles) flipByte(path, 0.5);
  await game.restore('a.bin', 2);
  expect(readFileSync(join(folder, 'a.bin'))).toEqual(save);
});
