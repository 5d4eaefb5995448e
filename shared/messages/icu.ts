// The only module that runs Lingui. The library's build bundles it, so a game installs no package for it.
import { setupI18n, type I18n } from '@lingui/core';
import { compileMessageOrThrow } from '@lingui/message-utils/compileMessage';

const formatters = new Map<string, I18n>();

function getFormatter(locale: string): I18n {
  const formatter = formatters.get(locale) ?? setupI18n({ locale, messages: { [locale]: {} } });
  formatters.set(locale, formatter);
  return formatter;
}

/** Lingui decodes `\uXXXX` and `\xXX` in its result, which would alter a path such as `C:\xdefiant`. */
export const escapeBackslashes = (text: string) => text.replaceAll('\\', '\\u005c');

/** Formats an ICU MessageFormat `pattern`. Strings in `values` appear unchanged. */
export function formatPattern(pattern: string, values: Record<string, unknown>, locale: string): string {
  const formatter = getFormatter(locale);
  if (!Object.hasOwn(formatter.messages, pattern)) {
    formatter.load(locale, { [pattern]: compileMessageOrThrow(escapeBackslashes(pattern)) });
  }
  const escaped = Object.entries(values).map(([name, value]) => [
    name,
    typeof value === 'string' ? escapeBackslashes(value) : value,
  ]);
  return formatter._(pattern, Object.fromEntries(escaped));
}
