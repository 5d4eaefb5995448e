import { useRef, useState, type KeyboardEvent } from 'react';
import type { GameInfo } from '../../shared/ipc/games.ts';
import type { SlotDetails, SlotSummary } from '../../shared/model.ts';
import { call } from '../app/bridge.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { byteSize, playTime, say, t } from '../app/words.ts';
import { useSlot } from '../editor/open-slot.ts';
import { returnTo, useCommitBeforeLeaving } from '../editor/unsaved.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { exactTime } from '../ui/Time.tsx';
import { reportError } from '../ui/toasts.ts';
import { slotName } from './slot-list.ts';
import { Thumbnail } from './Thumbnail.tsx';

interface DetailProps {
  label: string;
  saved: string;
  save: (text: string) => Promise<void>;
  placeholder?: string;
  rows?: number;
}

/** Saves when the user leaves it. Escape drops the text. */
function DetailField({ saved, save, ...rest }: DetailProps) {
  const [typed, setTyped] = useState<string>();
  const box = useRef<HTMLInputElement>(null);
  const drop = () => setTyped(undefined);
  async function tryText(): Promise<boolean> {
    try {
      if (typed !== undefined && typed !== saved) await save(typed);
      setTyped((now) => (now === typed ? undefined : now));
      return true;
    } catch (error) {
      reportError(error);
      returnTo(box.current);
      return false;
    }
  }
  const commit = useCommitBeforeLeaving({ commit: tryText, drop }, typed !== undefined);
  function onKeyDown({ key, nativeEvent }: KeyboardEvent): void {
    if (nativeEvent.isComposing) return;
    if (key === 'Escape') drop();
    else if (key === 'Enter' && !rest.rows) void commit();
  }
  return <Field {...rest} value={typed ?? saved} onChange={setTyped} onBlur={commit} onKeyDown={onKeyDown} ref={box} />;
}

export function Details({ game, slot, info }: { game: string; slot: SlotSummary; info: GameInfo }) {
  const address = { game, slot: slot.id };
  const { state } = useSlot();
  const formats = useCall('listFormats', address, { enabled: state !== undefined, fixedBy: state?.version ?? 0 }).data;
  async function save(details: Partial<SlotDetails>): Promise<void> {
    await call('setDetails', { ...address, details });
    await refreshQueries(game);
  }
  async function setImage(file?: string): Promise<void> {
    await call('setThumbnail', { ...address, file });
    await refreshQueries(game);
  }
  async function chooseImage(): Promise<void> {
    const [image] = await call('chooseFiles', { kind: 'image', several: false });
    if (image) await setImage(image.file);
  }
  const toTags = (text: string) =>
    [...new Set(text.split(/[,，、;；]/).map((tag) => tag.trim().replace(/^[#＃]/, '')))].filter(Boolean);
  const facts = [
    [t('Last saved'), exactTime(slot.updated)],
    [t('Created'), exactTime(slot.created)],
    [t('Play time'), slot.playTime === undefined ? undefined : playTime(slot.playTime)],
    [t('Size'), byteSize(slot.size)],
    [t('Format'), formats?.map(say).join('; ') || undefined],
    [t('Version'), slot.version],
    [t('Data version'), slot.dataVersion],
    [t('Id'), slot.id],
  ] as const;

  return (
    <div className="sheet">
      <div className="fields">
        <DetailField
          label={t('Name')}
          placeholder={slotName(slot)}
          saved={slot.name}
          save={(name) => save({ name: name.trim() })}
        />
        <DetailField
          label={t('Tags')}
          placeholder={t('Separated by commas')}
          saved={slot.tags.join(', ')}
          save={(text) => save({ tags: toTags(text) })}
        />
      </div>
      <DetailField label={t('Note')} rows={3} saved={slot.note} save={(note) => save({ note })} />
      {(info.canSetThumbnail || slot.hasThumbnail) && (
        <div className="buttons">
          <Thumbnail large {...{ game, slot }} />
          {info.canSetThumbnail && <Button onPress={chooseImage}>{t('Choose an image…')}</Button>}
          {info.canSetThumbnail && slot.hasThumbnail && <Button onPress={() => setImage()}>{t('Remove')}</Button>}
        </div>
      )}
      <dl className="facts selectable">
        {facts.flatMap(([label, value]) =>
          value === undefined
            ? []
            : [
                <dt key={label}>{label}</dt>,
                <dd key={`${label}:`} className="data">
                  {value}
                </dd>,
              ],
        )}
      </dl>
    </div>
  );
}
