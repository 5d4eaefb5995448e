// What a search text means in English, in Chinese and in the user's language.
import {
  LEVEL_WORDS,
  LOCATION_WORDS,
  PLAY_TIME_WORDS,
  PRIMARY_MONEY_WORDS,
  splitWords,
} from '../../../shared/field-words.ts';
import { formatText } from '../../../shared/messages/format.ts';
import type { Language } from '../../../shared/messages/languages.ts';
import { loadCatalog } from '../../../shared/messages/load.ts';
import { msg, type Text } from '../../../shared/messages/text.ts';
import { STANDARD_FIELD_LABELS } from '../../../shared/slot-fields.ts';

export interface SynonymGroup {
  /** Their translations select the group, so a new language needs no words of its own. */
  labels: readonly Text[];
  words: readonly string[];
}

const SYNONYM_GROUPS: readonly SynonymGroup[] = [
  { labels: [STANDARD_FIELD_LABELS.money, msg('Gold')], words: PRIMARY_MONEY_WORDS },
  { labels: [STANDARD_FIELD_LABELS.playTime], words: PLAY_TIME_WORDS },
  { labels: [STANDARD_FIELD_LABELS.location], words: LOCATION_WORDS },
  { labels: [STANDARD_FIELD_LABELS.level], words: LEVEL_WORDS },
  { labels: [msg('Health'), msg('HP')], words: splitWords('health hp hitpoints life 生命 生命值 血量') },
  { labels: [msg('MP')], words: splitWords('mana mp magic 魔力 法力') },
  { labels: [msg('Experience')], words: splitWords('experience exp xp 经验 经验值 經驗') },
  { labels: [msg('Energy')], words: splitWords('stamina energy 体力 體力 精力') },
  { labels: [msg('Inventory'), msg('Items')], words: splitWords('inventory items backpack bag 背包 物品 道具') },
];

/** English and Chinese match whichever `language` the user has chosen. */
export const listSearchLanguages = (language: Language = 'en') => [...new Set<Language>(['en', 'zh', language])];

export async function loadSearchCatalogs(language?: Language): Promise<void> {
  await Promise.all(listSearchLanguages(language).map((tag) => loadCatalog(tag)));
}

/** `name` in lower case, in each language that is searched. */
export function listTranslations(name: string | Text, language?: Language): string[] {
  if (typeof name === 'string') return [name.toLowerCase()];
  return listSearchLanguages(language).map((tag) => formatText(name, tag).toLowerCase());
}

export function equalsName(name: string | Text, text: string, language?: Language): boolean {
  return listTranslations(name, language).includes(text.toLowerCase());
}

/** The group that has `text` as the translation of a label, or else as a word. */
export function findSynonymGroup(text: string, language?: Language): SynonymGroup | undefined {
  const bareText = text.toLowerCase().replaceAll(' ', '');
  return (
    SYNONYM_GROUPS.find(({ labels }) => labels.some((label) => equalsName(label, text, language))) ??
    SYNONYM_GROUPS.find(({ words }) => words.includes(bareText))
  );
}

/** The English labels that `text` translates. An engine lists its labels' synonyms in English. */
export function listEnglishLabels(text: string, language?: Language): string[] {
  const labels = SYNONYM_GROUPS.flatMap((group) => group.labels);
  return labels.filter((label) => equalsName(label, text, language)).map((label) => formatText(label));
}
