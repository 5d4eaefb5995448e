import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatter } from '@lingui/format-po';
import { generateMessageId } from '@lingui/message-utils/generateMessageId';
import { projectDirectory, type SourceMessage } from './extract.ts';

/** Without origins, a catalog changes only when a message does. */
const poFormat = formatter({ origins: false });

export type PoCatalog = Awaited<ReturnType<typeof poFormat.parse>>;

export const getPoPath = (language: string): string => join(projectDirectory, `shared/messages/${language}.po`);

export const getPoKey = ({ id, context }: Pick<SourceMessage, 'id' | 'context'>): string =>
  generateMessageId(id, context);

export function readPoSource(language: string): string {
  return existsSync(getPoPath(language)) ? readFileSync(getPoPath(language), 'utf8') : '';
}

export async function parsePo(source: string, language: string): Promise<PoCatalog> {
  return poFormat.parse(source, { locale: language, sourceLocale: 'en', filename: getPoPath(language) });
}

/** The PO source with exactly `messages`, sorted, keeping the header and the translations of `existing`. */
export async function updatePo(existing: string, messages: SourceMessage[], language: string): Promise<string> {
  const previous = await parsePo(existing, language);
  const getSortKey = ({ id, context = '' }: SourceMessage) => `${id}\0${context}`;
  const sorted = messages.toSorted((left, right) => (getSortKey(left) < getSortKey(right) ? -1 : 1));
  const catalog: PoCatalog = {};
  for (const message of sorted) {
    const key = getPoKey(message);
    catalog[key] = { translation: '', ...previous[key], message: message.id, context: message.context };
  }
  return poFormat.serialize(catalog, { locale: language, sourceLocale: 'en', filename: getPoPath(language), existing });
}
