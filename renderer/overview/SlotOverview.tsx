import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { call } from '../app/bridge.ts';
import { queryClient } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { useSlot } from '../editor/open-slot.ts';
import { Thumbnail } from '../slots/Thumbnail.tsx';
import { Banner, FailureBanner } from '../ui/Status.tsx';
import { FieldCard } from './FieldCard.tsx';
import { MoneyFallback } from './MoneyFallback.tsx';
import './overview.css';

/** The fields are found in the thread that also gives the rows, and must not delay those. */
async function waitForValueQueries(game: string): Promise<void> {
  for (;;) {
    // A query starts after the render that its predecessor's result causes.
    await new Promise((resolve) => setTimeout(resolve));
    const queries = queryClient.getQueryCache().findAll({
      queryKey: [game, 'fixed'],
      fetchStatus: 'fetching',
      predicate: ({ queryKey }) => queryKey[2] === 'rows' || queryKey[2] === 'listFiles',
    });
    if (queries.length === 0) return;
    await Promise.allSettled(queries.map(({ promise }) => promise));
  }
}

/** The slot's picture and fields. It has the height of one line of fields from the start, so the rows below seldom move. */
export function SlotOverview() {
  const { address, state, summary } = useSlot();
  // The fields change with each edit, and with the game's pins.
  const query = useQuery({
    queryKey: [address.game, 'live', 'getSlotOverview', address, state?.version, state?.revision],
    async queryFn({ signal }) {
      await waitForValueQueries(address.game);
      // A call for a slot that was closed meanwhile would open it again.
      signal.throwIfAborted();
      return call('getSlotOverview', address);
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const { data, error } = query;
  // A damaged save's fields would come from a copy that the game does not load.
  if (summary?.damage) return null;
  if (error) return <FailureBanner title={t('The overview could not be read.')} query={query} />;
  return (
    <>
      <section className="slot-overview" aria-label={t('Overview')} aria-busy={!data}>
        {summary?.hasThumbnail && <Thumbnail game={address.game} slot={summary} />}
        {data?.fields.map((field) => (
          <FieldCard key={field.id} field={field} />
        ))}
        {data?.hasFallbackMoney && <MoneyFallback />}
        {data?.fields.length === 0 && <small>{t("To show a value here, pin it from its row's menu.")}</small>}
        {!data && <small className="late">{t('Loading…')}</small>}
      </section>
      {data?.profileErrors.map(({ text }) => (
        <Banner key={say(text)} tone="warning">
          {say(text)}
        </Banner>
      ))}
    </>
  );
}
