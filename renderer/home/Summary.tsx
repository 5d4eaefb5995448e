// The top of the home page: whether the saves are safe, and what is to be done if not.
import { Pause, Play, ShieldAlert, ShieldCheck, ShieldOff } from 'lucide-react';
import { describeGuard, type Guarding } from '../../shared/guard.ts';
import { call } from '../app/bridge.ts';
import { setPreferences, useEnvironment } from '../app/environment.ts';
import { goTo, showOutside } from '../app/navigation.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { setService } from '../app/ServiceSwitch.tsx';
import { byteSize, formatNumber, say, t } from '../app/words.ts';
import { gameName } from '../games/game-actions.ts';
import { groupByKind } from '../recovery/health.ts';
import { IssueBanner } from '../recovery/IssueBanner.tsx';
import { HomeBackup } from '../sync/HomeBackup.tsx';
import { Button } from '../ui/Button.tsx';
import { Banner, FailureBanner, type QueryState } from '../ui/Status.tsx';
import { LudusaviBanner } from './Ludusavi.tsx';
import type { GameRow } from './overviews.ts';

/** The rest are in the list. */
const MOST_BANNERS = 2;

const MAX_NAME_COUNT = 3;

const joinNames = (names: string[]) =>
  names.slice(0, MAX_NAME_COUNT).join(', ') + (names.length > MAX_NAME_COUNT ? ', …' : '');

/** `rows` have no banner of their own. In a long list, their badges may be scrolled out of view. */
function OverflowBanner({ rows, onShow }: { rows: GameRow[]; onShow: () => void }) {
  const names = rows.filter(({ attention }) => attention[0]?.tone === 'danger').map(({ game }) => gameName(game));
  if (names.length === 0) return null;
  return (
    <Banner tone="danger" actions={<Button onPress={onShow}>{t('Show')}</Button>}>
      <strong className="data">
        {t('Saves are lost or at risk in {gameCount, plural, one {# more game} other {# more games}}: {names}', {
          gameCount: names.length,
          names: joinNames(names),
        })}
      </strong>
    </Banner>
  );
}

function Offers({ guard }: { guard: Guarding }) {
  const offered = useCall('offeredGames', {}).data ?? [];
  const asked = useEnvironment(({ preferences }) => preferences.askedOfLogin);
  const isSteamDeck = useEnvironment((environment) => environment.isSteamDeck);
  const serviceState = useCall('serviceState', {}, { enabled: !asked }).data;
  async function answer(atLogin: boolean): Promise<void> {
    if (atLogin) await (isSteamDeck ? setService(true) : call('setGuarding', { atLogin }));
    await setPreferences({ askedOfLogin: true });
  }
  if (offered.length > 0) {
    const actions = (
      <>
        <Button onPress={() => call('setDiscovery', { offered: [] }).then(() => refreshQueries())}>
          {t('Dismiss')}
        </Button>
        <Button onPress={() => showOutside('find')}>{t('Protect…')}</Button>
      </>
    );
    return (
      <Banner tone="info" actions={actions}>
        {t('New games were found: ')}
        <span className="data">{joinNames(offered)}</span>
      </Banner>
    );
  }
  const startsAtLogin = serviceState === 'running' || (guard.atLogin && !isSteamDeck);
  if (asked || startsAtLogin || guard.games === 0) return null;
  const actions = (
    <>
      <Button onPress={() => answer(false)}>{t('No, thanks')}</Button>
      <Button onPress={() => answer(true)}>
        {isSteamDeck ? t('Guard and sync in Game Mode') : t('Start at login')}
      </Button>
    </>
  );
  return (
    <Banner tone="info" actions={actions}>
      {isSteamDeck
        ? t(
            'Game Mode closes this app. A service can go on guarding there, and take newer saves from your other computers without asking.',
          )
        : t('Slotkeeper goes on guarding when you close this window. Shall it start when you log in, too?')}
    </Banner>
  );
}

