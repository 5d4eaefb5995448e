import type { CatalogEntry } from '../../games/catalog/catalog.ts';
import { getSaveTime, surveyDirectory } from '../../games/linked-game/grouping/survey.ts';
import { SaveDirectory } from '../../games/linked-game/scan/save-directory.ts';
import { surveyReadable } from '../../games/linked-game/scan/unreadable-files.ts';
import { isStateSource } from '../../../shared/emulators.ts';

/** The icon of a title's newest save or, without one, the screenshot of its newest state. No history is opened. */
export async function readTitleIcon({ sources = [], corrections }: CatalogEntry): Promise<Uint8Array | undefined> {
  const listed = await new SaveDirectory(sources, { corrections }).relisted();
  const { folder, slots } = await surveyReadable(listed, surveyDirectory);
  const isState = (id: string) => isStateSource(folder.split(id).source);
  const ranked = [...slots.values()].sort((a, b) => +isState(a.id) - +isState(b.id) || getSaveTime(b) - getSaveTime(a));
  for (const slot of ranked) {
    const image = await slot.layout.thumbnail?.(folder, slot)?.();
    if (image) return image;
  }
  return undefined;
}
