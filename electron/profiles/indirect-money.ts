// Finds amounts whose own key does not name the money: a sibling value or the enclosing branch does.
import { splitKeyWords } from '../../shared/field-words.ts';
import {
  getChild as getMember,
  isSequence,
  listKeys,
  type Branch,
  type Leaf,
  type Node,
  type Path,
} from '../../shared/values/node.ts';
import { unwrapLeaf } from './address.ts';
import {
  hasNonMoneyWord,
  memoizeByKey,
  scoreBranchKey,
  scoreKey,
  SECONDARY_MONEY_SCORE,
  STACK_KEY,
  STACK_PENALTY,
} from './key-scores.ts';
import { listItemIndexes, type SearchLimits } from './search-limits.ts';

interface LocatedNode<Value extends Node = Node> {
  node: Value;
  path: Path;
}

export interface SearchRoot extends LocatedNode {
  contextScore: number;
}

export interface IndirectAmount extends LocatedNode<Leaf> {
  /** The score of the text that names the amount, plus those of the keys above it. */
  score: number;
  /** That text, if it is a value and not a key. */
  name?: string;
}

/** The share of the limits on keys and branches that this second traversal takes. */
const BUDGET_FACTOR = 0.4;
const MIN_CONTEXT_SCORE = -30;
const MAX_RECORD_SIZE = 16;
const MAX_NAME_LENGTH = 60;
/** A list with one amount for each player is short. */
const MAX_AMOUNT_LIST_SIZE = 16;
const KIND_KEY = /(?:name|type|kind|id|key|tag|item|resource|currency|^@?[nk]|^item1|^first)$/i;
const AMOUNT_KEY =
  /^(?:m_?|[_@])?(?:value|val|amount|amt|count|quantity|qty|nr|num|number|stack|balance|int|integer|long|float|double|anyType|#text)$/i;
/** For a record without an `AMOUNT_KEY`. It may have a member for each type, of which the unused ones are 0. */
const QUALIFIED_AMOUNT_KEY =
  /^(?:m_?|[_@])?(?:(?:current|cur|item|stack|var|variable|owned|int|float|long|double|num|number)_?(?:value|val|amount|count|quantity|num|size)|v|item2|second)$/i;
const ITEM_COUNT_KEY = /amount|amt|count|quantity|qty|num|nr|stack/i;
const INVENTORY_KEY = /(?:inventory|items|resources|materials|bag|stash)(?:_?(?:data|map|dict|counts))?$/i;
const COLLECTION_WORD = /^(?:array|arr|list|values)$/;
const BIG_NUMBER_KEYS = [/^_?(?:mantissa|significand|m|mag)$/i, /^_?(?:exponent|exp|e|layer)$/i];
/** The third member is a sign. */
export const MAX_BIG_NUMBER_SIZE = 3;

const getChild = ({ node, path }: LocatedNode<Branch>, index: number): LocatedNode => ({
  node: node.at(index),
  path: [...path, node.keyAt(index)],
});

const isRecord = (node?: Node): node is Branch =>
  node !== undefined && node.kind !== 'leaf' && !isSequence(node) && node.size <= MAX_RECORD_SIZE;

function findMember({ node, path }: LocatedNode, keyPattern: RegExp): LocatedNode | undefined {
  if (!isRecord(node)) return undefined;
  const index = listKeys(node).findIndex((key) => keyPattern.test(key));
  return index < 0 ? undefined : getChild({ node, path }, index);
}

function findAmount(record: LocatedNode): LocatedNode | undefined {
  const { node, path } = record;
  const amount = findMember(record, AMOUNT_KEY);
  if (amount || !isRecord(node)) return amount;
  const members = listKeys(node).flatMap((key, index) =>
    QUALIFIED_AMOUNT_KEY.test(key) ? [getChild({ node, path }, index)] : [],
  );
  return members.find((member) => Number(unwrapLeaf(member.node)?.text) > 0) ?? members[0];
}

/** The value in `5`, `[5]` or `{ value: 5 }`. */
function unwrapValue({ node, path }: LocatedNode): LocatedNode {
  if (node.kind === 'list' && node.size === 1) return getChild({ node, path }, 0);
  return findAmount({ node, path }) ?? { node, path };
}

const getText = (node?: Node) => (node?.kind === 'leaf' && node.type.input === 'text' ? node.text : undefined);

const scoreMoneyName = (text: string) => (text.length <= MAX_NAME_LENGTH && scoreKey(text).money) || 0;

/** The member that says that a small record is money, such as `itemId` in `{ itemId: 'gold', nr: 5 }`. */
export function findMoneyKind(node: Node, scoreName = scoreMoneyName) {
  if (!isRecord(node)) return undefined;
  for (const [index, key] of listKeys(node).entries()) {
    const text = KIND_KEY.test(key) ? getText(unwrapLeaf(node.at(index))) : undefined;
    // A lower score is that of a name such as `GoldMine`.
    if (text && scoreName(text) >= SECONDARY_MONEY_SCORE) return { key, text, score: scoreName(text) };
  }
  return undefined;
}

/** The member that names a record of any kind, such as `itemId` in `{ itemId: 'acorn', nr: 5 }`. */
export const findItemKind = (node: Node) => findMoneyKind(node, () => SECONDARY_MONEY_SCORE);

export class IndirectMoneySearch {
  /** The leaves may be of any type. */
  readonly amounts: IndirectAmount[] = [];
  /** The counts of all other items. A game may store its money as an item with an invented name. */
  readonly itemCounts: IndirectAmount[] = [];
  readonly #queue: (LocatedNode<Branch> & { contextScore: number })[] = [];
  readonly #scoreMoney = memoizeByKey(scoreMoneyName);
  readonly #scoreBranchKey = memoizeByKey(scoreBranchKey);
  #nodeCount = 0;

  readonly #limits: SearchLimits;

  constructor(roots: readonly SearchRoot[], limits: SearchLimits) {
    this.#limits = { ...limits, keys: limits.keys * BUDGET_FACTOR, branches: limits.branches * BUDGET_FACTOR };
    for (const root of roots) this.#enqueue(root, root.contextScore);
    for (const queued of this.#queue) {
      if (this.#nodeCount > this.#limits.keys) break;
      if (!isSequence(queued.node)) this.#visitObject(queued, queued.contextScore);
      else if (queued.path.at(-1) === 'RefIds') this.#visitReferences(queued, queued.contextScore);
      else this.#visitList(queued, queued.contextScore);
    }
  }

  #enqueue({ node, path }: LocatedNode, contextScore: number): void {
    if (node.kind === 'leaf' || node.home !== undefined || /^(?:lines|names)$/.test(node.typeName)) return;
    if (
      this.#queue.length >= this.#limits.branches ||
      path.length > this.#limits.depth ||
      contextScore < MIN_CONTEXT_SCORE
    )
      return;
    this.#queue.push({ node, path, contextScore });
  }

  #addAmount(amount: LocatedNode | undefined, score: number, name?: string): void {
    if (amount?.node.kind === 'leaf') this.amounts.push({ node: amount.node, path: amount.path, score, name });
  }

  /** Adds the amount of a record such as `{ name: 'gold', nr: 5 }`. Returns whether `record` has an amount of any kind. */
  #visitRecord(record: LocatedNode, contextScore: number): boolean {
    const amount = findAmount(record);
    if (!amount || contextScore < MIN_CONTEXT_SCORE) return amount !== undefined;
    const amountKey = amount.path.at(-1) ?? '';
    const kind = findMoneyKind(record.node, this.#scoreMoney);
    const stackPenalty = STACK_KEY.test(amountKey) ? STACK_PENALTY : 0;
    if (kind) this.#addAmount(unwrapValue(amount), kind.score + contextScore - stackPenalty, kind.text);
    else if (ITEM_COUNT_KEY.test(amountKey)) this.#addItemCount(amount, contextScore, findItemKind(record.node)?.text);
    return true;
  }

  #addItemCount({ node, path }: LocatedNode, score: number, name?: string): void {
    if (node.kind === 'leaf' && (name || path.some((key) => INVENTORY_KEY.test(key))))
      this.itemCounts.push({ node, path, score, name });
  }

  /** Unity's `SerializeReference` stores `{ rid: 7 }` for an object, and the object as the `data` of an item of `RefIds`. */
  #visitReferences(list: LocatedNode<Branch>, contextScore: number): void {
    const getId = (node?: Node) => unwrapLeaf(node && getMember(node, 'rid'))?.text;
    const objects = new Map<string | undefined, LocatedNode>();
    for (let index = 0; index < Math.min(list.node.size, this.#limits.branchKeys); index++) {
      const item = getChild(list, index);
      const data = findMember(item, /^data$/);
      if (data) objects.set(getId(item.node), data);
    }
    this.#nodeCount += objects.size;
    for (const object of objects.values()) {
      const kind = findMoneyKind(object.node, this.#scoreMoney);
      const id = kind && getId(findAmount(object)?.node);
      const target = id ? objects.get(id) : undefined;
      if (kind && target) this.#addAmount(findAmount(target), kind.score + contextScore, kind.text);
      else this.#enqueue(object, contextScore);
    }
  }

  /** Incremental games store their currencies as a mantissa and an exponent, so any name but a price's may be money. */
  #visitBigNumber(number: LocatedNode<Branch>, contextScore: number): void {
    if (number.node.size > MAX_BIG_NUMBER_SIZE) return;
    const parts = BIG_NUMBER_KEYS.map((keyPattern) => findMember(number, keyPattern));
    if (parts.includes(undefined)) return;
    const key = number.path.at(-1) ?? '';
    const keyScore = Math.max(this.#scoreMoney(key), this.#scoreMoney(`${key} money`));
    for (const part of parts) this.#addAmount(part, keyScore + contextScore);
  }

  #visitObject(object: LocatedNode<Branch>, contextScore: number): void {
    this.#visitRecord(object, contextScore);
    this.#visitBigNumber(object, contextScore);
    const isInventory = INVENTORY_KEY.test(object.path.at(-1) ?? '');
    const stemCounts = new Map<string, number>();
    for (let index = 0; index < Math.min(object.node.size, this.#limits.branchKeys); index++) {
      if (++this.#nodeCount > this.#limits.keys || this.#queue.length >= this.#limits.branches) return;
      const child = getChild(object, index);
      const key = object.node.keyAt(index);
      if (isInventory && !hasNonMoneyWord(key)) this.#addItemCount(child, contextScore, key);
      if (child.node.kind === 'leaf') continue;
      // Keys such as `item#2` and `item_7` are the items of a list, and are sampled as those are.
      const stem = key.replace(/[#_]?\d+$/, '');
      const itemIndex = stemCounts.get(stem) ?? 0;
      stemCounts.set(stem, itemIndex + 1);
      const childScore = contextScore + this.#scoreBranchKey(stem);
      if (itemIndex < this.#limits.listItems) this.#enqueue(child, childScore);
      else if (itemIndex < this.#limits.recordItems) this.#visitRecord(child, childScore);
    }
  }

  /** The score of a key such as `PlayerMoneyArray`, for the numbers in its list. */
  #scoreListKey({ node, path }: LocatedNode<Branch>): number {
    if (node.size > MAX_AMOUNT_LIST_SIZE) return 0;
    const words = splitKeyWords(path.at(-1) ?? '').filter((word) => !COLLECTION_WORD.test(word));
    return this.#scoreMoney(words.join(' '));
  }

  /** In `['hp', 3, 'gold', 5]`, or in a row of a table, a name precedes its value. */
  #visitNamedItems(list: LocatedNode<Branch>, contextScore: number): void {
    for (let index = 0; index < Math.min(list.node.size - 1, this.#limits.recordItems); index++) {
      const item = list.node.at(index);
      const name = getText(item.kind === 'list' && item.size === 1 ? item.at(0) : item);
      // A list of names alone may be long, and scoring each is slow.
      if (index === 0 && (name === undefined || /^\D/.test(getText(list.node.at(1)) ?? ''))) return;
      const score = name ? this.#scoreMoney(name) : 0;
      if (score >= SECONDARY_MONEY_SCORE)
        this.#addAmount(unwrapValue(getChild(list, index + 1)), score + contextScore, name);
    }
  }

  #visitList(list: LocatedNode<Branch>, contextScore: number): void {
    this.#visitNamedItems(list, contextScore);
    for (const [ordinal, index] of listItemIndexes(list.node, list.path, this.#limits).entries()) {
      this.#nodeCount++;
      const item = getChild(list, index);
      if (item.node.kind === 'leaf') {
        const keyScore = this.#scoreListKey(list);
        if (keyScore >= SECONDARY_MONEY_SCORE) this.#addAmount(item, keyScore + contextScore);
        else if (ordinal >= this.#limits.listItems) return;
      } else if (ordinal < this.#limits.listItems) this.#enqueue(item, contextScore);
      else if (!this.#visitRecord(item, contextScore)) return;
    }
  }
}
