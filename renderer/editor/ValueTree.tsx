import { Braces } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type RefObject } from 'react';
import type { Path } from '../../shared/values/node.ts';
import { call } from '../app/bridge.ts';
import { navigate, useNavigation } from '../app/navigation.ts';
import { useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { useLinkedNames } from '../tables/linked-names.ts';
import { Button } from '../ui/Button.tsx';
import { FIRST_RANGE, rangeAround, STEP } from '../ui/range.ts';
import { Empty, Pending } from '../ui/Status.tsx';
import { runReportingErrors } from '../ui/toasts.ts';
import { HexView } from './BytesDialog.tsx';
import { useMovedRow } from './moved-row.ts';
import { useSlot } from './open-slot.ts';
import { Unreadable } from './Unreadable.tsx';
import { ValueGrid } from './ValueGrid.tsx';

interface Props {
  version?: number;
  /** The only object to show. */
  object?: string;
  listRef: RefObject<HTMLDivElement | null>;
  addObject?: () => unknown;
}

export function ValueTree({ version, object, listRef, addObject }: Props) {
  const slot = useSlot();
  const view = { ...slot.address, version };
  const [range, setRange] = useState(FIRST_RANGE);
  const [active, setActive] = useState(0);
  const [revealed, setRevealed] = useState<{ index: number }>();
  // A damaged slot has no state, and its earlier versions can still be looked at.
  const [layout, setLayout] = useState(0);
  const fixedBy = [slot.state?.revision ?? layout, useLinkedNames(view.game).revision];
  const query = useCall('rows', { ...view, object, ...range }, { fixedBy, keep: true });
  const { data, isPlaceholderData } = query;

  const request = useNavigation(({ reveal }) => reveal);
  const reveal = useEffectEvent(async ({ path, expanded }: { path: Path; expanded: boolean }) => {
    navigate({ reveal: undefined });
    if (expanded) await call('setExpanded', { ...view, path: [...path], expanded, deep: true });
    const { index, state } = await call('reveal', { ...view, object, path: [...path] });
    slot.adopt(state);
    setLayout(layout + 1);
    setActive(index);
    setRevealed({ index });
  });
  useEffect(() => void (request && runReportingErrors(() => reveal(request))), [request]);
  // The row can be scrolled to once the rows around it exist.
  const [centre, setCentre] = useState<unknown>();
  if (revealed !== centre && data && !isPlaceholderData) setCentre(revealed);
  useEffect(() => void (centre && listRef.current?.focus()), [centre, listRef]);

  const activePath = version === undefined ? data?.rows[active - data.start]?.path : undefined;
  useMovedRow(activePath, ({ index }) => setActive((now) => (now === active ? index : now)));

  if (!data) return <Pending query={query} />;
  if (data.total === 0) {
    return (
      <Empty icon={Braces} title={t('Nothing here yet')} text={t('What the game saves will appear here.')}>
        {addObject && <Button onPress={addObject}>{t('Add an object')}</Button>}
      </Empty>
    );
  }

  const unreadable = data.rows.find((row) => row.unreadable);
  const onlyBytes = data.total === 1 ? unreadable : undefined;
  function onRange(first: number, last: number): void {
    const { start, count } = rangeAround(first, last);
    if (first < range.start || last >= range.start + range.count - STEP / 2 || start < range.start)
      setRange({ start, count });
  }
  return (
    <>
      {unreadable?.unreadable && <Unreadable problem={unreadable.unreadable} hasPlaces={unreadable.hasPlaces} />}
      {onlyBytes ? (
        <div className="sheet">
          <details className="raw-bytes">
            <summary>{t('Show the bytes')}</summary>
            <HexView {...{ slot, version }} row={onlyBytes} />
          </details>
        </div>
      ) : (
        <ValueGrid
          total={data.total}
          rowAt={(index) => data.rows[index - data.start]}
          flat={false}
          outdated={isPlaceholderData}
          onActive={setActive}
          {...{ version, active, centre, onRange, listRef }}
        />
      )}
    </>
  );
}
