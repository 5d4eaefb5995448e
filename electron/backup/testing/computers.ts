import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { getChangeId } from '../../../shared/backup.ts';
import { createTempDirectory } from '../../../testing/directories.ts';
import { Catalog } from '../../games/catalog/catalog.ts';
import { readFiles, writeFiles } from '../../games/linked-game/testing/games.ts';
import { answerChanges, backupStatus, setBackupDirectory, snapshotChanged, syncGames } from '../index.ts';

let clock = Date.UTC(2025, 0, 1);

export const listBundleFiles = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith('.slkb'))
    .map((path) => join(folder, path));
export const sumBundleBytes = (folder) => listBundleFiles(folder).reduce((sum, file) => sum + statSync(file).size, 0);
export const holds = (folder, text) => listBundleFiles(folder).some((file) => readFileSync(file).includes(text));

/** An app's folder of its own. With `files`, it has the linked game Lantern. */
export async function computer(backup, files, password) {
  const [catalog, saves] = [new Catalog(createTempDirectory()), join(createTempDirectory(), 'Lantern')];
  mkdirSync(saves);
  const play = (changes, time = (clock += 1000)) => writeFiles(saves, changes, time);
  if (files) await catalog.add({ kind: 'linked', name: 'Lantern', folder: play(files) });
  await setBackupDirectory(catalog, backup, password);
  const entry = async () => (await catalog.list())[0];
  const status = () => backupStatus(catalog);
  const listChanges = async () => (await status()).games.flatMap((game) => game.changes);
  const pc = {
    catalog,
    saves,
    backup,
    password: undefined,
    play,
    entry,
    status,
    listChanges,
    files: () => readFiles(saves),
    kinds: async () => (await listChanges()).map(({ kind, slot }) => `${kind} ${slot}`),
    async sync(options = {}) {
      await snapshotChanged(catalog);
      return syncGames(catalog, { asked: true, passwordOf: () => pc.password, ...options });
    },
    async answer(choice, change) {
      const id = getChangeId(change ?? (await listChanges())[0]);
      await answerChanges(catalog, (await entry()).id, [id], choice, pc.password);
    },
    async with(work) {
      const game = await catalog.open(await entry(), pc.password);
      return work(game).finally(() => game.close());
    },
  };
  return pc;
}

/** The second one got the game from the first. */
export async function pairWith(files) {
  const backup = createTempDirectory();
  const [pc, deck] = [await computer(backup, files), await computer(backup, {})];
  const settle = async () => {
    for (const one of [pc, deck, pc, deck]) await one.sync({ apply: true });
    return [...(await pc.status()).games, ...(await deck.status()).games];
  };
  await settle();
  return { backup, pc, deck, settle };
}
