// The half of the library that knows no values, only their bytes. In Electron it runs in the main process, so each
// write is one call, and all that goes in and out can be sent.
import { hasCode } from '../../errors.ts';
import { withFormattedText } from '../../messages/format.ts';
import { msg, type FormattedText } from '../../messages/text.ts';
import { SETTINGS, TEMPLATE, type Retention, type SlotDetails } from '../../model.ts';
import { checkOptions, wrongArgument } from '../../options.ts';
import { checkRetention, DEFAULT_RETENTION } from '../history/retention.ts';
import { createSkipReporter } from '../exports/skip-notes.ts';
import type { ImportOptions } from '../import.ts';
import type { Platform } from '../platform.ts';
import type { Store } from '../store.ts';
import { resetSlot } from '../template.ts';
import { CONFIG, type ByteSource, type Job, type StoredObject, type VersionInfo } from '../types.ts';
import { checkPassword, checkText, checkVersion, requireVersion, parseOptions, toChange } from './arguments.ts';
import type { AutosaveOptions, SaveOptions, SlotChange, SlotOptions, Taken } from './arguments.ts';
import { Calls, findNamed, reportDuplicateNames } from './calls.ts';
import type { Encoded } from './codec.ts';
import { pendingSteps, refuseNewer, type DataVersions } from './data-versions.ts';
import {
  getSlotId,
  isApart,
  throwMissing,
  getSlotName,
  toSlot,
  type Apart,
  type Slot,
  type SlotOrId,
  type TrashedSlot,
  type Version,
} from './slot.ts';
import { warmUpEncoder } from './rehearsal.ts';
import { Journal, type JournalStorage } from './journal.ts';
import { recoverSaves } from './recovery.ts';
import {
  commitSave,
  createAutosaveTarget,
  type Migrate,
  type SaveRequest,
  type SaveResult,
  type SaveTarget,
} from './saving.ts';
import { formatNotes, formatProblem, type VerifyReport } from './formatted.ts';

export interface StoredOptions {
  /** Encrypts everything. */
  password?: string;
  /** Kept in the store, where the app shows it. */
  retention?: Partial<Retention>;
}

export interface ExportOptions extends Job {
  /** Includes every version. */
  history?: boolean;
  /** Is told of each damaged slot that a whole game's export leaves out. By default the console is. */
  onSkip?(note: FormattedText): void;
}

/** What differs between the places where a store can lie. */
export interface Host {
  open(options: { password?: string; create: true; holdIds: true }): Promise<Store>;
  /** Is given every write that is under way. `isJournaled` if it survives the end of the program. */
  track(write: Promise<unknown>, isJournaled?: boolean): void;
  loadCheckJson?(): Promise<ImportOptions['checkJson']>;
}

type Objects = Map<string, StoredObject | undefined>;

/** Damaged config must not keep a game from its slots. Until it is restored, no history is thinned. */
async function keepRetention(store: Store, retention: Retention): Promise<void> {
  const known = await store.getRetention().catch(() => undefined);
  if (JSON.stringify(known) === JSON.stringify(retention)) return;
  await store.setRetention(retention).catch((error: unknown) => {
    if (!hasCode(error, 'damaged')) throw error;
  });
}

let rehearsal: Promise<void> | undefined;

export class StoredSaves {
  readonly #calls: Calls;
  readonly #store: Store;
  readonly #host: Omit<Host, 'open'>;
  readonly #versions: DataVersions;
  #journal: Journal | undefined;
  #password: string | undefined;

  static async open(host: Host, versions: DataVersions, { password, retention }: StoredOptions): Promise<StoredSaves> {
    if (password !== undefined) checkPassword(password);
    if (retention !== undefined) checkOptions(retention, ['latest', 'hourly', 'daily', 'keepAll', 'budget']);
    const kept = retention && checkRetention({ ...DEFAULT_RETENTION, ...retention });
    const store = await host.open({ password, create: true, holdIds: true });
    if (kept) await keepRetention(store, kept);
    // Nothing depends on it.
    rehearsal ??= StoredSaves.rehearse(store.platform).catch(() => {});
    return new StoredSaves(store, host, versions, password);
  }

