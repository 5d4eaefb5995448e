import fs from 'node:fs';
import { sep } from 'node:path';
import { hasCode } from '../../../shared/errors.ts';
import type { FileInfo, Kind, ObjectArchive, Top, VersionFile } from '../../../shared/saves/backend.ts';
import { OLD_MANIFEST, OLD_MARK } from '../../../shared/saves/manifest.ts';
import { isNumber } from '../../../shared/saves/read/slot.ts';
import { tryOperation, listDirectory, readLarge, readRange, readShort, statPath } from '../../filesystem/disk.ts';
import { isFingerprintReliable } from '../../filesystem/fingerprint.ts';
import { openArchive } from '../archive/directory.ts';
import { recoverFile } from '../parity/recovery.ts';
import {
  getParityName,
  getVersionParityName,
  isKey,
  isSystemFile,
  oldName,
  parseOldName,
  parseWitness,
} from './names.ts';
import { listPackedVersions, readPackedVersion, readVersionPacks } from './version-packs.ts';

/** This note lies in the slot's own folder, where format 1 put it. */
const DELETED = 'deleted';
const OUR_NAME = /^[\da-z-]+$/;

/** Throws `error` again, unless it is an unreadable sector and `recover` has the bytes. */
function recoverFrom(error: unknown, recover: () => Uint8Array | undefined): Uint8Array {
  const recovered = hasCode(error, 'EIO') && recover();
  if (recovered) return recovered;
  throw error;
}

/**
 * The time of the last change to the entries of a directory that has subdirectories. Undefined where a later change might
 * not alter it: within the clock's resolution, on Windows, whose FAT driver does not update it, and on a file system that
 * does not count subdirectories as links, such as a cloud drive that only emulates directories.
 */
function getEntriesChangeTime(directory: string): number | undefined {
  if (process.platform === 'win32') return undefined;
  const now = Date.now();
  const stats = statPath(directory);
  return stats && stats.nlink > 2 && isFingerprintReliable(stats.ctimeMs, now) ? stats.ctimeMs : undefined;
}

/** Reads one slot's folder. Other processes may add, move and thin its versions at any moment. */
export class SlotDirectory {
  /** The witnesses that `top` saw last, without those that wait for their version to arrive. */
  witnesses: string[] = [];
  #top = 0;

  /** A `standing` slot exists although its folder does not. A draft has no `root`, and so cannot rely on the archive. */
  constructor(
    readonly path: string,
    readonly standing: boolean,
    readonly root?: string,
  ) {}

  /** The parts are the store's own names, and need none of `join`'s costly care. */
  at(...parts: (string | number)[]): string {
    let path = this.path;
    for (const part of parts) path += sep + part;
    return path;
  }

  place(kind?: Kind, name?: string): string {
    if (!kind || name === undefined) return kind ? this.at(kind) : this.path;
    return kind === 'notes' && name === DELETED ? this.at(name) : this.at(kind, name);
  }

