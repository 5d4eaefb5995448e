import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeBackups, writeConfig } from '../electron/discovery/ludusavi/testing/backups.ts';
import { buildCommand, createWorkspace } from './command.ts';
import { heading, race, report, createScratchDirectory } from './measure.ts';

const [GAME_COUNT, BACKUP_COUNT, SLOT_COUNT, ITEM_COUNT] = [100, 10, 3, 4000];

/** About 200 KB of JSON. A tenth of its items change with each save. */
function createSave(seed, saveCount) {
  const items = Array.from({ length: ITEM_COUNT }, (_, id) => {
    const changeCount = Math.floor((saveCount + (id % 10)) / 10);
    return { id, name: `item-${(id * 7919 + seed) % 10_007}`, count: (id * seed + changeCount * 31) % 997, seen: true };
  });
  return JSON.stringify({ gold: seed + saveCount, items });
}

/** Each backup is a full, zipped one, in which one slot has changed. */
function createBackups(userDirectory) {
  const backupDirectory = join(userDirectory, 'backups');
  const manifest = {};
  for (let game = 0; game < GAME_COUNT; game++) {
    const name = `Game ${game}`;
    manifest[name] = { files: { [`<xdgData>/${name}`]: {} } };
    const files = {};
    const backups = Array.from({ length: BACKUP_COUNT }, (_, index) => {
      for (let slot = 0; slot < SLOT_COUNT; slot++) {
        if (index > 0 && index % SLOT_COUNT !== slot) continue;
        files[join(userDirectory, '.local/share', name, `save${slot}.json`)] = createSave(game * 3 + slot + 1, index);
      }
      return { when: `2025-03-${10 + index}T20:00:00Z`, isZipped: true, files: { ...files } };
    });
    writeBackups(backupDirectory, name, backups);
  }
  writeConfig(join(userDirectory, '.config/ludusavi'), { backup: { path: backupDirectory } }, manifest);
  return backupDirectory;
}

function unpackBackups(backupDirectory) {
  const outputDirectory = createScratchDirectory();
  const zipPaths = readdirSync(backupDirectory, { recursive: true }).filter((path) => path.endsWith('.zip'));
  for (const name of readdirSync(backupDirectory)) mkdirSync(join(outputDirectory, name));
  const script = 'for zip; do unzip -q "$zip" -d "$0/$zip"; done';
  execFileSync('sh', ['-c', script, outputDirectory, ...zipPaths], { cwd: backupDirectory });
}

buildCommand('unzip');
const userDirectory = createScratchDirectory();
const backupDirectory = createBackups(userDirectory);
let workspace;
const { first, second, unzip } = await race(
  {
    first: () => (workspace = createWorkspace(userDirectory)).runSlotkeeper('import-ludusavi'),
    second: () => workspace.runSlotkeeper('import-ludusavi'),
    unzip: () => unpackBackups(backupDirectory),
  },
  { warmUp: 0, runs: 3 },
);
heading('Importing from Ludusavi');
report('Import 100 games of 10 zipped backups', {
  ours: first.median,
  peer: unzip.median,
  peerName: 'unzip',
  atMost: 3,
});
report('Import them again', { ours: second.median, peer: unzip.median, peerName: 'unzip' });
