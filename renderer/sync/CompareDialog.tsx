import { Equal } from 'lucide-react';
import { useState } from 'react';
import { needsChoice, getChangeId, type Choice, type IncomingChange, type ChangeSide } from '../../shared/backup.ts';
import { useCall } from '../app/queries.ts';
import { byteSize, formatNumber, t } from '../app/words.ts';
import { settleUnsaved } from '../editor/closing.tsx';
import { useUnsaved } from '../editor/unsaved.ts';
import { PathText } from '../editor/ValueText.tsx';
import { BeforeAndAfter } from '../history/Changes.tsx';
import { describeFacts, describeLocation } from '../history/facts.ts';
import { useBitmap } from '../slots/Thumbnail.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Empty, Pending } from '../ui/Status.tsx';
import { exactTime } from '../ui/Time.tsx';
import { showToast } from '../ui/toasts.ts';
import { resolveChanges, describeChange, getChangeName, syncNow, useGameBackup } from './actions.ts';
import './sync.css';

const MOST_SHOWN = 500;

interface Props {
  game: string;
  change: IncomingChange;
}

interface SideProps extends Props {
  side: Choice;
  chosen?: Choice;
  onChoose: (side: Choice) => void;
}

function Side({ game, change, side, chosen, onChoose }: SideProps) {
  const { version, versionId, computer, time, size }: ChangeSide = change[side];
  const history = useCall('history', { game, slot: change.slot });
  const facts = history.data?.find((summary) => summary.version === version)?.facts;
  const details = [describeLocation(facts), ...describeFacts(facts)].filter(Boolean);
  const { data } = useCall('versionPicture', { game, key: change.key, version: versionId }, { fixedBy: versionId });
  const show = useBitmap(data);
  return (
    <label className="incoming-side" data-side={side}>
      <input type="radio" name="side" checked={chosen === side} onChange={() => onChoose(side)} />
      {data && (
        <span className="thumbnail">
          <img ref={show} alt="" draggable={false} />
        </span>
      )}
      <span className="incoming-facts">
        <strong>{side === 'mine' ? t('This computer') : t('The other computer')}</strong>
        <span className="clip data">{computer}</span>
        <small>{exactTime(time)}</small>
        <span className="incoming-details data">
          {(details.length > 0 ? details : [byteSize(size)]).map((detail) => (
            <span key={detail} className="clip" title={detail}>
              {detail}
            </span>
          ))}
        </span>
      </span>
    </label>
  );
}

function Differences({ game, change: { slot, mine, theirs } }: Props) {
  const sides = { from: { slot, version: mine.version }, to: { slot, version: theirs.version } };
  const query = useCall('compare', { game, slot, ...sides, limit: MOST_SHOWN }, { fixedBy: theirs.versionId });
  if (!query.data) return <Pending query={query} />;
  const { changes, more } = query.data;
  if (changes.length === 0) return <Empty icon={Equal} title={t('No value differs')} />;
  const most = formatNumber(MOST_SHOWN);
  return (
    <div className="incoming-changes">
      <small>
        {more
          ? t('The first {count} changes, from this computer to the other', { count: most })
          : t('{count, plural, one {# change} other {# changes}}, from this computer to the other', {
              count: changes.length,
            })}
      </small>
      <div role="table" aria-label={t('Changes')} tabIndex={0}>
        {changes.map((difference, index) => (
          <div key={index} className="change-row" role="row">
            <div role="cell">
              <PathText {...difference} />
            </div>
            <div role="cell">
              <BeforeAndAfter {...difference} />
            </div>
          </div>
        ))}
      </div>
    </div>
  );
}

const pairOf = (change: IncomingChange) => `${getChangeId(change)} ${change.mine.versionId}`;

/** The slot's change as it is now, since either computer may save while it is shown. A choice holds for one pair of saves. */
function useChoice(game: string, first: IncomingChange) {
  const [shown, setShown] = useState<{ change: IncomingChange; chosen?: Choice }>({
    change: first,
    chosen: needsChoice(first) ? undefined : 'theirs',
  });
  const changes = useGameBackup(game)?.changes.filter(({ key }) => key === first.key) ?? [];
  const latest = changes.find((one) => getChangeId(one) === getChangeId(shown.change)) ?? changes[0];
  if (latest && pairOf(latest) !== pairOf(shown.change)) setShown({ change: latest });
  return { ...shown, onChoose: (chosen: Choice) => setShown({ ...shown, chosen }) };
}

function CompareDialog({ game, change: first, close }: Props & { close: (done: true) => void }) {
  const { change, chosen, onChoose } = useChoice(game, first);
  async function run(): Promise<void> {
    await resolveChanges(game, [change], chosen as Choice);
    showToast({ text: t('Done. The other save stays in the history.') });
    close(true);
  }
  const name = getChangeName(change);
  return (
    <Dialog
      title={t('Which “{name}” do you want to go on with?', { name })}
      submit={{ label: t('Use this save'), run, disabled: !chosen }}
      wide
    >
      <p className="data">
        {describeChange(change)} {t('Both stay in the history, and your choice goes to the other computer too.')}
      </p>
      <div className="incoming-sides" role="radiogroup" aria-label={t('Saves')}>
        {(['mine', 'theirs'] as const).map((side) => (
          <Side key={side} {...{ game, change, side, chosen, onChoose }} />
        ))}
      </div>
      <Differences {...{ game, change }} />
    </Dialog>
  );
}

export async function compareChange(game: string, change: IncomingChange): Promise<void> {
  const wasEdited = useUnsaved.getState().slots.some((one) => one.game === game && one.slot === change.slot);
  if (!(await settleUnsaved(t('Save before choosing?'), game, [change.slot]))) return;
  // The edits may now be this computer's side of the choice. The status shows a failure.
  if (wasEdited) await syncNow({ quiet: true }).catch(() => {});
  await showDialog((close) => <CompareDialog {...{ game, change, close }} />);
}
