// One game's directory in the backup directory. Each writer has a chain of bundles for each slot, and a label of the
// game. Each writer's files are a complete copy by themselves.
import { lstatSync, mkdirSync } from 'node:fs';
import { sep } from 'node:path';
import { z } from 'zod';
import { hasCode, toProblem, type Problem } from '../../shared/errors.ts';
import { badChecksum } from '../../shared/saves/errors.ts';
import type { ByteSource, ByteStream } from '../../shared/saves/types.ts';
import { listDirectory } from '../filesystem/disk.ts';
import { openCorruptBody, readBundleFile, writeBundleFile } from './bundle-file.ts';
import { buildChain, slotLabelSchema, type Bundle, type Chain, type SlotLabel } from './chain.ts';
import { removeFile, syncDirectory } from './file-io.ts';
import {
  formatBundleName,
  GAME_SUBJECT,
  getLockTag,
  isTemporaryFile,
  parseBundleNames,
  TIMELINE_SUBJECT,
} from './file-names.ts';
import type { BundleName } from './file-names.ts';
import { gameLabelSchema, type GameLabel } from './game-label.ts';
import { hasIntactParity, openCorrectedFile, PARITY_SUFFIX, writeParityFile } from './parity-file.ts';
import type { ActiveSettings } from './settings.ts';

/** `part` is a digest of the body, or the name of the immutable note that it holds. */
const timelineLabelSchema = z.object({ part: z.string().max(256) });
type TimelineLabel = z.infer<typeof timelineLabelSchema>;

export interface ListedFile extends BundleName {
  /** Including its parity file. */
  size: number;
  /**
   * Why its writer must replace the file. `corrupt` includes files that a sync tool has not finished copying.
   * A `corrected` file is readable only with its parity file.
   */
  fault?: 'corrupt' | 'corrected' | 'other-password' | 'error';
  /** Present if `fault` is `error`. */
  problem?: Problem;
}

export class GameDirectory {
  /** As they were when the directory was opened. */
  readonly chains: Chain[] = [];
  /** By writer, as they were when the directory was opened. */
  readonly games = new Map<string, Bundle<GameLabel>>();
  /** As they were when the directory was opened. */
  readonly timelineParts: Bundle<TimelineLabel>[] = [];
  /** By ascending number for each writer and subject. Kept up to date. */
  files: ListedFile[];
  #hasUnsyncedNames = false;
  /** The keys, as writer and subject, of the chains that omit versions for the budget. */
  readonly #prunedChains = new Set<string>();

  private constructor(
    private readonly settings: ActiveSettings,
    readonly path: string,
    private readonly names: ReadonlySet<string>,
    private exists: boolean,
  ) {
    const getSize = (name: string) =>
      (names.has(name) && lstatSync(this.#getPath({ name }), { throwIfNoEntry: false })?.size) || 0;
    this.files = parseBundleNames([...names])
      .map((file) => ({ ...file, size: getSize(file.name) + getSize(file.name + PARITY_SUFFIX) }))
      .sort((a, b) => a.number - b.number);
  }

  /** Reads every label, and no body. */
  static async open(settings: ActiveSettings, name: string): Promise<GameDirectory> {
    const path = settings.folder + sep + name;
    const stats = lstatSync(path, { throwIfNoEntry: false });
    // A symbolic link would redirect writes out of the backup directory.
    if (stats && !stats.isDirectory()) throw badChecksum(path);
    const directory = new GameDirectory(settings, path, new Set(stats ? listDirectory(path) : []), stats !== undefined);
    await directory.#readLabels();
    return directory;
  }

  #getPath({ name }: { name: string }): string {
    return this.path + sep + name;
  }

  async #readBundle<Label>(file: ListedFile, schema: z.ZodType<Label>): Promise<Bundle<Label> | undefined> {
    try {
      const bundle = await readBundleFile(this.#getPath(file), this.settings).catch((error: unknown) => {
        if (!this.names.has(file.name + PARITY_SUFFIX)) throw error;
        file.fault = 'corrected';
        return readBundleFile(this.#getPath(file), this.settings, openCorrectedFile);
      });
      const { data: label } = schema.safeParse(bundle.label);
      if (!label) throw badChecksum(this.#getPath(file));
      return { ...file, ...bundle, label };
    } catch (error) {
      if (hasCode(error, 'damaged', 'ENOENT')) file.fault = 'corrupt';
      else if (hasCode(error, 'other-password')) file.fault = 'other-password';
      else Object.assign(file, { fault: 'error', problem: toProblem(error) });
      return undefined;
    }
  }

  async #readLabels(): Promise<void> {
    const groups = new Map<string, Bundle[]>();
    const lockTag = getLockTag(this.settings);
    for (const file of this.files) {
      const isReencrypted = file.lockTag !== lockTag && this.names.has(formatBundleName({ ...file, lockTag }));
      if (isReencrypted) continue;
      if (file.subject === GAME_SUBJECT) {
        const bundle = await this.#readBundle(file, gameLabelSchema);
        if (bundle) this.games.set(file.writer, bundle);
        continue;
      }
      if (file.subject === TIMELINE_SUBJECT) {
        const bundle = await this.#readBundle(file, timelineLabelSchema);
        if (bundle) this.timelineParts.push(bundle);
        continue;
      }
      const bundle = await this.#readBundle(file, slotLabelSchema);
      if (!bundle) continue;
      const group = groups.get(file.writer + file.subject) ?? [];
      group.push(bundle);
      groups.set(file.writer + file.subject, group);
    }
    for (const [key, bundles] of groups) {
      const chain = buildChain(bundles);
      this.chains.push(chain);
      if (chain.bundles[0].label.floor) this.#prunedChains.add(key);
    }
  }

