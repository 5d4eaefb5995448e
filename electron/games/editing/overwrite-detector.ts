// A running game has its own copy of a save in memory, and writes it over an edit or over a save from another computer.
// In the history that looks like ordinary play, so only the values distinguish the two.
import { MAX_CHANGES } from '../../../shared/ipc/history.ts';
import type { VersionSummary } from '../../../shared/model.ts';
import { sameItem } from '../../../shared/values/align.ts';
import type { Difference } from '../../../shared/values/diff.ts';
import { areEqual } from '../../../shared/values/equal.ts';
import { isSequence, type Branch, type Node } from '../../../shared/values/node.ts';
import { findNode, toPointer } from '../../../shared/values/pointer.ts';
import { findMovedNode, rebaseEdit } from '../../../shared/values/rebase.ts';
import { locateNumberChanges } from './content-rebase.ts';
import type { SlotDocument } from './slot-document.ts';

const MAX_COMPARED_VALUES = 2000;
/** Each run of edits costs up to four parsed versions. */
const MAX_CHECKED_RUNS = 3;

/** Compressed or encrypted bytes match either side by chance only, and score 0. */
function scoreBytes(original: Uint8Array, written: Uint8Array, saved: Uint8Array): number {
  let differingCount = 0;
  let balance = 0;
  for (let index = Math.min(original.length, written.length, saved.length) - 1; index >= 0; index--) {
    if (original[index] === written[index]) continue;
    differingCount++;
    balance += Number(saved[index] === written[index]) - Number(saved[index] === original[index]);
  }
  return 4 * Math.abs(balance) > differingCount ? Math.sign(balance) : 0;
}

/**
 * Positive if the game's `saved` value derives from the one that we wrote, negative if from the `original`, and 0 if
 * that is unknown. The nearer number scores a half: 4,950 gold derives from 5,000, and not from 120.
 */
function scoreValue(original: Node | undefined, written: Node | undefined, saved: Node | undefined): number {
  const equalsSaved = (node: Node | undefined) => (node && saved ? areEqual(node, saved) : node === saved);
  if (equalsSaved(written)) return 1;
  if (equalsSaved(original)) return -1;
  if (original?.kind !== 'leaf' || written?.kind !== 'leaf' || saved?.kind !== 'leaf') return 0;
  if (original.bytes && written.bytes && saved.bytes) return scoreBytes(original.bytes, written.bytes, saved.bytes);
  const parseNumber = ({ text }: typeof saved) => (text.trim() ? Number(text) : NaN);
  const getDistance = (leaf: typeof saved) => Math.abs(parseNumber(saved) - parseNumber(leaf));
  return Math.sign(getDistance(original) - getDistance(written)) / 2 || 0;
}

/**
 * Whether the game's `saved` document continues `original`, although we replaced all of that with `written`. Undefined
 * if the values do not show it, as with ciphertext.
 */
export function isVersionOverwritten(
  original: SlotDocument,
  written: SlotDocument,
  saved: SlotDocument,
  savedObjects: readonly string[],
): boolean | undefined {
  let score = 0;
  for (const { path, before, after } of original.diff(written, MAX_COMPARED_VALUES)) {
    if (!savedObjects.includes(path[0] as string)) continue;
    score += scoreValue(before, after, findMovedNode(written.root, path, saved.root));
  }
  return score === 0 ? undefined : score < 0;
}

/** `before` is the edit's value, and `after` the value that replaced it. */
export interface OverwrittenChange extends Omit<Difference, 'undo'> {
  /** Repeats the change in `from`, the version before the edit. */
  redo: Difference['undo'];
  from: SlotDocument;
}

function isList(node: Node | undefined): node is Branch {
  return node !== undefined && node.kind !== 'leaf' && isSequence(node);
}

/** A list's item may have moved or changed in play, and can be added any number of times. So such items are counted. */
function countSimilarItems(list: Node | undefined, item: Node): number {
  let count = 0;
  if (isList(list)) for (let index = 0; index < list.size; index++) count += Number(sameItem(item, list.at(index)));
  return count;
}

