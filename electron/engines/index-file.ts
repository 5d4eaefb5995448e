// What the layouts with an index share.
import { msg, type Text } from '../../shared/messages/text.ts';
import type { Node, ObjectDocument } from '../../shared/values/node.ts';
import { findNode } from '../../shared/values/pointer.ts';
import { hasValues, isBlank, isBroken, isPastLimit, toInspection } from '../formats/inspect.ts';
import type { ListedFile } from './listing.ts';
import type { SaveReader } from './save-reader.ts';

/** The files of one save are written within this time. */
const SAVE_DURATION_MS = 1000;

export function readText(node: Node | undefined, ...path: string[]): string | undefined {
  const found = node && findNode(node, path);
  return found?.kind === 'leaf' && found.type.input !== 'none' ? found.text : undefined;
}

export function listItems(node: Node | undefined): Node[] {
  return node?.kind === 'list' ? Array.from({ length: node.size }, (_, index) => node.at(index)) : [];
}

export function openIndex(folder: SaveReader, file: ListedFile): Promise<ObjectDocument> {
  return folder.fact(file, 'index', () => folder.open(file));
}

export interface IndexContext {
  /** The history has an entry that was read from this index. */
  wasReadable: boolean;
  /** Matches the paths of the slots' files. */
  savePattern: RegExp;
}

/** A game that starts to encrypt its files does so for the latest save too. A slot may also contain a picture. */
async function isLatestSaveReadable(folder: SaveReader, savePattern: RegExp): Promise<boolean> {
  const saves = [...folder.listing.files.values()].filter(({ path }) => savePattern.test(path));
  const latestTime = saves.reduce((time, { modified }) => Math.max(time, modified), 0);
  for (const save of saves) {
    if (latestTime - save.modified < SAVE_DURATION_MS && hasValues(await folder.inspect(save))) return true;
  }
  return false;
}

/**
 * Whether the game has lost its index, so that making a new one harms nothing. One that is merely foreign to us,
 * say encrypted by a plug-in, still serves the game.
 */
export async function isLost(folder: SaveReader, file: ListedFile | undefined, context: IndexContext) {
  if (!file) return true;
  const document = await openIndex(folder, file);
  const { root } = document;
  const inspection = toInspection(document);
  if ((root.kind === 'leaf' && root.bytes && isBlank(root.bytes)) || isBroken(inspection)) return true;
  // No reader claims random bytes, or the start of a compressed text.
  if (!context.wasReadable || hasValues(inspection) || isPastLimit(inspection)) return false;
  return isLatestSaveReadable(folder, context.savePattern);
}

export function unlistedNotice(index: string): Text {
  return msg(
    "The game's list of saves, {index}, does not list this slot, so the game may not show it. Restoring a version lists it again.",
    { index },
  );
}

export function foreignIndexNotice(index: string): Text {
  return msg("The game's list of saves, {index}, cannot be read, so it is not kept in step with this slot.", { index });
}
