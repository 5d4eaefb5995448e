// What a game has to settle with the other computers.
import type { ReactNode } from 'react';
import { getChangeId, needsChoice, type GameBackup, type IncomingChange } from '../../shared/backup.ts';
import { SETTINGS } from '../../shared/model.ts';
import { showOutside } from '../app/navigation.ts';
import { say, t } from '../app/words.ts';
import { askPassword } from '../games/Unlock.tsx';
import { SeparateButton } from '../link/SeparateButton.tsx';
import { Button } from '../ui/Button.tsx';
import { Banner } from '../ui/Status.tsx';
import {
  resolveChanges,
  describeChange,
  listNewSlots,
  listOpenChanges,
  applyIncoming,
  syncNow,
  useGameBackup,
} from './actions.ts';
import { compareChange } from './CompareDialog.tsx';

const MOST_ABOVE_A_GAME = 3;

function Answers({ game, change }: { game: string; change: IncomingChange }) {
  const take = () => resolveChanges(game, [change], 'theirs');
  if (change.parts) {
    return (
      <>
        <Button onPress={() => resolveChanges(game, [change], 'mine')}>{t("Keep this computer's")}</Button>
        <Button onPress={take}>{t("Use the other's")}</Button>
      </>
    );
  }
  // A new slot has no save here to compare with.
  if (change.kind === 'new') return <Button onPress={take}>{t('Use it anyway')}</Button>;
  if (change.kind === 'deleted') {
    return (
      <>
        <Button onPress={() => resolveChanges(game, [change], 'mine')}>{t('Keep it')}</Button>
        <Button onPress={take}>{t('Move to trash')}</Button>
      </>
    );
  }
  const isHard = needsChoice(change);
  return (
    <>
      <Button look={isHard ? 'primary' : 'plain'} onPress={() => compareChange(game, change)}>
        {isHard ? t('Compare and choose…') : t('Compare…')}
      </Button>
      {!isHard && (
        <Button look="primary" onPress={take}>
          {t('Use it')}
        </Button>
      )}
    </>
  );
}

/** Accepting the new slots replaces nothing, and confirms the match. Without any, resolving a conflict does. */
function MatchAnswers({ game, changes }: { game: string; changes: IncomingChange[] }) {
  const newSlots = changes.filter(({ kind }) => kind === 'new');
  return (
    <>
      <SeparateButton game={game} />
      {newSlots.length > 0 ? (
        <Button look="primary" onPress={() => resolveChanges(game, newSlots, 'theirs')}>
          {t('Yes, add its saves')}
        </Button>
      ) : (
        changes[0] && <Answers game={game} change={changes[0]} />
      )}
    </>
  );
}

/** `title` leads each line where several games are shown, and there the game's other troubles are shown too. */
export function IncomingChanges({ backup, title }: { backup: GameBackup; title?: string }) {
  const { game, waiting, problem, folder } = backup;
  const line = (key: string, tone: 'info' | 'warning', text: string, actions?: ReactNode) => (
    <Banner key={key} tone={tone} actions={actions}>
      {title && <strong className="data">{t('{title}: ', { title })}</strong>}
      <span className="data">{text}</span>
    </Banner>
  );
  const [fresh, allOpen] = [listNewSlots(backup), listOpenChanges(backup)];
  const unconfirmed = allOpen.filter(({ hold }) => hold === 'unconfirmed');
  const open = allOpen.filter(({ hold }) => hold !== 'unconfirmed');
  // One computer's settings seldom suit another.
  const newer = open.filter((change) => change.kind === 'newer' && !change.hold && change.slot !== SETTINGS);
  const massChange = open.filter(({ hold }) => hold === 'mass-change');
  const grouped = [newer, massChange].filter((group) => group.length > 1).flat();
  const others = title ? open : open.filter((change) => !grouped.includes(change));
  const listed = title || others.length <= MOST_ABOVE_A_GAME ? others : others.slice(0, MOST_ABOVE_A_GAME - 1);
  const showAll = <Button onPress={() => showOutside('backup')}>{t('Show all')}</Button>;
  const isLocked = problem?.code.includes('password') && problem.code !== 'other-password';
  const unlock = async () => (await askPassword(game)) && syncNow();
  return [
    problem &&
      (title || isLocked) &&
      line(
        'problem',
        'warning',
        say(problem.text),
        isLocked && <Button onPress={unlock}>{t('Enter the password…')}</Button>,
      ),
    !title &&
      fresh.length > 0 &&
      line(
        'new',
        'info',
        t('{freshCount, plural, one {# slot} other {# slots}} from the backup folder can go into {folder}.', {
          freshCount: fresh.length,
          folder,
        }),
        <Button look="primary" onPress={() => applyIncoming([backup])}>
          {t('Put in place')}
        </Button>,
      ),
    unconfirmed[0] &&
      line(
        'unconfirmed',
        'warning',
        describeChange(unconfirmed[0]),
        <MatchAnswers game={game} changes={unconfirmed} />,
      ),
    massChange.length > 1 &&
      line(
        'mass-change',
        'warning',
        t('{slotCount} saves changed at once on {computer}. Compare some of them before you choose.', {
          slotCount: massChange.length,
          computer: massChange[0]?.theirs.computer,
        }),
        <>
          {!title && showAll}
          <Button onPress={() => resolveChanges(game, massChange, 'mine')}>{t("Keep this computer's")}</Button>
          <Button onPress={() => resolveChanges(game, massChange, 'theirs')}>{t("Use the other's")}</Button>
        </>,
      ),
    ...listed.map((change) =>
      line(
        getChangeId(change),
        needsChoice(change) ? 'warning' : 'info',
        describeChange(change),
        <Answers {...{ game, change }} />,
      ),
    ),
    newer.length > 1 &&
      line(
        'newer',
        'info',
        t('{newerCount, plural, one {# slot} other {# slots}} are newer on another computer.', {
          newerCount: newer.length,
        }),
        <>
          {!title && showAll}
          <Button look="primary" onPress={() => resolveChanges(game, newer, 'theirs')}>
            {t('Use all')}
          </Button>
        </>,
      ),
    listed.length < others.length &&
      line(
        'more',
        'info',
        t('{otherCount, plural, one {# more slot} other {# more slots}} changed on another computer.', {
          otherCount: others.length - listed.length,
        }),
        showAll,
      ),
    title &&
      waiting > 0 &&
      line(
        'waiting',
        'info',
        t('Waiting for {waiting, plural, one {# file} other {# files}} to arrive whole.', { waiting }),
      ),
  ];
}

/** Above a game's page. */
export function GameIncomingChanges({ game }: { game: string }) {
  const backup = useGameBackup(game);
  return backup && <IncomingChanges backup={backup} />;
}
