import { compileMessageOrThrow, type CompiledMessage } from '@lingui/message-utils/compileMessage';
import { getCatalogKey } from '../../shared/messages/catalog-key.ts';
import type { SourceMessage } from './extract.ts';
import { getPoKey, parsePo, updatePo } from './po.ts';

function listPlaceholders(compiled: CompiledMessage): string[] {
  return compiled.flatMap((token) => {
    if (typeof token === 'string') return [];
    const [name, type, choices] = token;
    const hasBranches = type === 'plural' || type === 'select' || type === 'selectordinal';
    const branches = hasBranches ? Object.values(choices as object).filter(Array.isArray) : [];
    return [name, ...branches.flatMap(listPlaceholders)];
  });
}

function checkPattern(pattern: string, { valueNames }: SourceMessage): string | undefined {
  try {
    const placeholders = listPlaceholders(compileMessageOrThrow(pattern));
    const missing = valueNames && placeholders.find((name) => !valueNames.includes(name));
    return missing && `has no value for {${missing}}`;
  } catch (error) {
    return `is invalid ICU MessageFormat (${(error as Error).message.split('\n')[0]})`;
  }
}

/** One line for each way in which `poSource` is stale, incomplete or invalid. */
export async function checkCatalog(poSource: string, messages: SourceMessage[], language: string): Promise<string[]> {
  const errors: string[] = [];
  if (poSource !== (await updatePo(poSource, messages, language))) {
    errors.push(`${language}.po is stale. Run: npm run messages`);
  }
  const catalog = await parsePo(poSource, language);
  const idsByKey = new Map<string, string>();
  for (const message of messages) {
    const { id, context, file } = message;
    const translation = catalog[getPoKey(message)]?.translation;
    const sourceError = checkPattern(id, message);
    const translationError = translation ? checkPattern(translation, message) : 'is missing';
    if (sourceError) errors.push(`${file}: "${id}" ${sourceError}`);
    else if (translationError) errors.push(`${file}: the ${language} translation of "${id}" ${translationError}`);
    const key = getCatalogKey(id, context);
    const other = idsByKey.get(key) ?? id;
    if (other !== id) errors.push(`${file}: "${id}" has the catalog key of "${other}". Give it a context`);
    idsByKey.set(key, id);
  }
  return errors;
}
