// Compares a save by the game with the slot's earlier versions, to detect damage and shrinking.
import type { Problem } from '../../../../shared/errors.ts';
import { withFormattedText } from '../../../../shared/messages/format.ts';
import { msg } from '../../../../shared/messages/text.ts';
import { shrankSharply } from '../../../../shared/saves/history/retention.ts';
import { isAuxiliary, isBackup } from '../../../engines/generic/companions.ts';
import type { Layout, SlotState } from '../../../engines/layout.ts';
import type { FormatOptions } from '../../../formats/format.ts';
import { isBroken } from '../../../formats/inspect.ts';
import { SPACE } from '../../../formats/text.ts';
import { startsAsText } from '../../../wrappers/wrapper.ts';
import type { SlotFile } from '../../../filesystem/slot-file.ts';
import { analyzeSlotFile, createDamageError, findCorruption, isPrefixOf, isUnverifiable } from './corruption.ts';
import { unlessLost, type History, type KeptVersion, type NewVersion, type SlotHead } from './history.ts';
import type { SlotRecord } from './record.ts';

/** In a smaller slot, one changed name can be a third of the size. */
const MIN_SHRINKING_BYTES = 256;
/** While the game's play-time counter advances, the save is no new game, and may lose up to this share of its size. */
const MAX_LOSS_IN_PLAY = 4 / 5;
/** Loading a recent save, or a timer of one level, sets the play time back by less. */
const MIN_REWOUND_SECONDS = 3600;

function listSaveFiles({ objects }: SlotState): [string, SlotFile][] {
  return [...objects].filter(([name]) => !isAuxiliary(name));
}

function sumSizes(state: SlotState): number {
  return listSaveFiles(state).reduce((sum, [, { size }]) => sum + size, 0);
}

/** 0 for binary data. */
async function countWhitespace(file: SlotFile): Promise<number> {
  let count: number | undefined;
  for await (const chunk of file.stream()) {
    if (count === undefined && !startsAsText(chunk)) break;
    count = chunk.reduce((sum, byte) => sum + Number(byte <= SPACE), count ?? 0);
  }
  return count ?? 0;
}

/** Whether the `lostNames` are gone although nothing was saved. Games rotate their files as they save. */
function hasLostFile(before: SlotState, after: SlotState, lostNames: readonly string[]): boolean {
  const isSaved = [...after.objects].some(
    ([name, { digest }]) => !isBackup(name) && before.objects.get(name)?.digest !== digest,
  );
  return !isSaved && lostNames.some((name) => !isAuxiliary(name) && before.objects.get(name)?.size);
}

/** LevelDB replaces its log by a compressed table without the overwritten values. A database that is begun anew has none. */
function hasCompactedLog(before: SlotState, after: SlotState, lostNames: readonly string[]): boolean {
  const hasNewTable = [...after.objects.keys()].some((name) => /\d{6}\.ldb$/.test(name) && !before.objects.has(name));
  return hasNewTable && lostNames.some((name) => /\d{6}\.log$/.test(name));
}

/** The history's rule for shrinking, applied to content: a change of indentation or ordinary play is no loss. */
export async function hasShrunk(
  before: SlotState,
  after: SlotState,
  lostNames: readonly string[],
  options: FormatOptions,
): Promise<boolean> {
  if (hasLostFile(before, after, lostNames)) return true;
  if (hasCompactedLog(before, after, lostNames)) return false;
  let [sizeBefore, sizeAfter] = [sumSizes(before), sumSizes(after)];
  if (sizeBefore < MIN_SHRINKING_BYTES || !shrankSharply(sizeBefore, sizeAfter)) return false;
  let hasPlayTimeAdvanced = false;
  for (const [name, file] of listSaveFiles(after)) {
    const earlierFile = before.objects.get(name);
    if (!earlierFile || file.size >= earlierFile.size) continue;
    const earlier = await unlessLost(analyzeSlotFile(name, earlierFile, options));
    const current = await analyzeSlotFile(name, file, options);
    sizeBefore -= (await unlessLost(countWhitespace(earlierFile))) ?? 0;
    sizeAfter -= await countWhitespace(file);
    hasPlayTimeAdvanced ||= (current.playTime ?? NaN) > (earlier?.playTime ?? NaN);
  }
  if (hasPlayTimeAdvanced) return sizeAfter < sizeBefore * (1 - MAX_LOSS_IN_PLAY);
  return shrankSharply(sizeBefore, sizeAfter);
}

/** A text that lost whole lines at its end may be intact, but the version before it is worth retaining. */
async function hasLostTail(before: SlotState, after: SlotState): Promise<boolean> {
  for (const [name, file] of listSaveFiles(after)) {
    const earlierFile = before.objects.get(name);
    if (earlierFile && (await unlessLost(isPrefixOf(file, earlierFile)))) return true;
  }
  return false;
}

export interface GameSave {
  history: History;
  head: SlotHead;
  layout: Layout;
  state: SlotState;
  previous: KeptVersion;
  /** The objects that the game removed since `previous`. */
  lostNames: readonly string[];
  /** Other objects left the slot by regrouping, so sizes are not comparable. */
  isNarrower: boolean;
}

