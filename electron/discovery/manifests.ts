// The manifests that the app's folder keeps, in `manifests/`. Each is replaced only by one that was read whole.
import { readFileSync } from 'node:fs';
import { readFile, rm, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { writeFile } from 'atomically';
import { withLocation, SlotkeeperError, toProblem } from '../../shared/errors.ts';
import type { ManifestInfo } from '../../shared/discovery.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import { listConfigDirectories, type Computer } from './computer.ts';
import { ManifestIndex, MAX_MANIFEST_BYTES, type ManifestGame } from './manifest-index.ts';

/** `given` is the last one that a command was given, which serves that command alone. */
type Origin = ManifestInfo['origin'] | 'given';

export const tooLarge = () =>
  new SlotkeeperError('too-large', msg('At over 128 MB, this is too large for a list of games.'));

/** Loading the YAML parser takes longer than a scan does. */
async function gamesIn(bytes: Buffer): Promise<Map<ManifestGame, string[]>> {
  return (await import('./manifest.ts')).readManifest(bytes);
}

export async function gamesInFile(file: string): Promise<Map<ManifestGame, string[]>> {
  try {
    if ((await stat(file)).size > MAX_MANIFEST_BYTES) throw tooLarge();
    return await gamesIn(await readFile(file));
  } catch (error) {
    throw withLocation(file, error);
  }
}

async function stampOf(file: string): Promise<string | undefined> {
  const stats = await stat(file).catch(() => undefined);
  return stats && `${resolve(file)} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

export class Manifests {
  constructor(private readonly home: string) {}

  #file(origin: Origin): string {
    return join(this.home, 'manifests', `${origin}.index`);
  }

  kept(origin: Origin): ManifestIndex | undefined {
    try {
      return ManifestIndex.from(readFileSync(this.#file(origin), 'latin1'));
    } catch {
      return undefined;
    }
  }

  async #keep(origin: Origin, games: Map<ManifestGame, string[]>, stamp: string): Promise<ManifestIndex> {
    const index = ManifestIndex.build(games, stamp);
    await writeFile(this.#file(origin), index.text);
    return index;
  }

  async keepDownload(file: string, etag: string): Promise<void> {
    const games = await gamesIn(await readFile(file));
    // YAML that is cut between two games is still YAML.
    if (games.size < (this.kept('download')?.header.games ?? 0) / 2) {
      throw new SlotkeeperError(
        'bad-manifest',
        msg('The downloaded list lacks most of the games, so the earlier one stays.'),
      );
    }
    await this.#keep('download', games, etag);
  }

  /** Reads the file only if it has changed. */
  async keepFile(origin: Origin, file: string): Promise<ManifestIndex> {
    const [stamp, kept] = [await stampOf(file), this.kept(origin)];
    return stamp && kept?.upToDateStamp === stamp ? kept : this.#keep(origin, await gamesInFile(file), stamp ?? '');
  }

  forgetFile(): Promise<void> {
    return rm(this.#file('file'), { force: true });
  }

  async #ofLudusavi(computer: Computer, notes: Text[]): Promise<ManifestIndex | undefined> {
    for (const folder of listConfigDirectories(computer, 'com.github.mtkennerly.ludusavi')) {
      const file = join(folder, 'ludusavi', 'manifest.yaml');
      if (!(await stampOf(file))) continue;
      try {
        return await this.keepFile('ludusavi', file);
      } catch (error) {
        notes.push(toProblem(error).text);
      }
    }
    return this.kept('ludusavi');
  }

  /** An index from an earlier reader is rebuilt if its file is still there, as it was. */
  async #loadSelectedFile(): Promise<ManifestIndex | undefined> {
    const index = this.kept('file');
    if (!index || index.upToDateStamp !== undefined) return index;
    const { stamp } = index.header;
    const file = stamp.split(' ').slice(0, -3).join(' ');
    return (await stampOf(file)) === stamp ? this.keepFile('file', file).catch(() => index) : index;
  }

  /** The file that the user picked, and beside it the download or, without one, an installed Ludusavi's copy. */
  async inUse(computer: Computer, notes: Text[] = []): Promise<Map<ManifestInfo['origin'], ManifestIndex>> {
    const [file, download] = [await this.#loadSelectedFile(), this.kept('download')];
    const main = download ?? (await this.#ofLudusavi(computer, notes));
    const all = new Map<ManifestInfo['origin'], ManifestIndex>(file && [['file', file]]);
    return main ? all.set(download ? 'download' : 'ludusavi', main) : all;
  }
}
