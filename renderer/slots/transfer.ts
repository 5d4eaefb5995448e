// Slots on their way into and out of a game, as files.
import { hasCode } from '../../shared/errors.ts';
import type { Grant } from '../../shared/ipc/fields.ts';
import type { Text } from '../../shared/messages/text.ts';
import type { SlotId, SlotSummary } from '../../shared/model.ts';
import { call } from '../app/bridge.ts';
import { runJob } from '../app/jobs.ts';
import { showSlot } from '../app/navigation.ts';
import { refreshQueries } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { settleUnsaved } from '../editor/closing.tsx';
import { askPassword } from '../games/Unlock.tsx';
import { askText, confirmForGood } from '../ui/Dialog.tsx';
import { reportError, showToast } from '../ui/toasts.ts';
import { showSkipped } from './Skipped.tsx';
import { slotName } from './slot-list.ts';

async function importFile(game: string, { file, name }: Grant, skipped: Text[]): Promise<SlotId[]> {
  async function run(password?: string, force?: boolean): Promise<SlotId[]> {
    try {
      const result = await runJob(t('Importing {name}…', { name }), 'importFile', { game, file, password, force });
      skipped.push(...result.skipped);
      return result.slots;
    } catch (error) {
      if (!hasCode(error, 'other-game')) throw error;
      const title = t('Is {name} from this game?', { name });
      const text = t("It is unlike this game's saves, so the game may not load it.");
      return (await confirmForGood(title, text, t('Import anyway'))) ? run(password, true) : [];
    }
  }
  try {
    return await run();
  } catch (error) {
    if (!hasCode(error, 'password-required', 'wrong-password')) throw error;
  }
  let slots: SlotId[] = [];
  await askText({
    title: t('{name} has a password', { name }),
    label: t('Password'),
    action: t('Import'),
    password: true,
    run: async (password) => (slots = await run(password)),
  });
  return slots;
}

/** The game's own password comes first, so that it is not taken for a file's. */
async function unlock(game: string): Promise<boolean> {
  try {
    await call('gameInfo', { game });
    return true;
  } catch (error) {
    if (!hasCode(error, 'password-required', 'wrong-password')) throw error;
    return (await askPassword(game)) === true;
  }
}

/** A file that fails does not stop the others. */
export async function importFiles(game: string, files: Grant[]): Promise<void> {
  if (files.length === 0 || !(await unlock(game))) return;
  let slots: SlotId[] = [];
  const skipped: Text[] = [];
  for (const file of files) {
    try {
      slots = slots.concat(await importFile(game, file, skipped));
    } catch (error) {
      if (hasCode(error, 'cancelled')) break;
      reportError(error);
    }
  }
  await refreshQueries(game);
  void showSkipped(t('Not everything came in as it was'), skipped);
  const last = slots.at(-1);
  if (last === undefined) return;
  showSlot(game, last);
  showToast({ text: t('Imported {slotCount, plural, one {# slot} other {# slots}}.', { slotCount: slots.length }) });
}

export async function chooseAndImport(game: string): Promise<void> {
  await importFiles(game, await call('chooseFiles', { kind: 'import', several: true }));
}

export async function chooseAndImportDirectory(game: string): Promise<void> {
  const directory = await call('chooseDirectory', {});
  if (directory) await importFiles(game, [directory]);
}

/** Without slots, the whole game. */
export async function exportToFile(game: string, name: string, slots?: SlotId[], history = false): Promise<void> {
  if (!(await settleUnsaved(t('Save before exporting?'), game, slots))) return;
  const target = await call('chooseSaveFile', { kind: 'export', name });
  if (!target) return;
  const { skipped } = await runJob(t('Exporting…'), 'exportSlots', {
    game,
    slots,
    history,
    file: target.file,
  });
  showToast({ text: t('Exported {name}.', { name: target.name }) });
  await showSkipped(t('The export is not complete'), skipped);
}

export function exportSlots(game: string, slots: SlotSummary[], history = false): Promise<void> {
  const name =
    slots.length === 1
      ? slotName(slots[0] as SlotSummary)
      : t('{slotCount, plural, one {# slot} other {# slots}}', { slotCount: slots.length });
  return exportToFile(
    game,
    name,
    slots.map(({ id }) => id),
    history,
  );
}
