// What the game's own load screen would say of its slots.
import { PICTURE } from '../../../../shared/link.ts';
import type { SlotId } from '../../../../shared/model.ts';
import type { SlotFacts } from '../../../../shared/slot-fields.ts';
import { isBackup } from '../../../engines/generic/companions.ts';
import type { FoundSlot } from '../../../engines/layout.ts';
import type { FieldDefinitions } from '../../../profiles/schema.ts';
import type { SaveDirectory } from '../scan/save-directory.ts';
import { readSlotFacts } from './slot-facts.ts';
import { isListed, type LiveSlot } from './survey.ts';

const LONGEST_NAME = 120;
const LIKELY_MAIN = /^(save|game|main|world|level)[ _-]?(data|game|file)?\d*(\.\w+)?$/i;

type SlotDescription = SlotFacts & { name: string };

/** A save that cannot be read now keeps its plain name: that is for `verify` and the slot's notices to report. */
export async function describeSlot(
  folder: SaveDirectory,
  slot: LiveSlot,
  pins?: FieldDefinitions,
): Promise<SlotDescription> {
  if (!isListed(slot.id)) return { name: slot.name, playTime: slot.playTime };
  const engineFacts = await slot.layout.describe?.(folder, slot).catch(() => undefined);
  const facts = await readSlotFacts(folder, slot, getMainFile(slot), pins).catch((): SlotFacts => ({}));
  const addsToName = facts.name && !slot.layout.describe && !slot.name.startsWith(facts.name);
  const name = addsToName ? `${slot.name} · ${facts.name}` : engineFacts?.name;
  const playTime = [engineFacts?.playTime, slot.playTime, facts.playTime].find(
    (seconds = NaN) => seconds >= 0 && seconds < 2 ** 32,
  );
  return {
    ...facts,
    money: engineFacts?.money ?? facts.money,
    name: name?.replaceAll(/\s+/g, ' ').trim().slice(0, LONGEST_NAME) || slot.name,
    playTime: playTime && Math.floor(playTime),
  };
}

/** Slots that the game calls alike, such as a world and its copy, are told apart by their files' names. */
export async function describeSlots(folder: SaveDirectory, slots: Iterable<LiveSlot>, pins?: FieldDefinitions) {
  const described = new Map<SlotId, SlotDescription>();
  const byName = new Map<string, LiveSlot[]>();
  for (const slot of slots) {
    // Where the game's index gives the play time, listing reads no save unless the user pinned a field.
    const isIndexed = slot.playTime !== undefined && !slot.layout.describe && Object.keys(pins ?? {}).length === 0;
    const own = isIndexed ? { name: slot.name, playTime: slot.playTime } : await describeSlot(folder, slot, pins);
    described.set(slot.id, own);
    byName
      .set(own.name, byName.get(own.name) ?? [])
      .get(own.name)
      ?.push(slot);
  }
  for (const [name, alike] of byName) {
    if (alike.length < 2) continue;
    const namesDiffer = new Set(alike.map((slot) => slot.name)).size === alike.length;
    for (const slot of alike) {
      const plain = namesDiffer ? slot.name : slot.id;
      described.set(slot.id, { ...described.get(slot.id), name: plain.includes(name) ? plain : `${name} · ${plain}` });
    }
  }
  return described;
}

/** The object that a slot of several files opens on. A few objects of equal standing have none, and show together. */
export function getMainFile({ files, main, part }: FoundSlot): string | undefined {
  if (files.size < 2 || part) return undefined;
  if (main !== undefined && files.has(main)) return main;
  const names = [...files.keys()].filter((name) => !isBackup(name));
  const likely = names.find((name) => LIKELY_MAIN.test(name) && !PICTURE.test(name));
  if (likely || (names.length <= 8 && !names.some((name) => name.includes('/') || PICTURE.test(name)))) return likely;
  const rankOf = (name: string) => (PICTURE.test(name) ? 1000 : name.split('/').length);
  const sizeOf = (name: string) => files.get(name)?.size ?? 0;
  return names.sort((a, b) => rankOf(a) - rankOf(b) || sizeOf(b) - sizeOf(a))[0];
}
