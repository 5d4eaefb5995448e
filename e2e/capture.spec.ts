import { execFileSync, spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setBackupDirectory, snapshotChanged, syncGames } from '../electron/backup/index.ts';
import { put } from '../electron/discovery/testing/computer.ts';
import { Catalog } from '../electron/games/catalog/catalog.ts';
import { sha256 } from '../electron/filesystem/slot-file.ts';
import { samples } from '../testing/samples.ts';
import { expect, test } from './fixtures.ts';

test.skip(process.platform !== 'linux', 'only Linux has file leases');

const [F_SETLEASE, F_WRLCK] = [1024, 1];
/** Each adds a file to the backup directory, and so 45 s to the time that it hangs. */
const OTHER_SLOT_COUNT = 8;

/** Directories, each to be copied over the save directory in turn. A real playthrough where there is one. */
function unpackPlaythrough(directory) {
  const archive = join(samples, '../playthroughs/clair-obscur.tar.xz');
  mkdirSync(directory);
  if (existsSync(archive)) execFileSync('tar', ['-xJf', archive, '-C', directory]);
  else for (let step = 10; step < 20; step++) put(directory, { [`${step}/save.json`]: { gold: step } });
  return readdirSync(directory).map((name) => join(directory, name));
}

const listBundles = (backup) => readdirSync(backup, { recursive: true }).filter((path) => path.endsWith('.slkb'));

/**
 * Takes a write lease on each file, so that opening it blocks for 45 s, as opening a cloud placeholder may. The holder
 * prints a line for each open that it blocks.
 */
async function blockFiles(paths) {
  const script = `$| = 1; $SIG{IO} = sub { print "blocked\\n" };
    for (@ARGV) { open(my $file, '<', $_) or die $!; fcntl($file, ${F_SETLEASE}, ${F_WRLCK}) or die $!; push @files, $file }
    print "ready\\n"; 1 until defined sysread(STDIN, $_, 1);`;
  const holder = spawn('perl', ['-e', script, ...paths], { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = [];
  createInterface(holder.stdout).on('line', (line) => lines.push(line));
  await expect.poll(() => lines).toContain('ready');
  return { waitUntilBlocked: () => expect.poll(() => lines).toContain('blocked'), release: () => holder.stdin.end() };
}

test('a playthrough is captured whole while the backup directory hangs, a pause captures nothing, and an error ends with its cause @extended', async ({
  start,
  folder,
}) => {
  const [saves, backup] = [join(folder, 'Saves'), join(folder, 'Backup')];
  const steps = unpackPlaythrough(join(folder, 'playthrough'));
  const [fileName] = readdirSync(steps[0]);
  const readStep = (step) => readFileSync(join(step, fileName));
  const catalog = new Catalog(join(folder, 'home'));
  cpSync(steps[0], saves, { recursive: true });
  for (let index = 0; index < OTHER_SLOT_COUNT; index++) put(saves, { [`profile${index}.json`]: { index } });
  const entry = await catalog.add({ kind: 'linked', name: 'Expedition', folder: saves });
  await setBackupDirectory(catalog, backup);
  await snapshotChanged(catalog);
  await syncGames(catalog);
  const bundles = listBundles(backup);
  const blockedFiles = await blockFiles(bundles.map((path) => join(backup, path)));
  const game = await catalog.open(entry);
  /** Oldest first. It makes no version. */
  const listDigests = () =>
    game.exclusively(async (store, heads) => {
      const { stored } = heads.get(fileName);
      const versions = (await store.history(stored.id)).toReversed();
      return Promise.all(
        versions.map(async ({ version }) => (await store.describe(stored.id, { version })).objects[0].digest),
      );
    });

  const user = await start();
  await expect(user.page.getByRole('button', { name: 'Expedition' }).first()).toBeVisible();
  await user.go('All games');
  const expectedDigests = [sha256(readStep(steps[0]))];
  for (const step of steps.slice(1)) {
    writeFileSync(join(saves, fileName), readStep(step));
    if (sha256(readStep(step)) !== expectedDigests.at(-1)) expectedDigests.push(sha256(readStep(step)));
    await expect.poll(listDigests, { intervals: [200] }).toEqual(expectedDigests);
    await blockedFiles.waitUntilBlocked();
  }
  await expect(user.page.locator('.game-row').getByRole('gridcell').nth(3)).toHaveText(
    `${expectedDigests.length + OTHER_SLOT_COUNT}`,
  );
  expect(listBundles(backup)).toEqual(bundles);
  blockedFiles.release();
  await expect.poll(() => listBundles(backup), { timeout: 90_000 }).not.toEqual(bundles);

  await user.go('Expedition');
  await user.go('All games');
  await user.page.evaluate(() => slotkeeper.call('setGuarding', { paused: true }));
  await expect(user.page.locator('.game-row')).toContainText('Not guarded');
  writeFileSync(join(saves, fileName), readStep(steps[1]));
  await user.button('Resume').click();
  await expect.poll(listDigests).toEqual([...expectedDigests, sha256(readStep(steps[1]))]);
  await game.close();

  await user.button('Backup…').click();
  renameSync(backup, `${backup}-unplugged`);
  await user.button('Sync now').click();
  await expect(user.toasts).toContainText(backup);
  renameSync(`${backup}-unplugged`, backup);
  await user.button('Sync now').click();
  await expect(user.toasts).not.toContainText(backup);
});
