import { Equal, Undo2 } from 'lucide-react';
import { useState, type KeyboardEvent } from 'react';
import { toDisplayKey } from '../../shared/field-words.ts';
import { MAX_CHANGES, type ChangeView, type Side } from '../../shared/ipc/history.ts';
import { call } from '../app/bridge.ts';
import { revealValue } from '../app/navigation.ts';
import { useCall } from '../app/queries.ts';
import { formatNumber, t } from '../app/words.ts';
import { useSlot } from '../editor/open-slot.ts';
import { PathText, valueLabel, ValueText, withName } from '../editor/ValueText.tsx';
import { useLinkedNames } from '../tables/linked-names.ts';
import { IconButton } from '../ui/Button.tsx';
import { Empty, Pending } from '../ui/Status.tsx';
import { runReportingErrors, dismissUndo } from '../ui/toasts.ts';
import { useTouch } from '../ui/touch.ts';
import { VirtualList } from '../ui/VirtualList.tsx';
import './history.css';

/** `gold 120 → 950`, for a line of text. */
export function changeLabel({ path, names, before, after }: ChangeView): string {
  const name = names?.at(-1);
  const keys = path.slice(/^\d+$/.test(path.at(-1) ?? '') && !name ? -2 : -1).join(' › ');
  const key = withName(toDisplayKey(keys), name);
  if (before && after) return `${key} ${valueLabel(before)} → ${valueLabel(after)}`;
  return `${after ? '+' : '−'} ${key}`;
}

export function BeforeAndAfter({ before, after }: ChangeView) {
  const typed = before && after && before.type !== after.type && before.text === after.text;
  return (
    <>
      {!before && <small style={{ flex: 'none' }}>{t('added')}</small>}
      {!after && <small style={{ flex: 'none' }}>{t('removed', { context: 'kind of change' })}</small>}
      {before && (
        <del title={valueLabel(before)}>
          <ValueText value={before} />
          {typed && <small className="data">&nbsp;{before.type}</small>}
        </del>
      )}
      {before && after && <span className="muted">→</span>}
      {after && (
        <ins title={valueLabel(after)}>
          <ValueText value={after} />
          {typed && <small className="data">&nbsp;{after.type}</small>}
        </ins>
      )}
    </>
  );
}

interface Props {
  from?: Side;
  to: Side;
  readOnly?: boolean;
  /** Whether a change can be opened in the Values tab. */
  reveals?: boolean;
}

/** The differences by value. Each can be taken back, as an unsaved edit of the open slot. */
export function Changes({ from, to, readOnly, reveals }: Props) {
  const { address, state, adopt } = useSlot();
  const { isTouch } = useTouch();
  const [wanted, setActive] = useState(0);
  const fixedBy = [to === 'unsaved' && state?.revision, useLinkedNames(address.game).revision];
  const query = useCall('compare', { ...address, from, to, limit: MAX_CHANGES }, { fixedBy });
  if (!query.data) return <Pending query={query} />;
  const { changes, more } = query.data;
  if (changes.length === 0) return <Empty icon={Equal} title={t('No value differs')} />;

  const active = Math.min(wanted, changes.length - 1);
  const canTakeBack = from !== undefined && state !== undefined && !readOnly;
  async function takeBack(index: number): Promise<void> {
    if (!canTakeBack) return;
    adopt(await call('takeBack', { ...address, from, to, index }));
    dismissUndo();
  }
  const reveal = (index: number) => reveals && revealValue((changes[index] as ChangeView).path);
  function onKeyDown({ key }: KeyboardEvent): void {
    if (key === 'Enter') reveal(active);
    if (key === 'Delete' || key === 'Backspace') void runReportingErrors(() => takeBack(active));
  }

  const most = formatNumber(MAX_CHANGES);
  return (
    <>
      <small className="result-count">
        {more
          ? t('The first {most} changes', { most })
          : t('{changeCount, plural, one {# change} other {# changes}}', { changeCount: changes.length })}
      </small>
      <VirtualList
        role="grid"
        aria-label={t('Changes')}
        aria-rowcount={changes.length}
        count={changes.length}
        rowHeight={28}
        onMove={setActive}
        {...{ active, onKeyDown }}
      >
        {(index, rowProps) => (
          <div
            key={index}
            {...rowProps}
            className="row change-row"
            role="row"
            aria-rowindex={index + 1}
            onMouseDown={() => setActive(index)}
          >
            <div role="gridcell" onDoubleClick={() => reveal(index)} onClick={() => isTouch && reveal(index)}>
              <PathText {...(changes[index] as ChangeView)} />
            </div>
            <div role="gridcell" onDoubleClick={() => reveal(index)}>
              <BeforeAndAfter {...(changes[index] as ChangeView)} />
            </div>
            <div role="gridcell">
              {canTakeBack && (
                <IconButton
                  icon={Undo2}
                  label={t('Take back this change')}
                  excludeFromTabOrder={index !== active}
                  onPress={() => takeBack(index)}
                />
              )}
            </div>
          </div>
        )}
      </VirtualList>
    </>
  );
}