  /** Commits the saves that an earlier run journaled, and journals later ones. Returns the number of the former. */
  static async attachJournal(saves: StoredSaves, storage: JournalStorage, migrate: Migrate): Promise<number> {
    const journal = new Journal(saves.#store, storage);
    await journal.createKey();
    saves.#journal = journal;
    return recoverSaves(saves.#store, journal, saves.#versions, migrate);
  }

  static rehearse(platform: Platform): Promise<void> {
    return warmUpEncoder(platform, (store, bytes) => {
      const saves = new StoredSaves(store, { track() {} }, { current: undefined, steps: [] });
      return saves.save(
        0,
        new Map([['', { encoding: 'bytes', bytes }]]),
        parseOptions<SaveOptions>({ replace: true }, 'replace'),
      );
    });
  }

  private constructor(store: Store, host: Omit<Host, 'open'>, versions: DataVersions, password?: string) {
    this.#store = store;
    this.#host = host;
    this.#calls = new Calls(store, host.track);
    this.#versions = versions;
    this.#password = password;
  }

  readonly #refuseNewer = (...sources: { dataVersion?: number }[]): void => {
    for (const source of sources) refuseNewer(this.#versions, source);
  };

  async createSlot(options: Taken<SlotOptions>): Promise<Slot> {
    const dataVersion = this.#versions.current;
    const create = (change: SlotChange) =>
      this.#store.createSlot({ ...change, reason: 'create', dataVersion }, { slot: TEMPLATE }, this.#refuseNewer);
    return toSlot(await this.#calls.tracked(this.#calls.write(options, false, create)));
  }

  /** Copies a version, by default the current one, into a new slot. */
  async duplicateSlot(slot: SlotOrId, options: Partial<SlotDetails> & { version?: number } = {}): Promise<Slot> {
    const { details } = toChange(checkOptions(options, ['name', 'note', 'tags', 'version']));
    const version = checkVersion(options.version);
    const copy = (id: string) => this.#store.createSlot({ reason: 'duplicate', details }, { slot: id, version });
    return toSlot(await this.#calls.tracked(this.#calls.on(slot, copy)));
  }

  async updateSlot(slot: SlotOrId, options: Taken<SlotOptions>): Promise<void> {
    const name = getSlotName(slot);
    const update = async (change: SlotChange) => {
      const id =
        name === undefined ? getSlotId(slot) : ((await findNamed(this.#store, name))?.id ?? throwMissing(name));
      return this.#store.commit(id, (current) => {
        this.#refuseNewer(current);
        return { ...change, reason: 'details' };
      });
    };
    await this.#calls.tracked(this.#calls.write(options, name !== undefined, update));
  }

  /** Undefined if there is no such slot. */
  async getSlot(slot: SlotOrId): Promise<Slot | undefined> {
    const stored = await this.#calls.on(
      slot,
      (id) => this.#store.getSlot(id),
      () => undefined,
    );
    return stored && toSlot(stored);
  }

  async listSlots(): Promise<Slot[]> {
    return (await this.#calls.take(() => this.#store.listSlots())).map(toSlot);
  }

  /** Its buffer is its own, as `new Blob` asks. */
  async loadThumbnail(
    slot: SlotOrId,
    options: { version?: number } = {},
  ): Promise<ReturnType<Uint8Array['slice']> | undefined> {
    const version = checkVersion(checkOptions(options, ['version']).version);
    const image = await this.#calls.on(
      slot,
      (id) => this.#store.thumbnail(id, { version }),
      () => undefined,
    );
    return image && new Uint8Array(image);
  }

  /** `finish` runs before any later call that must wait for this one. */
  #save<Result>(
    target: SaveTarget,
    objects: Objects,
    options: Taken<SaveOptions>,
    finish: (result: SaveResult) => Result | Promise<Result>,
    migrate?: Migrate,
  ): Promise<Result> {
    const hasDataVersion = target.kind !== 'id' || (target.id !== SETTINGS && target.id !== CONFIG);
    const request: SaveRequest = {
      target,
      objects,
      change: { ...toChange(options), replace: Boolean(options.replace), base: checkVersion(options.expectedVersion) },
      dataVersion: hasDataVersion ? this.#versions.current : undefined,
      isThumbnailPending: options.readThumbnail !== undefined,
    };
    const saving = this.#calls.write(options, target.kind !== 'id', async ({ thumbnail }) => {
      request.change.thumbnail = thumbnail;
      request.isThumbnailPending = false;
      return finish(await commitSave(this.#store, request, this.#versions.steps, migrate));
    });
    const protectedSaving = this.#journal?.protect(request, saving, options.readThumbnail?.blob) ?? saving;
    this.#host.track(protectedSaving, this.#journal !== undefined);
    return protectedSaving;
  }

  /** Undefined removes an object. Returns the new version's number. */
  async save(slot: SlotOrId, objects: Objects, options: Taken<SaveOptions>, migrate?: Migrate): Promise<number> {
    const name = getSlotName(slot);
    const target: SaveTarget = name === undefined ? { kind: 'id', id: getSlotId(slot) } : { kind: 'name', name };
    return this.#save(target, objects, options, ({ version }) => version, migrate);
  }

  async autosave(objects: Objects, options: Taken<AutosaveOptions>): Promise<Slot> {
    const getSlot = async ({ id }: SaveResult) => toSlot((await this.#store.getSlot(id)) ?? throwMissing(id));
    // The name is that of the rotation, and not of the slot.
    return this.#save(createAutosaveTarget(options), objects, { ...options, name: undefined, replace: true }, getSlot);
  }

  /** With the migrations that it needs, and then with all objects. `mayLack` if an unknown name is an empty slot. */
  read(place: SlotOrId | Apart, { version, only, mayLack }: { version?: number; only?: string; mayLack?: boolean }) {
    const stepsOf = (info: VersionInfo) => (isApart(place) ? [] : pendingSteps(this.#versions, info));
    const read = async (id: string): Promise<{ steps: number[]; objects: Encoded }> => {
      const { info, objects } = await this.#store.read(id, {
        version: checkVersion(version),
        pick: (name, its) => only === undefined || name === only || stepsOf(its).length > 0,
      });
      return { steps: stepsOf(info), objects };
    };
    return this.#calls.onPlace(place, read, mayLack ? () => ({ steps: [], objects: new Map() }) : undefined);
  }

  async saveApart(place: Apart, objects: Objects): Promise<void> {
    const id = place === TEMPLATE || place === CONFIG ? place : SETTINGS;
    await this.#save({ kind: 'id', id }, objects, { replace: place === TEMPLATE }, () => {});
  }

  /** Gives a slot the template's objects, as a new version, whose number it returns. */
  async resetSlot(slot: SlotOrId): Promise<number> {
    return this.#calls.tracked(this.#calls.on(slot, (id) => resetSlot(this.#store, id, this.#refuseNewer)));
  }

  /** Newest first. */
  async history(slot: SlotOrId | Apart): Promise<Version[]> {
    const versions = await this.#calls.onPlace(slot, (id) => this.#store.history(id));
    return versions.map(({ damage, ...version }) => ({
      ...version,
      ...(damage && { damage: formatProblem(damage) }),
      time: new Date(version.time),
    }));
  }

  /** Makes an earlier version current, as a new version, whose number it returns. Also repairs a damaged slot. */
  async restore(slot: SlotOrId | Apart, version: number): Promise<number> {
    requireVersion(version);
    return this.#calls.tracked(this.#calls.onPlace(slot, (id) => this.#store.restore(id, version, this.#refuseNewer)));
  }

  /** Keeps a version for good. */
  async pin(slot: SlotOrId, version: number, label = ''): Promise<void> {
    checkText('label', label);
    requireVersion(version);
    await this.#calls.tracked(this.#calls.on(slot, (id) => this.#store.pin(id, version, { pinned: true, label })));
  }

  async unpin(slot: SlotOrId, version: number): Promise<void> {
    requireVersion(version);
    await this.#calls.tracked(this.#calls.on(slot, (id) => this.#store.pin(id, version, { pinned: false, label: '' })));
  }

  /** Thins a slot's history now. Saves do so by themselves, every few versions. */
  async prune(slot: SlotOrId): Promise<void> {
    await this.#calls.on(slot, (id) => this.#store.prune(id));
  }

  /** Moves a slot to the trash. */
  async deleteSlot(slot: SlotOrId): Promise<void> {
    await this.#calls.tracked(this.#calls.on(slot, (id) => this.#store.deleteSlot(id)));
  }

  /** Newest first. */
  async listTrash(): Promise<TrashedSlot[]> {
    const entries = await this.#calls.take(() => this.#store.listTrash());
    return entries.map(({ slot, deleted }) => ({ ...toSlot(slot), deleted: new Date(deleted) }));
  }

  /** Returns the slot's id, which is its old one unless a folder was copied into that place. */
  async undeleteSlot(slot: SlotOrId): Promise<number> {
    return Number(await this.#calls.inTrash([slot], ([entry]) => this.#store.undelete(entry as string)));
  }

  /** Removes these slots from the trash for good, by default all. */
  async emptyTrash(slots?: SlotOrId[]): Promise<void> {
    await this.#calls.inTrash(slots ?? [], (entries) => this.#store.emptyTrash(slots && entries));
  }

  /** `write` takes the bytes part by part. */
  async exportSlots(
    slots: SlotOrId[] | undefined,
    options: ExportOptions,
    write: (part: AsyncIterable<Uint8Array>) => Promise<void>,
  ) {
    if (slots !== undefined && !Array.isArray(slots)) throw wrongArgument(msg('slots must be an array.'));
    const ids = slots && (await Promise.all(slots.map((slot) => this.#calls.on(slot, async (id) => id))));
    await this.#calls.take(() =>
      write(
        this.#store.exportStream(ids, { ...options, onSkip: createSkipReporter(ids, formatNotes(options.onSkip)) }),
      ),
    );
  }

  async exportParts(slots: SlotOrId[] | undefined, options: ExportOptions): Promise<Uint8Array[]> {
    const parts: Uint8Array[] = [];
    await this.exportSlots(slots, options, async (stream) => {
      for await (const part of stream) parts.push(part);
    });
    return parts;
  }

  async importSlots(source: ByteSource, options: ImportOptions): Promise<Slot[]> {
    const own = {
      password: options.password ?? this.#password,
      checkSlot: this.#refuseNewer,
    };
    const onSkip = formatNotes(options.onSkip);
    const add = async () => {
      const { importFrom } = await import('../import.ts');
      const checkJson = await this.#host.loadCheckJson?.();
      const before = await this.#store.listSlots();
      const added = await importFrom(this.#store, source, { ...options, ...own, checkJson, onSkip });
      reportDuplicateNames(before, added, onSkip);
      return added.map(toSlot);
    };
    return this.#calls.tracked(this.#calls.take(add, true));
  }

  /** Sets or changes the password in place, with all history, or removes it with `null`. */
  async setPassword(password: string | null, job: Job = {}): Promise<void> {
    if (password !== null) checkPassword(password);
    checkOptions(job, ['signal', 'onProgress']);
    await this.#calls.tracked(this.#calls.take(() => this.#store.setPassword(password ?? undefined, job)));
    this.#password = password ?? undefined;
    await this.#journal?.createKey();
  }

  /** Reads every version and checks it. */
  async verify(job: Job = {}): Promise<VerifyReport> {
    checkOptions(job, ['signal', 'onProgress']);
    const report = await this.#calls.take(() => this.#store.verify(job));
    return { ...report, problems: report.problems.map(formatProblem), notices: report.notices.map(withFormattedText) };
  }

  /** Waits for the saves that were called. */
  async close(): Promise<void> {
    await this.#calls.take(() => this.#store.close());
    await this.#journal?.close();
  }
}
