// Bounds on the search for fields. It is breadth-first, so they cut off the deepest values, which are the least likely.
import type { Branch, Path } from '../../shared/values/node.ts';
import { MAX_CONTENT_LENGTH } from './content/content.ts';

/** For the overview, which must not delay a slot's first rows. */
export const QUICK_LIMITS = {
  files: 24,
  keys: 20_000,
  branches: 1500,
  branchKeys: 4000,
  listItems: 4,
  recordItems: 200,
  depth: 9,
  /** Money below this score is not offered, even as a choice. */
  minMoneyScore: 16,
  /** A branch below this score is not searched. */
  minContextScore: -55,
  /** Strings and byte arrays whose content is opened. */
  contents: 16,
  /** Of a text of unknown syntax, and of all those contents together. */
  contentLength: 128 * 1024,
};

export type SearchLimits = typeof QUICK_LIMITS;

/** For a search that the user asked for. */
export const THOROUGH_LIMITS: SearchLimits = {
  files: 200,
  keys: 500_000,
  branches: 60_000,
  branchKeys: 200_000,
  listItems: 400,
  recordItems: 10_000,
  depth: 18,
  minMoneyScore: -40,
  minContextScore: -130,
  contents: 400,
  contentLength: MAX_CONTENT_LENGTH,
};

/** A list of the game's states in time order, as Twine writes it. */
const STATE_LIST_KEY = /^(?:history|delta)$/i;

/** The indexes of the items to search, likeliest first. */
export function listItemIndexes(list: Branch, path: Path, { recordItems }: SearchLimits): number[] {
  const isNewestLast = STATE_LIST_KEY.test(path.at(-1) ?? '');
  const indexes: number[] = [];
  for (let ordinal = 0; ordinal < Math.min(list.size, recordItems); ordinal++)
    indexes.push(isNewestLast ? list.size - 1 - ordinal : ordinal);
  return indexes;
}
