// A directory named by a number or an id is either one slot or an account's list of slots. Its entries' names tell which.
import type { Listing } from '../listing.ts';
import { listAncestors, getBaseName, SAVES_DIRECTORY, slotRoot, splitExtension } from '../paths.ts';
import { companionsAmong } from './companions.ts';

const ACCOUNT_ID = /^(\d{6,}|[\da-f]{16,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})$|7656\d{13}/i;
const PROFILE_NUMBER = /^\d{1,5}$/;
const NUMBERED_SAVE = /(sav(e|egame|edata|efile)?|slot)[ _-]?\d+$/i;
/** A game that has one of these also has saves of another kind beside it. */
const AUTOMATIC_SAVE = /^((auto|quick)[ _-]?save|resume|continue)/i;
/** As in Silksong's `user1.dat`. Outside an account's directory, these may be the players of one save. */
export const NUMBERED_PROFILE = /^(user|profile)[ _-]?\d+$/i;
const SAVE_WORD = /sav|slot/i;

function listNames({ names }: Listing, directory: string): string[] {
  return names.get(directory)?.split('/').filter(Boolean) ?? [];
}

/** `0/1/game.sav` and `0/2/game.sav`. A slot with a directory for each level has files of its own beside them. */
function hasParallelSlots(listing: Listing, directory: string, subdirectories: string[], files: string[]): boolean {
  const numbered = subdirectories.filter((name) => /^\d+$/.test(name));
  const [first = [], second = []] = numbered.slice(0, 2).map((name) => listNames(listing, `${directory}/${name}`));
  const commonNames = first.filter((name) => second.includes(name));
  return commonNames.some((name) => SAVE_WORD.test(name)) && files.every((name) => commonNames.includes(name));
}

/** With `allowOtherFiles` false, one file that is no save makes the directory a single slot. */
function hasSaveFiles(files: string[], allowOtherFiles: boolean): boolean {
  const companions = companionsAmong(files, new Set());
  const stems = files.filter((name) => !companions.has(name)).map((name) => splitExtension(name).stem);
  const saves = stems.filter((stem) => SAVE_WORD.test(stem) || AUTOMATIC_SAVE.test(stem));
  if (saves.length < 2 || (!allowOtherFiles && saves.length < stems.length)) return false;
  return saves.some((stem) => AUTOMATIC_SAVE.test(stem)) || saves.filter((stem) => NUMBERED_SAVE.test(stem)).length > 1;
}

function holdsSeveralSlots(listing: Listing, directory: string, isAccountId: boolean): boolean {
  const names = listNames(listing, directory);
  const isDirectory = (name: string) => listing.folders.has(`${directory}/${name}`);
  const [subdirectories, files] = [names.filter(isDirectory), names.filter((name) => !isDirectory(name))];
  return (
    subdirectories.some((name) => NUMBERED_SAVE.test(name) || (isAccountId && SAVES_DIRECTORY.test(name))) ||
    hasParallelSlots(listing, directory, subdirectories, files) ||
    (isAccountId && files.some((name) => NUMBERED_PROFILE.test(splitExtension(name).stem))) ||
    (files.length > 1 && hasSaveFiles(files, isAccountId))
  );
}

/**
 * `slotRoot`, descending into account directories too. One that has held any of `knownIds` stays an account, so that
 * deleting a save does not regroup the others. `joinedPaths` are those that the user has made part of a slot.
 */
export function createSlotRootResolver(listing: Listing, knownIds: string[], joinedPaths: string[]) {
  const knownParents = new Set(knownIds.flatMap((id) => [...listAncestors(id)]));
  const verdicts = new Map(joinedPaths.map((path) => [path, false]));
  function isAccountDirectory(directory: string): boolean {
    let verdict = verdicts.get(directory);
    if (verdict === undefined) {
      const isAccountId = ACCOUNT_ID.test(getBaseName(directory));
      const hasAccountName = isAccountId || PROFILE_NUMBER.test(getBaseName(directory));
      verdict = hasAccountName && (knownParents.has(directory) || holdsSeveralSlots(listing, directory, isAccountId));
      verdicts.set(directory, verdict);
    }
    return verdict;
  }
  return (path: string) => slotRoot(path, isAccountDirectory);
}
