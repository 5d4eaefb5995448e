// Searches a slot's keys and values for a text and its synonyms, and orders the hits by relevance.
import { splitKeyWords } from '../../../shared/field-words.ts';
import { isSequence, type Branch, type Path } from '../../../shared/values/node.ts';
import { toPointer } from '../../../shared/values/pointer.ts';
import type { Hit } from '../../../shared/values/search.ts';
import { typedNumber } from '../../../shared/values/typed-number.ts';
import type { SlotDocument } from './slot-document.ts';

/** A format's sieve serves one literal text only, so synonyms are searched among this many of the outermost values. */
const MAX_VISITED_VALUES = 100_000;

const RANK = { exactKey: 0, synonymKey: 1, exactValue: 2, substring: 3, synonymWord: 4 };

/** Returns the rank of a key, or undefined if it is neither the text nor related to a synonym. */
type KeyRanker = (key: string) => number | undefined;

function createKeyRanker(text: string, synonyms: ReadonlySet<string>): KeyRanker {
  const lowerCaseText = text.toLowerCase();
  const ranks = new Map<string, number | undefined>();
  function computeRank(key: string): number | undefined {
    const words = splitKeyWords(key);
    const bareKey = words.join('');
    if (bareKey === lowerCaseText || key.toLowerCase() === lowerCaseText) return RANK.exactKey;
    if (synonyms.has(bareKey)) return RANK.synonymKey;
    if (key.toLowerCase().includes(lowerCaseText)) return undefined;
    return words.some((word) => synonyms.has(word)) ? RANK.synonymWord : undefined;
  }
  return (key) => {
    if (!ranks.has(key)) ranks.set(key, computeRank(key));
    return ranks.get(key);
  };
}

/** Breadth-first, so that a player's own value is reached before those of a large inventory or map. */
function findRankedKeys(root: Branch, rankKey: KeyRanker): Hit[] {
  const hits: Hit[] = [];
  const queue: { path: Path; branch: Branch }[] = [{ path: [], branch: root }];
  const visitedIds = new Set<string>();
  let remainingCount = MAX_VISITED_VALUES;
  for (const { path, branch } of queue) {
    // One long list must not use up the budget of its siblings.
    const childCount = Math.min(branch.size, isSequence(branch) ? remainingCount >> 2 : remainingCount);
    remainingCount -= childCount;
    for (let index = 0; index < childCount; index++) {
      const [key, node] = [branch.keyAt(index), branch.at(index)];
      if (!isSequence(branch) && rankKey(key) !== undefined) hits.push({ path: [...path, key], node });
      if (node.kind === 'leaf' || node.home !== undefined) continue;
      const sharedId = node.sharedId && `${path[0] ?? key}/${node.sharedId}`;
      if (sharedId && visitedIds.has(sharedId)) continue;
      if (sharedId) visitedIds.add(sharedId);
      queue.push({ path: [...path, key], branch: node });
    }
  }
  return hits;
}

/** Exact keys come first, the outermost of them first. Other hits of equal rank stay in document order. */
export function searchRanked(
  document: SlotDocument,
  text: string,
  { limit, synonymWords }: { limit: number; synonymWords?: readonly string[] },
): Hit[] {
  const number = typedNumber(text);
  const synonyms = new Set(synonymWords);
  const rankKey = createKeyRanker(text, synonyms);
  const spellings = [...new Set([text, number ?? text])];
  const literalHits = spellings.flatMap((spelling) => document.search(spelling, { limit, branches: true }));
  // At the limit, the literal search may have stopped before an exact key.
  const needsKeySearch = synonyms.size > 0 || literalHits.length >= limit;
  const keyHits = needsKeySearch ? findRankedKeys(document.root, rankKey) : [];
  const literalHitSet = new Set(literalHits);

  function rankHit(hit: Hit): number {
    const { path, node } = hit;
    const key = path.at(-1) ?? '';
    // Digits are more likely a list index than the key that the user means.
    const keyRank = number === undefined ? rankKey(key) : undefined;
    if (keyRank !== undefined && keyRank < RANK.exactValue) return keyRank;
    if (number !== undefined && node.kind === 'leaf' && !node.bytes && node.text.replace(/\.0+$/, '') === number) {
      return RANK.exactValue;
    }
    return literalHitSet.has(hit) ? RANK.substring : RANK.synonymWord;
  }

  const hitsByPointer = new Map<string, { hit: Hit; rank: number }>();
  for (const hit of [...literalHits, ...keyHits]) {
    const pointer = toPointer(hit.path);
    if (!hitsByPointer.has(pointer)) hitsByPointer.set(pointer, { hit, rank: rankHit(hit) });
  }
  const rankedHits = [...hitsByPointer.values()].sort(
    (a, b) => a.rank - b.rank || (a.rank < RANK.exactValue ? a.hit.path.length - b.hit.path.length : 0),
  );
  return rankedHits.slice(0, limit).map(({ hit }) => hit);
}
