import { join, sep } from 'node:path';
import { hasCode } from '../../shared/errors.ts';
import { SETTINGS, TEMPLATE, type SlotId } from '../../shared/model.ts';
import type { Area, Backend, DiskSpace, DraftSlot, Session, SlotFiles, StoreFile } from '../../shared/saves/backend.ts';
import { slotMissing } from '../../shared/saves/errors.ts';
import { DAY } from '../../shared/saves/history/retention.ts';
import { RANDOM_NAME } from '../../shared/saves/manifest.ts';
import { isNumber } from '../../shared/saves/read/slot.ts';
import { CONFIG } from '../../shared/saves/types.ts';
import {
  syncDirectories,
  createEmpty,
  discardPath,
  ensureDirectory,
  ensureDirectories,
  forAll,
  listDirectory,
  makeDirectory,
} from '../filesystem/disk.ts';
import {
  moveDirectory,
  readShort,
  removePath,
  replaceFile,
  statPath,
  syncDirectory,
  touchFile,
  uniqueName,
} from '../filesystem/disk.ts';
import { getDiskSpace } from '../filesystem/disk-space.ts';
import { addErasedVersions } from './erased-versions.ts';
import { forgetArchive } from './archive/directory.ts';
import { revokeRemovalLeases } from './archive/removal-lease.ts';
import { isSystemFile } from './read/names.ts';
import { SlotDirectory } from './read/slot-directory.ts';
import { forgetVersionPacks } from './read/version-packs.ts';
import { interruptWriters } from './write/interrupt.ts';
import { beginSession } from './write/session.ts';

const FILES: Record<StoreFile, string> = { marker: 'store.json', budget: 'budget.json' };
const STANDING_FOLDERS = new Map([
  [SETTINGS, 'setting'],
  [TEMPLATE, 'template'],
  [CONFIG, 'config'],
]);

/** A session's folder that is older than this was left by a killed process. */
const LONGEST_SESSION = 600_000;

export class DiskSlot extends SlotDirectory implements SlotFiles {
  constructor(
    readonly id: SlotId,
    path: string,
    root?: string,
  ) {
    super(path, STANDING_FOLDERS.has(id), root);
  }

  async begin(purpose: 'write' | 'tidy', overdue = false): Promise<Session> {
    try {
      if (this.standing) await ensureDirectory(this.path);
      return await beginSession(this, purpose, overdue);
    } catch (error) {
      throw hasCode(error, 'ENOENT', 'ENOTDIR') ? slotMissing(this.id) : error;
    }
  }

  interruptSessions(): Promise<void> {
    return interruptWriters(this.at('tmp'), listDirectory(this.at('tmp')));
  }

  busy(): boolean {
    return listDirectory(this.at('tmp')).some(
      (name) => Date.now() - (statPath(this.at('tmp', name))?.mtimeMs ?? 0) < LONGEST_SESSION,
    );
  }
}

/** A store in a folder. */
export class DiskBackend implements Backend {
  #nextId?: number;

  constructor(readonly place: string) {}

  at(...parts: string[]): string {
    return this.place + sep + parts.join(sep);
  }

  placeOf(file: StoreFile): string {
    return this.at(FILES[file]);
  }

  read(file: StoreFile): Uint8Array | undefined {
    return readShort(this.placeOf(file));
  }

  async write(file: StoreFile, bytes: Uint8Array, { ifAbsent = false } = {}): Promise<void> {
    await (file === 'marker' ? ensureDirectories : ensureDirectory)(this.at('tmp'));
    await ensureDirectory(this.at('saveData'));
    await replaceFile(this.placeOf(file), this.at('tmp'), [bytes], { ifAbsent });
  }

