import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { TEMPLATE } from '../../../shared/model.ts';
import { createSkipReporter } from '../../../shared/saves/exports/skip-notes.ts';
import { importFrom } from '../../../shared/saves/import.ts';
import { openTaggedJson } from '../../formats/json/index.ts';
import { importedFile, Store, type StoredObject } from '../../store/index.ts';
import { resetSlot } from '../../../shared/saves/template.ts';
import { GameStorage } from '../game-storage.ts';
import type { Game, Job, NativeSaves, ObjectChanges } from '../game.ts';
import { newDocument, toSlotObjects, toStored, type OpenFile } from './store-document.ts';

function toObjects(changes: ObjectChanges): Map<string, StoredObject | undefined> {
  return new Map([...changes].map(([name, document]) => [name, document && toStored(name, document)]));
}

export async function setStorePassword({ native }: Game, password: string | undefined, job?: Job): Promise<void> {
  if (native) return native.setPassword(password, job);
  throw new SlotkeeperError(
    'not-a-store',
    msg("Only a store can be given a password. A linked game's files are the game's own."),
  );
}

function createNativeSaves(store: Store): NativeSaves {
  return {
    newObject: newDocument,
    getIdentity: () => store.identity(),
    findIdByUid: async (uid) => (await store.listSlots()).findLast((slot) => slot.uid === uid)?.id,

    async findIdByName(name) {
      const ids = (await store.listSlots()).flatMap((slot) => (name && slot.name === name ? Number(slot.id) : []));
      return ids.length > 0 ? String(Math.min(...ids)) : undefined;
    },

    async setThumbnail(slot, image) {
      await store.commit(slot, { reason: 'details', thumbnail: image ?? null });
    },

    async setTemplate(slot) {
      await store.overwrite(TEMPLATE, { slot }, { reason: 'edit', playTime: undefined, thumbnail: null });
    },

    isEncrypted: () => store.encrypted,
    setPassword: (password, job) => store.setPassword(password, job),
  };
}

/** `loadFormats` is called only for a slot that holds a foreign file. */
export async function openStoreGame(
  root: string,
  options: { password?: string; create?: boolean },
  loadFormats: () => Promise<OpenFile>,
): Promise<Game> {
  const store = await Store.open(root, { password: options.password, create: options.create, allowPlain: true });
  const storage = new GameStorage(store);
  const hasTemplate = async () => (await store.describe(TEMPLATE)).objects.length > 0;

  /** What is typed into a blank slot is meant for the game as it is today, and must not be migrated. */
  async function newestDataVersion(): Promise<number | undefined> {
    return (await store.listSlots()).reduce((most, slot) => Math.max(most, slot.dataVersion ?? 0), 0) || undefined;
  }

  return {
    kind: 'store',
    storage,
    native: createNativeSaves(store),

    listSlots: () => store.listSlots(),
    thumbnail: (slot) => store.thumbnail(slot),

    async createSlot(name) {
      const dataVersion = (await hasTemplate()) ? undefined : await newestDataVersion();
      return (await store.createSlot({ reason: 'create', details: { name }, dataVersion }, { slot: TEMPLATE })).id;
    },

    async duplicate(slot, { name, version }) {
      const details = name === undefined ? {} : { name };
      return (await store.createSlot({ reason: 'duplicate', details }, { slot, version })).id;
    },

    async saveAsNew(_from, base, changes, name) {
      const kept = [...base.objects].map(
        ([key, object]) => [key, changes.has(key) ? undefined : object.open()] as const,
      );
      const objects = toObjects(new Map([...kept, ...changes]));
      return (await store.createSlot({ reason: 'edit', details: { name }, objects, dataVersion: base.dataVersion })).id;
    },

    async setDetails(slot, details) {
      await store.commit(slot, { reason: 'details', details });
    },

    async read(slot, version, job) {
      const { info, objects } = await store.read(slot, { ...job, version });
      const hasFile = [...objects.values()].some(({ encoding }) => encoding !== 'cbor' && encoding !== 'json');
      return {
        version: info.version,
        id: info.versionId,
        uid: info.uid,
        dataVersion: info.dataVersion,
        objects: toSlotObjects(objects, hasFile ? await loadFormats() : undefined),
      };
    },

    async write(slot, base, changes) {
      return store.commit(slot, { reason: 'edit', base: base.id ?? base.version, objects: toObjects(changes) });
    },

    history: (slot) => store.history(slot),
    pin: (slot, version, mark) => store.pin(slot, version, mark),
    restore: (slot, version) => store.restore(slot, version),

    hasTemplate,
    reset: (slot) => resetSlot(store, slot),

    deleteSlot: (slot) => store.deleteSlot(slot),
    listTrash: () => store.listTrash(),
    undelete: (entry) => store.undelete(entry),
    emptyTrash: (entries) => store.emptyTrash(entries),

    exportTo: (file, slots, job) =>
      store.exportTo(file, slots, { ...job, onSkip: createSkipReporter(slots, job?.onSkip) }),

    async importFrom(file, job = {}) {
      const password = job.password ?? options.password;
      const dataVersion = job.dataVersion ?? (job.objects ? await newestDataVersion() : undefined);
      const how = { ...job, password, dataVersion, checkJson: openTaggedJson };
      const slots = await importFrom(store, importedFile(file), how);
      return slots.map(({ id }) => id);
    },

    verify: (job) => store.verify(job),
    dismissMeeting: (slot) => store.dismissMeeting(slot),
    close: () => storage.close(),
  };
}
