// How likely a key is to be a standard field, and how much the keys above it add to that.
import {
  LEVEL_WORDS,
  LOCATION_WORDS,
  PLAY_TIME_WORDS,
  PRIMARY_MONEY_WORDS,
  RARE_MONEY_WORDS,
  SECONDARY_MONEY_WORDS,
  splitKeyWords,
} from '../../shared/field-words.ts';
import type { StandardFieldId } from '../../shared/slot-fields.ts';

const toWordSet = (text: string) => new Set(text.trim().split(/\s+/));

/** Qualifiers that confirm that the value is the player's current one. */
const OWNER_WORDS = toWordSet(`
  player current cur curr now my party group team hero user owned held available
  jugador jogador joueur spieler giocatore actual atual 当前 當前 玩家
`);
/** Qualifiers that do not change a key's meaning. */
const NEUTRAL_WORDS = toWordSet(`
  amount amt count num number value val qty quantity of in on hand the saved save data key pref var global int float
  unspent remaining left i f n s m b nb name character char account 数量 數量
`);
/** Qualifiers of a statistic, a price, a limit or a setting. */
const EXCLUDED_WORDS = toWordSet(`
  max min maximum minimum cap limit highest best most record earned earn spent spend gained gain lost loss won cost
  price reward bonus rate multiplier mult multi modifier per chance drop dropped start starting initial default base
  required needed need next previous prev old buffer pool index idx id type is has seen show shown display timer
  upgrade lifetime ever daily sell buy bet debt loan tax seed unlocked volume quality x y z
  sec second ps ids 上限 最大 花费 消耗 价格
`);
/** Branches whose values are not the player's own, or are copies for the game's list of saves. */
const EXCLUDED_BRANCH_WORDS = toWordSet(`
  shop shops store merchant vendor enemy enemies monster monsters npc npcs ai bot bots quest quests mission missions
  reward rewards cost costs price prices temp tmp backup previous prev last old default defaults history log metrics
  statistics achievement achievements record records best config settings options upgrade upgrades loot drop drops
  chest chests event events random seed seeds count counts scores highscores leaderboard
  manifest summary preview header thumbnail
`);
const OWNER_BRANCH_WORDS = toWordSet(
  'player players party hero wallet inventory currency currencies resources economy 玩家',
);
const TIME_UNIT_WORDS = toWordSet(
  'total seconds second secs sec minutes hours milliseconds ms frames ticks string str',
);

/** Words of ids, times, coordinates, settings, counters, prices and character statistics. */
const NON_MONEY_WORDS = toWordSet(`
  id uid index idx version format seed type slot state mode flag is has unlocked checksum hash
  time timestamp timer date year month week day days hour hours minute minutes second seconds ms tick ticks frame
  frames turn turns age duration cooldown millisecond milliseconds progress tutorial true false
  x y z pos position rotation angle direction row col column width height size scale speed velocity
  volume music sound sfx fps resolution brightness sensitivity difficulty language quality color colour
  guid kills deaths wins losses played completed earned spent streak highscore high best record
  max min cost price rate multiplier chance per
  level lvl lv stage wave floor chapter round room map scene rank tier xp exp experience hp mp health life lives mana
  stamina energy hunger thirst attack atk defense defence def damage armor armour strength str agility agi dexterity
  dex intelligence wisdom constitution charisma vitality luck
`);

export const SECONDARY_MONEY_SCORE = 68;
const MONEY_SCORES = new Map([
  ...RARE_MONEY_WORDS.map((word) => [word, 100] as const),
  ...SECONDARY_MONEY_WORDS.map((word) => [word, SECONDARY_MONEY_SCORE] as const),
  ...PRIMARY_MONEY_WORDS.map((word) => [word, word === 'money' ? 104 : 100] as const),
]);
const LAST_RESORT_SCORE = 40;
const MODIFIER_PENALTY = 8;
/** The secondary words that still suggest money after an unknown qualifier. */
const CURRENCY_HEAD_WORDS = toWordSet('balance budget bucks gems tokens chips shards crystals wealth savings treasury');
const LEVEL_SCORES = new Map(LEVEL_WORDS.map((word) => [word, 100]));
const LOCATION_SCORES = new Map(LOCATION_WORDS.map((word) => [word, 90]));
const LOCATION_QUALIFIERS = toWordSet('last active to load');

