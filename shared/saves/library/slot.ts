import { withFormattedText } from '../../messages/format.ts';
import { msg, type FormattedText } from '../../messages/text.ts';
import { SETTINGS, TEMPLATE, type SlotSummary, type VersionSummary } from '../../model.ts';
import { wrongArgument } from '../../options.ts';
import { slotMissing } from '../errors.ts';
import { CONFIG, type StoredSlot, type StoredTrashEntry } from '../types.ts';
import { formatProblem, type Formatted } from './formatted.ts';

export interface Slot extends Omit<SlotSummary, 'id' | 'created' | 'updated'> {
  id: number;
  created: Date;
  updated: Date;
  damage?: Formatted<NonNullable<SlotSummary['damage']>>;
  notices?: FormattedText[];
}

/** A slot, its id or its name. */
export type SlotOrId = number | string | { readonly id: number };

/** What belongs to no slot, but has a history like one. */
export type Apart = '/settings' | '/template' | '/config';

export interface Version extends Omit<VersionSummary, 'time'> {
  time: Date;
  damage?: Formatted<NonNullable<VersionSummary['damage']>>;
}

export interface TrashedSlot extends Slot {
  deleted: Date;
}

type SortKey = number | string | bigint | boolean | Date | null | undefined;

export interface ListOptions {
  /** By default `updated`. */
  by?: 'updated' | 'created' | 'id' | ((slot: Slot) => SortKey);
  /** By default times descend and all else ascends. Ties go by id, in the same direction. */
  order?: 'asc' | 'desc';
}

/** Without the rest of a slot, which may hold what cannot be sent to another process. */
export function getSlotReference(slot: SlotOrId): number | string {
  const ref = typeof slot === 'object' ? slot?.id : slot;
  if (typeof ref === 'number' || (typeof ref === 'string' && ref && !isApart(ref))) return ref;
  if (ref === undefined || ref === null) throw slotMissing(String(ref));
  throw wrongArgument(msg('slot must be a slot, its id or its name.'));
}

/** A string is always a name, also one of digits that a player typed. */
export function getSlotName(slot: SlotOrId): string | undefined {
  const ref = getSlotReference(slot);
  return typeof ref === 'string' ? ref : undefined;
}

export function getSlotId(slot: SlotOrId): string {
  return String(getSlotReference(slot));
}

export function isApart(place: unknown): place is Apart {
  return place === SETTINGS || place === TEMPLATE || place === CONFIG;
}

export function throwMissing(name: string): never {
  throw slotMissing(`"${name}"`);
}

export function findTrashEntry(slot: SlotOrId, trash: StoredTrashEntry[]): string {
  const name = getSlotName(slot);
  return name === undefined
    ? getSlotId(slot)
    : (trash.find((entry) => entry.slot.name === name)?.entry ?? throwMissing(name));
}

export function toSlot(stored: StoredSlot): Slot {
  const { name, note, tags, playTime, size, version, dataVersion, hasThumbnail, facts, damage, notices } = stored;
  const [id, created, updated] = [Number(stored.id), new Date(stored.created), new Date(stored.updated)];
  const slot: Slot = { id, name, note, tags, created, updated, playTime, size, version, dataVersion, hasThumbnail };
  if (facts) slot.facts = facts;
  if (damage) slot.damage = formatProblem(damage);
  if (notices) slot.notices = notices.map(withFormattedText);
  return slot;
}

/** Slots without a key come last in either direction. */
export function sortSlots(slots: Slot[], { by = 'updated', order }: ListOptions): Slot[] {
  if (typeof by !== 'function' && !['updated', 'created', 'id'].includes(by)) {
    throw wrongArgument(msg("by must be 'updated', 'created', 'id' or a function."));
  }
  if (order !== undefined && order !== 'asc' && order !== 'desc') {
    throw wrongArgument(msg("order must be 'asc' or 'desc'."));
  }
  const keyed = slots.map((slot) => {
    const given = typeof by === 'function' ? by(slot) : slot[by];
    const key = given instanceof Date ? given.getTime() : (given ?? NaN);
    return { slot, key, absent: Number(Number.isNaN(key)) };
  });
  const sign = (order ? order === 'desc' : by === 'updated' || by === 'created') ? -1 : 1;
  keyed.sort((a, b) => a.absent - b.absent || sign * (a.key < b.key ? -1 : a.key > b.key ? 1 : a.slot.id - b.slot.id));
  return keyed.map(({ slot }) => slot);
}
