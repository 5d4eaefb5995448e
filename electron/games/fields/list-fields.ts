import type { SlotId } from '../../../shared/model.ts';
import type { FieldCandidate } from '../../../shared/slot-fields.ts';
import type { Branch } from '../../../shared/values/node.ts';
import { matchesFilePattern, toSlotObjects, type SlotObjects } from '../../profiles/address.ts';
import { findFields, type FieldListing } from '../../profiles/fields.ts';
import { mayHaveFallbackMoney, rankFallbackMoney } from '../../profiles/money-fallback.ts';
import { SlotDocument } from '../editing/slot-document.ts';
import type { Game, SlotContent } from '../game.ts';
import { loadPins } from './pins.ts';

/** The editor parses every object of a slot that has this many. Of a larger slot, only small objects are searched. */
const MAX_EAGER_OBJECTS = 8;
const MAX_EXTRA_OBJECT_BYTES = 2 * 1024 * 1024;
/** Of such a slot, for the fallback list. */
const MAX_SEARCHED_BYTES = 64 * 1024 * 1024;
/** Bounds on the earlier versions that are parsed to see which numbers rise and fall. */
const MAX_EARLIER_VERSIONS = 6;
const MAX_EARLIER_BYTES = 8 * 1024 * 1024;

/** The window asks again whenever its rows change, also when a branch is only expanded. */
const fieldCache = new WeakMap<Branch, { optionsKey: string; listing: FieldListing }>();

/** A large object is still opened if one of `filePatterns` names it. */
function selectObjects(content: SlotContent, root: Branch, filePatterns: readonly string[] = []): SlotObjects {
  const isSearched = (name: string) =>
    filePatterns.some((pattern) => matchesFilePattern(pattern, name)) ||
    content.objects.size <= MAX_EAGER_OBJECTS ||
    (content.objects.get(name)?.size ?? 0) <= MAX_EXTRA_OBJECT_BYTES;
  const { names, open } = toSlotObjects(root);
  return { names: names.filter(isSearched), open };
}

/** Returns a function that lists the fields of `content`, given its root with or without edits. */
export async function loadFieldLister(game: Game, content: SlotContent): Promise<(root: Branch) => FieldListing> {
  const options = { profiles: game.files?.profiles, pins: await loadPins(game) };
  const pinnedFiles = Object.values(options.pins).flatMap(({ file }) => file ?? []);
  const optionsKey = JSON.stringify(options);
  return (root) => {
    const cached = fieldCache.get(root);
    if (cached?.optionsKey === optionsKey) return cached.listing;
    const listing = findFields(selectObjects(content, root, pinnedFiles), options);
    fieldCache.set(root, { optionsKey, listing });
    return listing;
  };
}

/** Whether `listFallbackMoney` may have a candidate. Reads no earlier version. */
export function hasFallbackMoney(content: SlotContent, root: Branch): boolean {
  const objects = selectObjects(content, root);
  return objects.names.length < root.size || mayHaveFallbackMoney(objects);
}

/** The numbers that may be the money, for a slot where it is unknown or wrongly guessed. */
export async function listFallbackMoney(
  game: Game,
  slot: SlotId,
  content: SlotContent,
  root: Branch,
): Promise<FieldCandidate[]> {
  const byteCount = [...content.objects.values()].reduce((sum, { size = 0 }) => sum + size, 0);
  const versionCount = Math.min(MAX_EARLIER_VERSIONS, Math.floor(MAX_EARLIER_BYTES / Math.max(byteCount, 1)));
  const summaries = (await game.history(slot)).filter(({ version, damage }) => version < content.version && !damage);
  const earlierVersions: SlotObjects[] = [];
  for (const { version } of summaries.slice(0, versionCount)) {
    const earlier = await game.read(slot, version);
    earlierVersions.push(selectObjects(earlier, new SlotDocument(earlier.objects, game.native?.newObject).root));
  }
  // The largest files are left out until the rest fits the limit.
  const getSize = (name: string) => content.objects.get(name)?.size ?? 0;
  const { names, open } = toSlotObjects(root);
  let searchedBytes = 0;
  const searchedNames = new Set(
    names
      .toSorted((left, right) => getSize(left) - getSize(right))
      .filter((name) => (searchedBytes += getSize(name)) <= MAX_SEARCHED_BYTES || names.length <= MAX_EAGER_OBJECTS),
  );
  return rankFallbackMoney({ names: names.filter((name) => searchedNames.has(name)), open }, earlierVersions);
}
