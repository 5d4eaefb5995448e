import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeLoss } from '../../shared/guard.ts';
import { formatText } from '../../shared/messages/format.ts';
import { verbatim } from '../../shared/messages/text.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { withLock } from '../filesystem/lock.ts';
import { Catalog } from '../games/catalog/catalog.ts';
import { startRuntime } from './testing/runtime.ts';
import { listSources } from '../games/linked-game/scan/listing.ts';
import { getHealthDirectory, snapshotAndCheck, readOverview, getListingFingerprint } from '../games/health/overview.ts';
import { dismissIssues, reportIssues } from '../games/health/record.ts';
import { edit } from '../games/linked-game/testing/games.ts';
import { RuntimeThread } from './thread.ts';
import { matchText } from '../../testing/texts.ts';

const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });
const save = (gold) => JSON.stringify({ gold, log: Array.from({ length: 400 }, (_, n) => `day ${n}`) });

async function listGame(catalog, name) {
  const folder = join(createTempDirectory(), name);
  mkdirSync(folder);
  for (const slot of ['1.json', '2.json']) writeFileSync(join(folder, slot), save(0));
  const entry = await catalog.add({ kind: 'linked', name, folder });
  await snapshotAndCheck(catalog, entry);
  async function history(slot = '1.json') {
    const game = await catalog.open(entry);
    return game.history(slot).finally(() => game.close());
  }
  const file = join(folder, '1.json');
  return { entry, folder, file, history, gold: () => JSON.parse(readFileSync(file, 'utf8')).gold };
}

async function startGuard(catalog, intervals = {}, options = {}) {
  const { runtime, events, listFindings } = await startRuntime(catalog, { refresh: 100, ...intervals }, options);
  const findings = () => listFindings().map(({ game, kind, slot }) => `${game} ${kind} ${slot}`);
  async function act(action) {
    await runtime.runCheckpointAction(action);
    const outcome = events.findLast(({ type }) => type === 'done');
    return { ...outcome, message: formatText(outcome.text) };
  }
  const hears = (line) => until(() => expect(findings()).toContain(line));
  return { guard: runtime, events, findings, act, hears };
}

test('a game that has not changed is not opened, and one that saved meanwhile catches up', async () => {
  const catalog = new Catalog(createTempDirectory());
  const [, played] = [await listGame(catalog, 'Idle'), await listGame(catalog, 'Played')];
  writeFileSync(played.file, save(1));
  const open = vi.spyOn(catalog, 'open');
  const { hears } = await startGuard(catalog);
  await hears('Played saved 1.json');
  expect(new Set(open.mock.calls.map(([{ name }]) => name))).toEqual(new Set(['Played']));
});

test('each of two guards reports a save, a ruin and a deletion, and each makes one version', async () => {
  const catalog = new Catalog(createTempDirectory());
  const { entry, folder, file, history } = await listGame(catalog, 'A');
  const guards = [await startGuard(catalog), await startGuard(new Catalog(catalog.home))];
  const bothHear = (line) => Promise.all(guards.map(({ hears }) => hears(line)));
  writeFileSync(file, save(1));
  await bothHear('A saved 1.json');
  writeFileSync(file, save(2).slice(0, 3000));
  rmSync(join(folder, '2.json'));
  await bothHear('A damaged 1.json');
  await bothHear('A deleted 2.json');
  expect((await history()).map(({ version }) => version)).toEqual([3, 2, 1]);
  await until(() =>
    expect(readOverview(catalog, entry.id).overview.issues).toMatchObject([
      { kind: 'damaged', slot: '1.json' },
      { kind: 'deleted', slot: '2.json' },
    ]),
  );
});

