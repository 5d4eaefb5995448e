import { Ellipsis, Pin, PinOff, Save, Undo2 } from 'lucide-react';
import type { TimelineEntry } from '../../shared/timeline.ts';
import { call } from '../app/bridge.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { describeFacts, describeLocation } from '../history/facts.ts';
import { reasons } from '../history/reasons.ts';
import { useBitmap } from '../slots/Thumbnail.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { formatDate, formatFileDate } from '../ui/dates.ts';
import { askText } from '../ui/Dialog.tsx';
import type { MenuItem } from '../ui/menus.ts';
import { exactTime } from '../ui/Time.tsx';
import { listPlainFileActions } from './plain-files.ts';
import { getSlotLabel, showRestoreDialog } from './RestoreDialog.tsx';

export interface SnapshotProps {
  game: string;
  gameName: string;
  entry: TimelineEntry;
}

async function markSnapshot({ game, entry }: SnapshotProps, pinned: boolean, label: string): Promise<void> {
  await call('markSnapshot', { game, snapshot: entry.id, pinned, label });
  await refreshQueries(game);
}

function askForPin(props: SnapshotProps): Promise<unknown> {
  return askText({
    title: t('Pin {time}', { time: formatDate(props.entry.time, 'dayAndClock') }),
    label: t('Name'),
    hint: t('Every save of a pinned moment stays for good.'),
    action: t('Pin'),
    initial: props.entry.label,
    optional: true,
    run: (text) => markSnapshot(props, true, text.trim()),
  });
}

export function listSnapshotActions(props: SnapshotProps): MenuItem[] {
  const { game, gameName, entry } = props;
  const pinAction = entry.pinned
    ? { label: t('Unpin'), icon: PinOff, run: () => markSnapshot(props, false, '') }
    : { label: t('Pin and name…'), icon: Pin, run: () => askForPin(props) };
  return [
    { label: t('Put the game back to here'), icon: Undo2, run: () => showRestoreDialog(game, entry) },
    ...(entry.isPending ? [] : [pinAction]),
    ...listPlainFileActions({ game, snapshot: entry.id }, `${gameName} ${formatFileDate(entry.time)}`),
  ];
}

function describeReason({ reason, isRegrouping, changedCount, removedCount }: TimelineEntry): string {
  if (isRegrouping) return t('Files regrouped');
  const isDeletion = reason !== 'restore' && removedCount > 0 && removedCount === changedCount;
  return isDeletion ? t('Save deleted') : say(reasons[reason].label);
}

function Picture({ game, entry }: SnapshotProps) {
  const { data } = useCall(
    'readSnapshotPicture',
    { game, snapshot: entry.id },
    { enabled: entry.hasPicture === true, fixedBy: '' },
  );
  const show = useBitmap(data);
  const Icon = entry.reason === 'save' ? Save : reasons[entry.reason].icon;
  return <div className="thumbnail">{data ? <img ref={show} alt="" draggable={false} /> : <Icon />}</div>;
}

export function SnapshotRow({ isActive, ...props }: SnapshotProps & { isActive: boolean }) {
  const { game, entry } = props;
  const { label, facts, changedCount } = entry;
  const reason = describeReason(entry);
  const location = describeLocation(facts);
  const title = label || location || reason;
  const name = getSlotLabel(entry.slot, entry.name);
  const details = [
    label && location,
    title !== reason && (entry.reason !== 'save' || entry.isRegrouping) && reason,
    ...describeFacts(facts),
    changedCount > 1 ? t('{name} and {moreCount} more', { name, moreCount: changedCount - 1 }) : name,
    entry.computerName,
  ];
  return (
    <>
      <div role="gridcell" className="snapshot-main">
        <time className="figures" title={exactTime(entry.time)}>
          {formatDate(entry.time, 'clock')}
        </time>
        <Picture {...props} />
        <div className="grow">
          <div className="line">
            <strong className={title === reason ? 'clip' : 'clip data'}>{title}</strong>
            {entry.pinned && <Pin className="muted" role="img" aria-label={t('Pinned')} />}
            {entry.isLatest && <span className="badge accent">{t('Current')}</span>}
            {entry.isPending && <span className="badge">{t('Changed elsewhere')}</span>}
            {entry.isLoss && <span className="badge danger">{t('Loss', { context: 'timeline' })}</span>}
          </div>
          <small className="line">
            <span className="clip data">{details.filter(Boolean).join(' · ')}</span>
          </small>
        </div>
      </div>
      {isActive && (
        <div role="gridcell" className="line">
          <Button icon={Undo2} onPress={() => showRestoreDialog(game, entry)}>
            {t('Put the game back to here')}
          </Button>
          <IconButton icon={Ellipsis} label={t('Snapshot actions')} menu={() => listSnapshotActions(props)} />
        </div>
      )}
    </>
  );
}