/** `{ name: 'Gold', count: 3 }` may be an ore in the inventory. */
export const STACK_KEY = /count|quantity|qty/i;
export const STACK_PENALTY = 26;

export type KeyScores = Partial<Record<StandardFieldId, number>>;

export function memoizeByKey<Result>(compute: (key: string) => Result): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => results.get(key) ?? (results.set(key, compute(key)).get(key) as Result);
}

/** `getPenalty` is for a qualifier that is neither neutral nor excluded. */
function scoreWords(words: string[], scores: Map<string, number>, getPenalty: (word: string) => number): number {
  const headScore = Math.max(...words.map((word) => scores.get(word) ?? 0));
  if (headScore <= 0) return 0;
  const headIndex = words.findIndex((word) => scores.get(word) === headScore);
  return words.toSpliced(headIndex, 1).reduce((score, word) => {
    if (OWNER_WORDS.has(word)) return score + 4;
    if (NEUTRAL_WORDS.has(word)) return score;
    return EXCLUDED_WORDS.has(word) ? -Infinity : score - getPenalty(word);
  }, headScore);
}

function getMoneyPenalty(word: string): number {
  if (word === 'total' || MONEY_SCORES.has(word)) return 16;
  // A counter is a balance or a statistic.
  if (word === 'counter') return 28;
  return LEVEL_SCORES.has(word) || word === 'time' ? Infinity : 38;
}

/** Among unknown qualifiers, a certain word for money stays a last resort, as does a key such as `arcade_tokens`. */
function scoreMoney(words: string[]): number {
  const score = scoreWords(words, MONEY_SCORES, getMoneyPenalty);
  if (score >= LAST_RESORT_SCORE) return score;
  // The last word of a compound is its head: `psiMoney` is money, and `moneyPickupSmall` is not.
  if (score > -Infinity && hasCertainMoneyWord(words))
    return LAST_RESORT_SCORE - (hasCertainMoneyWord(words.slice(-1)) ? 0 : MODIFIER_PENALTY);
  return CURRENCY_HEAD_WORDS.has(words.at(-1) ?? '') ? Math.max(score, 0) : 0;
}

function scorePlayTime(words: string[]): number {
  if (PLAY_TIME_WORDS.includes(words.join(''))) return 100;
  const isQualifier = (word: string) => TIME_UNIT_WORDS.has(word) || NEUTRAL_WORDS.has(word);
  const stem = words.filter((word) => !isQualifier(word)).join('');
  if (PLAY_TIME_WORDS.includes(stem) || (stem === 'played' && words.includes('seconds'))) {
    return words.includes('total') ? 120 : 100;
  }
  return 0;
}

/** Most words in Latin letters also occur inside unrelated ones, as `soldi` does in `soldier`. */
const EMBEDDED_MONEY_WORD = new RegExp(
  [
    'money|gold(?!en)|coins?(?!c)|cash(?!i)|currency|dollars?',
    ...[...PRIMARY_MONEY_WORDS, ...RARE_MONEY_WORDS].filter((word) => /^\p{Lo}{2,}$/u.test(word)),
  ].join('|'),
  'u',
);

/** A key in lower case throughout, such as `playergold`, or in Chinese, has no word boundaries to split at. */
function splitJoinedWord(word: string): string[] {
  const [, prefix, stem = '', suffix] = /^(player|current|total|my)?(.+?)(amount|count|num)?$/.exec(word) ?? [];
  const isKnown = MONEY_SCORES.has(stem) || LEVEL_SCORES.has(stem) || PLAY_TIME_WORDS.includes(stem);
  if (isKnown) return [prefix, stem, suffix].filter((part) => part !== undefined);
  const match = EMBEDDED_MONEY_WORD.exec(word);
  if (!match) return [word];
  return [word.slice(0, match.index), match[0], word.slice(match.index + match[0].length)].filter(Boolean);
}