test('a guard that wakes after another has made the versions reports each loss, and only once', async () => {
  const catalog = new Catalog(createTempDirectory());
  const { entry, folder, file } = await listGame(catalog, 'A');
  writeFileSync(join(folder, '3.json'), save(0));
  await snapshotAndCheck(catalog, entry);
  const slow = new Catalog(catalog.home);
  const { guard, hears, findings } = await startGuard(slow, { idle: 900 });
  const other = new Promise((resolve) => setImmediate(() => resolve(snapshotAndCheck(catalog, entry))));
  vi.spyOn(slow, 'open').mockImplementation((...given) => other.then(() => catalog.open(...given)));
  writeFileSync(file, save(1).slice(0, 3000));
  rmSync(join(folder, '2.json'));
  writeFileSync(join(folder, '3.json'), '{"gold":1}');
  const fingerprint = getListingFingerprint(await listSources(entry.sources));
  const losses = ['A damaged 1.json', 'A deleted 2.json', 'A shrunk 3.json'];
  await Promise.all(losses.map(hears));
  await until(() => expect(readOverview(catalog, entry.id).fingerprint).toBe(fingerprint));
  await guard.close();
  writeFileSync(join(folder, '4.json'), save(0));
  const next = await startGuard(catalog);
  await next.hears('A saved 4.json');
  expect([findings().sort(), next.findings()]).toEqual([losses, ['A saved 4.json']]);
});

test('a game that went back to sleep wakes again, and one that is listed later is guarded too', async () => {
  const catalog = new Catalog(createTempDirectory());
  const { hears, events } = await startGuard(catalog, { idle: 900 });
  const { entry, file, history } = await listGame(catalog, 'Late');
  await until(() => expect(events.findLast(({ state }) => state).state.games).toBe(1));
  writeFileSync(file, save(1));
  await hears('Late saved 1.json');
  const fingerprint = getListingFingerprint(await listSources(entry.sources));
  await until(() => expect(readOverview(catalog, entry.id).fingerprint).toBe(fingerprint));
  writeFileSync(file, save(2));
  await until(async () => expect(await history()).toHaveLength(3));
});

test('a paused guard keeps nothing, and catches up when it goes on', async () => {
  const catalog = new Catalog(createTempDirectory());
  const { entry, file, history } = await listGame(catalog, 'A');
  const { guard, hears, events } = await startGuard(catalog);
  await guard.refresh({ paused: true });
  expect(events.findLast(({ state }) => state).state).toMatchObject({ mode: 'paused', games: 1 });
  events.length = 0;
  // Each active runtime reports each save, so that of `run`, which no pause affects, shows when the first would have.
  const active = await startGuard(catalog, {}, { onlyGame: entry });
  for (const version of [2, 3]) {
    writeFileSync(file, save(version));
    await until(() => expect(active.findings()).toHaveLength(version - 1));
  }
  await active.guard.close();
  expect(events.filter(({ type }) => type === 'findings' || type === 'changed')).toEqual([]);
  writeFileSync(file, save(4));
  await guard.refresh({ paused: false });
  await hears('A saved 1.json');
  expect(await history()).toHaveLength(4);
});

test('a folder that is unplugged is missing, and is guarded again when it is back', async () => {
  const catalog = new Catalog(createTempDirectory());
  const { entry, folder, file } = await listGame(catalog, 'A');
  renameSync(folder, `${folder}-away`);
  const { hears } = await startGuard(catalog);
  expect(readOverview(catalog, entry.id).overview.issues).toMatchObject([{ kind: 'missing', subject: folder }]);
  renameSync(`${folder}-away`, folder);
  await until(() => expect(readOverview(catalog, entry.id).overview.issues).toEqual([]));
  writeFileSync(file, save(1));
  await hears('A saved 1.json');
});

test('a folder that is emptied is a loss, told once, and a disk that is unplugged is none', async () => {
  const catalog = new Catalog(createTempDirectory());
  const [emptied, unplugged] = [await listGame(catalog, 'Emptied'), await listGame(catalog, 'Unplugged')];
  for (const slot of ['1.json', '2.json']) rmSync(join(emptied.folder, slot));
  rmSync(join(unplugged.folder, '..'), { recursive: true });
  const reported = new Map([emptied, unplugged].map(({ entry }) => [entry, {}]));
  const told = async ({ entry }) =>
    (await snapshotAndCheck(catalog, entry, { reported: reported.get(entry) }))
      .flatMap((finding) => describeLoss(finding) ?? [])
      .map((text) => formatText(text));
  expect(await told(emptied)).toEqual([`The saves in ${emptied.folder} are gone.`]);
  expect([await told(emptied), await told(unplugged)]).toEqual([[], []]);
});

