// Compiles the catalogs. `--update` first brings the PO files in line with the source; `--check` reports what is not.
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { LANGUAGE_TAGS } from '../../shared/messages/languages.ts';
import { compileProfiles } from '../compile-profiles.ts';
import { checkCatalog } from './check.ts';
import { compileCatalogs } from './compile.ts';
import { extractMessages, listSourceFiles } from './extract.ts';
import { getPoPath, readPoSource, updatePo } from './po.ts';

const { values: options } = parseArgs({ options: { update: { type: 'boolean' }, check: { type: 'boolean' } } });
const languages = LANGUAGE_TAGS.filter((language) => language !== 'en');
// The built-in profiles' labels are messages too.
await compileProfiles();
const messages = listSourceFiles().flatMap((file) => extractMessages(file));

for (const language of languages) {
  if (options.update) writeFileSync(getPoPath(language), await updatePo(readPoSource(language), messages, language));
  const errors = options.check ? await checkCatalog(readPoSource(language), messages, language) : [];
  for (const error of errors) console.error(error);
  if (errors.length > 0) process.exitCode = 1;
}
await compileCatalogs(messages, languages);
