// Tries a profile on a game's saves without installing it.
import { posix } from 'node:path';
import { NO_CORRECTIONS, getPathShape } from '../../../shared/corrections.ts';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg, type Text } from '../../../shared/messages/text.ts';
import type { SlotId } from '../../../shared/model.ts';
import { isLocked } from '../../../shared/parameters.ts';
import type { SlotField } from '../../../shared/slot-fields.ts';
import type { Leaf, Node, ObjectDocument } from '../../../shared/values/node.ts';
import { getNode, toPointer } from '../../../shared/values/pointer.ts';
import { listAncestors } from '../../engines/paths.ts';
import { openDocument } from '../../formats/index.ts';
import { applyMask, listSaveNames, type SlotObjects } from '../../profiles/address.ts';
import { listWrapperSteps } from '../../profiles/chains.ts';
import { expandChecksums, isChecksumValid } from '../../profiles/checksums.ts';
import { listProfileFields } from '../../profiles/fields.ts';
import { matchesFile } from '../../profiles/match.ts';
import type { Profile } from '../../profiles/schema.ts';
import type { Catalog } from '../catalog/catalog.ts';
import {
  getProfileParameters,
  isProfileOfEntry,
  mergeCorrections,
  recognisesContent,
} from '../catalog/profile-settings.ts';
import { isListed, surveyDirectory, type LiveSlot } from '../linked-game/grouping/survey.ts';
import type { ListedFile } from '../linked-game/scan/listing.ts';
import { SaveDirectory } from '../linked-game/scan/save-directory.ts';

export interface SlotCheck {
  slot: SlotId;
  files: string[];
  isMatch: boolean;
  fields: SlotField[];
  errors: Text[];
}

function checkField(
  objects: SlotObjects,
  { id, value, mask, copies, min = -Infinity, max = Infinity }: SlotField,
): Text[] {
  const errors: Text[] = copies
    .filter(
      (path) =>
        (getNode(objects.open(path[0] as string) as Node, path.slice(1)) as Leaf).text !== applyMask(value, mask),
    )
    .map((path) => msg('The copy at {pointer} differs from the field "{id}".', { pointer: toPointer(path), id }));
  if (Number(value) < min || Number(value) > max) {
    errors.push(msg('The field "{id}" is {value}, which is out of its range.', { id, value }));
  }
  return errors;
}

function checkChecksums(profile: Profile, root: Node): Text[] {
  // A repeated checksum also covers blocks that the game has not used yet.
  return (profile.checksums ?? [])
    .filter((definition) => !expandChecksums([definition]).some((block) => isChecksumValid(root, block)))
    .map(({ offset }) =>
      msg('The checksum at offset {offset} does not match.', { offset: `0x${offset.toString(16).toUpperCase()}` }),
    );
}

function checkWrappers(profile: Profile, { chain = [] }: ObjectDocument): Text[] {
  const expected = listWrapperSteps(profile).map(({ id }) => id);
  if (expected.every((id, index) => chain[index] === id)) return [];
  return [msg('The file opens as {actual}, and not through the wrappers {expected}.', { actual: chain, expected })];
}

async function checkProfileOnSlot(
  profile: Profile,
  directory: SaveDirectory,
  { id, files }: LiveSlot,
): Promise<SlotCheck> {
  const documents = new Map<string, ObjectDocument>();
  const fieldPatterns = Object.values(profile.fields ?? {}).flatMap(({ file, copies = [] }) => [
    file,
    ...copies.map((copy) => copy.file),
  ]);
  const patterns = profile.match?.files && [
    ...profile.match.files,
    ...fieldPatterns.filter((file) => file !== undefined),
  ];
  for (const name of listSaveNames([...files.keys()], patterns)) {
    const bytes = await directory.read(files.get(name) as ListedFile);
    documents.set(name, openDocument(posix.basename(name), bytes, directory.options));
  }
  const objects = { names: [...documents.keys()], open: (name: string) => documents.get(name)?.root };
  const result = { slot: id, files: [...files.keys()], isMatch: false, fields: [], errors: [] };
  const [, main] = [...documents].find(([name, { root }]) => matchesFile(profile, name, root)) ?? [];
  if (!main) return result;
  const fields = listProfileFields(objects, [profile]);
  const missingIds = Object.entries(profile.fields ?? {})
    .filter(([fieldId, { optional }]) => !optional && !fields.some((field) => field.id === fieldId))
    .map(([fieldId]) => fieldId);
  const problem = main.unreadable;
  const isUnopened = problem && (isLocked(problem) || profile.key) && !profile.checksums && fields.length === 0;
  const errors = [
    ...(isUnopened ? [problem.text] : []),
    ...checkWrappers(profile, main),
    ...missingIds.map((fieldId) => msg('The field "{id}" was not found.', { id: fieldId })),
    ...fields.flatMap((field) => checkField(objects, field)),
    ...checkChecksums(profile, main.root),
  ];
  return { ...result, isMatch: true, fields, errors };
}

/** Errors for the paths of `slots` that name nothing in the save directory. */
function checkGrouping(
  { slots: { joined = [], split = [], takenIn = [] } = {} }: Profile,
  { listing }: SaveDirectory,
): Text[] {
  const existingPaths = [...listing.files.keys()].flatMap((path) => [path, ...listAncestors(path)]);
  const shapes = new Set(existingPaths.map(getPathShape));
  return [...joined.flatMap(({ paths }) => paths), ...split, ...takenIn]
    .filter((path) => !shapes.has(getPathShape(path)))
    .map((path) => msg('The grouping names {path}, which is not in the save folder.', { path }));
}

/** Reads the game's files with the profile's key, wrappers and grouping. The game's history is not opened. */
export async function checkProfileOnGame(catalog: Catalog, query: string, profile: Profile, password?: string) {
  const entry = await catalog.resolve(query, {});
  if (!entry?.sources) {
    throw new SlotkeeperError('refused', msg('{query} is a store. Profiles are for linked games.', { query }));
  }
  const corrections = mergeCorrections(entry.corrections ?? NO_CORRECTIONS, profile.slots ?? {});
  const options = { ...entry.parameters, ...getProfileParameters(profile), password, corrections, profiles: [profile] };
  const directory = await new SaveDirectory(entry.sources, options).relisted();
  const slots: SlotCheck[] = [];
  for (const slot of (await surveyDirectory(directory)).slots.values()) {
    if (isListed(slot.id)) slots.push(await checkProfileOnSlot(profile, directory, slot));
  }
  const needsTitle =
    !recognisesContent(profile) || profile.key || profile.wrappers || profile.slots || profile.shift !== undefined;
  const warning =
    needsTitle && !isProfileOfEntry(profile, entry)
      ? msg('Add "{name}" to the profile\'s "games", or it will not apply to this game.', { name: entry.name })
      : undefined;
  return { slots, groupingErrors: checkGrouping(profile, directory), warning };
}
