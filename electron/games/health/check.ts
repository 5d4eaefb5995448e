// Brings a game's health record up to date. It may parse saves, so it never runs on the thread that captures them.
import { z } from 'zod';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { getSlotLabel, type GameHealth, type GameStatistics, type IssueReport } from '../../../shared/health.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { SlotId, SlotSummary, VersionSummary } from '../../../shared/model.ts';
import { findOverwrittenEdit, isFollowedBySave, listEditRuns, type EditRun } from '../editing/overwrite-detector.ts';
import { readDocument } from '../editing/slot-document.ts';
import type { Game } from '../game.ts';
import { reportBudgetUsage } from './budget-issue.ts';
import {
  getLossId,
  getOpenIssues,
  readHealthRecord,
  replaceIssues,
  reportIssues,
  updateHealthRecord,
} from './record.ts';

/** A store's versions are listed slot by slot. */
const MAX_COUNTED_SLOTS = 200;
const legacyDismissalsSchema = z.object({ format: z.literal(1), edits: z.array(z.tuple([z.string(), z.int()])) });

type Histories = Map<SlotId, VersionSummary[]>;

export function getOverwrittenEditId(slot: SlotId, version: number): string {
  return `edit ${version} ${slot}`;
}

/** The runs of edits after the last one that the user dismissed. Released versions stored that in the game's config. */
export async function listUndismissedRuns(directory: string, game: Game, slot: SlotId, history: VersionSummary[]) {
  const runs = listEditRuns(history);
  if (!runs.some(isFollowedBySave)) return [];
  const record = readHealthRecord(directory);
  // A new game in place of a lost save lacks the edit too, and applying the edit to it would recover nothing.
  if (getOpenIssues(record).some((issue) => issue.slot === slot && issue.recovery?.action === 'restore')) return [];
  const legacyDismissals = new Map(
    legacyDismissalsSchema.safeParse(await game.storage.loadConfig('dismissed-edits')).data?.edits,
  );
  const isDismissed = ({ edit }: EditRun) =>
    record.dismissed.includes(getOverwrittenEditId(slot, edit)) || legacyDismissals.get(slot) === edit;
  const dismissedIndex = runs.findIndex(isDismissed);
  return dismissedIndex < 0 ? runs : runs.slice(0, dismissedIndex);
}

async function findOverwrittenIssue(game: Game, slot: SlotId, runs: EditRun[]): Promise<IssueReport | []> {
  const found = await findOverwrittenEdit(runs, (version) => readDocument(game, slot, version));
  if (!found) return [];
  const text = msg('The game saved over your edit of {subject}.', { subject: getSlotLabel(slot) });
  return { id: getOverwrittenEditId(slot, found.version), kind: 'overwritten', slot, text };
}

/** A slot is parsed again only when its edits, or the first saves after them, have changed. */
async function checkEdits(directory: string, game: Game, histories: Histories): Promise<void> {
  const record = readHealthRecord(directory);
  const checkedEdits: [SlotId, string][] = [];
  const reports: (IssueReport | IssueReport[])[] = [];
  for (const [slot, history] of histories) {
    const runs = await listUndismissedRuns(directory, game, slot, history);
    if (runs.length === 0) continue;
    const key = runs.map(({ edit, firstSaves }) => `${edit} ${Object.keys(firstSaves).length}`).join();
    const storedIssues = record.issues.filter((issue) => issue.kind === 'overwritten' && issue.slot === slot);
    try {
      reports.push(record.checkedEdits[slot] === key ? storedIssues : await findOverwrittenIssue(game, slot, runs));
      checkedEdits.push([slot, key]);
    } catch (error) {
      // The slot is damaged, absent or locked for now, which is reported by itself.
      if (!(error instanceof SlotkeeperError)) throw error;
      reports.push(storedIssues);
    }
  }
  await updateHealthRecord(directory, (current) => ({
    ...replaceIssues(current, ['overwritten'], reports.flat()),
    checkedEdits: Object.fromEntries(checkedEdits),
  }));
}

function reportDamagedSlots(directory: string, slots: SlotSummary[]): Promise<void> {
  const reports = slots.flatMap(({ id, name, damage }): IssueReport | [] => {
    if (!damage) return [];
    const text = msg('Damage was found in {subject}.', { subject: getSlotLabel(id, name) });
    const version = damage.lastIntact;
    const recovery = version === undefined ? undefined : { action: 'restore' as const, version };
    return { id: getLossId(id, version), kind: 'damaged', slot: id, text, recovery };
  });
  return reportIssues(directory, ['damaged'], reports);
}

async function listHistories(game: Game, slots: SlotId[]): Promise<Histories> {
  return new Map(await Promise.all(slots.map(async (slot) => [slot, await game.history(slot)] as const)));
}

async function checkStore(
  directory: string,
  game: Game,
): Promise<{ statistics: GameStatistics; histories?: Histories }> {
  const [slots, { current, history, trash, budget }] = await Promise.all([game.listSlots(), game.storage.diskUse()]);
  await reportDamagedSlots(directory, slots);
  await reportBudgetUsage(directory, await game.storage.getRetention(), { historyBytes: history, budgetBytes: budget });
  const histories =
    slots.length > MAX_COUNTED_SLOTS
      ? undefined
      : await listHistories(
          game,
          slots.map(({ id }) => id),
        );
  const statistics = {
    slots: slots.length,
    versions: histories && [...histories.values()].flat().length,
    disk: current + history + trash,
    lastSaved: slots.reduce((latest, { updated }) => Math.max(latest, updated), 0) || undefined,
  };
  return { statistics, histories };
}

/** The full check, which lists every slot's history. `directory` is the game's in the app's directory. */
export async function checkGame(directory: string, game: Game): Promise<GameStatistics> {
  await game.files?.checkHealth();
  const { statistics, histories } = await (game.files?.getStatistics() ?? checkStore(directory, game));
  if (histories) await checkEdits(directory, game, histories);
  return statistics;
}

/** The quick check for a game's page. It looks for no new overwritten edit. */
export async function getGameHealth(directory: string, game: Game): Promise<GameHealth> {
  const { issues } = readHealthRecord(directory);
  if (issues.some(({ kind }) => kind === 'overwritten')) await checkGame(directory, game);
  if (game.files) return game.files.checkHealth();
  await reportDamagedSlots(directory, await game.listSlots());
  const open = getOpenIssues(readHealthRecord(directory));
  return { issues: open, missingSources: [], formerHistories: new Map(), needsPassword: false };
}