/** Whether a file of the slot is corrupt, although it was not in the last intact version. */
async function findDamage(
  save: GameSave,
  options: FormatOptions,
  onSuspect: () => void,
): Promise<SlotRecord['damage']> {
  const { history, head, layout, state, previous } = save;
  const { damage } = previous.record;
  const loadVersion = async (version?: number | string) =>
    version ? unlessLost(history.load(head, version)) : undefined;
  const intact = damage ? await loadVersion(damage.lastIntact) : previous;
  const lastIntact = intact && (intact.info.versionId || intact.info.version);
  const createDamage = (object: string, { text }: Problem) => ({
    code: 'damaged',
    text: withFormattedText(text),
    object,
    lastIntact,
  });
  const olderVersions: KeptVersion[] = [];
  async function loadOlderVersions(maxCount: number): Promise<KeptVersion[]> {
    while (olderVersions.length < maxCount) {
      const older = await loadVersion((olderVersions.at(-1) ?? intact)?.info.parents[0]);
      if (!older || older.record.damage) break;
      olderVersions.push(older);
    }
    return olderVersions.slice(0, maxCount);
  }
  let isSavedAgain = false;
  for (const [name, file] of listSaveFiles(state)) {
    const intactFile = intact?.state.objects.get(name);
    const isUnchanged = previous.state.objects.get(name)?.digest === file.digest;
    if (damage?.object === name && isUnchanged) return damage;
    isSavedAgain ||= !isUnchanged;
    if (intactFile?.digest === file.digest) continue;
    if (intact && intactFile) {
      const loadOlderFiles = async (maxCount: number) =>
        (await loadOlderVersions(maxCount)).flatMap((older) => older.state.objects.get(name) ?? []);
      const error = await findCorruption(name, intactFile, file, options, { layout, loadOlderFiles, onSuspect });
      if (error) return createDamage(name, error);
    } else if (damage?.object === name) {
      const { problem } = await analyzeSlotFile(name, file, options);
      if (problem && isBroken({ problem })) return createDamage(name, problem);
    }
  }
  // A save whose backups or other companions remain is still a slot, although the game cannot load it.
  const isRequired = (name: string) => (layout.fixedFiles ? !isBackup(name) : name === layout.objectOf?.(head.id));
  // A game that has saved without the file does not need it.
  const isStillLost = damage?.object !== undefined && isRequired(damage.object) && !state.objects.has(damage.object);
  if (isStillLost && !isSavedAgain) return damage;
  const lostName = save.lostNames.find(isRequired);
  return lostName === undefined
    ? undefined
    : createDamage(lostName, createDamageError(lostName, msg('The file is gone.')));
}

export interface SaveAssessment extends Pick<SlotRecord, 'damage' | 'shrunkFrom'> {
  /** The version before is to be retained for good, although neither mark is set. */
  isSuspect?: boolean;
}

export async function assessSave(save: GameSave, options: FormatOptions): Promise<SaveAssessment> {
  const { history, head, state, previous, lostNames, isNarrower } = save;
  let isSuspect = false;
  const damage = await findDamage(save, options, () => (isSuspect = true));
  if (damage) return { damage };
  const { torn, damage: previousDamage, shrunkFrom } = previous.record;
  const lastWhole = torn ? (previousDamage?.lastIntact ?? shrunkFrom) : undefined;
  const base = lastWhole ? await unlessLost(history.load(head, lastWhole)) : previous;
  const isComparable = base && !base.record.damage && !isNarrower;
  if (isComparable && (await hasShrunk(base.state, state, lostNames, options)))
    return { shrunkFrom: base.info.versionId };
  return { isSuspect: isSuspect || (await hasLostTail(previous.state, state)) };
}

/** A new game, an old backup or a stale cloud copy may be as large as the save that it replaces. */
export function markIfRewound(version: NewVersion, previous: KeptVersion): NewVersion {
  const { record, change } = version;
  const lostSeconds = (previous.info.playTime ?? NaN) - (change.playTime ?? NaN);
  const isReported = record.damage ?? record.shrunkFrom ?? previous.record.damage;
  // The overwrite detector reports a play time that the user had edited.
  if (!(lostSeconds >= MIN_REWOUND_SECONDS) || isReported !== undefined || previous.info.reason === 'edit')
    return version;
  const marks = { shrunkFrom: previous.info.versionId, isRewound: true };
  return { ...version, record: { ...record, ...marks }, change: { ...change, breaks: true } };
}

/**
 * Call it when `head` is deleted, or before it gets a successor that has shrunk. A game also starts afresh because it could not load its save,
 * so where no check could have shown that, the version before `head` is pinned.
 */
export async function pinBeforeUnverifiable(history: History, head: SlotHead, options: FormatOptions): Promise<void> {
  const suspect = await history.load(head);
  const [parentId] = suspect.info.parents;
  if (!parentId || suspect.record.byUs) return;
  const parent = await history.load(head, parentId);
  for (const [name, file] of listSaveFiles(suspect.state)) {
    const olderFile = parent.state.objects.get(name);
    if (!olderFile || olderFile.digest === file.digest) continue;
    if (await isUnverifiable(name, file, olderFile, options)) return history.protect(head, parent.info.version);
  }
}
