import type { Command } from 'commander';
import { withLocation, SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { CONTENT_SEGMENT, type FieldCandidate, type SlotField } from '../../shared/slot-fields.ts';
import type { Edit, Node } from '../../shared/values/node.ts';
import { toPath, toPointer } from '../../shared/values/pointer.ts';
import { refuseRounding } from '../../shared/values/rounding.ts';
import { Draft } from '../games/editing/draft.ts';
import type { Game } from '../games/game.ts';
import type { FieldListing } from '../profiles/fields.ts';
import { slotCommand, versionNumber, withGame, type Options } from './game-command.ts';
import { formatBrief, print, printArray, printColumns, printResult, printWarning } from './output.ts';
import { getEnvironmentPassword } from './password.ts';

// Profiles and the catalog take longer to load than a command on a store does to run, so they are imported late.
const importCatalog = () => import('../games/catalog/catalog.ts');
const importFieldEdits = () => import('../profiles/field-edits.ts');
const importFieldLists = () => import('../games/fields/list-fields.ts');
const importSharing = () => import('../games/fields/sharing.ts');

export function addFieldCommands(program: Command): void {
  slotCommand(program, 'fields', "list a slot's fields: money, level, playTime, location and a profile's own")
    .option('--at <version>', 'read an earlier version', versionNumber)
    .action(withGame(printFields));

  const profile = program.command('profile').description("install, remove or try a game's profile");
  profile
    .command('add')
    .description('install a profile, or replace the one with its id')
    .argument('<file>', 'a YAML profile')
    .action(addProfile);
  profile
    .command('remove')
    .description('remove an installed profile, with the key and grouping that it gave its games')
    .argument('<id>', "the profile's id")
    .action(removeProfile);
  profile
    .command('check')
    .description("try a profile on a game's saves, and change nothing")
    .argument('<file>', 'a YAML profile')
    .argument('<folder>', "a game's save folder, or a listed game's name or id")
    .action(checkProfile);
}

/** Throws for a damaged version, whose fields would come from a copy that the game does not load. */
async function readFields(draft: Draft): Promise<FieldListing> {
  const { game, slot, base } = draft;
  const versions = game.files ? await game.history(slot) : [];
  const damage = versions.find(({ version }) => version === base.version)?.damage;
  if (damage) throw new SlotkeeperError('damaged', damage.text);
  const { loadFieldLister } = await importFieldLists();
  return (await loadFieldLister(game, base))(draft.document.root);
}

/** `target` is a field's id, or a pointer into a content, which is set as a field is. */
async function resolveField(draft: Draft, target: string): Promise<SlotField> {
  const { createContentField, getField } = await importFieldEdits();
  const { fields } = await readFields(draft);
  return target.startsWith('/') ? createContentField(draft.document.root, toPath(target)) : getField(fields, target);
}

export async function readFieldValue(draft: Draft, id: string): Promise<Node> {
  if (id.startsWith('/')) {
    const { getContentNode } = await import('../profiles/content/content.ts');
    return getContentNode(draft.document.root, toPath(id));
  }
  const { getFieldLeaf } = await importFieldEdits();
  return getFieldLeaf(draft.document.root, await resolveField(draft, id));
}

/** Sets a field and its copies, and describes the change. */
export async function setField(draft: Draft, id: string, text: string): Promise<string> {
  const { createFieldEdits, getFieldLeaf } = await importFieldEdits();
  const field = await resolveField(draft, id);
  const { document } = draft;
  const edits = createFieldEdits(document.root, field, text);
  refuseRounding(document, ...edits);
  draft.apply(...edits);
  const [pointer, before] = [toPointer(field.path), formatBrief(getFieldLeaf(document.root, field))];
  if (edits.length === 0) return `${pointer}: already ${before}`;
  return `${pointer}: ${before} → ${formatBrief(getFieldLeaf(draft.document.root, field))}`;
}

export async function assertInFieldRange({ game, document }: Draft, edit: Edit): Promise<void> {
  if (game.files) (await importFieldEdits()).assertEditsInRange(document.root, game.files?.profiles, [edit]);
}

/** A word that does not start with "/" is a field's id. A pointer into a content is a field's too. */
export const isFieldId = (target: string) =>
  target !== '' && (!target.startsWith('/') || target.includes(`/${CONTENT_SEGMENT}/`));

const toCandidateJson = ({ path, value }: FieldCandidate) => ({ pointer: toPointer(path), value });

function toFieldJson({ id, path, value, source, seconds, candidates }: SlotField) {
  return { id, pointer: toPointer(path), value, source, seconds, candidates: candidates?.map(toCandidateJson) };
}

async function printFields(game: Game, { json, at }: Options & { at?: number }, slot: string): Promise<void> {
  const draft = await Draft.open(game, slot, at);
  const { fields, isMoneyUnknown } = await readFields(draft);
  const { listFallbackMoney } = await importFieldLists();
  const fallback = isMoneyUnknown ? await listFallbackMoney(game, slot, draft.base, draft.document.root) : [];
  const [{ getDefaultHome }, { readInstalledProfiles }] = await Promise.all([
    importCatalog(),
    import('../profiles/installed.ts'),
  ]);
  for (const { text } of readInstalledProfiles(getDefaultHome()).errors) printWarning(text);
  if (json) {
    const fallbackJson = { id: 'money', source: 'fallback', candidates: fallback.map(toCandidateJson) };
    const entries = [...fields.map(toFieldJson), ...(fallback.length > 0 ? [fallbackJson] : [])];
    return printArray(entries.map((entry) => JSON.stringify(entry)));
  }
  if (fields.length + fallback.length === 0) return printWarning(msg('No field was recognised.'));
  printColumns([
    ...fields.flatMap((field) => {
      const source = field.candidates ? 'candidate' : field.source;
      return (field.candidates ?? [field]).map(({ path, value }) => [field.id, source, toPointer(path), value]);
    }),
    ...fallback.map(({ path, value }) => ['money', 'fallback', toPointer(path), value]),
  ]);
}

async function addProfile(this: Command, file: string): Promise<void> {
  const { Catalog, getDefaultHome } = await importCatalog();
  const profile = (await import('../profiles/installed.ts')).readProfileFile(file);
  const entries = await (await importSharing()).installProfile(new Catalog(getDefaultHome()), profile);
  const result = { id: profile.id, games: entries.map(({ id }) => id) };
  printResult(
    this.optsWithGlobals<Options>(),
    result,
    `Installed the profile ${profile.id} for ${profile.games.join(', ')}`,
  );
}

async function removeProfile(this: Command, id: string): Promise<void> {
  const { Catalog, getDefaultHome } = await importCatalog();
  await (await importSharing()).removeProfile(new Catalog(getDefaultHome()), id);
  printResult(this.optsWithGlobals<Options>(), { id }, `Removed the profile ${id}`);
}

async function checkProfile(this: Command, file: string, query: string): Promise<void> {
  const { Catalog, getDefaultHome } = await importCatalog();
  const profile = (await import('../profiles/installed.ts')).readProfileFile(file);
  const { checkProfileOnGame } = await import('../games/fields/check-profile.ts');
  const password = getEnvironmentPassword();
  const { slots, groupingErrors, warning } = await checkProfileOnGame(
    new Catalog(getDefaultHome()),
    query,
    profile,
    password,
  );
  if (warning) printWarning(warning);
  if (this.optsWithGlobals<Options>().json) {
    const toJson = ({ slot, files, isMatch, fields, errors }: (typeof slots)[number]) =>
      JSON.stringify({ slot, files, isMatch, fields: fields.map(toFieldJson), errorCount: errors.length });
    printArray(slots.map(toJson));
  } else {
    for (const { slot, files, isMatch, fields } of slots) {
      const title = files.length > 1 ? `${slot} (${files.join(', ')})` : slot;
      print(isMatch ? title : `${title}: not recognised`);
      printColumns(fields.map(({ id, path, value }) => ['', id, toPointer(path), value]));
    }
  }
  const errors = slots.flatMap(({ slot, errors: texts }) =>
    texts.map((text) => withLocation(slot, new SlotkeeperError('profile-mismatch', text))),
  );
  for (const { text } of errors) printWarning(text);
  for (const text of groupingErrors) printWarning(text);
  if (errors.length + groupingErrors.length > 0 || !slots.some(({ isMatch }) => isMatch)) {
    throw new SlotkeeperError('profile-mismatch', msg('{file} does not fit the saves of {query}.', { file, query }));
  }
}
