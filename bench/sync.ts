// The backup folder beside rclone, on one disk.
import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Catalog } from '../electron/games/catalog/catalog.ts';
import { setBackupDirectory, snapshotChanged, syncGames } from '../electron/backup/index.ts';
import { heading, race, report, createScratchDirectory } from './measure.ts';

const GAMES = Number(process.env.GAMES ?? 300);

if (spawnSync('rclone', ['version']).status !== 0) {
  console.log('\nThe backup folder was not timed: that needs rclone on the PATH.');
  process.exit();
}

const scratch = createScratchDirectory();
const rclone = (...args) => execFileSync('rclone', ['--config', join(scratch, 'rclone.conf'), '-q', ...args]);

function sizesIn(folder) {
  const all = readdirSync(folder, { recursive: true }).map((path) => [path, statSync(join(folder, path))]);
  return new Map(all.filter(([, stats]) => stats.isFile()).map(([path, { size }]) => [path, size]));
}
const total = (sizes) => [...sizes].reduce((sum, size) => sum + size, 0);

async function computerWith(name, games, size) {
  const [catalog, backup] = [new Catalog(join(scratch, name, 'app')), join(scratch, name, 'backup')];
  for (let game = 0; game < games; game++) {
    const folder = join(scratch, name, `Game ${game}`);
    mkdirSync(folder, { recursive: true });
    for (const slot of [1, 2, 3]) writeFileSync(join(folder, `slot${slot}.dat`), randomBytes(size));
    await catalog.put({
      id: `game${game}`,
      kind: 'linked',
      name: `Game ${game}`,
      sources: [{ name: '', root: folder }],
      added: game,
    });
  }
  await snapshotChanged(catalog);
  await setBackupDirectory(catalog, backup);
  await syncGames(catalog);
  return { catalog, backup };
}

async function firstCopy(work, { catalog, backup }) {
  const [copy, made] = [`${backup}-copy`, []];
  const { ours, peer } = await race(
    {
      async ours(round) {
        made.push(`${backup}-${round}`);
        await setBackupDirectory(catalog, made.at(-1));
        await syncGames(catalog);
      },
      peer: (round) => (made.push(`${copy}-${round}`), rclone('copy', backup, made.at(-1))),
    },
    { warmUp: 0, runs: 3 },
  );
  for (const folder of made) rmSync(folder, { recursive: true });
  await setBackupDirectory(catalog, backup);
  const bytes = Math.round(total(sizesIn(backup).values()) / 1e6);
  report(`The first copy of ${work}, ${bytes} MB`, {
    ours: ours.median,
    peer: peer.median,
    peerName: 'rclone copy',
    atMost: 1.5,
  });
}

async function oneSave({ catalog, backup }) {
  const [{ id, sources }] = await catalog.list();
  const world = Array.from({ length: 40_000 }, (_, block) => ({ block, seed: randomBytes(4).toString('hex') }));
  async function save() {
    for (let change = 0; change < 10; change++) world[Math.floor(Math.random() * world.length)].seed = 'changed';
    writeFileSync(join(sources[0].root, 'world.json'), JSON.stringify(world));
    await snapshotChanged(catalog);
    await syncGames(catalog);
  }
  await save();
  const [history, before] = [total(sizesIn(catalog.getHistoryDirectory(id)).values()), sizesIn(backup)];
  await save();
  const written = [...sizesIn(backup)].filter(([path]) => !before.has(path)).map(([, size]) => size);
  const added = total(sizesIn(catalog.getHistoryDirectory(id)).values()) - history;
  const figures = {
    ours: total(written) / 1000,
    peer: added / 1000,
    peerName: 'added to history',
    unit: 'KB',
    atMost: 1.2,
  };
  report(`Sending one save, in ${written.length} file`, figures);
}

async function nothingNew({ catalog, backup }) {
  // A history's time proves nothing until it is two seconds old.
  await sleep(2000);
  const times = await race({
    ours: () => syncGames(catalog),
    listing: () => sizesIn(backup),
    rclone: () => rclone('lsl', backup),
  });
  const work = `${GAMES} games with nothing new`;
  report(work, { ours: times.ours.median, peer: times.listing.median, peerName: 'listing it in Node.js', atMost: 2 });
  report(work, { ours: times.ours.median, peer: times.rclone.median, peerName: 'rclone lsl', atMost: 2 });
}

heading('The backup folder');
const few = await computerWith('few', 4, 16e6);
await firstCopy('4 large games', few);
await oneSave(few);
const many = await computerWith('many', GAMES, 30_000);
await firstCopy(`${GAMES} small games`, many);
await nothingNew(many);
