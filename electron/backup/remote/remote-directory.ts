// File operations on a backup directory that is an rclone remote. Paths are relative to it, with forward slashes.
import { join, posix } from 'node:path';
import { z } from 'zod';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { RcloneError, runRclone, type RcloneOptions } from './rclone.ts';
import { formatRemoteLocation } from './remotes.ts';

const EXIT_DIRECTORY_NOT_FOUND = 3;

const listingSchema = z.array(z.object({ Path: z.string(), Size: z.number(), IsDir: z.boolean() }));

export interface RemoteListing {
  /** By path, in bytes. */
  fileSizes: Map<string, number>;
  directories: string[];
}

export class RemoteDirectory {
  /** `remote` is `REMOTE:PATH`. */
  constructor(
    private readonly remote: string,
    private readonly signal?: AbortSignal,
  ) {}

  #resolve(path: string): string {
    return /[:/]$/.test(this.remote) ? this.remote + path : `${this.remote}/${path}`;
  }

  /** With `allowsMissing`, it returns undefined if the directory does not exist. */
  async #run(command: string[], options: RcloneOptions, allowsMissing = false): Promise<string | undefined> {
    try {
      return await runRclone(command, { ...options, signal: this.signal });
    } catch (error) {
      if (!(error instanceof RcloneError)) throw error;
      // After some entries, the status refers to a subdirectory, and the listing is incomplete.
      if (allowsMissing && error.exitCode === EXIT_DIRECTORY_NOT_FOUND && !error.output.includes('{')) return undefined;
      const text = msg(
        'The backup folder {folder} cannot be reached. Your saves are still kept on this computer, and are sent when it answers again. rclone reports: {reason}',
        { folder: formatRemoteLocation(this.remote), reason: error.message },
      );
      throw new SlotkeeperError('backup-missing', text);
    }
  }

  /** Lists the top level, and the subdirectories whose names match the glob. A missing directory is empty. */
  async list(subdirectoryGlob?: string): Promise<RemoteListing> {
    const filters = subdirectoryGlob
      ? ['--max-depth=2', '--include=/*', '--include=/latest-saves-*/', `--include=/${subdirectoryGlob}/*`]
      : [];
    const command = ['lsjson', '--no-modtime', '--no-mimetype', ...filters];
    const output = await this.#run(command, { operands: [this.remote] }, true);
    const entries = listingSchema.parse(JSON.parse(output ?? '[]'));
    return {
      fileSizes: new Map(entries.filter(({ IsDir }) => !IsDir).map(({ Path, Size }) => [Path, Size])),
      directories: entries.filter(({ IsDir }) => IsDir).map(({ Path }) => Path),
    };
  }

  /** Skips the files that an interrupted call has completed. A file that has vanished is no error. */
  async download(paths: string[], outputDirectory: string): Promise<void> {
    // With several streams, an interrupted download has its full size.
    await this.#run(['copy', '--multi-thread-streams=0'], { operands: [this.remote, outputDirectory], paths });
  }

  /** Some servers retain an interrupted upload, so a file gets its name only after it is complete in `stagingName`. */
  async upload(
    paths: string[],
    inputDirectory: string,
    stagingName: string,
    onUploaded: (paths: string[]) => Promise<void>,
  ): Promise<void> {
    const pathsByDirectory = new Map<string, string[]>();
    for (const path of paths) {
      const directory = posix.dirname(path);
      pathsByDirectory.set(directory, [...(pathsByDirectory.get(directory) ?? []), posix.basename(path)]);
    }
    // The top level has only markers, which are empty. rclone refuses to move files into a parent of their directory.
    const markerNames = pathsByDirectory.get('.');
    if (markerNames) await this.#run(['copy'], { operands: [inputDirectory, this.remote], paths: markerNames });
    pathsByDirectory.delete('.');
    for (const [directory, names] of pathsByDirectory) {
      const staging = this.#resolve(`${stagingName}/${directory}`);
      await this.#run(['copy'], { operands: [join(inputDirectory, directory), staging], paths: names });
      // A repaired parity file has the name and the size of the one that it replaces.
      await this.#run(['move', '--ignore-times'], { operands: [staging, this.#resolve(directory)], paths: names });
      await onUploaded(names.map((name) => `${directory}/${name}`));
    }
    if (pathsByDirectory.size > 0) await this.removeTree(stagingName);
  }

  /** Returns the `paths` whose bytes differ from those in `localDirectory`. */
  async listDifferences(paths: string[], localDirectory: string): Promise<string[]> {
    const options = { operands: [this.remote, localDirectory], paths, signal: this.signal };
    // A difference also gives a status other than 0. A file that cannot be read is not listed.
    const output = await runRclone(['check', '--download', '--differ=-'], options).catch((error: unknown) => {
      if (error instanceof RcloneError) return error.output;
      throw error;
    });
    const lines = new Set(output.split(/\r?\n/));
    return paths.filter((path) => lines.has(path));
  }

  async removeFiles(paths: string[]): Promise<void> {
    await this.#run(['delete'], { operands: [this.remote], paths }, true);
  }

  /** Makes the subdirectory `name` equal to `inputDirectory`. Files are removed only after all others have arrived. */
  async replaceTree(name: string, inputDirectory: string): Promise<void> {
    await this.#run(['sync', '--delete-after'], { operands: [inputDirectory, this.#resolve(name)] });
  }

  async removeTree(name: string): Promise<void> {
    await this.#run(['purge'], { operands: [this.#resolve(name)] }, true);
  }
}