test('a game whose history cannot be opened is named as not guarded, and holds no other up', async () => {
  const catalog = new Catalog(createTempDirectory());
  const [broken, sound] = [await listGame(catalog, 'Broken'), await listGame(catalog, 'Sound')];
  const place = catalog.getHistoryDirectory(broken.entry.id);
  renameSync(place, `${place}-away`);
  writeFileSync(place, 'no folder');
  const { hears, events } = await startGuard(catalog);
  const troubled = () => Object.keys(events.findLast(({ state }) => state).state.troubles);
  for (const { file } of [broken, sound]) writeFileSync(file, save(1));
  await hears('Sound saved 1.json');
  expect(troubled()).toEqual([broken.entry.id]);
  rmSync(place);
  renameSync(`${place}-away`, place);
  await hears('Broken saved 1.json');
  expect([troubled(), events.filter(({ type }) => type === 'trouble').length]).toEqual([[], 1]);
});

test('going back restores the game that saved last, also a slot that it deleted, and can be undone', async () => {
  const catalog = new Catalog(createTempDirectory());
  const [game, other] = [await listGame(catalog, 'Rogue'), await listGame(catalog, 'Other')];
  const { hears, act } = await startGuard(catalog);
  writeFileSync(game.file, save(1));
  await hears('Rogue saved 1.json');
  expect(await act('goBack')).toMatchObject({ failed: true, text: matchText('Rogue has no checkpoint.') });
  expect(await act('checkpoint')).toMatchObject({ failed: false, game: game.entry.id });
  expect([(await game.history())[0].pinned, (await other.history())[0].pinned]).toEqual([true, false]);

  writeFileSync(game.file, save(2));
  rmSync(join(game.folder, '2.json'));
  expect(await act('goBack')).toMatchObject({ failed: false });
  expect([game.gold(), readFileSync(join(game.folder, '2.json'), 'utf8')]).toEqual([1, save(0)]);
  expect(formatText((await act('goBack')).text)).toMatch(/has not saved since/);
  expect(await act('undoGoBack')).toMatchObject({ failed: false });
  expect(game.gold()).toBe(2);
  expect(await act('goBack')).toMatchObject({ failed: false });
  expect([game.gold(), readFileSync(join(game.folder, '2.json'), 'utf8')]).toEqual([1, save(0)]);
});

test('the thread starts again after a crash, with the orders that it had, and catches up', async () => {
  const [catalog, built] = [new Catalog(createTempDirectory()), createTempDirectory()];
  const { file, history } = await listGame(catalog, 'A');
  const outfile = join(built, 'worker.js');
  writeFileSync(join(built, 'package.json'), '{"type":"module"}');
  symlinkSync(join(import.meta.dirname, '../../node_modules'), join(built, 'node_modules'), 'junction');
  // The real guard, in which any action is fatal.
  const fault = `(await import('node:worker_threads')).parentPort.on('message', ({ type }) => type === 'act' && process.exit(1));`;
  const how = { bundle: true, packages: 'external', platform: 'node', format: 'esm' } as const;
  await build({ ...how, entryPoints: [join(import.meta.dirname, 'worker.ts')], outfile, footer: { js: fault } });
  await build({ ...how, entryPoints: [join(import.meta.dirname, 'task-worker.ts')], outdir: built });
  const modes = [];
  const hear = ({ state }) => state && modes.push(state.mode);
  const thread = new RuntimeThread(pathToFileURL(outfile), catalog.home, new Map(), hear);
  onTestFinished(async () => expect(await thread.close()).toBe(true));
  thread.refresh(true);
  await until(() => expect(modes.at(-1)).toBe('paused'));
  thread.runCheckpointAction('goBack');
  await until(() => expect(modes.slice(-2)).toEqual(['restarting', 'paused']));
  thread.refresh(false);
  thread.runCheckpointAction('goBack');
  await until(() => expect(modes.filter((mode) => mode === 'restarting')).toHaveLength(2));
  writeFileSync(file, save(1));
  await until(() => expect(readdirSync(join(catalog.home, 'staging'))).toHaveLength(1));
  // As at the end of a Windows session, which does not wait for this thread's event loop.
  void thread.close(30_000);
  expect(readdirSync(join(catalog.home, 'staging'))).toEqual([]);
  expect(await history()).toHaveLength(2);
}, 90_000);

