// Simulated computers with a Steam library, whose games load their saves from known directories.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { getChangeId } from '../../../shared/backup.ts';
import { createTempDirectory } from '../../../testing/directories.ts';
import { bindGame, linkDirectory } from '../../discovery/binding/index.ts';
import { protectGames, updateListedGames } from '../../discovery/protect.ts';
import { scanGames } from '../../discovery/scan.ts';
import { put } from '../../discovery/testing/computer.ts';
import { Catalog } from '../../games/catalog/catalog.ts';
import { snapshotAndCheck } from '../../games/health/overview.ts';
import { locateSources } from '../../games/linked-game/grouping/preview.ts';
import { writeFiles } from '../../games/linked-game/testing/games.ts';
import { answerChanges, backupStatus, setBackupDirectory, snapshotChanged, syncGames } from '../index.ts';

let clock = Date.UTC(2025, 0, 1);

export function createManifestEntry(steamId, ...paths) {
  return { files: Object.fromEntries(paths.map((path) => [path, {}])), steam: { id: steamId } };
}

/** By path relative to `directory`, the content of each file. */
export function readTree(directory) {
  const entries = existsSync(directory) ? readdirSync(directory, { recursive: true, withFileTypes: true }) : [];
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    files.map((file) => [relative(directory, file).replaceAll(sep, '/'), readFileSync(file, 'utf8')]),
  );
}

/** A Linux computer whose app directory lies outside `home`. Paths are relative to `home`. */
export async function createComputer(
  backup,
  manifest = {},
  appDirectory = createTempDirectory(),
  home = createTempDirectory(),
) {
  const computer = { platform: 'linux', home, env: {} };
  const catalog = new Catalog(appDirectory);
  put(home, { '.config/ludusavi/manifest.yaml': manifest });
  if (backup) await setBackupDirectory(catalog, backup);
  const listGames = async () => (await catalog.list()).filter(({ removed }) => !removed);
  const listPending = async () => (await backupStatus(catalog)).games;
  async function capture(entry) {
    await snapshotAndCheck(catalog, entry);
    return entry;
  }
  return {
    home,
    computer,
    catalog,
    listGames,
    listPending,
    listProblems: async () => (await listPending()).flatMap(({ problem }) => problem?.code ?? []),
    listChanges: async () =>
      (await listPending()).flatMap(({ changes }) => changes.map(({ kind, slot }) => `${kind} ${slot}`)),
    write: (files) => writeFiles(home, files, (clock += 1000)),
    createDirectory: (path) => mkdirSync(join(home, path), { recursive: true }),
    read: (path = '') => readTree(join(home, path)),
    /** As `scan --add` does. */
    async search() {
      const { found } = await scanGames(catalog, { computer });
      const failures = await updateListedGames(catalog, found, computer);
      const unprotected = found.filter((result) => !result.doubt && !result.protected);
      const [failure] = [...failures, ...(await protectGames(catalog, unprotected)).failed];
      if (failure) throw new Error(JSON.stringify(failure));
    },
    async link(path, name, options = {}) {
      const sources = await locateSources(join(home, path), computer);
      return capture(await linkDirectory(catalog, { name, sources }, { computer, ...options }));
    },
    async bind(id, path, options = {}) {
      return capture(await bindGame(catalog, await catalog.get(id), join(home, path), { computer, ...options }));
    },
    async sync(options = {}) {
      await snapshotChanged(catalog);
      return syncGames(catalog, { asked: true, apply: true, computer, ...options });
    },
    /** Answers one change of each slot. */
    async answerAll(choice) {
      for (const { game, changes } of await listPending()) {
        const ids = [...new Map(changes.map((change) => [change.key, getChangeId(change)])).values()];
        if (ids.length > 0) await answerChanges(catalog, game, ids, choice);
      }
    },
    async withGame(name, operation) {
      const game = await catalog.open(await catalog.find(name));
      return operation(game).finally(() => game.close());
    },
  };
}

export async function syncAll(computers, roundCount = 2) {
  for (let round = 0; round < roundCount; round++) for (const computer of computers) await computer.sync();
}
