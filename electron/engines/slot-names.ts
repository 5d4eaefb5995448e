import { posix } from 'node:path';
import { msg, type Text } from '../../shared/messages/text.ts';
import type { SlotId } from '../../shared/model.ts';
import type { ListedFile, Listing } from './listing.ts';
import type { FoundSlot } from './layout.ts';
import { getBaseName, splitPath, splitExtension } from './paths.ts';

export const COPY = / \(copy(?: \d+)?\)(?=(\.[^.]*)?$)/;

/** For a name that gives no hint of another that the game would load. */
export function* generateCopyNames(stem: string, ending = ''): Generator<string> {
  for (let step = 1; ; step++) yield `${stem.replace(COPY, '')} (copy${step > 1 ? ` ${step}` : ''})${ending}`;
}

/** `like`, then the names that its game most likely uses next: `save08` is followed by `save09`. */
export function* namesLike(like: string, ending = ''): Generator<string> {
  yield like + ending;
  const { place, name } = splitPath(like.replace(COPY, ''));
  const [, before, digits, after] = /^(.*?)(\d{1,9})(\D*)$/.exec(name) ?? [];
  if (!digits) return yield* generateCopyNames(like, ending);
  for (let number = Number(digits) + 1; ; number++) {
    yield `${place}${before}${String(number).padStart(digits.length, '0')}${after}${ending}`;
  }
}

export function fileNamesLike(path: string): Generator<string> {
  const { stem, extension } = splitExtension(path);
  return namesLike(stem, extension);
}

const numbersIn = (id: SlotId) => getBaseName(id).replace(COPY, '').match(/\d+/g) ?? [];

/**
 * The path that is to the slot `to` what `path` is to `from`: `meta1.json` of `save1` gives `meta2.json` for `save2`.
 * A name without the slot's number gets it in brackets, and one of a slot without any gets the mark of a copy.
 */
export function pathLike(path: string, from: SlotId, to: SlotId): string {
  const [before, after] = [numbersIn(from), numbersIn(to)];
  const { place, name } = splitPath(path);
  const { stem, extension } = splitExtension(name);
  const bare = stem.replace(/ \((copy( \d+)?|\d+(-\d+)+)\)$/, '');
  if (before.join() === after.join()) return from === to ? path : place + bare + (COPY.exec(to)?.[0] ?? '') + extension;
  const own = before.length === 1 && after.length === 1 && new RegExp(`(?<!\\d)0*${Number(before[0])}(?!\\d)`);
  if (!own || !own.test(stem)) return `${place}${bare} (${after.join('-')})${extension}`;
  const padded = (digits: string) => String(Number(after[0])).padStart(digits.startsWith('0') ? digits.length : 0, '0');
  return place + stem.replace(own, padded) + extension;
}

/** A name without a number gives no hint of another that the game would load. */
export function copyNotices(name: string): Text[] {
  const original = name.replace(COPY, '');
  if (original === name) return [];
  return [
    msg(
      "The game may load only the name {original}. To play this slot, delete that one and take “(copy)” out of this one's names in the save folder.",
      { original },
    ),
  ];
}

/** A slot of one file, which names its object. */
export function fileSlot(file: ListedFile, id = file.path): FoundSlot & { files: Map<string, ListedFile> } {
  const name = posix.basename(file.path);
  return { id, name, files: new Map([[name, file]]) };
}

/** A slot for each folder that `folderOf` names, with its files by their paths within it. */
export function findDirectorySlots(
  listing: Listing,
  files: readonly ListedFile[],
  folderOf: (path: string) => string | undefined,
): FoundSlot[] {
  const slots = new Map<string, FoundSlot & { files: Map<string, ListedFile> }>();
  for (const file of files) {
    const id = folderOf(file.path);
    if (id === undefined || id === file.path) continue;
    const slot = slots.get(id) ?? { id, name: posix.basename(id), folder: id, files: new Map() };
    slots.set(id, slot);
    slot.files.set(file.path.slice(id.length + 1), file);
  }
  for (const path of slots.size > 0 ? listing.emptyFolders : []) {
    const slot = slots.get(folderOf(path) ?? '');
    if (slot) (slot.emptyFolders ??= []).push(path.slice(slot.id.length + 1));
  }
  return [...slots.values()];
}
