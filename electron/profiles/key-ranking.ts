// Traverses a slot, and scores each value as each standard field by its key and the keys above it.
import { splitKeyWords } from '../../shared/field-words.ts';
import { CONTENT_SEGMENT, type StandardFieldId } from '../../shared/slot-fields.ts';
import { isSequence, listKeys, type Branch, type Leaf, type Node, type Path } from '../../shared/values/node.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { findPlistKey, listSaveNames, type SlotObjects } from './address.ts';
import type { ReadingLeaf } from './content/binary-outline.ts';
import { mayHaveContent, openContent } from './content/content.ts';
import type { TextLeaf } from './content/text-outline.ts';
import { IndirectMoneySearch, MAX_BIG_NUMBER_SIZE, type SearchRoot } from './indirect-money.ts';
import {
  findEarnedNames,
  isOwnerKey,
  memoizeByKey,
  scoreBranchKey,
  scoreKey,
  STACK_KEY,
  STACK_PENALTY,
  type KeyScores,
} from './key-scores.ts';
import { findKeyList, findNameMember, MAX_RECORD_SIZE, NAME_KEYS, VALUE_KEY } from './named-values.ts';
import { listItemIndexes, type SearchLimits } from './search-limits.ts';

export interface RankedValue {
  path: Path;
  leaf: Leaf;
  /** The key that gave the score, which is not the last of `path` for a value inside a record. */
  key: string;
  score: number;
}

/** The longest path of a branch whose leaves are in `shallowValues`, with the object's name. */
export const SHALLOW_DEPTH = 6;
export const MIN_SCORE = 45;
/** A guess below this score needs the user's choice. */
export const CONFIDENT_SCORE = 76;
const LIST_ITEM_PENALTY = 14;
/** One of many alike may be any character's or chest's, so it is never certain. */
const SIBLING_PENALTY = 42;
const PLAYER_ITEM_BONUS = 12;
/** For the member `FRA` of `countries`, in a save with `player = FRA`. */
const PLAYER_MEMBER_BONUS = 14;
const ZERO_PENALTY = 10;
const NEGATIVE_PENALTY = 36;
/** The structure around a number in an outline or in a leaf's content is itself a guess, so it is never certain. */
const CONTENT_FACTOR = 0.6;
/** Beside other materials, gold may be an ore or one of several denominations. */
const MATERIAL_KEY = /^(?:copper|silver|iron|coal|stone|wood)$/i;
const MATERIAL_PENALTY = 22;
/** An amount that another value names may be an item's or another player's, so it is never certain. */
const INDIRECT_PENALTY = 40;
const MAX_INDIRECT_SCORE = CONFIDENT_SCORE - 1;
/** For the game's own word, such as `fish` beside `fish_per_click`. */
const EARNED_NOUN_SCORE = 50;
const MAX_EARNED_NOUN_DEPTH = 3;
/** Below a branch such as `wallet`, a number's own key may be the game's invented name for its money. */
const WALLET_MEMBER_PENALTY = 44;
const WALLET_DEPTH_PENALTY = 6;
const WALLET_KEY =
  /^(?:m_|_)?(?:player_?)?(?:wallet|purse|currency|currencies|money|gold|coins|balances)(?:_?(?:save|data|state|info|manager))*$/i;
const NOT_AN_AMOUNT =
  /(?:type|id|index|version|max|limit|cap|level|lvl|cost|price|exponent|sign|key)$|^(?:max|[xyz]$)/i;

