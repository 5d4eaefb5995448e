import { useState } from 'react';
import { selectSlots, useNavigation } from '../app/navigation.ts';
import { useEnvironment } from '../app/environment.ts';
import { useCall } from '../app/queries.ts';
import { formatError, say, t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { ProgressBar } from '../ui/Status.tsx';
import { useSlot } from './open-slot.ts';

/** Searches the game's other slots on request, since that reads all of them. Selecting a slot retains the search text. */
export function OtherSlotMatches({ text }: { text: string }) {
  const { address } = useSlot();
  const isSlotPage = useNavigation(({ page }) => page === 'slots');
  const [requestedText, setRequestedText] = useState<string>();
  const isRequested = requestedText === text;
  const language = useEnvironment((environment) => environment.language);
  const query = useCall('searchOtherSlots', { ...address, text, language }, { enabled: isRequested });
  const slotCount = useCall('listSlots', { game: address.game }, { enabled: isSlotPage }).data?.length ?? 0;
  if (!isSlotPage || slotCount < 2) return null;
  const matches = isRequested ? query.data : undefined;
  return (
    <div className="other-slot-matches">
      {!matches && (
        <Button isDisabled={query.isFetching} onPress={() => setRequestedText(text)}>
          {t('Search the other slots')}
        </Button>
      )}
      {query.isFetching && !matches && <ProgressBar label={t('Loading…')} />}
      {query.error && <small className="danger">{formatError(query.error)}</small>}
      {matches?.length === 0 && <small>{t('No other slot matches')}</small>}
      {matches?.map(({ slot, name, hitCount, error }) =>
        error ? (
          <small key={slot} className="danger">
            {say(error.text)}
          </small>
        ) : (
          <Button key={slot} onPress={() => selectSlots([slot])}>
            {t('{name}: {hitCount, plural, one {# result} other {# results}}', { name: name || slot, hitCount })}
          </Button>
        ),
      )}
    </div>
  );
}
