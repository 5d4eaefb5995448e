// The search of one slot, which the window and the command line share.
import type { Language } from '../../../shared/messages/languages.ts';
import { selectFieldLabel, toTreePath, type FieldCandidate, type SlotField } from '../../../shared/slot-fields.ts';
import { getInnerNode, type Branch } from '../../../shared/values/node.ts';
import { getNode, toPointer } from '../../../shared/values/pointer.ts';
import type { Hit } from '../../../shared/values/search.ts';
import { toSlotObjects } from '../../profiles/address.ts';
import { listFields } from '../../profiles/fields.ts';
import { searchRanked } from '../editing/ranked-search.ts';
import type { SlotDocument } from '../editing/slot-document.ts';
import { equalsName, findSynonymGroup, listSearchLanguages, loadSearchCatalogs } from '../editing/synonyms.ts';
import { loadPins } from '../fields/pins.ts';
import type { Game } from '../game.ts';
import type { Names } from './names.ts';
import type { Reached } from './rule.ts';
import { findLabels, searchNames } from './search.ts';

export type SlotHit = Hit & { parent?: Branch };

export function addParent(document: SlotDocument, hit: SlotHit): Reached {
  if (hit.parent) return { ...hit, parent: hit.parent };
  const { path } = hit;
  const parent = getInnerNode(getNode(document.root, path.slice(0, -1))) as Branch;
  return { path, node: getNode(parent, path.slice(-1)), parent };
}

export interface SearchScope {
  names?: Names;
  fields: readonly SlotField[];
  /** The user's language, whose catalog is loaded. */
  language?: Language;
}

export async function loadSearchScope(
  game: Game,
  document: SlotDocument,
  names: Names | undefined,
  language?: Language,
): Promise<SearchScope> {
  const [pins] = await Promise.all([loadPins(game), loadSearchCatalogs(language)]);
  return {
    names,
    language,
    fields: listFields(toSlotObjects(document.root), { profiles: game.files?.profiles, pins }),
  };
}

/** The fields whose label is `text`. An ambiguous guess gives all of its candidates. */
function findFields({ fields, language }: SearchScope, text: string): FieldCandidate[] {
  const languages = listSearchLanguages(language);
  return fields
    .filter((field) => languages.some((tag) => equalsName(selectFieldLabel(field, tag), text, tag)))
    .flatMap((field) => field.candidates ?? [field]);
}

/** Fields come first, then values that the engine or a table names, which alone have `parent`, then ranked keys and values. */
export function searchSlot(document: SlotDocument, scope: SearchScope, text: string, limit: number) {
  const { names, language } = scope;
  const hits = new Map<string, SlotHit>();
  for (const field of findFields(scope, text)) {
    const path = toTreePath(field.path);
    hits.set(toPointer(path), { path, node: getNode(document.root, path) });
  }
  for (const hit of names ? searchNames(names, text, language) : []) {
    hits.set(toPointer(hit.path), hit);
    if (hits.size >= limit) break;
  }
  // An engine's label identifies the value that the game loads, so synonyms would only add its copies.
  const hasLabel = names && findLabels(names, text, language).length > 0;
  const synonymWords = hasLabel ? undefined : findSynonymGroup(text, language)?.words;
  for (const hit of searchRanked(document, text, { limit, synonymWords })) hits.set(toPointer(hit.path), hit);
  return [...hits.values()].slice(0, limit);
}
