// Real saves, from the directories that `LIBRARY` and `PLAYTHROUGHS` name. docs/benchmarks.md describes their layout.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { samples } from '../testing/samples.ts';
import { createScratchDirectory } from './measure.ts';

const playthroughDirectory = resolve(process.env.PLAYTHROUGHS ?? join(samples, '../playthroughs'));
const libraryDirectory = resolve(process.env.LIBRARY ?? join(samples, '../collection'));
const FIRST_SAVE_SECONDS = Date.now() / 1000 - 3600;

export function exitWithoutRealSaves() {
  if (existsSync(playthroughDirectory) && existsSync(libraryDirectory)) return;
  console.log('\nReal saves were not measured: set PLAYTHROUGHS and LIBRARY to directories of them.');
  process.exit();
}

export function listFiles(directory) {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

export function listPlaythroughs() {
  return readdirSync(playthroughDirectory).filter((name) => name.includes('.tar'));
}

/** Returns a directory for each save, in the order of play. */
export function extractPlaythrough(archive) {
  const directory = createScratchDirectory();
  execFileSync('tar', ['-xf', join(playthroughDirectory, archive), '-C', directory]);
  return readdirSync(directory)
    .sort()
    .map((name) => join(directory, name));
}

/** The saves are a second apart, so that retention keeps all of them, and old, so that no capture waits for them. */
export function copySave(source, saveDirectory, index) {
  const seconds = FIRST_SAVE_SECONDS + index;
  for (const file of listFiles(source)) utimesSync(file, seconds, seconds);
  cpSync(source, saveDirectory, { recursive: true, preserveTimestamps: true });
}

export function listLibraryGames() {
  return readdirSync(libraryDirectory).filter((name) => statSync(join(libraryDirectory, name)).isDirectory());
}

/** Copies the games into a new user directory, and writes a manifest that finds them there. */
export function installGames(names) {
  const manifest = join(createScratchDirectory(), 'manifest.yaml');
  const userDirectory = createScratchDirectory();
  const entries = names.map((name, index) => {
    const options = { recursive: true, preserveTimestamps: true };
    cpSync(join(libraryDirectory, name), join(userDirectory, `game-${index}`), options);
    return [name, { files: { [`<home>/game-${index}`]: { tags: ['save'] } } }];
  });
  writeFileSync(manifest, JSON.stringify(Object.fromEntries(entries), null, 2));
  return { userDirectory, manifest };
}
