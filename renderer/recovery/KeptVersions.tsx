// The versions of a history that no listed slot has: one from before a regrouping, or of a slot that is gone.
import { useState } from 'react';
import type { SlotId, VersionSummary } from '../../shared/model.ts';
import { useCall } from '../app/queries.ts';
import { byteSize, t } from '../app/words.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Checkbox, Select } from '../ui/Field.tsx';
import { SelectableList } from '../ui/SelectableList.tsx';
import { Pending } from '../ui/Status.tsx';
import { exactTime } from '../ui/Time.tsx';
import './recovery.css';

interface Props {
  game: string;
  title: string;
  text: string;
  histories: readonly { id: SlotId; name: string }[];
  /** Labels the choice to restore all of a version's files, where it may hold other slots' too. */
  allFiles?: string;
  restore(history: SlotId, version: number, allFiles: boolean): Promise<unknown>;
}

const keyOf = ({ version }: VersionSummary) => String(version);

function KeptVersions({ game, title, text, histories, allFiles, restore, close }: Props & { close: () => void }) {
  const [slot, setSlot] = useState(histories[0]?.id ?? '');
  const [selected, setSelected] = useState<string[]>([]);
  const [all, setAll] = useState(false);
  const query = useCall('history', { game, slot });
  const versions = query.data?.filter(({ reason, damage }) => reason !== 'details' && !damage);
  const chosen = versions?.find((one) => keyOf(one) === selected.at(-1)) ?? versions?.[0];
  const run = async () => chosen && restore(slot, chosen.version, all).then(close);
  return (
    <Dialog title={title} submit={{ label: t('Restore'), run, disabled: !chosen }}>
      <p>{text}</p>
      {histories.length > 1 && (
        <Select
          label={t('Kept as')}
          value={slot}
          options={histories.map(({ id, name }) => [id, name] as const)}
          onChange={setSlot}
        />
      )}
      <div className="kept-versions">
        {versions ? (
          <SelectableList
            label={t('Versions')}
            items={versions}
            keyOf={keyOf}
            rowHeight={48}
            selected={chosen ? [keyOf(chosen)] : []}
            onSelect={setSelected}
          >
            {({ time, label, changed, size }) => (
              <>
                <div className="grow">
                  <strong className="line">
                    {exactTime(time)} <span className="clip data">{label}</span>
                  </strong>
                  <small className="line">
                    <span className="clip data">{changed.slice(0, 5).join(', ')}</span>
                  </small>
                </div>
                <small>{byteSize(size)}</small>
              </>
            )}
          </SelectableList>
        ) : (
          <Pending query={query} />
        )}
      </div>
      {allFiles && <Checkbox label={allFiles} checked={all} onChange={setAll} />}
    </Dialog>
  );
}

export function showKeptVersions(props: Props): Promise<unknown> {
  return showDialog((close) => <KeptVersions {...props} close={() => close(true)} />);
}
