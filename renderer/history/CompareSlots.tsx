import { ArrowLeftRight } from 'lucide-react';
import { useState } from 'react';
import type { SlotSummary } from '../../shared/model.ts';
import { t } from '../app/words.ts';
import { SlotContext, useOpenSlot } from '../editor/open-slot.ts';
import { SaveBar } from '../editor/SaveBar.tsx';
import { slotName } from '../slots/slot-list.ts';
import { IconButton } from '../ui/Button.tsx';
import { Loading } from '../ui/Status.tsx';
import { Changes } from './Changes.tsx';

function Differences({ game, from, to }: { game: string; from: SlotSummary; to: SlotSummary }) {
  const slot = useOpenSlot({ game, slot: to.id, name: slotName(to) }, to);
  const side = ({ id, version }: SlotSummary) => ({ slot: id, version });
  return (
    <SlotContext value={slot}>
      {slot.state || slot.error ? <Changes from={side(from)} to={side(to)} /> : <Loading />}
      <SaveBar />
    </SlotContext>
  );
}

/** Two selected slots, the older one first. A change that is taken back edits the second. */
export function CompareSlots({ game, slots }: { game: string; slots: SlotSummary[] }) {
  const [order, setOrder] = useState(() => slots.toSorted((a, b) => a.updated - b.updated).map(({ id }) => id));
  const [from, to] = order.map((id) => slots.find((slot) => slot.id === id)) as [SlotSummary, SlotSummary];
  return (
    <>
      <div className="heading">
        <h2 className="clip">{t('Compare slots')}</h2>
      </div>
      <div className="toolbar compared">
        <del className="clip data">{slotName(from)}</del>
        <span className="muted">→</span>
        <ins className="clip data">{slotName(to)}</ins>
        <IconButton icon={ArrowLeftRight} label={t('Swap')} onPress={() => setOrder(order.toReversed())} />
      </div>
      <Differences key={to.id} {...{ game, from, to }} />
    </>
  );
}