test('the open issues are emitted at the start, and when another process raises or dismisses one', async () => {
  const catalog = new Catalog(createTempDirectory());
  const { entry, file } = await listGame(catalog, 'A');
  await reportIssues(catalog.home, ['disk-space'], [{ kind: 'disk-space', text: verbatim('Full') }]);
  const { events } = await startGuard(catalog);
  const getIssues = () => events.findLast(({ type }) => type === 'issues')?.issues;
  await until(() => expect(getIssues()).toMatchObject([{ game: undefined, issue: { kind: 'disk-space' } }]));
  await reportIssues(catalog.home, ['disk-space'], []);
  writeFileSync(file, '');
  await until(() => expect(getIssues()).toMatchObject([{ gameName: 'A', issue: { kind: 'damaged' } }]));
  await dismissIssues(getHealthDirectory(catalog, entry.id), [getIssues()[0].issue.id]);
  await until(() => expect(getIssues()).toEqual([]));
});

test('a new overwritten edit is announced once, and an issue from before the start is not', async () => {
  const catalog = new Catalog(createTempDirectory());
  const { entry, file } = await listGame(catalog, 'A');
  await reportIssues(catalog.home, ['budget'], [{ kind: 'budget', text: verbatim('Over') }]);
  const game = await catalog.open(entry);
  await edit(game, '1.json', '/1.json/gold', '5000').finally(() => game.close());
  const { events, guard } = await startGuard(catalog, { suspect: 600 });
  const listAnnounced = () => events.filter(({ type }) => type === 'new-issue');
  writeFileSync(file, save(1));
  await until(() => expect(listAnnounced()).toHaveLength(1));
  await reportIssues(catalog.home, ['disk-space'], [{ kind: 'disk-space', text: verbatim('Full') }]);
  await guard.refresh();
  await until(() =>
    expect(listAnnounced()).toMatchObject([
      { gameName: 'A', issue: { kind: 'overwritten', slot: '1.json' } },
      { game: undefined, issue: { kind: 'disk-space' } },
    ]),
  );
});

test('a deletion is still an issue if the new game is being written during the snapshot of another slot', async () => {
  const catalog = new Catalog(createTempDirectory());
  const { entry, file, folder } = await listGame(catalog, 'A');
  const { hears } = await startGuard(catalog, { suspect: 600 });
  rmSync(file);
  await hears('A deleted 1.json');
  writeFileSync(join(folder, '2.json'), save(2));
  const timer = setInterval(() => writeFileSync(file, save(1)), 20);
  await hears('A saved 2.json').finally(() => clearInterval(timer));
  await hears('A saved 1.json');
  await snapshotAndCheck(catalog, entry);
  expect(readOverview(catalog, entry.id).overview.issues).toMatchObject([{ kind: 'deleted', slot: '1.json' }]);
});

test.each([
  ['waits for the lock', 60_000],
  ['leaves its copies to the next holder of the lock', 50],
])('closing %s while another process is busy', async (_, graceMs) => {
  const catalog = new Catalog(createTempDirectory());
  const { entry, file, history } = await listGame(catalog, 'A');
  const { guard, events } = await startGuard(catalog);
  let closing;
  await withLock(catalog.getHistoryDirectory(entry.id), async () => {
    writeFileSync(file, save(1));
    const listStaged = () => readdirSync(join(catalog.home, 'staging'), { recursive: true });
    await until(() => expect(listStaged().length).toBeGreaterThan(1));
    closing = guard.close(graceMs);
    if (graceMs === 50) await closing;
  });
  await closing;
  expect(events.filter(({ type }) => type === 'job-failed')).toEqual([]);
  writeFileSync(file, save(2));
  expect(await history()).toHaveLength(3);
});
