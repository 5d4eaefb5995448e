import { loaders } from './compiled/loaders.ts';
import { addCatalog } from './format.ts';
import type { Language } from './languages.ts';

const loadedLanguages = new Set<Language>();

/** Loads all messages of `language` into this thread. The library's entries load only their own instead. */
export async function loadCatalog(language: Language): Promise<void> {
  if (language === 'en' || loadedLanguages.has(language)) return;
  addCatalog(language, (await loaders[language]()).default);
  loadedLanguages.add(language);
}
