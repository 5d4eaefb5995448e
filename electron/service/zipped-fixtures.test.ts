// Each fixture has an app directory, its games, a backup folder and an export, all written by the same commands: one by
// release 1f154a5, and one with the formats that were added since. Never regenerate them.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { SaveEvents, StoryState } from '../../shared/state/index.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { extractZippedFixture, FIXTURE_ROOT } from '../../testing/zipped-fixture.ts';
import { readQueue } from '../backup/remote/queue.ts';
import { createComputer } from '../backup/testing/library.ts';
import { readImportRecord } from '../discovery/ludusavi/import-record.ts';
import { readStorageLimits } from '../games/budget/limits.ts';
import { loadPins } from '../games/fields/pins.ts';
import { readOverview } from '../games/health/overview.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { getStagingKey } from '../games/linked-game/scan/staged-records.ts';
import { edit, link, readValue } from '../games/linked-game/testing/games.ts';
import { openSaves } from '../index.ts';
import { runCheckpointAction } from '../runtime/checkpoint.ts';
import { readErasedVersions } from '../store/erased-versions.ts';

DEBOUNCE_INTERVALS.debounce = 0;

const SLOT = 'slot1.sav';
const EXPECTED_GOLD = ['100', '200', '300', '400'];

async function openFixture(name) {
  const root = extractZippedFixture(join(import.meta.dirname, 'fixtures', `${name}.zip`));
  const pc = await createComputer(undefined, {}, join(root, 'app'), join(root, 'home'));
  const readLiveGold = () => JSON.parse(gunzipSync(readFileSync(join(pc.home, 'Lantern', SLOT))).toString()).gold;
  return { root, pc, readLiveGold };
}

/** Oldest first. */
async function readHistory(game) {
  const versions = (await game.history(SLOT)).toReversed();
  const gold = await Promise.all(versions.map(({ version }) => readValue(game, SLOT, `/${SLOT}/gold`, version)));
  return { gold: gold.map(String), firstVersion: versions[0] };
}

async function expectCompleteHistory(game, expectedGold) {
  expect(await readHistory(game)).toMatchObject({
    gold: expectedGold,
    firstVersion: { pinned: true, label: 'Start' },
  });
  expect(String(await readValue(game, 'slot3.json', '/slot3.json/gold', 1))).toBe('3');
}

async function expectSnapshots(game, expectedGold) {
  const snapshots = await game.timeline.listSnapshots();
  const versions = snapshots.flatMap(({ changes }) => changes.filter(({ slot }) => slot === SLOT));
  expect(snapshots.at(-1).mark).toMatchObject({ pinned: true });
  const gold = await Promise.all(versions.map(({ version }) => readValue(game, SLOT, `/${SLOT}/gold`, version)));
  expect(gold.map(String).reverse()).toEqual(expectedGold);
}

describe.each(['1f154a5', 'format-3'])('%s', (name) => {
  const expectGame = async (game, expectedGold = EXPECTED_GOLD) => {
    await expectCompleteHistory(game, expectedGold);
    if (name === 'format-3') await expectSnapshots(game, expectedGold);
  };

  test('the app directory opens with its versions, pins, trash and health issue, and syncs on', async () => {
    const { pc, readLiveGold } = await openFixture(name);
    const { id } = await pc.catalog.find('Lantern');
    expect(readOverview(pc.catalog, id).overview.slots).toBe(2);
    await pc.withGame('Lantern', async (game) => {
      await expectGame(game);
      // A history of release 1f154a5 gets its timeline at the first capture.
      await game.snapshot();
      await expectSnapshots(game, EXPECTED_GOLD);
      expect((await game.timeline.listSnapshots()).at(-1).mark.label).toBe('Start');
      await game.undelete((await game.listTrash())[0].entry);
      await game.restore(SLOT, 2);
    });
    expect([readLiveGold(), pc.read('Lantern')['slot2.json']]).toEqual([200, '{"gold":2}']);
    expect((await pc.sync()).sent).toBeGreaterThan(0);
    expect(await pc.listProblems()).toEqual([]);
    expect(readOverview(pc.catalog, id).overview.issues).toMatchObject([{ kind: 'damaged', slot: 'slot3.json' }]);
  });

  test('the backup folder gives a new computer every version', async () => {
    const { root } = await openFixture(name);
    const pc = await createComputer(join(root, 'backup'));
    expect((await pc.sync()).received).toBe(name === 'format-3' ? 15 : 10);
    pc.createDirectory('Lantern');
    await pc.bind((await pc.catalog.find('Lantern')).id, 'Lantern', { force: true });
    await pc.sync();
    await pc.withGame('Lantern', expectGame);
  });

  test('the export imports with its history', async () => {
    const { root } = await openFixture(name);
    const { game } = await link(createTempDirectory());
    await game.importFrom(join(root, 'Lantern.slotkeeper'));
    // Writing the current version's files adds a version.
    await expectGame(game, [...EXPECTED_GOLD, '400']);
  });

  test('the story state loads under its stored definitions', async () => {
    const { pc } = await openFixture(name);
    const saves = await openSaves(join(pc.home, 'Voyage'));
    const definitions = await saves.loadConfig('state');
    const story = new StoryState(definitions);
    await new SaveEvents(saves, story).load(0);
    await saves.close();
    expect([definitions.format, story.get('castle', 'gate')]).toEqual([name === 'format-3' ? 2 : 1, 'open']);
  });
});