  #numbers(folder: string): number[] {
    return listDirectory(this.at(folder)).filter(isNumber).map(Number);
  }

  ids(area: Area): SlotId[] {
    return this.#numbers(area)
      .sort((a, b) => a - b)
      .map(String);
  }

  slot(id: SlotId, area: Area): DiskSlot {
    const standing = STANDING_FOLDERS.get(id);
    return new DiskSlot(id, standing ? this.at(standing) : this.at(area, id), this.place);
  }

  #leftovers(): string[] {
    return listDirectory(this.at('tmp')).filter((name) => RANDOM_NAME.test(name));
  }

  /** A free path in the store's own `tmp/`. What a killed process left there long ago is removed on the way. */
  async #scratch(): Promise<string> {
    await ensureDirectory(this.at('tmp'));
    for (const name of this.#leftovers()) {
      if (Date.now() - (statPath(this.at('tmp', name))?.ctimeMs ?? Infinity) > DAY)
        await discardPath(this.at('tmp', name));
    }
    return this.at('tmp', uniqueName());
  }

  /** False if the id was given out before. */
  async #reserve(id: SlotId): Promise<boolean> {
    await ensureDirectory(this.at('ids'));
    if (!(await createEmpty(this.at('ids', id)))) return false;
    await syncDirectory(this.at('ids'));
    return true;
  }

  #isFree(id: SlotId): boolean {
    return !statPath(this.at('saveData', id)) && !statPath(this.at('trash', id));
  }

  async #claimId(): Promise<SlotId> {
    const next = () =>
      ['ids', 'saveData', 'trash']
        .flatMap((area) => this.#numbers(area))
        .reduce((most, id) => Math.max(most, id + 1), 0);
    this.#nextId ??= next();
    for (;;) {
      const id = String(this.#nextId++);
      if ((await this.#reserve(id)) && this.#isFree(id)) return id;
      this.#nextId = Math.max(this.#nextId, next());
    }
  }

  /** A folder that was copied in by hand may have taken the id, and then the slot gets a new one. */
  async #moveInto(area: Area, folder: string, wanted: SlotId): Promise<SlotId> {
    await ensureDirectory(this.at(area));
    let id = wanted;
    while (!(await moveDirectory(folder, this.at(area, id)))) id = await this.#claimId();
    return id;
  }

  async draft(): Promise<DraftSlot> {
    const folder = await this.#scratch();
    try {
      for (const made of [folder, join(folder, 'v'), join(folder, 'tmp')]) await makeDirectory(made);
    } catch (error) {
      await discardPath(folder);
      throw error;
    }
    const publish = async (wanted?: SlotId) => {
      const isKept = wanted !== undefined && this.#isFree(wanted);
      let id = wanted as SlotId;
      const claim = async () => (isKept ? this.#reserve(id) : (id = await this.#claimId()));
      await forAll([claim, () => syncDirectory(folder)], (work) => work());
      if (isKept) this.#nextId = undefined;
      id = await this.#moveInto('saveData', folder, id);
      await syncDirectories(this.at('saveData'));
      return id;
    };
    return { files: new DiskSlot('', folder), publish, discard: () => discardPath(folder) };
  }

  async move(id: SlotId, from: Area): Promise<SlotId> {
    try {
      if (!statPath(this.at(from, id))) throw slotMissing(id);
      await revokeRemovalLeases(this.place);
      // A writer from before the deletion must not go on as if nothing had happened.
      if (from === 'trash') await interruptWriters(this.at(from, id, 'tmp'), listDirectory(this.at(from, id, 'tmp')));
      else await this.#reserve(id);
      const moved = await this.#moveInto(from === 'trash' ? 'saveData' : 'trash', this.at(from, id), id);
      await syncDirectories(this.at('saveData'), this.at('trash'));
      return moved;
    } catch (error) {
      throw hasCode(error, 'ENOENT') ? slotMissing(id) : error;
    }
  }

  async erase(id: SlotId): Promise<void> {
    try {
      const away = await this.#scratch();
      await moveDirectory(this.at('trash', id), away);
      await syncDirectories(this.at('trash'));
      await removePath(away);
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) throw error;
    }
  }

  recordErased(versionIds: readonly string[]): Promise<void> {
    return addErasedVersions(this.place, versionIds);
  }

  dropDrafts(): Promise<void> {
    return interruptWriters(this.at('tmp'), this.#leftovers());
  }

  /** Watchers then need to look at one folder only. */
  announce(): void {
    touchFile(this.at('saveData'));
  }

  getDiskSpace(): DiskSpace | undefined {
    return getDiskSpace(this.place);
  }

  close(): void {
    forgetArchive(this.place);
    forgetVersionPacks(this.place);
  }

  strays(): string[] {
    const isStray = (name: string) => !isNumber(name) && !isSystemFile(name);
    return ['saveData', 'trash'].flatMap((area) =>
      listDirectory(this.at(area))
        .filter(isStray)
        .map((name) => this.at(area, name)),
    );
  }
}
