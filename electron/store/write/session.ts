// A session is a folder in the slot's `tmp/`. Whatever it adds or removes passes through that folder by a rename, so
// taking the folder away stops it at once, in whichever process it runs, and a killed process holds nobody up.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Kind, Session, VersionFile } from '../../../shared/saves/backend.ts';
import { getTotalLength } from '../../../shared/saves/bytes.ts';
import { isNumber } from '../../../shared/saves/read/slot.ts';
import {
  tryOperation,
  syncDirectories,
  discardPath,
  ensureDirectory,
  forAll,
  listDirectory,
  makeDirectory,
  moveDirectory,
  retryTransient,
} from '../../filesystem/disk.ts';
import { statPath, syncDirectory, uniqueName, writeSynced } from '../../filesystem/disk.ts';
import { revokeRemovalLeases } from '../archive/removal-lease.ts';
import { encodeParity } from '../parity/parity.ts';
import { getParityName, getVersionParityName, isKey, oldName, witnessName } from '../read/names.ts';
import type { SlotDirectory } from '../read/slot-directory.ts';
import { encodeVersionPack, readVersionPacks } from '../read/version-packs.ts';
import { interruptWriters, unlessGone } from './interrupt.ts';

const TIDY = 'tidy-';
const OVERDUE = `${TIDY}overdue-`;

/** The milliseconds that an overdue tidying is given. If it was killed, one save is that much later. */
const YIELD = 1000;

/** Pruning runs between saves, so it recompresses a version pack quickly. */
const REPACK_QUALITY = 5;

/** Writes wait for the disk together, up to so many files or bytes. */
const [MOST_FILES, MOST_BYTES] = [16, 8 * 1024 * 1024];

/** A trip to the thread pool takes longer than the rename. */
const rename = (from: string, to: string) => retryTransient(() => fs.renameSync(from, to));

/** Leaves `v/` short. A folder that holds a stray stays. */
async function moveToOld(slot: SlotDirectory, numbers: number[]): Promise<void> {
  if (numbers.length) await ensureDirectory(slot.at('old'));
  for (const number of numbers) {
    for (const key of listDirectory(slot.at('v', number)).filter(isKey)) {
      const [from, to] = [slot.at('v', number, key), slot.at('old', oldName({ number, key }))];
      if (slot.locate({ number, key }) === to) await discardPath(from);
      else await rename(from, to).catch(unlessGone);
    }
    tryOperation(() => fs.rmdirSync(slot.at('v', number)));
  }
}

async function yieldTo(session: string): Promise<void> {
  const end = performance.now() + YIELD;
  while (performance.now() < end && Date.now() - (statPath(session)?.mtimeMs ?? 0) < YIELD) await sleep(5);
}

export async function beginSession(slot: SlotDirectory, purpose: 'write' | 'tidy', overdue: boolean): Promise<Session> {
  const own = (overdue ? OVERDUE : purpose === 'tidy' ? TIDY : '') + uniqueName();
  // Listed first: a writer that could still land under one of these numbers is among those that are interrupted.
  const numbers = purpose === 'tidy' ? listDirectory(slot.at('v')).filter(isNumber).map(Number) : [];
  await ensureDirectory(slot.at('tmp'));
  await makeDirectory(slot.at('tmp', own));
  const session = new DiskSession(slot, slot.at('tmp', own), purpose);
  try {
    const others = listDirectory(slot.at('tmp')).filter(
      (name) => name !== own && (purpose === 'tidy' || name.startsWith(TIDY)),
    );
    for (const name of others) if (purpose === 'write' && name.startsWith(OVERDUE)) await yieldTo(slot.at('tmp', name));
    await interruptWriters(slot.at('tmp'), others);
    if (slot.root !== undefined) await revokeRemovalLeases(slot.root);
    const top = numbers.reduce((most, number) => Math.max(most, number), 0);
    await moveToOld(
      slot,
      numbers.filter((number) => number < top),
    );
    return session;
  } catch (error) {
    await session.end();
    throw error;
  }
}

class DiskSession implements Session {
  #pending: Promise<unknown>[] = [];
  #pendingBytes = 0;
  #failure?: { error: unknown };
  readonly #unsynced = new Set<string>();
  #staged?: string;
  #landed = false;
  #hasParity?: boolean;

  constructor(
    readonly slot: SlotDirectory,
    readonly folder: string,
    readonly purpose: 'write' | 'tidy',
  ) {}