export const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;
export const CLOCK = /^(\d+):(\d\d):(\d\d)(?:\.\d+)?$/;
const PLAYER_NAME_KEY = /^_?(?:(?:my|user|current|active|selected).|player)/i;
const PLAYER_ID = /^(?:main_?)?player_?(?:data|state|save)?$/i;
/** An item's name or flag is among its first keys. */
const MAX_IDENTITY_KEYS = 40;
const PLAYER_FLAG_KEY = /^(?:m_|[_@]|b)?is_?(?:player|human|user|playerControlled)$/i;
/** Such as `500;` in a file that is read as INI. */
const DECORATED_NUMBER = /^(?:[$€£¥]\d[\d.]*|\d[\d.]*[;,fL])$/;
/** A shorter string or byte array is unlikely to be the game's real state. */
const MIN_OPAQUE_LENGTH = 4096;
const PICTURE = /^(?:\x89PNG|\xff\xd8\xff|RIFF|DDS |BM|iVBOR|\/9j\/|data:image)/;
const WALLET_FILE_NAME = /(?:wallet|currenc(?:y|ies))[^/]*$/i;
/** In `save-bak.dat`, if the slot also has `save.dat`. */
const BACKUP_MARKER = /[ ._-]?(?:bak|backup|bkp|old|prev(?:ious)?)\d*(?=\.\w+$|$)|(?<=^|\/)(?:bak|backup|old)[ ._-]?/i;
const SETTINGS_NAME = /config|settings|options/i;

const isNumeric = ({ text }: Leaf) => NUMBER.test(text);

const isNumberLeaf = (node: Node) => node.kind === 'leaf' && isNumeric(node);

