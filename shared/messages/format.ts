import { getCatalogKey } from './catalog-key.ts';
import { formatPattern } from './icu.ts';
import type { Language } from './languages.ts';
import type { FormattedText, Message, MessageValue, MessageValues, Text } from './text.ts';

/** Translations in ICU MessageFormat, by `getCatalogKey`. */
export type Catalog = Record<string, string>;

const catalogs: Partial<Record<Language, Catalog>> = {};

export function addCatalog(language: Language, catalog: Catalog): void {
  catalogs[language] = { ...catalogs[language], ...catalog };
}

function formatValue(value: MessageValue, language: Language): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (!Array.isArray(value)) return formatText(value as Text, language);
  const items = value.map((item: MessageValue) => String(formatValue(item, language)));
  return new Intl.ListFormat(language, { style: 'narrow' }).format(items);
}

function formatMessage(pattern: string, { values }: Message, language: Language): string {
  if (!values && !/[{']/.test(pattern)) return pattern;
  const formatted = Object.entries(values ?? {}).map(([name, value]) => [name, formatValue(value, language)]);
  return formatPattern(pattern, Object.fromEntries(formatted), language);
}

/** Falls back to English where this thread has no translation of `text` in `language`. */
export function formatText(text: Text, language: Language = 'en'): string {
  if ('id' in text) {
    const translation = catalogs[language]?.[getCatalogKey(text.id, text.values?.context as string | undefined)];
    if (translation !== undefined) return formatMessage(translation, text, language);
  }
  if ('en' in text) return language === 'zh' ? text.zh : text.en;
  return formatMessage(text.id, text, language);
}

export type Translator = (id: string, values?: MessageValues) => string;

/** A function that formats at once. Name it `t`, so that `npm run messages` extracts its calls. */
export function createTranslator(language: Language): Translator {
  return (id, values) => formatText({ id, values }, language);
}

/** `text` with its `en` and `zh` forms, for the library's callers and for stored records. */
export function withFormattedText(text: Text): Text & FormattedText {
  return { ...text, en: formatText(text), zh: formatText(text, 'zh') };
}

export function getDistinctTexts(texts: readonly Text[]): Text[] {
  return [...new Map(texts.map((text) => [formatText(text), text])).values()];
}