/** Only of Latin letters: a kana's or a Cyrillic letter's mark makes another letter. */
function removeDiacritics(key: string): string {
  if (!/[^ -~]/.test(key)) return key;
  return key
    .normalize('NFD')
    .replaceAll(/(?<=[a-z])\p{M}+/giu, '')
    .normalize()
    .replaceAll('ł', 'l')
    .replaceAll('ı', 'i');
}

const splitScoredWords = (key: string) => splitKeyWords(removeDiacritics(key)).flatMap(splitJoinedWord);

export function scoreKey(key: string): KeyScores {
  // A flat dictionary spells a path with dots or slashes. Ren'Py keeps every variable in `store`.
  const [name = '', ...scopes] = key
    .replace(/^store\./, '')
    .split(/(?<=\p{L})[./](?=[\p{L}_])/u)
    .reverse();
  const scopeScore = scopes.reduce((score, scope) => score + scoreBranchKey(scope), 0);
  const words = splitScoredWords(name);
  const scores = {
    money: scoreMoney(words),
    level: scoreWords(words, LEVEL_SCORES, (word) => (/^(xp|exp|leader)$/.test(word) ? 10 : Infinity)),
    playTime: scorePlayTime(words),
    location: scoreWords(words, LOCATION_SCORES, (word) => (LOCATION_QUALIFIERS.has(word) ? 4 : Infinity)),
  };
  return Object.fromEntries(
    Object.entries(scores).flatMap(([id, score]) => (score > 0 ? [[id, score + scopeScore]] : [])),
  );
}

const EARNED_NOUN = /^(?:total |lifetime )?(.+?) (?:earned|spent|per (?:click|tap|sec|second))$/;
const CUMULATIVE_NOUN = /^(total|lifetime|all time) (.+)$/;
const NOT_A_CURRENCY = /\b(?:xp|exp|experience|time|hp|health|mana|energy|damage|frames|ticks|clicks|skill|stat)\b/;

export const hasCertainMoneyWord = (words: string[]) => words.some((word) => (MONEY_SCORES.get(word) ?? 0) >= 100);

export const hasNonMoneyWord = (key: string) => splitKeyWords(key).some((word) => NON_MONEY_WORDS.has(word));

/**
 * The names of the balance that the statistic `key` implies, as words with spaces between them. `fishPerClick` and
 * `allTimeFish` give `fish` and `current fish`. A total is weaker evidence, so `totalFish` gives only `current fish`.
 */
export function findEarnedNames(key: string): string[] {
  if (!/earned|spent|per|total|time/i.test(key)) return [];
  const text = splitKeyWords(key).join(' ');
  const [, qualifier, cumulativeNoun = ''] = CUMULATIVE_NOUN.exec(text) ?? [];
  const earnedNoun = EARNED_NOUN.exec(text)?.[1];
  const noun = earnedNoun ?? (hasNonMoneyWord(cumulativeNoun) ? '' : cumulativeNoun);
  if (!noun || NOT_A_CURRENCY.test(noun)) return [];
  return !earnedNoun && qualifier === 'total' ? [`current ${noun}`] : [noun, `current ${noun}`];
}

/** Added to the score of every value below the branch. */
export function scoreBranchKey(key: string): number {
  const words = splitKeyWords(key);
  if (words.some((word) => EXCLUDED_BRANCH_WORDS.has(word))) return -36;
  if (words.some((word) => OWNER_BRANCH_WORDS.has(word))) return 4;
  return words.includes('game') || words.includes('save') ? 0 : -4;
}

/** Whether the branch is the player's own, whose values are searched even in a very large save. */
export const isOwnerKey = (key: string) => splitKeyWords(key).some((word) => OWNER_BRANCH_WORDS.has(word));
