import { app } from 'electron';
import { matchLanguage, type Language } from '../../shared/messages/languages.ts';
import type { PreferencesFile } from './preferences.ts';

/** The first of the user's languages that the app speaks. `--lang` wins over the system's. */
function systemLanguage(): Language {
  const tags = [app.commandLine.getSwitchValue('lang'), ...app.getPreferredSystemLanguages(), app.getLocale()];
  return matchLanguage(tags);
}

export function getPreferredLanguage({ values: { language } }: PreferencesFile): Language {
  return language === 'system' ? systemLanguage() : language;
}