/** The changes from `from` to `edited` that `saved` lacks. */
function findOverwrittenChanges(from: SlotDocument, edited: SlotDocument, saved: SlotDocument): OverwrittenChange[] {
  return edited.diff(from, MAX_CHANGES).flatMap(({ path, before: written, after: original, undo: redo }) => {
    const { edit, conflict } = rebaseEdit(redo, from.root, () => from.apply(redo).root, saved.root);
    if (!edit) return [];
    const numbers = conflict && locateNumberChanges(redo, from, saved);
    if (numbers?.every((number) => scoreValue(number.original, number.written, number.saved?.node) > 0)) return [];
    const after = conflict ? conflict.theirs : edit.op === 'insert' ? undefined : findNode(saved.root, edit.path);
    const originalParent = findNode(from.root, redo.path.slice(0, -1));
    const savedParent = findNode(saved.root, edit.path.slice(0, -1));
    const getGrowth = (item: Node) => countSimilarItems(savedParent, item) - countSimilarItems(originalParent, item);
    let isRetained: boolean;
    if (!written) isRetained = original !== undefined && getGrowth(original) < 0;
    // Any value of an added member shows that the game has it.
    else if (!original) isRetained = isList(savedParent) ? getGrowth(written) > 0 : after !== undefined;
    else isRetained = scoreValue(original, written, after) > 0;
    return isRetained ? [] : [{ path, before: written, after, redo, from }];
  });
}

/** Consecutive edits count as one, since the game has seen none of them. The numbers are versions. */
export interface EditRun {
  base: number;
  edit: number;
  /** For each edited object, its first save by the game. What that retained, the game had loaded. */
  firstSaves: Record<string, number>;
}

/** The latest runs of edits since the slot was last replaced as a whole, newest first like `history`. */
export function listEditRuns(history: readonly VersionSummary[]): EditRun[] {
  const versions = history.filter(({ reason, aside }) => reason !== 'details' && !aside);
  const runs: EditRun[] = [];
  for (const [index, { reason, version }] of versions.entries()) {
    if (runs.length === MAX_CHECKED_RUNS || (reason !== 'edit' && reason !== 'save')) break;
    if (reason === 'save' || versions[index - 1]?.reason === 'edit') continue;
    const baseIndex = versions.findIndex((other, at) => at > index && other.reason !== 'edit' && !other.damage);
    const base = versions[baseIndex];
    if (!base) break;
    const firstSaves: [string, number][] = [];
    for (const object of new Set(versions.slice(index, baseIndex).flatMap(({ changed }) => changed))) {
      const save = versions.slice(0, index).findLast((one) => one.reason === 'save' && one.changed.includes(object));
      if (save && !save.damage) firstSaves.push([object, save.version]);
    }
    runs.push({ base: base.version, edit: version, firstSaves: Object.fromEntries(firstSaves) });
  }
  return runs;
}

/** Without a version, the slot's current content. */
export type LoadDocument = (version: number | undefined) => Promise<SlotDocument>;

/** The newest of `runs` that the game overwrote, with the changes that are still missing and were not edited again. */
export async function findOverwrittenEdit(
  runs: readonly EditRun[],
  loadDocument: LoadDocument,
): Promise<{ version: number; changes: OverwrittenChange[] } | undefined> {
  const editedLater = new Set<string>();
  for (const { base, edit, firstSaves } of runs.some(isFollowedBySave) ? runs : []) {
    const from = await loadDocument(base);
    const edited = await loadDocument(edit);
    const pointers = new Set<string>();
    for (const save of new Set(Object.values(firstSaves))) {
      for (const { path } of findOverwrittenChanges(from, edited, await loadDocument(save))) {
        const pointer = toPointer(path);
        if (firstSaves[path[0] as string] === save && !editedLater.has(pointer)) pointers.add(pointer);
      }
    }
    const missing = pointers.size > 0 ? findOverwrittenChanges(from, edited, await loadDocument(undefined)) : [];
    const changes = missing.filter(({ path }) => pointers.has(toPointer(path)));
    if (changes.length > 0) return { version: edit, changes };
    for (const { path } of edited.diff(from, MAX_CHANGES)) editedLater.add(toPointer(path));
  }
  return undefined;
}

export function isFollowedBySave({ firstSaves }: EditRun): boolean {
  return Object.keys(firstSaves).length > 0;
}