  listFiles(writer: string, subject?: string): ListedFile[] {
    return this.files.filter((file) => file.writer === writer && file.subject === (subject ?? file.subject));
  }

  /** The unusable files of all writers, except those that a newer chain or game label supersedes. */
  listFaultyFiles(files = this.files): ListedFile[] {
    return files.filter(({ fault, writer, subject, number }) => {
      if (!fault) return false;
      const chain = this.chains.find((candidate) => candidate.writer === writer && candidate.subject === subject);
      const start = subject === GAME_SUBJECT ? undefined : chain?.bundles[0];
      return !start || start.label.after !== undefined || number >= start.number;
    });
  }

  hasFaultyFile(writer: string, subject: string): boolean {
    return this.listFaultyFiles(this.listFiles(writer, subject)).length > 0;
  }

  hasPrunedChain(writer: string): boolean {
    return [...this.#prunedChains].some((key) => key.startsWith(writer));
  }

  /** The bodies of all writers' files for `subjects`, including corrupt and superseded ones. */
  openBodies(subjects: readonly string[]): ByteSource[] {
    return this.files.flatMap((file) => {
      try {
        return subjects.includes(file.subject) ? openCorruptBody(this.#getPath(file), file.lockTag, this.settings) : [];
      } catch (error) {
        if (!hasCode(error, 'damaged', 'other-password', 'ENOENT')) throw error;
        return [];
      }
    });
  }

  markCorrupt({ name }: BundleName): void {
    for (const file of this.files) if (file.name === name) file.fault = 'corrupt';
  }

  /** Reads the bodies of the writer's chains, and marks the corrupt ones. */
  async verifyBodies(writer: string, signal?: AbortSignal): Promise<void> {
    for (const bundle of this.chains.flatMap((chain) => (chain.writer === writer ? chain.bundles : []))) {
      if (!(await bundle.isIntact(signal))) this.markCorrupt(bundle);
    }
  }

  /** Writes the writer's parity files that are missing or, with `verifies`, damaged. */
  async restoreParity(writer: string, verifies?: boolean, signal?: AbortSignal): Promise<void> {
    for (const {
      bundles: [first],
    } of this.chains) {
      if (first.writer !== writer || !first.label.deltas || this.hasFaultyFile(writer, first.subject)) continue;
      const path = this.#getPath(first);
      if (verifies ? await hasIntactParity(path) : this.names.has(first.name + PARITY_SUFFIX)) continue;
      if (await first.isIntact(signal)) await writeParityFile(path, writer);
      else this.markCorrupt(first);
    }
  }

  /** Returns the file's number. Numbers start from the time, so no name is reused after the directory was emptied. */
  async addFile(
    writer: string,
    subject: string,
    label: SlotLabel | GameLabel | TimelineLabel,
    body?: ByteStream,
  ): Promise<number> {
    try {
      if (!this.exists) mkdirSync(this.path);
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
    this.exists = true;
    const number = Math.max(Date.now(), (this.listFiles(writer, subject).at(-1)?.number ?? 0) + 1);
    const nameParts = { writer, subject, number, lockTag: getLockTag(this.settings) };
    const name = formatBundleName(nameParts);
    let size = await writeBundleFile(this.#getPath({ name }), writer, this.settings, label, body);
    if ('deltas' in label && label.deltas) size += await writeParityFile(this.#getPath({ name }), writer);
    this.files.push({ ...nameParts, name, size });
    this.#hasUnsyncedNames = true;
    if ('head' in label && !label.after) this.#prunedChains[label.floor ? 'add' : 'delete'](writer + subject);
    return number;
  }

  /** Makes the names of the added files durable. */
  async flush(): Promise<void> {
    if (this.#hasUnsyncedNames) await syncDirectory(this.path);
    this.#hasUnsyncedNames = false;
  }

  /** Removes the writer's files of `subject` whose number is below `number`. */
  removeFilesBefore(writer: string, subject: string, number: number): Promise<void> {
    return this.removeFiles(this.listFiles(writer, subject).filter((file) => file.number < number));
  }

  /** `obsoleteFiles` are members of `files`. */
  async removeFiles(obsoleteFiles: readonly ListedFile[]): Promise<void> {
    // Their replacement must survive a power cut, even if a sync that was killed wrote it.
    if (obsoleteFiles.length > 0) await syncDirectory(this.path);
    for (const file of obsoleteFiles) {
      await removeFile(this.#getPath(file) + PARITY_SUFFIX);
      await removeFile(this.#getPath(file));
      this.files = this.files.filter((other) => other !== file);
    }
  }

  /** Removes what the writer left when it was killed. */
  async removeTemporaryFiles(writer: string): Promise<void> {
    for (const name of this.names) if (isTemporaryFile(name, writer)) await removeFile(this.#getPath({ name }));
  }
}
