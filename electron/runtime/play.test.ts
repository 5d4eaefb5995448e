// A made-up game plays against the watcher. Every state that rested must come back byte for byte.
import { appendFileSync, existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rounds } from '../../testing/rounds.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { Catalog } from '../games/catalog/catalog.ts';
import { startRuntime } from './testing/runtime.ts';
import { sha256 } from '../filesystem/slot-file.ts';
import { edit, readFiles, writeFiles } from '../games/linked-game/testing/games.ts';
import { lock } from '../games/linked-game/testing/obstacles.ts';

const INTERVALS = { debounce: 20, suspect: 100, maxWait: 1000, poll: 100, refresh: 200 };
const SLOTS = {
  'save1.json': ['save1.json'],
  'save2.json': ['save2.json'],
  world: ['world/hero.json', 'world/map.json', 'world/auto/1.json'],
};
const WAIT = { timeout: 30_000, interval: 20 };

/** On Windows, a game too has to try again while another program reads its file. */
async function persistently(work) {
  for (let attempt = 0; ; attempt++) {
    try {
      return work();
    } catch (error) {
      if (attempt > 500 || !['EPERM', 'EBUSY', 'EACCES'].includes(error.code)) throw error;
      await sleep(10);
    }
  }
}

class Play {
  outer = createTempDirectory();
  folder = join(this.outer, 'saves 0');
  saves = 0;
  errors = [];
  /** `{ slot, version, files }` */
  rested = [];

  async start() {
    const catalog = new Catalog(join(this.outer, 'home'));
    const entry = { id: 'game', kind: 'linked', name: 'Game', added: 0, sources: [{ name: '', root: this.folder }] };
    await catalog.put(entry);
    [this.game, this.second] = [await catalog.open(entry), await catalog.open(entry)];
    this.runtimes = [await startRuntime(catalog, INTERVALS), await startRuntime(catalog, INTERVALS)];
  }

  async stop() {
    for (const { runtime, listErrors } of this.runtimes) {
      this.errors.push(...listErrors());
      await runtime.close();
    }
    await Promise.all([this.game.close(), this.second.close()]);
  }

  place = (path) => join(this.folder, path);
  content = () => JSON.stringify({ gold: ++this.saves, log: 'x'.repeat(this.saves % 7) });
  filesOf = (slot) =>
    Object.fromEntries(
      Object.entries(readFiles(this.folder)).filter(([path]) => path.split('/')[0] === slot && !path.endsWith('.tmp')),
    );
  write = (path, content = this.content()) =>
    persistently(() => writeFiles(this.folder, { [path]: content }, Date.now()));

  /** Looks into the history without making a version. */
  async kept(slot) {
    return this.second.exclusively(async (store, heads) => {
      const info = heads.has(slot) && (await store.describe(heads.get(slot).stored.id));
      return (
        info && {
          version: info.version,
          digests: Object.fromEntries(info.objects.map(({ meta, digest }) => [meta.path, digest])),
        }
      );
    });
  }

  async rest() {
    for (const slot of Object.keys(SLOTS)) {
      const files = this.filesOf(slot);
      if (Object.keys(files).length === 0) continue;
      const digests = Object.fromEntries(
        Object.entries(files).map(([path, text]) => [path, sha256(Buffer.from(text, 'latin1'))]),
      );
      await expect.poll(async () => (await this.kept(slot))?.digests, WAIT).toEqual(digests);
      this.rested.push({ slot, files, version: (await this.kept(slot)).version });
    }
  }
}

const moves = {
  inPlace: (play, _, path) => play.write(path),
  async byRename(play, _, path) {
    await play.write(`${path}.tmp`);
    await persistently(() => renameSync(play.place(`${path}.tmp`), play.place(path)));
  },
  async slowly(play, _, path) {
    const content = play.content();
    await play.write(path, content.slice(0, 5));
    await sleep(2 * INTERVALS.debounce);
    await persistently(() => appendFileSync(play.place(path), content.slice(5)));
  },
  ruin: (play, _, path) => play.write(path, play.content().slice(0, -3)),
  async rotate(play) {
    const [newer, older] = ['save1.json', 'save2.json'].map(play.place);
    if (existsSync(newer)) await persistently(() => renameSync(newer, older));
    await play.write('save1.json');
  },
  deleteFile: (play, _, path) => persistently(() => rmSync(play.place(path), { force: true })),
  deleteSlot: (play, slot) => persistently(() => rmSync(play.place(slot), { force: true, recursive: true })),
  async lock(play, _, path) {
    await play.write(path);
    const release = await persistently(() => lock(play.place(path)));
    await sleep(4 * INTERVALS.debounce);
    release();
  },
  async moveFolder(play) {
    const next = join(play.outer, `saves ${++play.saves}`);
    await persistently(() => renameSync(play.folder, next));
    await sleep(2 * INTERVALS.suspect);
    await play.stop();
    play.folder = next;
    await play.start();
  },
  async edit(play, slot, path) {
    const text = play.filesOf(slot)[path];
    if (!text?.endsWith('}')) return;
    await edit(play.game, slot, `/${path.replace('world/', '').replaceAll('/', '~1')}/gold`, String(++play.saves));
    expect(JSON.parse(play.filesOf(slot)[path])).toEqual({ ...JSON.parse(text), gold: play.saves });
  },
  async restore(play, _, __, pick) {
    const { slot, version, files } = play.rested[pick % play.rested.length];
    await play.game.restore(slot, version);
    expect(play.filesOf(slot)).toEqual(files);
  },
  async deleteAndUndo(play, slot) {
    const files = play.filesOf(slot);
    if (Object.keys(files).length === 0) return;
    await play.game.undelete(await play.game.deleteSlot(slot));
    expect(play.filesOf(slot)).toEqual(files);
  },
};

const step = fc.record({
  move: fc.constantFrom(...Object.keys(moves)),
  slot: fc.constantFrom(...Object.keys(SLOTS)),
  pick: fc.nat(),
  rests: fc.boolean(),
});

test('every state that rested can be brought back byte for byte', { timeout: 400_000 }, async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 20 }), async (steps) => {
    const play = new Play();
    for (const path of Object.values(SLOTS).flat()) await play.write(path);
    writeFileSync(play.place('Player.log'), '');
    await play.start();
    try {
      await play.rest();
      for (const { move, slot, pick, rests } of steps) {
        await moves[move](play, slot, SLOTS[slot][pick % SLOTS[slot].length], pick);
        if (rests) await play.rest();
      }
      await play.rest();
      for (const { slot, version, files } of new Map(
        play.rested.map((one) => [`${one.slot} ${one.version}`, one]),
      ).values()) {
        await play.game.restore(slot, version);
        expect(play.filesOf(slot)).toEqual(files);
      }
      expect(Object.keys(readFiles(play.folder)).filter((path) => path.includes('.slotkeeper'))).toEqual([]);
    } finally {
      await play.stop();
    }
    expect(play.errors).toEqual([]);
  });
  await fc.assert(property, { numRuns: Number(process.env.SLOTKEEPER_RUNS ?? rounds(3, 1)), endOnFailure: true });
});
