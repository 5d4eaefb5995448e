import { Copy, FileOutput, LayoutTemplate, TextCursorInput, Trash2 } from 'lucide-react';
import { SlotkeeperError } from '../../shared/errors.ts';
import type { GameInfo } from '../../shared/ipc/games.ts';
import type { Batch } from '../../shared/ipc/slots.ts';
import { STEAM_CLOUD_WARNING } from '../../shared/link.ts';
import { joinSentences, msg, type Text } from '../../shared/messages/text.ts';
import { TEMPLATE, type SlotSummary } from '../../shared/model.ts';
import { call } from '../app/bridge.ts';
import { runJob } from '../app/jobs.ts';
import { selectSlots, showSlot, useNavigation } from '../app/navigation.ts';
import { refreshQueries } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { settleUnsaved } from '../editor/closing.tsx';
import { askText } from '../ui/Dialog.tsx';
import type { MenuEntry } from '../ui/menus.ts';
import { showToast } from '../ui/toasts.ts';
import { slotName } from './slot-list.ts';
import { exportSlots } from './transfer.ts';

function raise({ problem }: Batch): void {
  if (problem) throw new SlotkeeperError(problem.code, problem.text);
}

export function formatSubject(slots: SlotSummary[]): string {
  const [only, other] = slots;
  return only && !other
    ? `“${slotName(only)}”`
    : t('{slotCount, plural, one {# slot} other {# slots}}', { slotCount: slots.length });
}

export async function createSlot(game: string): Promise<void> {
  if (!(await settleUnsaved(t('Save the template first?'), game, [TEMPLATE]))) return;
  const id = await call('createSlot', { game, name: '' });
  await refreshQueries(game);
  showSlot(game, id);
}

export function renameSlot(game: string, slot: SlotSummary): Promise<unknown> {
  return askText({
    title: t('Rename the slot'),
    label: t('Name'),
    action: t('Rename'),
    initial: slotName(slot),
    async run(name) {
      await call('setDetails', { game, slot: slot.id, details: { name: name.trim() } });
      await refreshQueries(game);
    },
  });
}

async function getSteamCloudWarning(game: string): Promise<Text | undefined> {
  return (await call('gameInfo', { game })).steamCloud ? STEAM_CLOUD_WARNING : undefined;
}

export async function duplicateSlot(game: string, slot: SlotSummary): Promise<void> {
  if (!(await settleUnsaved(t('Save before duplicating?'), game, [slot.id]))) return;
  const name = t('{slot} (copy)', { slot: slotName(slot) });
  const id = await call('duplicateSlot', { game, slot: slot.id, name });
  await refreshQueries(game);
  showSlot(game, id);
  const warning = await getSteamCloudWarning(game);
  if (warning) showToast({ text: say(warning) });
}

/** Gives the slots' ids, which may be new. */
export async function undeleteSlots(game: string, entries: string[]): Promise<string[]> {
  const batch = await runJob(t('Bringing back…'), 'undeleteSlots', { game, entries });
  await refreshQueries(game);
  raise(batch);
  return batch.done;
}

export async function notifyRestored(game: string, subject: string, [first = '']: string[]): Promise<void> {
  const action = { label: t('Show'), run: () => showSlot(game, first) };
  const text = joinSentences(msg('Brought back {subject}.', { subject }), await getSteamCloudWarning(game));
  showToast({ text: say(text), action });
}

export async function deleteSlots(game: string, slots: SlotSummary[]): Promise<void> {
  const ids = slots.map(({ id }) => id);
  if (!(await settleUnsaved(t('Save before moving to the trash?'), game, ids))) return;
  const batch = await runJob(t('Moving to the trash…'), 'deleteSlots', { game, slots: ids });
  await refreshQueries(game);
  async function undo(): Promise<void> {
    const restored = await undeleteSlots(game, batch.done);
    if (useNavigation.getState().game === game) selectSlots(restored);
    const warning = await getSteamCloudWarning(game);
    if (warning) showToast({ text: say(warning) });
  }
  const subject = formatSubject(slots.slice(0, batch.done.length));
  if (batch.done.length) showToast({ text: t('Moved {subject} to the trash.', { subject }), undo });
  raise(batch);
}

async function makeTemplate(game: string, slot: SlotSummary): Promise<void> {
  const question = t('Save before using it as the template?');
  if (!(await settleUnsaved(question, game, [slot.id, TEMPLATE]))) return;
  const [before] = await call('history', { game, slot: TEMPLATE });
  await call('setTemplate', { game, slot: slot.id });
  await refreshQueries(game);
  async function undo(): Promise<void> {
    await call('restoreVersion', { game, slot: TEMPLATE, version: before?.version ?? 0 });
    await refreshQueries(game);
  }
  const subject = formatSubject([slot]);
  showToast({ text: t('New slots now start as {subject}.', { subject }), undo: before && undo });
}

export function slotMenu(game: string, info: GameInfo, slots: SlotSummary[], more: MenuEntry[] = []): MenuEntry[] {
  const one = slots.length === 1 ? slots[0] : undefined;
  return [
    one && { label: t('Rename…'), icon: TextCursorInput, keys: 'F2', run: () => renameSlot(game, one) },
    one && { label: t('Duplicate'), icon: Copy, keys: 'CmdOrCtrl+D', run: () => duplicateSlot(game, one) },
    { label: t('Export…'), icon: FileOutput, keys: 'CmdOrCtrl+E', run: () => exportSlots(game, slots) },
    { label: t('Export with history…'), icon: FileOutput, run: () => exportSlots(game, slots, true) },
    'line',
    info.canSetTemplate &&
      one && { label: t('Use as the template'), icon: LayoutTemplate, run: () => makeTemplate(game, one) },
    ...more,
    'line',
    {
      label: t('Move to trash'),
      icon: Trash2,
      keys: 'Delete',
      danger: true,
      run: () => deleteSlots(game, slots),
    },
  ];
}