describe('format-3', () => {
  test('the health record, the storage limit, the profile and the checkpoint apply', async () => {
    const { pc, readLiveGold } = await openFixture('format-3');
    const { id } = await pc.catalog.find('Lantern');
    expect(readOverview(pc.catalog, id).overview.issues).toMatchObject([{ kind: 'damaged', slot: 'slot3.json' }]);
    expect(readStorageLimits(pc.catalog.home)).toMatchObject({ maxBytes: 10e9 });
    await pc.withGame('Lantern', async (game) => {
      await edit(game, SLOT, `/${SLOT}/gold`, '1');
      // The profile declares `/oil` as the money.
      expect((await game.timeline.listSnapshots())[0].summary.facts).toMatchObject({ money: '7' });
    });
    const outcome = await runCheckpointAction(pc.catalog, 'goBack', new Map());
    expect([outcome.failed, readLiveGold()]).toEqual([false, 400]);
  });

  test('the versions of a registry key and of a title on a memory card are restored into their containers', async () => {
    const { pc } = await openFixture('format-3');
    await pc.withGame('Registry', (game) => game.restore('Lantern.reg', 1));
    await pc.withGame('Card', (game) => game.restore('BASLUS-99999GULL.mcs', 1));
    expect(pc.read('pfx')['user.reg']).toContain('"gold_h2087635173"=dword:00000078');
    expect(readFileSync(join(pc.home, 'card.mcd')).subarray(8704, 16384)).toEqual(Buffer.alloc(7680, 1));
  });

  test('the journal of a failed write to a registry key rolls it back', async () => {
    const { pc } = await openFixture('format-3');
    const readGold = () => /"gold_h\d+"=dword:(\w+)/.exec(pc.read('pfx')['user.reg'])[1];
    expect(readGold()).toBe('00000001');
    await pc.withGame('Registry', (game) => game.snapshot());
    expect(readGold()).toBe('00000384');
  });

  test('the pinned fields, erased versions, import record and upload queue are read', async () => {
    const { pc } = await openFixture('format-3');
    const { catalog } = pc;
    const { id } = await catalog.find('Lantern');
    expect(await pc.withGame('Lantern', loadPins)).toMatchObject({ Coins: { pointer: '/gold' } });
    expect(readErasedVersions(catalog.getHistoryDirectory(id))).toHaveLength(1);
    expect(readImportRecord(catalog, id)).toMatchObject({ 'backup-1': { mark: { label: 'Start' } } });
    expect(readQueue(join(catalog.home, 'remotes/0123456789abcdef')).changes).toEqual({ 'removed.slkb': null });
  });

  test('a staged copy becomes a version', async () => {
    const { root, pc } = await openFixture('format-3');
    const { id, sources } = await pc.catalog.find('Lantern');
    // The record's name and its copy's path depend on the root.
    const staging = join(root, 'app/staging');
    const [directory] = readdirSync(staging).map((name) => join(staging, name));
    const recordPath = join(
      directory,
      readdirSync(directory).find((name) => name.endsWith('.state')),
    );
    const record = deserialize(readFileSync(recordPath));
    for (const copy of record.state.copies) copy.copyPath = copy.copyPath.replace(FIXTURE_ROOT, root);
    rmSync(recordPath);
    writeFileSync(join(directory, `${getStagingKey(id, sources)}.0.state`), serialize(record));
    await pc.sync();
    expect((await pc.withGame('Lantern', readHistory)).gold).toEqual([...EXPECTED_GOLD, '500', '400']);
  });
});
