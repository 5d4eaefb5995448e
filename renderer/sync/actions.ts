import {
  describeWarning,
  getChangeId,
  needsChoice,
  type Choice,
  type GameBackup,
  type IncomingChange,
} from '../../shared/backup.ts';
import { describeRepair, type SyncResult } from '../../shared/backup.ts';
import { hasCode } from '../../shared/errors.ts';
import { joinSentences, msg } from '../../shared/messages/text.ts';
import { SETTINGS, TEMPLATE } from '../../shared/model.ts';
import type { BackupTarget } from '../../shared/remotes.ts';
import { call } from '../app/bridge.ts';
import { runJob, showJob } from '../app/jobs.ts';
import { showOutside } from '../app/navigation.ts';
import { removeQueries, refreshQueries, useCall } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { chooseGameDirectory } from '../link/BindDialog.tsx';
import { askText } from '../ui/Dialog.tsx';
import { runReportingErrors, showToast } from '../ui/toasts.ts';
import { beginBackup, connectBackup } from './BeginDialog.tsx';
import { askForRemote } from './RemoteDialog.tsx';

export const useBackup = () => useCall('backupStatus', {}).data;

export const useGameBackup = (game: string) => useBackup()?.games.find((one) => one.game === game);

export function getChangeName({ slot, name }: IncomingChange): string {
  if (slot === SETTINGS) return t('Settings');
  return slot === TEMPLATE ? t('Template') : name || slot;
}

export function describeChange(change: IncomingChange): string {
  const [name, other] = [getChangeName(change), change.theirs.computer || t('another computer')];
  const special = describeWarning(change, name);
  if (special) return say(special);
  return {
    conflict: t('“{name}” was changed both here and on {other}.', { name, other }),
    newer: t('There is a newer “{name}” from {other}.', { name, other }),
    new: t("“{name}” from {other} is not in the game's folder yet.", { name, other }),
    deleted: t('“{name}” was deleted on another computer.', { name }),
  }[change.kind];
}

function describeSync({ sent, received, applied, repaired, failed, broughtBack }: SyncResult): string {
  const sentences = [
    broughtBack.length > 0
      ? msg('Brought back {broughtBackCount, plural, one {# game} other {# games}} from the backup folder.', {
          broughtBackCount: broughtBack.length,
        })
      : sent + received > 0 &&
        msg('Sent {sent, plural, one {# version} other {# versions}} and received {received}.', { sent, received }),
    applied > 0 && msg('Updated {applied, plural, one {# slot} other {# slots}}.', { applied }),
    repaired > 0 && describeRepair(repaired),
    failed > 0 && msg('{failed, plural, one {# game} other {# games}} could not be synced.', { failed }),
  ];
  const [first, ...rest] = sentences.filter((sentence) => sentence !== false);
  return first ? say(joinSentences(first, ...rest)) : t('There was nothing new to send or receive.');
}

export async function syncNow({ thorough = false, quiet = false } = {}): Promise<void> {
  const result = await runJob(t('Syncing…'), 'syncNow', { thorough }).finally(() => refreshQueries());
  if (quiet) return;
  const action = result.failed > 0 ? { label: t('Show'), run: () => showOutside('backup') } : undefined;
  showToast({ text: describeSync(result), action });
}

export async function unlockBackup(target: BackupTarget = {}): Promise<void> {
  const opened = await askText({
    title: t('The backup folder has a password'),
    label: t('Password'),
    action: t('Open'),
    password: true,
    run: (password) => connectBackup(target, password),
  });
  if (opened) await syncNow();
}

/** With `mustExist`, a directory that holds no backup is an error, and does not start one. */
export async function chooseBackup({ mustExist = false } = {}): Promise<void> {
  const { file } = (await call('chooseDirectory', {})) ?? {};
  if (!file) return;
  await activateBackup({ file }, await call('isNewBackup', { file, mustExist }));
}

export async function chooseRemoteBackup({ mustExist = false } = {}): Promise<void> {
  const choice = await askForRemote(mustExist);
  if (choice) await activateBackup({ remote: choice.remote }, choice.isNew);
}

async function activateBackup(target: BackupTarget, isNew: boolean): Promise<void> {
  showOutside('backup');
  try {
    if (!isNew) await connectBackup(target);
    else if (!(await beginBackup(target))) return;
  } catch (error) {
    if (hasCode(error, 'backup-password')) return unlockBackup(target);
    throw error;
  }
  await refreshQueries();
  await syncNow();
}

/** Asks where a game from another computer keeps its saves on this one. */
export async function bindGame({ game, kind, unplaced: source = '' }: GameBackup): Promise<void> {
  if (kind === 'store') {
    const { file } = (await call('chooseDirectory', {})) ?? {};
    if (!file) return;
    await call('locateStore', { game, file });
    await removeQueries(game);
  } else if (!(await chooseGameDirectory(game, source))) return;
  await syncNow({ quiet: true });
}

const isFresh = ({ kind, hold }: IncomingChange) => kind === 'new' && !hold;

/** The slots that the game's folder lacks. */
export const listNewSlots = (backup?: GameBackup) => backup?.changes.filter(isFresh) ?? [];

/** Neither side is the obvious one. */
/** What the user has to decide: the hard choices first, and then by name. */
export function listOpenChanges(backup?: GameBackup): IncomingChange[] {
  const rank = (change: IncomingChange) => (needsChoice(change) ? 0 : 1);
  return (backup?.changes ?? [])
    .filter((change) => !isFresh(change))
    .sort(
      (a, b) => rank(a) - rank(b) || getChangeName(a).localeCompare(getChangeName(b), undefined, { numeric: true }),
    );
}

/** Gives games from another computer their first files. One that fails holds no other up. */
export async function applyIncoming(games: GameBackup[]): Promise<void> {
  await showJob(t('Putting the saves in place…'), async ({ signal, onProgress }) => {
    for (const [done, backup] of games.entries()) {
      if (signal?.aborted) break;
      onProgress?.({ done, total: games.length });
      const [{ game }, changes] = [backup, listNewSlots(backup).map(getChangeId)];
      await runReportingErrors(() => call('answerChanges', { game, changes, choice: 'theirs' }));
      await refreshQueries(game);
    }
  });
  await syncNow({ quiet: true });
}

export async function resolveChanges(game: string, changes: IncomingChange[], choice: Choice): Promise<void> {
  try {
    await call('answerChanges', { game, changes: changes.map(getChangeId), choice });
  } finally {
    await Promise.all([refreshQueries(), refreshQueries(game)]);
    // It tells the other computers or, if the game has saved since, finds the new choice. The status shows a failure.
    void syncNow({ quiet: true }).catch(() => {});
  }
}
