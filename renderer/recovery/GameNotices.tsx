// What has gone wrong with a game as a whole, each with its way back.
import type { HealthIssue, MissingSource } from '../../shared/health.ts';
import { SETTINGS, TEMPLATE, type SlotId } from '../../shared/model.ts';
import { call } from '../app/bridge.ts';
import { useNavigation, type Page } from '../app/navigation.ts';
import { useCall } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { askPassword } from '../games/Unlock.tsx';
import { chooseGameDirectory } from '../link/BindDialog.tsx';
import { undeleteSlots } from '../slots/slot-actions.ts';
import { listNewSlots, bindGame, useGameBackup } from '../sync/actions.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Banner, FailureBanner } from '../ui/Status.tsx';
import { showToast } from '../ui/toasts.ts';
import { dismissIssues, groupByKind, useSynchronizedIssues } from './health.ts';
import { IssueBanner } from './IssueBanner.tsx';
import './recovery.css';

function confirmRoot(root: string): Promise<true | undefined> {
  return showDialog((close) => (
    <Dialog
      title={t('Does the game still use this folder?')}
      submit={{ label: t('Put the saves back there'), run: () => close(true) }}
    >
      <p className="mono data selectable">{root}</p>
      <p>{t('If you moved the game, it will not load saves from here. Cancel, and find its new folder.')}</p>
    </Dialog>
  ));
}

function Missing({ game, source, issue }: { game: string; source: MissingSource; issue?: HealthIssue }) {
  const { name, root, rootState, isEmpty, entries } = source;
  const backup = useGameBackup(game);
  const locate = () => chooseGameDirectory(game, name);
  async function putBack(): Promise<void> {
    if (rootState === 'ambiguous') {
      if (!(await confirmRoot(root))) return;
      await call('createSourceRoot', { game, source: name });
    }
    await undeleteSlots(game, entries);
    showToast({ text: t('The saves are back in {root}.', { root }) });
  }
  // The backup folder's own notice offers these saves.
  if (root === backup?.folder && listNewSlots(backup).length > 0) return null;
  if (!root) {
    const choose = backup ? () => bindGame({ ...backup, unplaced: name }) : locate;
    return (
      <Banner tone="info" actions={<Button onPress={choose}>{t('Choose the folder…')}</Button>}>
        {t('These saves have no folder on this computer yet. Install the game and save once, or choose its folder.')}
      </Banner>
    );
  }
  const actions = (
    <>
      {issue && <Button onPress={() => dismissIssues(game, [issue])}>{t('Dismiss')}</Button>}
      {entries.length > 0 && rootState !== 'unavailable' && (
        <Button onPress={putBack}>{t('Put the saves back there')}</Button>
      )}
      <Button look="primary" onPress={locate}>
        {t('Find the folder…')}
      </Button>
    </>
  );
  if (source.isExpected) {
    return (
      <Banner tone="info" actions={actions}>
        {rootState === 'unavailable'
          ? t('This game is not installed. Install it to put its saves back. Its history is in the Timeline.')
          : t('This game has no saves on this computer, and may not be installed. Its history is in the Timeline.')}
        <br />
        <small className="data">{root}</small>
      </Banner>
    );
  }
  return (
    <Banner tone="warning" actions={actions}>
      <strong>{isEmpty ? t('The save folder is empty.') : t('The save folder is missing.')}</strong>{' '}
      {t('Its history is safe. If it is on a disk that is unplugged, plug that in.')}
      <br />
      <small className="data">{root}</small>
    </Banner>
  );
}

export function GameNotices({ game }: { game: string }) {
  const query = useCall('gameHealth', { game });
  const health = query.data;
  const page = useNavigation((navigation) => navigation.page);
  const selected = useNavigation((navigation) => navigation.selected);
  useSynchronizedIssues(game);
  if (page === 'tables' || page === 'story') return null;
  if (!health) return <FailureBanner title={t('The saves could not be checked.')} query={query} />;
  const { issues, missingSources, needsPassword, warning } = health;
  const paneSlots: Partial<Record<Page, SlotId>> = {
    slots: selected.length === 1 ? selected[0] : undefined,
    settings: SETTINGS,
    template: TEMPLATE,
  };
  // The open slot's pane, the trash, the storage page and a missing source's banner show their own.
  const isShownElsewhere = ({ kind, slot, recovery }: HealthIssue) =>
    recovery?.action === 'undelete'
      ? page === 'trash'
      : kind === 'missing' ||
        (kind === 'budget' && page === 'storage') ||
        (slot !== undefined && slot === paneSlots[page]);
  // Unbound sources have identical notices, so they are offered one at a time.
  const firstUnbound = missingSources.find(({ root }) => !root);
  const shownSources = missingSources.filter((source) => source.root || source === firstUnbound);
  const showsWarning = page === 'slots' || page === 'trash';
  return (
    <>
      {shownSources.map((source) => (
        <Missing
          key={source.name}
          {...{ game, source }}
          issue={issues.find(({ kind, subject }) => kind === 'missing' && subject === source.root)}
        />
      ))}
      {needsPassword && (
        <Banner tone="warning" actions={<Button onPress={() => askPassword(game)}>{t('Enter the password…')}</Button>}>
          {t(
            "This game's slots lie in an encrypted file. It is being kept; the password shows the slots and their history.",
          )}
        </Banner>
      )}
      {groupByKind(issues.filter((issue) => !isShownElsewhere(issue))).map((group) => (
        <IssueBanner key={group[0].kind} game={game} issues={group} />
      ))}
      {warning && showsWarning && (
        <Banner tone="info" actions={<Button onPress={() => dismissIssues(game, [warning])}>{t('Got it')}</Button>}>
          {say(warning.text)}
        </Banner>
      )}
    </>
  );
}
