import { cpSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rounds } from '../../testing/rounds.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { intercepting, systemError } from './testing/faults.ts';
import { large } from './testing/files.ts';

const state = (round) => ({ small: round, large: large(round) });

async function storeWithHistory() {
  const root = createTempDirectory();
  const saves = await openSaves(root, { retention: { latest: 2, hourly: 0, daily: 0 } });
  await saves.createSlot();
  for (const round of [2, 3, 4, 5]) await saves.saveObjects(0, state(round));
  await saves.pin(0, 2);
  return root;
}

const operations = {
  save: { run: (saves) => saves.saveObjects(0, state(6)), after: [state(6)] },
  restore: { run: (saves) => saves.restore(0, 3), after: [state(3)] },
  delete: { run: (saves) => saves.deleteSlot(0), after: [] },
  prune: { run: (saves) => saves.prune(0), after: [state(5)] },
  'new slot': { run: (saves) => saves.duplicateSlot(0, { version: 4 }), after: [state(5), state(4)] },
};

describe.each(Object.entries(operations).slice(0, rounds(Infinity, 1)))('%s', (kind, { run, after }) => {
  test.each(rounds(['ENOSPC', 'EIO', 'EPERM'], ['EPERM']))(
    'with %s at each file operation in turn, lands whole or says why not',
    async (code) => {
      const [original, root] = [await storeWithHistory(), join(createTempDirectory(), 'copy')];
      const onlyWrites = code !== 'EIO' || kind === 'prune';
      let failAt = 0;
      for (let reached = true; reached; failAt++) {
        rmSync(root, { recursive: true, force: true });
        cpSync(original, root, { recursive: true, preserveTimestamps: true });
        const saves = await openSaves(root);
        let count = 0;
        const fail = (name, _path, flags) => {
          if (!(onlyWrites && /^(stat|read|open)\w*Sync$/.test(name) && flags !== 'w') && count++ === failAt)
            throw systemError(code, name);
        };
        const error = await intercepting(fail, () => run(saves)).then(
          () => undefined,
          (thrown) => thrown,
        );
        reached = count > failAt;

        if (code === 'EPERM') expect(error).toBeUndefined();
        if (error) expect(error.message).toMatch(code === 'EIO' ? 'The disk reported a fault' : 'The disk is full');
        const slots = await saves.listSlots({ by: 'id' });
        const landed = !error || error.code === 'unconfirmed';
        expect(await Promise.all(slots.map((slot) => saves.loadObjects(slot)))).toEqual(landed ? after : [state(5)]);
        expect((await saves.verify()).problems).toEqual([]);
        if (slots.length === 0) await saves.undeleteSlot(0);
        expect(await saves.loadObjects(0, { version: 2 })).toEqual(state(2));
        await saves.saveObject(0, 'small', 'next');
      }
      expect(failAt).toBeGreaterThan(8);
    },
  );
});

test('a rename that stays refused leaves the previous version and no litter', async () => {
  const root = await storeWithHistory();
  const saves = await openSaves(root);
  const refuse = (name) => name === 'rename' && Promise.reject(systemError('EBUSY', name));
  await expect(intercepting(refuse, () => saves.saveObjects(0, state(6)))).rejects.toMatchObject({
    code: 'EBUSY',
    message: expect.stringContaining('What was saved before is safe'),
  });
  expect(await saves.loadObjects(0)).toEqual(state(5));
  expect(readdirSync(join(root, 'saveData/0/blobs'))).toHaveLength(4);
  expect(readdirSync(join(root, 'saveData/0/tmp'))).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'a save syncs all that it wrote before its rename, and the rename after',
  async () => {
    const saves = await openSaves(await storeWithHistory());
    const steps = [];
    const kind = (path) =>
      basename(dirname(dirname(path))) === 'tmp'
        ? 'file'
        : basename(dirname(path)) === 'tmp'
          ? 'session'
          : basename(path);
    const record = (name, path) =>
      ['sync', 'rename', 'renameSync'].includes(name) &&
      !path.endsWith('.newest') &&
      steps.push(`${name} ${kind(path)}`);
    await intercepting(record, () => saves.saveObjects(0, state(6)));
    expect(steps.slice(0, -2).sort()).toEqual([
      'renameSync file',
      'sync blobs',
      'sync file',
      'sync file',
      'sync session',
    ]);
    expect(steps.slice(-2)).toEqual(['rename session', 'sync v']);
  },
);

test('a writer that stalls while others save and prune starts over, and does not land under an old number', async () => {
  const root = await storeWithHistory();
  // Under another path the same slot has another queue, as it has in another process.
  const [saves, otherRoot] = [await openSaves(root), createTempDirectory()];
  const other = await openSaves(otherRoot);
  let stalled = false;
  async function stall(name) {
    if (name !== 'rename' || stalled) return;
    stalled = true;
    renameSync(join(root, 'saveData/0'), join(otherRoot, 'saveData/0'));
    for (let round = 0; round < 20; round++) await other.saveObject(0, 'other', round);
    renameSync(join(otherRoot, 'saveData/0'), join(root, 'saveData/0'));
  }
  await intercepting(stall, () => saves.saveObjects(0, state(6)));
  expect(await saves.loadObjects(0)).toEqual({ ...state(6), other: 19 });
  expect((await saves.verify()).problems).toEqual([]);
});