  /** Versions move from `v/` to `old/`, so looking in that order misses none. Format 1 kept folders in `old/`. */
  #places(version: VersionFile): string[] {
    const { number, key } = version;
    const inFolder = key === OLD_MANIFEST || key === OLD_MARK ? [this.at('old', number, key)] : [];
    return [this.at('v', number, key), ...inFolder, this.at('old', oldName(version))];
  }

  /** A merged copy can bring a version back to its former place, as it was before a change of password. The newer counts. */
  locate(version: VersionFile): string | undefined {
    let [newest, time]: [string | undefined, number] = [undefined, -Infinity];
    for (const place of this.#places(version)) {
      const modified = statPath(place)?.mtimeMs;
      if (modified !== undefined && modified >= time) [newest, time] = [place, modified];
    }
    return newest;
  }

  placeOf(version: VersionFile): string {
    if (!version.key) return this.at('v', version.number);
    return (version.number !== this.#top && this.locate(version)) || this.at('v', version.number, version.key);
  }

  top(): Top | undefined {
    const top: Top = { number: 0 };
    this.witnesses = [];
    // Most games have no template or config, and each listing of a missing directory costs an exception.
    if (this.standing && !statPath(this.path)) return top;
    const [names, witnessed] = [listDirectory(this.at('v')), [] as VersionFile[]];
    for (const name of names) {
      const witness = isNumber(name) ? undefined : parseWitness(name);
      if (witness && witnessed.push(witness)) this.witnesses.push(name);
      if (witness || isNumber(name)) top.number = Math.max(top.number, witness?.number ?? Number(name));
      else if (!isSystemFile(name)) (top.strays ??= []).push(this.at('v', name));
    }
    if (top.number === 0) {
      if (!this.standing && !statPath(this.path)?.isDirectory()) return undefined;
      // The highest version never moves to `old/`, so it was lost.
      const past = this.versions().reduce((most, { number }) => Math.max(most, number), 0);
      return { ...top, number: past && past + 1 };
    }
    this.#top = top.number;
    const witness = witnessed.find(({ number }) => number === top.number);
    if (witness && witnessed.length === 1) return Object.assign(top, { key: witness.key });
    this.witnesses = this.witnesses.filter((name) => this.locate(parseWitness(name) as VersionFile));
    const keys = listDirectory(this.at('v', top.number)).filter((name) => isKey(name) && name !== OLD_MARK);
    const mixed = keys.length > 1 || this.witnesses.length > 1;
    return Object.assign(top, { key: keys.sort()[0] ?? witness?.key, mixed, ...(mixed && { ends: witnessed }) });
  }

  /** One `stat` of `v/` replaces the five system calls that list it. */
  refreshTop(previous: Top): Top | undefined {
    const changeTime = getEntriesChangeTime(this.at('v'));
    if (changeTime !== undefined && changeTime === previous.fingerprint) {
      this.#top = previous.number;
      return previous;
    }
    const top = this.top();
    // Without exactly this witness, the result also depends on the contents of other directories.
    if (top?.key && this.witnesses.length === 1 && top.mixed === undefined) top.fingerprint = changeTime;
    return top;
  }

  versions(): VersionFile[] {
    const found = new Map<string, VersionFile>();
    const add = (version?: VersionFile) => version && version.key !== OLD_MARK && found.set(oldName(version), version);
    for (const area of ['v', 'old']) {
      for (const name of listDirectory(this.at(area))) {
        if (!isNumber(name)) add(area === 'old' ? parseOldName(name) : undefined);
        else for (const key of listDirectory(this.at(area, name)).filter(isKey)) add({ number: Number(name), key });
      }
    }
    // Last, since manifests move from `old/` into packs.
    for (const version of listPackedVersions(this)) add(version);
    return [...found.values()];
  }

  readVersion(version: VersionFile): Uint8Array | undefined {
    try {
      return this.#readManifest(version);
    } catch (error) {
      return recoverFrom(error, () => this.recoverVersion(version));
    }
  }

  #readManifest(version: VersionFile): Uint8Array | undefined {
    const top = version.number === this.#top && readShort(this.at('v', version.number, version.key));
    if (top) return top;
    const place = this.locate(version);
    // It may move to `old/`, or into a pack, just now.
    const loose = place && (readShort(place) ?? readShort(this.at('old', oldName(version))));
    return loose || readPackedVersion(this, version);
  }

  isPackedVersion(version: VersionFile): boolean {
    return this.locate(version) === undefined;
  }

  hasUnreadableVersions(): boolean {
    return readVersionPacks(this).some(({ manifests }) => !manifests);
  }

  recoverVersion(version: VersionFile): Uint8Array | undefined {
    const path = this.locate(version);
    const recovered = path && recoverFile(path, this.place('parity', getVersionParityName(version)));
    return recovered || readPackedVersion(this, version);
  }

  recover(kind: Kind, name: string): Uint8Array | undefined {
    return recoverFile(this.place(kind, name), this.place('parity', getParityName(kind, name)));
  }

  async archive(): Promise<ObjectArchive | undefined> {
    return this.root === undefined ? undefined : openArchive(this.root);
  }

  listNames(kind: Kind): string[] {
    return statPath(this.at(kind)) ? listDirectory(this.at(kind)).filter((name) => OUR_NAME.test(name)) : [];
  }

  list(kind: Kind): FileInfo[] {
    const names = this.listNames(kind);
    return [...names, ...(kind === 'notes' ? [DELETED] : [])].flatMap((name) => this.stat(kind, name) ?? []);
  }

  stat(kind: Kind, name: string): FileInfo | undefined {
    const found = statPath(this.place(kind, name));
    return found?.isFile()
      ? { name, size: found.size, modified: found.mtimeMs / 1000, arrived: found.ctimeMs }
      : undefined;
  }

  read(kind: Kind, name: string, start = 0, length?: number): Uint8Array | undefined | Promise<Uint8Array | undefined> {
    const recoverRange = () => this.recover(kind, name)?.subarray(start, start + (length ?? Infinity));
    const file = this.place(kind, name);
    const end = length === undefined ? statPath(file)?.size : start + length;
    if (end === undefined) return undefined;
    if (length === undefined && !start) return readLarge(file, end).catch((error) => recoverFrom(error, recoverRange));
    try {
      return readRange(file, start, end - start);
    } catch (error) {
      return recoverFrom(error, recoverRange);
    }
  }

  retime(kind: Kind, name: string, modified = Date.now() / 1000): void {
    tryOperation(() => fs.utimesSync(this.place(kind, name), modified, modified));
  }

  unmix(isSettled: (version: VersionFile) => boolean): void {
    for (const name of listDirectory(this.at('v'))) {
      const witness = parseWitness(name);
      if (witness && isSettled(witness)) tryOperation(() => fs.unlinkSync(this.at('v', name)));
    }
  }

  strays(): { place: string; bytes?: Uint8Array }[] {
    const places = ['v', 'old'].flatMap((area) =>
      listDirectory(this.at(area)).flatMap((name) => {
        if (isNumber(name))
          return listDirectory(this.at(area, name)).flatMap((key) =>
            isKey(key) || isSystemFile(key) ? [] : this.at(area, name, key),
          );
        return isSystemFile(name) || (area === 'v' ? parseWitness(name) : parseOldName(name))
          ? []
          : this.at(area, name);
      }),
    );
    for (const kind of ['blobs', 'packs', 'notes']) {
      places.push(
        ...listDirectory(this.at(kind)).flatMap((name) =>
          OUR_NAME.test(name) || isSystemFile(name) ? [] : this.at(kind, name),
        ),
      );
    }
    return places.map((place) => {
      const inside = statPath(place)?.isDirectory()
        ? listDirectory(place).find((name) => isKey(name) && name !== OLD_MARK)
        : '';
      const file = inside ? place + sep + inside : place;
      return {
        place,
        bytes: inside !== undefined && (statPath(file)?.size ?? 0) < 1 << 24 ? readShort(file) : undefined,
      };
    });
  }

  moved(): number {
    return Math.floor(statPath(this.path)?.ctimeMs ?? 0);
  }
}
