// Lists the numbers that may be the money of a save in which no key names it. The user recognises the amount.
import { splitKeyWords } from '../../shared/field-words.ts';
import { CONTENT_SEGMENT, type FieldCandidate } from '../../shared/slot-fields.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import type { SlotObjects } from './address.ts';
import { guessFields, toCandidate } from './guess.ts';
import { KeyRanking, NUMBER, SHALLOW_DEPTH, type RankedValue } from './key-ranking.ts';
import { hasCertainMoneyWord, hasNonMoneyWord, scoreKey } from './key-scores.ts';
import { QUICK_LIMITS, THOROUGH_LIMITS } from './search-limits.ts';

const MAX_CANDIDATES = 12;
const MAX_NAMED_CANDIDATES = 10;
/** So that the gold of many characters, or many zeros, do not crowd out the rest. */
const MAX_CANDIDATES_PER_GROUP = 4;
const MAX_ITEM_COUNTS = 4;
const MIN_ITEM_COUNT = 20;
/** The largest item counts follow this many of the other unnamed amounts. */
const ITEM_COUNT_INDEX = 3;
/** Text that a game shows, as opposed to a key. */
const PHRASE = /^\S+ \S+ |^[a-z]+ [a-z]+$/;
const NON_MONEY_BRANCH = /time_?stamp|date_?time|tutorial|position|rotation|colou?r|transform/i;
const MIN_CONTEXT_SCORE = -30;
const DEPTH_PENALTY = 4;
const DIGIT_BONUS = 3;
const MAX_SCORED_DIGITS = 4;
/** A coordinate or a timer has more decimals than an amount. */
const LONG_FRACTION_PENALTY = 10;
/** A key that many branches have is an attribute of items or characters. */
const REPEATED_KEY_PENALTY = 12;
const MAX_KEY_OCCURRENCES = 8;
/** Most currencies are counted things. */
const PLURAL_BONUS = 4;
const PLURAL_KEY = /[a-rt-z]s(?:_?(?:count|amount))?$|amount$/i;
/** Such as a colour, a hash or a timestamp. */
const MIN_ID_VALUE = 1e8;
const ID_PENALTY = 14;
/** A sum over the whole game is a statistic. */
const CUMULATIVE_KEY = /total|lifetime/i;
const CUMULATIVE_PENALTY = 12;
const CHANGE_BONUS = 8;
/** A statistic only rises, while money is also spent. */
const RISE_AND_FALL_BONUS = 30;

function isPlausibleAmount({ leaf: { text }, path, key, score }: RankedValue): boolean {
  if (path.includes(CONTENT_SEGMENT) && path[1] !== CONTENT_SEGMENT && PHRASE.test(key)) return false;
  if (score < MIN_CONTEXT_SCORE || !NUMBER.test(text) || text.startsWith('-') || !/\p{L}/u.test(key)) return false;
  if (path.slice(1, -1).some((segment) => NON_MONEY_BRANCH.test(segment))) return false;
  // A game may spend from `coinsEarned`.
  return Object.keys(scoreKey(key)).length === 0 && (!hasNonMoneyWord(key) || hasCertainMoneyWord(splitKeyWords(key)));
}

function scoreAmount({ leaf: { text }, path, key, score }: RankedValue): number {
  const digitCount = Math.min(Math.log10(Number(text) + 1), MAX_SCORED_DIGITS);
  const fractionPenalty = /\.\d{3}/.test(text) ? LONG_FRACTION_PENALTY : 0;
  const depth = path.filter((segment) => segment !== CONTENT_SEGMENT).length;
  const kindScore = (PLURAL_KEY.test(key) ? PLURAL_BONUS : 0) - (Number(text) >= MIN_ID_VALUE ? ID_PENALTY : 0);
  const cumulativePenalty = CUMULATIVE_KEY.test(key) ? CUMULATIVE_PENALTY : 0;
  return score - DEPTH_PENALTY * depth + DIGIT_BONUS * digitCount - fractionPenalty - cumulativePenalty + kindScore;
}

/** `amounts` are one value's, in consecutive versions. */
function scoreChanges(amounts: number[]): number {
  const signs = new Set(amounts.slice(1).map((amount, index) => Math.sign(amount - (amounts[index] ?? amount))));
  if (signs.has(1) && signs.has(-1)) return RISE_AND_FALL_BONUS;
  return signs.has(1) || signs.has(-1) ? CHANGE_BONUS : 0;
}

