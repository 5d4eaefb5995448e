import { withLocation } from '../errors.ts';
import { MAX_BYTES, tooLarge } from '../limits.ts';
import { msg, type Text } from '../messages/text.ts';
import { SETTINGS, TEMPLATE } from '../model.ts';
import { containsGraphJson, untagGraph } from '../values/graph-json.ts';
import { wrongArgument } from '../options.ts';
import { discardSlot } from './discard-slot.ts';
import { jsonText, parseJson } from './encoding/json.ts';
import { decodeGraph, encodeValues } from './encoding/values.ts';
import { openExport, startsLikeExport, type ExportedSlot } from './exports/read.ts';
import type { Store } from './store.ts';
import type { ByteSource, Job, StoredObject, StoredSlot } from './types.ts';

export interface ImportOptions extends Job {
  password?: string;
  /** Is told of each thing that is left out, or that arrives under another id. */
  onSkip?(note: Text): void;
  /** A JSON file holds a slot's objects by name, and not one object. */
  objects?: boolean;
  /** Of a JSON file. */
  dataVersion?: number;
  /** Throws to refuse the file. */
  checkSlot?(slot: ExportedSlot): void;
  /** Throws with the line and column, which `JSON.parse` does not give. */
  checkJson?(bytes: Uint8Array): void;
}

function checkObject(object: StoredObject, { checkJson }: ImportOptions): void {
  if (object.encoding === 'json' && checkJson) checkJson(object.bytes);
  else decodeGraph(object, { untrusted: true });
}

/** Plain JSON is kept as it is, so that no key moves and no number is spelt anew. */
async function objectsInJson(source: ByteSource, name: string, options: ImportOptions) {
  if (source.size > MAX_BYTES) throw tooLarge();
  const object: StoredObject = { encoding: 'json', bytes: await source.read(0, source.size) };
  checkObject(object, options);
  const text = jsonText(object.bytes);
  if (!options.objects && !containsGraphJson(text)) return new Map([[name, object]]);
  const value = untagGraph(parseJson(text));
  if (!options.objects) return encodeValues([[name, value]]);
  if (value && Object.getPrototypeOf(value) === Object.prototype) return encodeValues(Object.entries(value));
  throw wrongArgument(msg("The JSON must be an object that holds a slot's objects by name."));
}

async function importJson(store: Store, source: ByteSource, options: ImportOptions): Promise<StoredSlot> {
  const name = source.name.replace(/^.*[\\/]/, '').replace(/(?<=.)\.[^.]*$/, '');
  const objects = await objectsInJson(source, name, options).catch((error: unknown) => {
    throw withLocation(source.name, error);
  });
  options.signal?.throwIfAborted();
  return store.createSlot({ reason: 'import', details: { name }, objects, dataVersion: options.dataVersion });
}

function keptOwn(place: string, names: string[]): Text {
  if (place === TEMPLATE) return msg('The template was skipped: this game has its own.');
  return place === SETTINGS
    ? msg('These settings were skipped, since this game has its own: {names}.', { names })
    : msg("These parts of the game's config were skipped, since this game has its own: {names}.", { names });
}

/** Settings and config gain what they lack. A template is one whole, and is taken only where there is none. */
async function fillGaps(store: Store, exported: ExportedSlot, { onSkip }: ImportOptions): Promise<void> {
  const { id, info } = exported;
  const { objects, dataVersion } = await exported.load();
  let skipped: string[] = [];
  await store.commit(id, (current) => {
    const own = new Map(current.objects.map(({ name, digest }) => [name, digest]));
    const isTaken = (name: string) => own.has(name) || (id === TEMPLATE && own.size > 0);
    skipped = info.objects
      .filter(({ name, digest }) => isTaken(name) && own.get(name) !== digest)
      .map(({ name }) => name);
    const added = new Map([...objects].filter(([name]) => !isTaken(name)));
    const meta = current.meta ?? info.meta;
    return {
      reason: 'import',
      objects: added,
      dataVersion: added.size ? dataVersion : undefined,
      meta,
      skipUnchanged: true,
    };
  });
  if (skipped.length) onSkip?.(keptOwn(id, skipped));
}

/**
 * Adds the slots of an export, or one slot for a JSON file. All of the file is checked before anything is written,
 * and a failure takes back the slots that were added.
 */
export async function importFrom(store: Store, source: ByteSource, options: ImportOptions = {}): Promise<StoredSlot[]> {
  if (!(await startsLikeExport(source))) return [await importJson(store, source, options)];
  const { password, signal, onProgress, onSkip } = options;
  const check = (object: StoredObject) => checkObject(object, options);
  const found = await openExport(source, store.platform, { password, signal, onProgress, check });
  try {
    for (const exported of found) options.checkSlot?.(exported);
  } catch (error) {
    throw withLocation(source.name, error);
  }
  const slots = found.filter(({ id, history }) => !id.startsWith('/') && !history?.isDeleted);
  const present = [...(await store.listSlots()), ...(await store.listTrash()).map(({ slot }) => slot)];
  const taken = new Set(present.map(({ id }) => id));
  // One slot that joins a game is a newcomer there, and takes no id that a deleted slot once had.
  const keepId = found.length > 1 || taken.size === 0;
  const made = new Map<ExportedSlot, StoredSlot>();
  try {
    // A setting may name a slot by its id, so those whose id is free take it before the others get new ones.
    for (const exported of slots.toSorted((a, b) => Number(taken.has(a.id)) - Number(taken.has(b.id)))) {
      signal?.throwIfAborted();
      made.set(exported, await store.importSlot(exported, { keepId }));
    }
    for (const exported of found) if (exported.id.startsWith('/')) await fillGaps(store, exported, options);
  } catch (error) {
    for (const { id } of made.values()) await discardSlot(store, id).catch(() => {});
    throw error;
  }
  return slots.map((exported) => {
    const slot = made.get(exported) as StoredSlot;
    if (keepId && slot.id !== exported.id && /^\d+$/.test(exported.id)) {
      onSkip?.(
        msg('Slot {id} of the file is slot {otherId} here, since its id is taken.', {
          id: exported.id,
          otherId: slot.id,
        }),
      );
    }
    return slot;
  });
}