  async #put(file: string, parts: readonly Uint8Array[], modified?: number): Promise<void> {
    const temporary = join(this.folder, uniqueName());
    await writeSynced(temporary, parts, modified);
    await ensureDirectory(dirname(file));
    await rename(temporary, file);
    this.#unsynced.add(dirname(file));
  }

  #start(work: Promise<unknown>): void {
    this.#pending.push(work.catch((error: unknown) => (this.#failure ??= { error })));
  }

  async #wait(): Promise<void> {
    await Promise.all(this.#pending.splice(0));
    this.#pendingBytes = 0;
    if (this.#failure) throw this.#failure.error;
  }

  async write(kind: Kind, name: string, parts: readonly Uint8Array[], modified?: number): Promise<void> {
    if (this.#pending.length >= MOST_FILES || this.#pendingBytes >= MOST_BYTES) await this.#wait();
    this.#pendingBytes += getTotalLength(parts);
    // The other kinds are immutable, or are repaired with the content that their parity describes.
    if (kind === 'notes') await this.#removeParity(getParityName(kind, name));
    this.#start(this.#put(this.slot.place(kind, name), parts, modified));
  }

  async flush(...more: string[]): Promise<void> {
    await this.#wait();
    await forAll([...this.#unsynced, ...more], syncDirectory);
    this.#unsynced.clear();
  }

  async land(version: VersionFile, bytes: Uint8Array): Promise<boolean> {
    const { slot, folder } = this;
    if (this.#staged) await retryTransient(() => fs.promises.rm(this.#staged as string));
    this.#start(writeSynced((this.#staged = join(folder, version.key)), [bytes]));
    await this.flush(folder);
    await ensureDirectory(slot.at('v'));
    if (!(await moveDirectory(folder, slot.at('v', version.number)))) return false;
    this.#landed = true;
    await syncDirectories(slot.at('v'));
    // Renaming costs less than making a file. Several witnesses stay, since they are a sign of a merge.
    const [file, [last, another]] = [slot.at('v', witnessName(version)), slot.witnesses];
    if (!last || another || !tryOperation(() => fs.renameSync(slot.at('v', last), file)))
      tryOperation(() => fs.writeFileSync(file, ''));
    return true;
  }

  /** False if there is no such file. */
  async #takeOut(file: string): Promise<boolean> {
    const away = join(this.folder, uniqueName());
    try {
      await rename(file, away);
    } catch (error) {
      if (this.interrupted()) throw error;
      return unlessGone(error);
    }
    await retryTransient(() => fs.promises.unlink(away)).catch(unlessGone);
    return true;
  }

  async #removeParity(name: string): Promise<void> {
    this.#hasParity ??= statPath(this.slot.place('parity')) !== undefined;
    if (this.#hasParity) await this.#takeOut(this.slot.place('parity', name));
  }

  /** Replaces each version pack that holds one of `versions` with a pack of its other manifests. */
  async #removePackedVersions(versions: readonly VersionFile[]): Promise<void> {
    const removedNames = new Set(versions.map(oldName));
    for (const { name, manifests = new Map<string, string>() } of readVersionPacks(this.slot)) {
      const remaining = new Map([...manifests].filter(([versionName]) => !removedNames.has(versionName)));
      if (remaining.size === manifests.size) continue;
      if (remaining.size > 0) {
        const pack = encodeVersionPack(remaining, REPACK_QUALITY);
        await this.write('versions', pack.name, [pack.bytes]);
        await this.write('parity', getParityName('versions', pack.name), [encodeParity(pack.bytes)]);
        await this.flush();
      }
      await this.remove('versions', name);
      await syncDirectory(this.slot.place('versions'));
    }
  }

  async removeVersions(versions: readonly VersionFile[], { keepPacked = false } = {}): Promise<void> {
    if (!keepPacked) await this.#removePackedVersions(versions);
    const folders = new Set<string>();
    await forAll(versions, async (version) => {
      for (let file; (file = this.slot.locate(version));) if (await this.#takeOut(file)) folders.add(dirname(file));
      await this.#removeParity(getVersionParityName(version));
    });
    for (const folder of folders) {
      const isOwn = folder !== this.slot.at('old');
      await syncDirectory(isOwn && tryOperation(() => fs.rmdirSync(folder)) ? dirname(folder) : folder);
    }
  }

  async replaceVersion(version: VersionFile, bytes: Uint8Array): Promise<void> {
    await this.#put(this.slot.locate(version) ?? this.slot.at('old', oldName(version)), [bytes]);
    await this.flush();
  }

  async remove(kind: Kind, name: string): Promise<void> {
    await Promise.all(this.#pending);
    const file = this.slot.place(kind, name);
    // A writer removes only blobs of its own, which nobody else knows of.
    await (this.purpose === 'write' && kind === 'blobs' ? discardPath(file) : this.#takeOut(file));
    if (kind !== 'parity') await this.#removeParity(getParityName(kind, name));
  }

  interrupted(): boolean {
    return !this.#landed && !statPath(this.folder);
  }

  async end(): Promise<void> {
    await Promise.all(this.#pending);
    if (!this.#landed) await discardPath(this.folder);
  }
}