function rankShallowValues(objects: SlotObjects, contentLength = QUICK_LIMITS.contentLength): KeyRanking {
  const ranking = new KeyRanking(objects, { ...QUICK_LIMITS, contentLength, depth: SHALLOW_DEPTH });
  ranking.addContents();
  return ranking;
}

const listAmounts = (objects: SlotObjects) =>
  rankShallowValues(objects, THOROUGH_LIMITS.contentLength).shallowValues.filter(isPlausibleAmount);

/** Whether `rankFallbackMoney` may have a candidate. It is as quick as the overview. */
export function mayHaveFallbackMoney(objects: SlotObjects): boolean {
  const { isTruncated, shallowValues } = rankShallowValues(objects);
  return isTruncated || shallowValues.some((value) => Number(value.leaf.text) > 1 && isPlausibleAmount(value));
}

/** The values that a key names as money anywhere in the slot, except those that the overview offers. */
function listNamedMoney(objects: SlotObjects, ranking: KeyRanking): RankedValue[] {
  const guess = guessFields(objects).get('money');
  const offered = guess?.candidates.slice(0, guess.isAmbiguous ? undefined : 1) ?? [];
  const offeredPointers = new Set(offered.map(({ path }) => toPointer(path)));
  const counts = new Map<string, number>();
  function isWithinQuota(group: string): boolean {
    counts.set(group, (counts.get(group) ?? 0) + 1);
    return (counts.get(group) ?? 0) <= MAX_CANDIDATES_PER_GROUP;
  }
  return (ranking.values.get('money') ?? [])
    .sort((left, right) => right.score - left.score)
    .filter(({ path }) => !offeredPointers.has(toPointer(path)))
    .filter(({ key }) => isWithinQuota(`key ${key.replace(/#\d+$/, '')}`))
    .filter(({ leaf }) => isWithinQuota(`amount ${Number(leaf.text)}`))
    .slice(0, MAX_NAMED_CANDIDATES);
}

/** Money that is stored as an item usually outnumbers the other items. */
function listLargestItemCounts({ itemCounts }: KeyRanking): RankedValue[] {
  const getCount = ({ leaf }: RankedValue) => Number(leaf.text);
  return itemCounts
    .filter((item) => NUMBER.test(item.leaf.text) && getCount(item) >= MIN_ITEM_COUNT && getCount(item) < 2 ** 31 - 1)
    .sort((left, right) => getCount(right) - getCount(left))
    .filter((item, index, items) => item.leaf.text !== items[index - 1]?.leaf.text)
    .slice(0, MAX_ITEM_COUNTS);
}

/** Empty if every plausible number is 0 or 1, as flags are. */
function rankUnnamedAmounts(objects: SlotObjects, earlierVersions: SlotObjects[]): RankedValue[] {
  const amounts = listAmounts(objects);
  if (amounts.every(({ leaf }) => Number(leaf.text) <= 1)) return [];
  const versions = [amounts, ...earlierVersions.map(listAmounts)].map(
    (values) => new Map(values.map(({ path, leaf }) => [toPointer(path), Number(leaf.text)])),
  );
  const keyCounts = new Map<string, number>();
  for (const { key } of amounts) keyCounts.set(key, (keyCounts.get(key) ?? 0) + 1);
  return amounts
    .map((amount) => {
      const pointer = toPointer(amount.path);
      const score = scoreAmount(amount) + scoreChanges(versions.flatMap((version) => version.get(pointer) ?? []));
      const isRepeated = (keyCounts.get(amount.key) ?? 0) > MAX_KEY_OCCURRENCES;
      return { ...amount, score: score - (isRepeated ? REPEATED_KEY_PENALTY : 0) };
    })
    .sort((left, right) => right.score - left.score)
    .slice(0, MAX_CANDIDATES);
}

/** Best first. `earlierVersions` is newest first. */
export function rankFallbackMoney(objects: SlotObjects, earlierVersions: SlotObjects[] = []): FieldCandidate[] {
  const ranking = new KeyRanking(objects, THOROUGH_LIMITS);
  ranking.addUncertainMoney();
  const values = [
    ...listNamedMoney(objects, ranking),
    ...rankUnnamedAmounts(objects, earlierVersions).toSpliced(ITEM_COUNT_INDEX, 0, ...listLargestItemCounts(ranking)),
  ];
  return [...new Map(values.map((value) => [toPointer(value.path), toCandidate(value)])).values()];
}
