/** Each language's own name, by its BCP 47 tag. Every language but English has a catalog, `<tag>.po`. */
export const LANGUAGES = {
  en: 'English',
  zh: '简体中文',
  ja: '日本語',
  ru: 'Русский',
  es: 'Español',
} as const;

/** Accented and lengthened English, which exposes clipped and unextracted text. `--lang=en-XA` selects it. */
export const PSEUDO_LANGUAGE = 'en-XA';

export type Language = keyof typeof LANGUAGES | typeof PSEUDO_LANGUAGE;

export const LANGUAGE_TAGS = Object.keys(LANGUAGES) as (keyof typeof LANGUAGES)[];

/** The first supported language among the BCP 47 `tags`, or English. */
export function matchLanguage(tags: readonly string[]): Language {
  for (const tag of tags) {
    if (tag === PSEUDO_LANGUAGE) return tag;
    const subtags = `${tag.toLowerCase().replaceAll('_', '-')}-`;
    // Sorted, so that a regional catalog such as `pt-BR` wins over `pt`.
    const language = LANGUAGE_TAGS.toSorted().findLast((supported) =>
      subtags.startsWith(`${supported.toLowerCase()}-`),
    );
    if (language) return language;
  }
  return 'en';
}
