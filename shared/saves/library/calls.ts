import { hasCode, SlotkeeperError } from '../../errors.ts';
import { msg, type Text } from '../../messages/text.ts';
import { DamageError } from '../errors.ts';
import type { Store } from '../store.ts';
import type { StoredSlot } from '../types.ts';
import { toChange, type SlotChange, type SlotOptions, type Taken } from './arguments.ts';
import { findTrashEntry, getSlotId, isApart, throwMissing, getSlotName, type Apart, type SlotOrId } from './slot.ts';

/** Thrown in place of a call's answer from a window that is gone. */
export const WINDOW_CLOSED = 'window-closed';

/** Of several, the oldest, so that a copy does not take the name over. */
export function slotNamed(slots: StoredSlot[], name: string): StoredSlot | undefined {
  return slots.find((slot) => slot.name === name);
}

/** A game that imports a "quicksave" beside its own, and loads by that name, gets only one of them. */
export function reportDuplicateNames(own: StoredSlot[], added: StoredSlot[], tell?: (note: Text) => void): void {
  for (const { id, name } of added) {
    if (!name || !slotNamed(own, name)) continue;
    tell?.(
      msg('The file\'s "{name}" is slot {id} here. Another slot has that name, so load it by its id.', { name, id }),
    );
  }
}

/** Undefined only if it is certain that no slot has the name: one with no readable manifest may have had any. */
export async function findNamed(store: Store, name: string): Promise<StoredSlot | undefined> {
  const slots = await store.listSlots();
  const named = slotNamed(slots, name);
  const { id, version = 0, damage } = slots.find((slot) => slot.damage && !slot.created) ?? {};
  if (named || !id || !damage) return named;
  const text = msg(
    'The name of slot {id} cannot be read, so it may be "{name}". Delete that slot, or save under this name anew. {text}',
    { id, name, text: damage.text },
  );
  throw damage.code === 'damaged'
    ? new DamageError(id, version, text, undefined)
    : new SlotkeeperError(damage.code, text);
}

/** Keeps a game's calls in their order, although some must find a slot or read a Blob before they reach the store. */
export class Calls {
  readonly #store: Store;
  readonly #track: (write: Promise<unknown>) => void;
  #gate: Promise<unknown> = Promise.resolve();
  #queued = 0;

  constructor(store: Store, track: (write: Promise<unknown>) => void) {
    this.#store = store;
    this.#track = track;
  }

  /** Starts at once, unless an earlier call `holds` the later ones until it is done. */
  take<Result>(work: () => Promise<Result>, holds = false): Promise<Result> {
    if (!holds && !this.#queued) return work();
    const start = async () => ({ result: work() });
    const started = this.#queued++ ? this.#gate.then(start) : start();
    const result = started.then((running) => running.result);
    const pass = () => this.#queued--;
    this.#gate = (holds ? result : started).then(pass, pass);
    return result;
  }

  /** `absent` answers for a name that no slot has. */
  on<Result>(slot: SlotOrId, work: (id: string) => Promise<Result>, absent?: () => Result): Promise<Result> {
    const name = getSlotName(slot);
    const id = name === undefined ? getSlotId(slot) : undefined;
    return this.take(async () => {
      const found = id ?? (await findNamed(this.#store, name as string))?.id;
      return found === undefined ? (absent ?? throwMissing)(name as string) : work(found);
    }, id === undefined);
  }

  onPlace<Result>(place: SlotOrId | Apart, work: (id: string) => Promise<Result>, absent?: () => Result) {
    return isApart(place) ? this.take(() => work(place)) : this.on(place, work, absent);
  }

  tracked<Result>(write: Promise<Result>): Promise<Result> {
    this.#track(write);
    return write;
  }

  /** Runs `work` in its turn, with the thumbnail's bytes. It goes on without the Blob of a window that has closed. */
  write<Result>(options: Taken<SlotOptions>, holds: boolean, work: (change: SlotChange) => Promise<Result>) {
    const change = toChange(options);
    const reading = options.readThumbnail?.();
    reading?.catch(() => {});
    async function run(): Promise<Result> {
      if (!reading) return work(change);
      const thumbnail = await reading.catch((error: unknown) => {
        if (!hasCode(error, WINDOW_CLOSED)) throw error;
        console.warn('Slotkeeper: a save has no thumbnail, because its window closed before the Blob was read.');
        return null;
      });
      return work({ ...change, thumbnail });
    }
    return this.take(run, holds || reading !== undefined);
  }

  /** A name stands for the last slot that was deleted under it. */
  inTrash<Result>(slots: SlotOrId[], work: (entries: string[]) => Promise<Result>): Promise<Result> {
    const byName = slots.some((slot) => getSlotName(slot) !== undefined);
    const find = async () => {
      const trash = byName ? await this.#store.listTrash() : [];
      return work(slots.map((slot) => findTrashEntry(slot, trash)));
    };
    return this.tracked(this.take(find, byName));
  }
}
