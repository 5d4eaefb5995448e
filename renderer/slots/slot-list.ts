// Which slots the list shows, and in what order.
import type { Preferences } from '../../shared/ipc/desktop.ts';
import { SETTINGS, TEMPLATE, type SlotSummary } from '../../shared/model.ts';
import { getLocale, t } from '../app/words.ts';

export function slotName({ id, name }: Pick<SlotSummary, 'id' | 'name'>): string {
  if (id === SETTINGS || id === TEMPLATE) return id === SETTINGS ? t('Settings') : t('Template');
  return name && !(name === id && /^\d+$/.test(id)) ? name : t('Slot {id}', { id });
}

/** Times and sizes go from the greatest down, names and ids from the first on. Ties go by id, in the same direction. */
export function sortSlots(
  slots: readonly SlotSummary[],
  order: Preferences['order'],
  reversed: boolean,
): SlotSummary[] {
  const { compare } = new Intl.Collator(getLocale(), { numeric: true });
  const sorted = slots.toSorted((a, b) => {
    if (order === 'id') return compare(a.id, b.id);
    if (order === 'name') return compare(slotName(a), slotName(b)) || compare(a.id, b.id);
    return b[order] - a[order] || compare(b.id, a.id);
  });
  return reversed ? sorted.reverse() : sorted;
}

/** Chinese input methods type a full-width ＃ and full-width digits. */
const fold = (text: string) => text.normalize('NFKC').toLowerCase();

/** The slots whose name, note, id or tags hold every word, and those in `kept`. `#boss` finds a tag as the list shows it. */
export function filterSlots(slots: SlotSummary[], filter: string, kept: readonly string[] = []): SlotSummary[] {
  const words = fold(filter).split(/\s+/).filter(Boolean);
  if (words.length === 0) return slots;
  const keptIds = new Set(kept);
  return slots.filter((slot) => {
    const text = fold([slotName(slot), slot.note, slot.id, ...slot.tags.map((tag) => `#${tag}`)].join('\n'));
    return keptIds.has(slot.id) || words.every((word) => text.includes(word));
  });
}
