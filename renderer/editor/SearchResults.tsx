import { SearchX } from 'lucide-react';
import { useState, type RefObject } from 'react';
import { MAX_HITS, type Earlier } from '../../shared/ipc/editor.ts';
import { isOffsetPath } from '../../shared/values/node.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { typedNumber } from '../../shared/values/typed-number.ts';
import { useEnvironment } from '../app/environment.ts';
import { useCall } from '../app/queries.ts';
import { formatNumber, t } from '../app/words.ts';
import { useLinkedNames } from '../tables/linked-names.ts';
import { Empty, Pending } from '../ui/Status.tsx';
import { useMovedRow } from './moved-row.ts';
import { NumberNarrowing } from './NumberNarrowing.tsx';
import { useSlot } from './open-slot.ts';
import { OtherSlotMatches } from './OtherSlotMatches.tsx';
import { ValueGrid } from './ValueGrid.tsx';

interface Props {
  text: string;
  version?: number;
  listRef: RefObject<HTMLDivElement | null>;
}

export function SearchResults({ text, version, listRef }: Props) {
  const { address, state } = useSlot();
  const [asked, setAsked] = useState(text);
  const [active, setActive] = useState(0);
  const fixedBy = [state?.revision, useLinkedNames(address.game).revision];
  const [earlier, setEarlier] = useState<Earlier>();
  const narrowed =
    earlier && [asked, earlier.was].every((typed) => typedNumber(typed) !== undefined) ? earlier : undefined;
  const language = useEnvironment((environment) => environment.language);
  const query = useCall(
    'search',
    { ...address, version, text: asked, earlier: narrowed, language },
    { fixedBy, keep: true },
  );
  // One search runs at a time, so that typing into a huge save queues none.
  if (!query.isFetching && asked !== text) {
    setAsked(text);
    setActive(0);
  }

  const hits = query.data;
  const [moved, setMoved] = useState<string>();
  useMovedRow(version === undefined ? hits?.[active]?.path : undefined, ({ path }) => setMoved(toPointer(path)));
  if (moved !== undefined && hits && !query.isPlaceholderData) {
    const index = hits.findIndex(({ path }) => toPointer(path) === moved);
    setMoved(undefined);
    if (index >= 0) setActive(index);
  }
  if (!hits) return <Pending query={query} />;
  const narrowing = typedNumber(asked) !== undefined && (earlier || hits.some(({ path }) => isOffsetPath(path))) && (
    <NumberNarrowing {...{ version, earlier }} onChange={setEarlier} />
  );
  if (hits.length === 0) {
    return (
      <>
        {narrowing}
        <Empty icon={SearchX} title={t('No key or value matches')} />
        <OtherSlotMatches text={asked} />
      </>
    );
  }
  const most = formatNumber(MAX_HITS);
  return (
    <>
      {narrowing}
      <small className="result-count" role="status" aria-busy={query.isFetching || asked !== text}>
        {hits.length < MAX_HITS
          ? t('{hitCount, plural, one {# result} other {# results}}', { hitCount: hits.length })
          : t('The first {most} results. Type more to narrow them.', { most })}
      </small>
      <ValueGrid
        flat
        outdated={query.isPlaceholderData}
        total={hits.length}
        rowAt={(index) => hits[index]}
        onActive={setActive}
        {...{ version, active, listRef }}
      />
      <OtherSlotMatches text={asked} />
    </>
  );
}
