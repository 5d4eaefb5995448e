// A running game holds slots by id, while a merge of two copies can move a slot and leave another in its place. For
// that game alone the two then trade ids, so that every id keeps the meaning that it had when the game first saw it.
import type { SlotId } from '../../model.ts';
import type { Backend } from '../backend.ts';
import { slotReplaced } from '../errors.ts';
import { Slot, type Context, type SlotIdMap } from './slot.ts';

export class HeldIds implements SlotIdMap {
  /** The store as the game sees it. */
  readonly backend: Backend;
  readonly #actual: Backend;
  readonly #uids = new Map<SlotId, string>();
  /** The store's id for each of the game's that differs. */
  readonly #places = new Map<SlotId, SlotId>();

  constructor(actual: Backend) {
    const shown = (id: SlotId) => this.#shown(id);
    this.#actual = actual;
    this.backend = {
      place: actual.place,
      placeOf: actual.placeOf?.bind(actual),
      read: (file) => actual.read(file),
      write: (file, bytes, options) => actual.write(file, bytes, options),
      ids: async (area) => {
        const ids = await actual.ids(area);
        return this.#places.size ? ids.map(shown).sort((a, b) => Number(a) - Number(b)) : ids;
      },
      slot: (id, area) => actual.slot(this.inStore(id), area),
      draft: async () => {
        const draft = await actual.draft();
        return { ...draft, publish: (wanted) => draft.publish(wanted && this.inStore(wanted)).then(shown) };
      },
      move: async (id, from) => {
        const moved = shown(await actual.move(this.inStore(id), from));
        // The game is told its new id, so the old one no longer leads to it.
        if (from === 'trash' && moved !== id) this.#uids.delete(id);
        return moved;
      },
      erase: (id) => actual.erase(this.inStore(id)),
      recordErased: actual.recordErased?.bind(actual),
      getDiskSpace: actual.getDiskSpace?.bind(actual),
      dropDrafts: () => actual.dropDrafts(),
      announce: () => actual.announce?.(),
      strays: () => actual.strays?.() ?? [],
      close: () => actual.close?.(),
    };
  }

  inStore(id: SlotId): SlotId {
    return this.#places.get(id) ?? id;
  }

  #shown(place: SlotId): SlotId {
    for (const [id, its] of this.#places) if (its === place) return id;
    return place;
  }

  hold(id: SlotId, uid: string): void {
    this.#uids.set(id, uid);
  }

  /** The store's id of a slot. Of several copies, one that was moved has the highest. */
  async #find(context: Context, uid: string): Promise<SlotId | undefined> {
    for (const area of ['saveData', 'trash'] as const) {
      for (const place of (await this.#actual.ids(area)).toReversed()) {
        const slot = new Slot(context, this.#shown(place), this.#actual.slot(place, area));
        if ((await slot.lastKnown()).uid === uid && (await slot.holdsOnly(uid))) return place;
      }
    }
    return undefined;
  }

  /** Is told whose folder a slot has found. True if it must look in another, which its id now leads to. */
  async follow(slot: Slot, found: string): Promise<boolean> {
    const held = this.#uids.get(slot.id);
    if (held === undefined) this.hold(slot.id, found);
    if (held === undefined || held === found) return false;
    const place = await this.#find(slot.context, held);
    if (place !== undefined) {
      const [other, former] = [this.#shown(place), this.inStore(slot.id)];
      if (other !== slot.id) this.hold(other, found);
      this.#places.set(other, former).set(slot.id, place);
      return true;
    }
    // Someone put another slot there, or the files of the move are still on their way. Only a look makes it the game's.
    if (slot.sessions || (await slot.versions()).some(({ manifest }) => manifest?.uid === held))
      throw slotReplaced(slot.id);
    this.hold(slot.id, found);
    return false;
  }
}
