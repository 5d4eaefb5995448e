import { writeFile } from 'atomically';
import { createTranslator, type Translator } from '../../shared/messages/format.ts';
import type { Language } from '../../shared/messages/languages.ts';
import { loadCatalog } from '../../shared/messages/load.ts';
import { STATE } from '../../shared/state/definitions.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import { openSaves } from '../index.ts';
import { addLink, addTable } from '../games/tables/config.ts';
import { Store } from '../store/index.ts';
import { itemsCsv } from './content.ts';
import { Journey } from './journey.ts';
import { BEGAN, playThrough } from './playthrough.ts';

async function addSaves(root: string, t: Translator): Promise<void> {
  const now = Date.now();
  const journey = new Journey(t, new Date(now - BEGAN));
  const saves = await openSaves(root);
  try {
    // Not published as a game's code would, so that the Story page can be tried too.
    await saves.saveConfig(STATE, journey.story.definitions);
    await saves.saveTemplate(journey.objects);
    await saves.saveSetting('audio', { music: 0.6, effects: 0.85, muted: false });
    await saves.saveSetting('display', {
      width: 1920,
      height: 1080,
      fullScreen: true,
      subtitles: t('en', { context: 'language tag' }),
    });
    await saves.saveSetting('keys', { jump: 'Space', lantern: 'F', map: 'M' });
  } finally {
    await saves.close();
  }
  const store = await Store.open(root);
  await playThrough(store, journey, t, now).finally(() => store.close());
}

async function addItems(catalog: Catalog, entry: CatalogEntry, t: Translator): Promise<void> {
  const file = catalog.getFilePath(entry.id, 'items.csv');
  await writeFile(file, itemsCsv(t));
  const game = await catalog.open(entry);
  try {
    const table = await addTable(catalog, entry.id, game, file);
    for (const pattern of ['/player/bag/*/itemId', '/player/weapon']) {
      await addLink(game, { pattern, by: 'value', table, column: 'name' });
    }
  } finally {
    await game.close();
  }
}

/** Makes a small game to try the app on, whole or not at all, and gives its id. */
export async function createDemo(catalog: Catalog, language: Language): Promise<string> {
  await loadCatalog(language);
  const t = createTranslator(language);
  const entry = await catalog.create(t('Ember Road'));
  try {
    await addSaves(catalog.getSaveDirectory(entry), t);
    await addItems(catalog, entry, t);
    return entry.id;
  } catch (error) {
    await catalog.purge(entry.id);
    throw error;
  }
}