const ACCEPTS_VALUE: Record<StandardFieldId, (leaf: Leaf) => boolean> = {
  money: isNumeric,
  level: ({ text }) => /^\d{1,4}(\.0+)?$/.test(text),
  playTime: (leaf) => isNumeric(leaf) || CLOCK.test(leaf.text),
  location: ({ type, text }) => type.input === 'text' && /^(?!none$|null$)(?=.*\p{L})[^{[\n]{2,80}$/iu.test(text),
};

interface QueuedBranch {
  branch: Branch;
  path: Path;
  /** The sum of the scores of the keys above, which for a record exclude the key that names it. */
  contextScore: number;
  /** What the branch is called, if it may be a record around one value. */
  record?: { key: string; contextScore: number; isListItem?: boolean };
  /** The context score of the numbers in it, if it is a wallet or is inside one. */
  walletScore?: number;
  /** It is the player's own, or is inside such a branch. */
  isOwned?: boolean;
}

function withoutBackups(names: readonly string[]): string[] {
  const nameSet = new Set(names);
  return names.filter((name) => !BACKUP_MARKER.test(name) || !nameSet.has(name.replace(BACKUP_MARKER, '')));
}

/** The player's own branches are still read when the limits have cut off the others. */
const getBudgetFactor = ({ isOwned }: QueuedBranch) => (isOwned ? 1.5 : 1);

const descendWallet = (score?: number) => (score === undefined ? undefined : score - WALLET_DEPTH_PENALTY);

export class KeyRanking {
  /** A limit has cut off some values. */
  isTruncated = false;
  readonly values = new Map<StandardFieldId, RankedValue[]>();
  /** Every value with a key, down to `SHALLOW_DEPTH`. Its `score` is that of its context alone. */
  readonly shallowValues: RankedValue[] = [];
  /** Filled by `addUncertainMoney`. */
  itemCounts: RankedValue[] = [];
  readonly #limits: SearchLimits;
  readonly #roots: SearchRoot[] = [];
  #queue: QueuedBranch[] = [];
  /** The strings and byte arrays that were passed, which may have a content. */
  #leaves: RankedValue[] = [];
  #isInContent = false;
  readonly #visitedIds = new Set<string>();
  readonly #scoreKey = memoizeByKey<KeyScores>(scoreKey);
  readonly #scoreBranchKey = memoizeByKey(scoreBranchKey);
  readonly #isOwnerKey = memoizeByKey(isOwnerKey);
  /** Texts such as the value of `myTeam`, which may name the player's item in a list. */
  readonly #playerNames = new Set<string>();
  readonly #outerValues: Omit<RankedValue, 'score'>[] = [];
  /** The money keys whose value may be an amount that is no plain number, such as `"1.5M"` or a mantissa and an exponent. */
  readonly #unreadableMoney: Pick<RankedValue, 'path' | 'score'>[] = [];
  #keyCount = 0;

  constructor(objects: SlotObjects, limits: SearchLimits) {
    this.#limits = limits;
    const names = listSaveNames(withoutBackups(objects.names), undefined, limits.files);
    this.isTruncated = names.length === limits.files;
    for (const name of names) {
      const root = objects.open(name);
      const nameScore = this.#scoreBranchKey(name);
      const contextScore = names.length > 1 || SETTINGS_NAME.test(name) ? nameScore : 0;
      const walletScore = WALLET_FILE_NAME.test(name) ? -WALLET_MEMBER_PENALTY : undefined;
      if (root?.kind === 'leaf') this.#addLeaf(root, [name], name, 0);
      else if (root) this.#enqueue({ branch: root, path: [name], contextScore, walletScore });
      if (root) this.#roots.push({ node: root, path: [name], contextScore: nameScore });
    }
    this.#visitQueue();
  }

  #visitQueue(): void {
    this.#keyCount = 0;
    for (const queued of this.#queue) {
      if (this.#keyCount > this.#limits.keys * getBudgetFactor(queued)) this.isTruncated = true;
      else if (queued.branch.typeName === 'lines') this.#enqueueContent(queued.branch, queued);
      else if (queued.branch.typeName === 'names') this.#visitBinaryNames(queued);
      else if (isSequence(queued.branch)) this.#visitList(queued);
      else this.#visitObject(queued);
    }
    this.#queue = [];
  }

  #enqueueContent(node: Node, context: Omit<QueuedBranch, 'branch'>): void {
    const content = openContent(node, this.#limits.contentLength);
    if (!content) return;
    const path = [...context.path, CONTENT_SEGMENT];
    this.isTruncated ||= content.isTruncated === true;
    this.#queue.push({ ...context, branch: content.root, path });
    this.#roots.push({ node: content.root, path, contextScore: context.contextScore });
  }

  /** The file has data that the tree does not show, so what it does show may be a copy for the game's list of saves. */
  hasOpaqueData(name: string | undefined): boolean {
    return this.#leaves.some(({ path, leaf }) => {
      if (path[0] !== name || getLength({ leaf }) < MIN_OPAQUE_LENGTH || !mayHaveContent(leaf)) return false;
      return !PICTURE.test(leaf.bytes ? String.fromCharCode(...leaf.bytes.subarray(0, 4)) : leaf.text);
    });
  }

  /** Whether a key that scores at least as much as `money` has an amount that cannot be read as one number. */
  hasUnreadableRival(money: RankedValue): boolean {
    return this.#unreadableMoney.some(
      ({ path, score }) => score >= money.score && path.some((segment, index) => segment !== money.path[index]),
    );
  }

  /** Ranks the values inside strings, byte arrays and files in a game's own format, the longest of them first. */
  addContents(): void {
    this.#isInContent = true;
    let { contents: remainingCount, contentLength: remainingLength } = this.#limits;
    while (this.#leaves.length > 0) {
      const leaves = this.#leaves.filter(
        ({ leaf, key }) =>
          mayHaveContent(leaf) || (DECORATED_NUMBER.test(leaf.bytes ? '' : leaf.text) && this.#scoreKey(key).money),
      );
      this.#leaves = [];
      for (const { leaf, path, key, score } of leaves.sort((left, right) => getLength(right) - getLength(left))) {
        // Of a file in a game's own format, a part can be read.
        const length = leaf.places ? 0 : getLength({ leaf });
        if (path.length === 1 && leaf.bytes && !leaf.places) continue;
        if (remainingCount <= 0 || length > remainingLength) {
          this.isTruncated = true;
          continue;
        }
        remainingCount--;
        remainingLength -= length;
        // A document in a container is named as a branch is, such as `header` or `player`.
        const contextScore = score + (path.includes(CONTENT_SEGMENT) ? this.#scoreBranchKey(key) : 0);
        this.#enqueueContent(leaf, { path, contextScore, record: { key, contextScore: score } });
      }
      this.#visitQueue();
    }
  }

  /** Adds the money that only a content, another key or another value names. None of it is certain. */
  addUncertainMoney(): void {
    this.addContents();
    this.#addEarnedNouns();
    const pointers = new Set(this.values.get('money')?.map(({ path }) => toPointer(path)));
    const { amounts, itemCounts } = new IndirectMoneySearch(this.#roots, this.#limits);
    this.itemCounts = itemCounts.map(({ node, path, score, name }) => ({
      leaf: node,
      path,
      score,
      key: name ?? 'money',
    }));
    for (const { node, path, score, name } of amounts) {
      if (pointers.has(toPointer(path))) continue;
      this.#addMoney(node, path, score - INDIRECT_PENALTY - (node.text.startsWith('-') ? NEGATIVE_PENALTY : 0), name);
    }
  }

  #addMoney(leaf: Leaf, path: Path, score: number, key = 'money'): void {
    const cappedScore = Math.min(score, MAX_INDIRECT_SCORE);
    if (score >= this.#limits.minMoneyScore && isNumeric(leaf))
      this.#pushValue('money', { path, leaf, key, score: cappedScore });
  }

  /** What the save counts as earned, spent, gained per click or gained in all time is a currency, whatever the game calls it. */
  #addEarnedNouns(): void {
    const nouns = new Set(this.#outerValues.flatMap(({ key }) => findEarnedNames(key)));
    if (nouns.size === 0) return;
    for (const { path, leaf, key } of this.#outerValues) {
      if (!nouns.has(splitKeyWords(key).join(' ')) || this.#scoreKey(key).money) continue;
      this.#addMoney(leaf, path, EARNED_NOUN_SCORE);
    }
  }

  #pushValue(id: StandardFieldId, value: RankedValue): void {
    const values = this.values.get(id) ?? [];
    // Among doubtful values, a zero is more often an unused counter than a balance.
    const isDoubtfulZero = id === 'money' && value.score < CONFIDENT_SCORE && Number(value.leaf.text) === 0;
    values.push(isDoubtfulZero ? { ...value, score: value.score - ZERO_PENALTY } : value);
    this.values.set(id, values);
  }

  #addLeaf(leaf: Leaf, path: Path, key: string, contextScore: number): void {
    if (leaf.bytes || leaf.type.input === 'text') this.#leaves.push({ path, leaf, key, score: contextScore });
    this.#addValue(leaf, path, key, contextScore);
  }

  #addValue(leaf: Leaf, path: Path, key: string, contextScore: number): void {
    if (leaf.bytes) return;
    const isUncertain = this.#isInContent || (leaf as Partial<TextLeaf>).isStandalone === false;
    if (path.length <= SHALLOW_DEPTH + 1) this.shallowValues.push({ path, leaf, key, score: contextScore });
    for (const [id, keyScore] of Object.entries(this.#scoreKey(key)) as [StandardFieldId, number][]) {
      // A negative number is more often a setting's "unset" than a debt.
      const score = keyScore + contextScore - (leaf.text.startsWith('-') ? NEGATIVE_PENALTY : 0);
      if (score < (id === 'money' ? this.#limits.minMoneyScore : MIN_SCORE) || !ACCEPTS_VALUE[id](leaf)) continue;
      if (!isUncertain) this.#pushValue(id, { path, leaf, key, score });
      else if (id === 'money')
        this.#pushValue(id, { path, leaf, key, score: Math.min(score * CONTENT_FACTOR, MAX_INDIRECT_SCORE) });
    }
  }

  #enqueue(queued: QueuedBranch): void {
    const { branch, path, contextScore } = queued;
    if (contextScore < this.#limits.minContextScore) return;
    if (this.#queue.length >= this.#limits.branches * getBudgetFactor(queued) || path.length > this.#limits.depth) {
      this.isTruncated = true;
      return;
    }
    if (branch.home !== undefined) return;
    if (branch.sharedId !== undefined) {
      const id = `${path[0]}/${branch.sharedId}`;
      if (this.#visitedIds.has(id)) return;
      this.#visitedIds.add(id);
    }
    this.#queue.push(queued);
  }

  /** `balance` is the value of `gold`, but names the money itself in `player`. */
  #isRecordValue(key: string, recordKey: string): boolean {
    return VALUE_KEY.test(key) && (!this.#scoreKey(key).money || (this.#scoreKey(recordKey).money ?? 0) >= MIN_SCORE);
  }

  #visitObject({ branch, path, contextScore, record, walletScore, isOwned }: QueuedBranch): void {
    const size = Math.min(branch.size, this.#limits.branchKeys);
    this.#keyCount += size;
    this.isTruncated ||= size < branch.size;
    for (let index = 0; index < size; index++) {
      const segment = branch.keyAt(index);
      const key = findPlistKey(branch, index) ?? segment;
      const node = branch.at(index);
      const inherited =
        record && branch.size <= MAX_RECORD_SIZE && this.#isRecordValue(key, record.key) ? record : undefined;
      const moneyScore = this.#scoreKey(key).money;
      if (moneyScore && mayBeEncodedAmount(node))
        this.#unreadableMoney.push({ path: [...path, segment], score: moneyScore + contextScore });
      if (node.kind === 'leaf') {
        if (node.type.input === 'text' && PLAYER_NAME_KEY.test(key)) this.#playerNames.add(node.text);
        const stackPenalty = inherited?.isListItem && STACK_KEY.test(key) ? STACK_PENALTY : 0;
        const name = inherited?.key ?? key;
        const penalty = stackPenalty + (isGoldAmongMaterials(branch, key) ? MATERIAL_PENALTY : 0);
        this.#addLeaf(node, [...path, segment], name, (inherited?.contextScore ?? contextScore) - penalty);
        if (path.length <= MAX_EARNED_NOUN_DEPTH)
          this.#outerValues.push({ path: [...path, segment], leaf: node, key: name });
        if (walletScore !== undefined && !this.#scoreKey(name).money && !NOT_AN_AMOUNT.test(key)) {
          this.#addValue(node, [...path, segment], 'money', walletScore);
        }
        continue;
      }
      if (findKeyList(branch, index)) continue;
      const isPlayer = this.#playerNames.has(key);
      this.#enqueue({
        branch: node,
        path: [...path, segment],
        contextScore: contextScore + (inherited ? 0 : this.#scoreBranchKey(key)) + (isPlayer ? PLAYER_MEMBER_BONUS : 0),
        record: inherited ?? { key, contextScore },
        walletScore: WALLET_KEY.test(key) ? contextScore - WALLET_MEMBER_PENALTY : descendWallet(walletScore),
        isOwned: isOwned || isPlayer || this.#isOwnerKey(key),
      });
    }
    this.#visitParallelLists(branch, path, contextScore);
  }

  /** Unity cannot serialize a dictionary, so games store its keys and its values as two lists. */
  #visitParallelLists(branch: Branch, path: Path, contextScore: number): void {
    for (let index = 0; index < Math.min(branch.size, this.#limits.branchKeys); index++) {
      const keys = findKeyList(branch, index)?.list;
      const values = keys && (branch.at(index) as Branch);
      for (let item = 0; keys && values && item < Math.min(keys.size, this.#limits.branchKeys); item++) {
        const [key, value] = [keys.at(item), values.at(item)];
        const itemPath = [...path, branch.keyAt(index), String(item)];
        if (key.kind !== 'leaf') break;
        if (value.kind === 'leaf') this.#addLeaf(value, itemPath, key.text, contextScore);
        else {
          const record = { key: key.text, contextScore };
          const itemScore = contextScore + this.#scoreBranchKey(key.text);
          this.#enqueue({ branch: value, path: itemPath, contextScore: itemScore, record });
        }
      }
    }
  }

  /** The save names the item as the player's, or the item calls itself so. */
  #isPlayerItem(item: Node): boolean {
    if (item.kind === 'leaf' || isSequence(item)) return false;
    for (let index = 0; index < Math.min(item.size, MAX_IDENTITY_KEYS); index++) {
      const key = item.keyAt(index);
      const isName = NAME_KEYS.includes(key);
      const node = isName || PLAYER_FLAG_KEY.test(key) ? item.at(index) : undefined;
      if (node?.kind !== 'leaf') continue;
      if (isName ? this.#playerNames.has(node.text) || PLAYER_ID.test(node.text) : node.text === 'true') return true;
    }
    return false;
  }

  /** `["gold", 5]` is a dictionary's entry. */
  #visitPair(pair: Node, path: Path, contextScore: number): boolean {
    if (pair.kind === 'leaf' || !isSequence(pair) || pair.size !== 2) return false;
    const [key, value] = [pair.at(0), pair.at(1)];
    if (key.kind !== 'leaf' || key.type.input !== 'text' || value.kind !== 'leaf') return false;
    this.#addLeaf(value, [...path, pair.keyAt(1)], key.text, contextScore);
    return true;
  }

  /** Interpreting the bytes after a name is slow, so past the first names it is done only for money. */
  #visitBinaryNames({ branch, path, contextScore }: QueuedBranch): void {
    const { branchKeys, recordItems } = this.#limits;
    this.isTruncated ||= branch.size > recordItems;
    for (let index = 0; index < Math.min(branch.size, branchKeys); index++) {
      const key = branch.keyAt(index);
      const name = key.replace(/#\d+$/, '');
      if (index >= recordItems && !this.#scoreKey(name).money) continue;
      const readings = branch.at(index) as Branch;
      for (const [readingIndex, reading] of listKeys(readings).entries()) {
        const leaf = readings.at(readingIndex) as ReadingLeaf;
        if (leaf.isDelimited || this.#scoreKey(name).money)
          this.#addValue(leaf, [...path, key, reading], name, contextScore - readingIndex);
      }
    }
  }

  /** A list at the root is a sequence of documents, and a list of named records or of pairs is a dictionary. */
  #visitList({ branch, path, contextScore, record, walletScore, isOwned }: QueuedBranch): void {
    const isRoot = path.length === 1 || path.at(-1) === CONTENT_SEGMENT;
    const itemPenalty = isRoot || branch.size <= 1 ? 0 : hasUniformItems(branch) ? SIBLING_PENALTY : LIST_ITEM_PENALTY;
    for (const [ordinal, index] of listItemIndexes(branch, path, this.#limits).entries()) {
      this.#keyCount++;
      const [node, itemPath] = [branch.at(index), [...path, branch.keyAt(index)]];
      if (this.#visitPair(node, itemPath, contextScore - 4)) continue;
      const name = findNameMember(node)?.text;
      const isPlayerItem = this.#isPlayerItem(node);
      const isSampled = isRoot || isPlayerItem || ordinal < this.#limits.listItems;
      this.isTruncated ||= !isSampled && node.kind !== 'leaf';
      if (node.kind === 'leaf' && isSampled)
        this.#addLeaf(node, itemPath, (isRoot && branch.size === 1 && record?.key) || '', contextScore - itemPenalty);
      if (
        name === undefined &&
        !isSampled &&
        (node.kind === 'leaf' || (this.#playerNames.size === 0 && ordinal >= MAX_IDENTITY_KEYS))
      )
        return;
      const isField = name !== undefined && Object.keys(this.#scoreKey(name)).length > 0;
      if (node.kind === 'leaf' && walletScore !== undefined) this.#addValue(node, itemPath, 'money', walletScore);
      if (node.kind === 'leaf' || (!isSampled && !isField)) continue;
      this.#enqueue({
        branch: node,
        path: itemPath,
        contextScore: contextScore - itemPenalty + (isPlayerItem ? PLAYER_ITEM_BONUS : 0),
        record: isField ? { key: name, contextScore: contextScore - 4, isListItem: true } : undefined,
        walletScore,
        isOwned,
      });
    }
  }
}

const getLength = ({ leaf }: { leaf: Leaf }) => leaf.bytes?.length ?? leaf.text.length;

function mayBeEncodedAmount(node: Node): boolean {
  if (node.kind === 'leaf') return !isNumeric(node) && /\d/.test(node.text);
  return node.size > 1 && node.size <= MAX_BIG_NUMBER_SIZE && isNumberLeaf(node.at(0));
}

function isGoldAmongMaterials(branch: Branch, key: string): boolean {
  return /^gold$/i.test(key) && listKeys(branch).some((other) => MATERIAL_KEY.test(other));
}

function hasUniformItems(list: Branch): boolean {
  const [first, second] = [list.at(0), list.at(1)];
  return first.kind !== 'leaf' && second.kind !== 'leaf' && first.typeName === second.typeName;
}
