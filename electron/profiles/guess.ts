// Finds the standard fields of a save that has no profile, by ranking its keys.
import type { FieldCandidate, StandardFieldId } from '../../shared/slot-fields.ts';
import type { SlotObjects } from './address.ts';
import { CONFIDENT_SCORE, KeyRanking, MIN_SCORE, type RankedValue } from './key-ranking.ts';
import { QUICK_LIMITS } from './search-limits.ts';

export interface Guess {
  /** Best first. */
  candidates: [RankedValue, ...RankedValue[]];
  isAmbiguous: boolean;
}

/** A guess with a rival within this margin needs the user's choice. */
const CLOSE_MARGIN = 12;
const MAX_CANDIDATES = 6;
/** With 0 or 1, these may say that the credits were seen, or which currency is shown. */
const FLAG_KEY = /credits|currency|wallet/i;
/** Smaller amounts are equal by chance. */
const MIN_COPY_AMOUNT = 10;

/** Whether something besides its key speaks against the best candidate for the money. */
function isSuspect({ key, leaf, path }: RankedValue, rivals: RankedValue[]): boolean {
  const amount = Number(leaf.text);
  const rivalAmounts = rivals.filter(({ score }) => score >= MIN_SCORE).map((rival) => Number(rival.leaf.text));
  const mayBeFlag = amount <= 1 && FLAG_KEY.test(key);
  const mayBeOre =
    amount === 0 && /gold/i.test(key) && path.some((segment) => /inventory|items|resources/i.test(segment));
  const mayBeCumulative = rivalAmounts.length > 0 && /total/i.test(key);
  const mayBeDeposit = rivalAmounts.length > 0 && /bank|savings|treasury/i.test(key);
  const mayBeUnused = amount === 0 && rivalAmounts.some((other) => other > 0);
  const mayBeCopy = amount >= MIN_COPY_AMOUNT && rivalAmounts.some((other) => Math.trunc(other) === Math.trunc(amount));
  return mayBeFlag || mayBeOre || mayBeCumulative || mayBeDeposit || mayBeUnused || mayBeCopy;
}

/** The name is added where the path lacks it, as for an item of a list. */
export function toCandidate({ path, leaf, key }: RankedValue): FieldCandidate {
  const isNamedByPath = key === 'money' || path.some((segment) => segment.startsWith(key));
  return { path, value: leaf.text, ...(!isNamedByPath && { name: key }) };
}

export function guessFields(objects: SlotObjects, { skipsUncertainMoney = false } = {}): Map<StandardFieldId, Guess> {
  const guesses = new Map<StandardFieldId, Guess>();
  const ranking = new KeyRanking(objects, QUICK_LIMITS);
  const [money, ...rivals] = (ranking.values.get('money') ?? []).toSorted((left, right) => right.score - left.score);
  const isMoneyDoubtful =
    !money ||
    money.score < CONFIDENT_SCORE ||
    ranking.hasOpaqueData(money.path[0]) ||
    ranking.hasUnreadableRival(money) ||
    isSuspect(money, rivals);
  // The second pass runs only where the money is doubtful, so it cannot change a certain guess.
  if (!skipsUncertainMoney && isMoneyDoubtful) ranking.addUncertainMoney();
  for (const [id, values] of ranking.values) {
    const [best, ...rest] = values.sort((left, right) => right.score - left.score) as Guess['candidates'];
    const isDoubtful = id === 'money' ? isMoneyDoubtful : best.score < CONFIDENT_SCORE;
    const others = rest.filter(({ score }) => score >= MIN_SCORE || isDoubtful);
    const isAmbiguous = isDoubtful || best.score - (others[0]?.score ?? 0) < CLOSE_MARGIN;
    guesses.set(id, { candidates: [best, ...others.slice(0, MAX_CANDIDATES - 1)], isAmbiguous });
  }
  return guesses;
}
