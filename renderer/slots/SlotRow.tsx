import { formatLocation } from '../../shared/location-name.ts';
import type { SlotSummary } from '../../shared/model.ts';
import { byteSize, playTime, t } from '../app/words.ts';
import { useUnsaved } from '../editor/unsaved.ts';
import { Time } from '../ui/Time.tsx';
import { slotName } from './slot-list.ts';
import { Thumbnail } from './Thumbnail.tsx';

export function UnsavedDot({ game, slot }: { game: string; slot?: string }) {
  const unsaved = useUnsaved(({ slots }) =>
    slots.some((other) => other.game === game && (slot ?? other.slot) === other.slot),
  );
  const label = t('Unsaved edits', { context: 'slot status' });
  return unsaved && <span className="dot" role="img" aria-label={label} title={label} />;
}

interface Props {
  game: string;
  slot: SlotSummary;
  time: number;
  /** False if no slot of the list has a thumbnail. */
  showsThumbnail: boolean;
}

export function SlotRow({ game, slot, time, showsThumbnail }: Props) {
  const facts = [slot.playTime && playTime(slot.playTime), slot.location && formatLocation(slot.location)].filter(
    Boolean,
  );
  const details = [...(facts.length > 0 ? facts : [byteSize(slot.size)]), ...slot.tags.map((tag) => `#${tag}`)].join(
    ' · ',
  );
  return (
    <>
      {showsThumbnail && <Thumbnail {...{ game, slot }} />}
      <div className="grow">
        <div className="line">
          <strong className="clip data" title={slotName(slot)}>
            {slotName(slot)}
          </strong>
          <UnsavedDot game={game} slot={slot.id} />
          {slot.damage && <span className="badge danger">{t('Damaged')}</span>}
          {slot.missing && <span className="badge">{t('Missing')}</span>}
        </div>
        <small className="line">
          <Time time={time} />
        </small>
        <small className="line">
          <span className="clip data" title={details}>
            {details}
          </span>
        </small>
      </div>
    </>
  );
}
