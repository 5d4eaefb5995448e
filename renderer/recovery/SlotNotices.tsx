// What only a linked slot has to say.
import { msg, type Text } from '../../shared/messages/text.ts';
import type { VersionSummary } from '../../shared/model.ts';
import { call } from '../app/bridge.ts';
import { useNavigation } from '../app/navigation.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { settleUnsaved } from '../editor/closing.tsx';
import { useSlot } from '../editor/open-slot.ts';
import { describeFacts, describeLocation } from '../history/facts.ts';
import { useDamage } from '../history/SlotBanners.tsx';
import { restore, writeWithUndo } from '../history/version-actions.ts';
import { Button } from '../ui/Button.tsx';
import { formatDate } from '../ui/dates.ts';
import { Banner } from '../ui/Status.tsx';
import { showToast } from '../ui/toasts.ts';
import { useGameHealth } from './health.ts';
import { IssueBanner } from './IssueBanner.tsx';
import { showKeptVersions } from './KeptVersions.tsx';

/** A player recognizes a save by its time and facts, and not by its version number. */
function appendVersionFacts(text: Text, lastGood: VersionSummary | undefined): Text {
  if (!lastGood) return text;
  const { version, time, facts } = lastGood;
  if (lastGood.damage)
    return msg('{text} Version {version} is damaged. Look for an earlier one in the history.', { text, version });
  const details = [formatDate(time, 'dayAndClock'), describeLocation(facts), ...describeFacts(facts)];
  return msg('{text} Version {version} is safe: {details}', {
    text,
    version,
    details: details.filter(Boolean).join(' · '),
  });
}

/** A loss that the slot's current version no longer shows, or shows only by its size. */
function Losses() {
  const slot = useSlot();
  const { game } = slot.address;
  const damage = useDamage();
  const issues = useGameHealth(game)?.issues.filter((issue) => issue.slot === slot.address.slot) ?? [];
  const { data: history } = useCall('history', slot.address, { enabled: issues.length > 0 });
  return issues.map((issue) => {
    const version = issue.recovery?.action === 'restore' ? issue.recovery.version : undefined;
    if (version === undefined || (damage && version === damage.lastIntact)) return null;
    const lastGood = history?.find((other) => other.version === version);
    const text = appendVersionFacts(issue.text, lastGood);
    return (
      <IssueBanner key={issue.id} game={game} issues={[{ ...issue, text }]}>
        <Button look={lastGood?.damage ? 'plain' : 'primary'} onPress={() => restore(slot, version)}>
          {t('Restore version {last}', { last: version })}
        </Button>
      </IssueBanner>
    );
  });
}

function EarlierHistory() {
  const slot = useSlot();
  const { game, slot: into } = slot.address;
  const tab = useNavigation((navigation) => navigation.tab);
  const former = useGameHealth(game)?.formerHistories.get(into);
  if (!former || tab !== 'history') return null;
  const text = t('These files were once grouped differently, and have earlier versions from that time.');
  const restored = t('The earlier files were restored.');
  async function restoreFiles(id: string, version: number, all: boolean): Promise<void> {
    if (!all) return writeWithUndo(slot, restored, () => call('restoreFiles', { game, former: id, version, into }));
    await call('restoreFiles', { game, former: id, version }).finally(() => refreshQueries(game));
    showToast({ text: restored });
  }
  const show = async () =>
    (await settleUnsaved(t('Save before restoring?'), game)) &&
    showKeptVersions({
      game,
      title: t('Earlier versions'),
      text: t('Restoring one puts its files back and removes none. What they replace stays in the history.'),
      histories: former,
      allFiles: t('Also the files that are now in other slots'),
      restore: restoreFiles,
    });
  return (
    <Banner tone="info" actions={<Button onPress={show}>{t('Earlier versions…')}</Button>}>
      {text}
    </Banner>
  );
}

export function SlotNotices() {
  return (
    <>
      <Losses />
      <EarlierHistory />
    </>
  );
}