interface Props {
  rows: GameRow[];
  guard: Guarding;
  /** The queries that `rows` has its health issues from. */
  overviewQueries: QueryState[];
  /** Filters the list to the games that need attention. */
  onShowAttention: () => void;
}

export function Summary({ rows, guard, overviewQueries, onShowAttention }: Props) {
  const issuesQuery = useCall('computerIssues', {});
  const computerIssues = issuesQuery.data ?? [];
  const failedQuery = [...overviewQueries, issuesQuery].find(({ error }) => error);
  const hasBackupIssue = computerIssues.some(({ kind }) => kind === 'backup');
  const total = (field: 'slots' | 'versions' | 'disk') =>
    rows.reduce((sum, row) => sum + (row.overview?.[field] ?? 0), 0);
  const troubled = rows.filter(({ attention }) => attention.length > 0);
  troubled.sort((a, b) => Number(b.attention[0]?.tone === 'danger') - Number(a.attention[0]?.tone === 'danger'));
  const paused = guard.mode === 'paused';
  const isOn = guard.mode === 'guarding' && guard.games > 0;
  const hasWarning = troubled.length > 0 || failedQuery !== undefined;
  const Icon = !isOn ? ShieldOff : hasWarning ? ShieldAlert : ShieldCheck;
  const detail =
    guard.games === 0
      ? t('Find your games, and every save from then on is kept.')
      : !isOn
        ? t('Saves are not being kept. The guard catches up when it goes on.')
        : troubled.length > 0
          ? t('{troubledCount, plural, one {# game needs} other {# games need}} your attention.', {
              troubledCount: troubled.length,
            })
          : t('Every save becomes a version that you can go back to.');
  const figures = [
    [t('Slots'), formatNumber(total('slots'))],
    [t('Versions'), formatNumber(total('versions'))],
    [t('On disk'), byteSize(total('disk'))],
  ];
  return (
    <div className="home-top">
      <section className="guard-summary" data-tone={!isOn ? 'off' : hasWarning ? 'warning' : 'good'}>
        <div className="emblem">
          <Icon />
        </div>
        <div className="grow" role="status">
          <h2 className="clip">{say(describeGuard(guard))}</h2>
          <p className="muted">{detail}</p>
        </div>
        <dl className="totals">
          {figures.map(([label, value]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{rows.some(({ overview }) => overview) ? value : '–'}</dd>
            </div>
          ))}
        </dl>
        {guard.games > 0 && (
          <Button
            look={paused ? 'primary' : 'plain'}
            icon={paused ? Play : Pause}
            onPress={() => call('setGuarding', { paused: !paused })}
          >
            {paused ? t('Resume') : t('Pause')}
          </Button>
        )}
      </section>
      {failedQuery && <FailureBanner title={t('The saves could not be checked.')} query={failedQuery} />}
      {!hasBackupIssue && <HomeBackup />}
      {groupByKind(computerIssues).map((issues) => (
        <IssueBanner key={issues[0].kind} issues={issues}>
          {issues[0].kind === 'backup' && <Button onPress={() => showOutside('backup')}>{t('Backup…')}</Button>}
        </IssueBanner>
      ))}
      {troubled.slice(0, MOST_BANNERS).map(
        ({ game, attention: [first] }) =>
          first && (
            <Banner
              key={game.id}
              tone={first.tone}
              actions={<Button onPress={() => goTo(first.destination)}>{first.action}</Button>}
            >
              <strong className="data">{t('{game}: ', { game: gameName(game) })}</strong>
              <span className="data">{first.text}</span>
            </Banner>
          ),
      )}
      <OverflowBanner rows={troubled.slice(MOST_BANNERS)} onShow={onShowAttention} />
      {troubled.length < MOST_BANNERS && (
        <>
          <LudusaviBanner />
          <Offers guard={guard} />
        </>
      )}
    </div>
  );
}
