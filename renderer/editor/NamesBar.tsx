import { PackagePlus } from 'lucide-react';
import { navigate, revealValue, useNavigation } from '../app/navigation.ts';
import { useCall } from '../app/queries.ts';
import { formatError, say, t } from '../app/words.ts';
import { useLinkedNames } from '../tables/linked-names.ts';
import { showTable } from '../tables/table-actions.ts';
import { Button } from '../ui/Button.tsx';
import { Banner } from '../ui/Status.tsx';
import { useSlot } from './open-slot.ts';
import { addByName } from './pickers.tsx';

/** The quick ways into a save whose engine is known, and why any names are lacking. */
export function NamesBar({ version }: { version?: number }) {
  const slot = useSlot();
  const search = useNavigation((navigation) => navigation.search);
  const { failure, revision } = useLinkedNames(slot.address.game);
  const fixedBy = [slot.state?.version, revision];
  const shortcuts = useCall('describeNames', { ...slot.address, version }, { fixedBy, keep: true }).data;
  const { searches = [], inventories = [], problem } = shortcuts ?? {};

  async function addItems(): Promise<void> {
    const path = await addByName(slot, inventories);
    if (path) revealValue(path);
  }

  return (
    <>
      {searches.length > 0 && (
        <div className="quick-searches">
          {inventories.length > 0 && version === undefined && (
            <Button icon={PackagePlus} onPress={addItems}>
              {t('Add items…')}
            </Button>
          )}
          {[...new Set(searches.map(say))].map((word) => (
            <Button
              key={word}
              look="quiet"
              aria-pressed={word === search}
              onPress={() => navigate({ search: word === search ? '' : word })}
            >
              {word}
            </Button>
          ))}
        </div>
      )}
      {problem && <Banner tone="warning">{say(problem.text)}</Banner>}
      {failure && (
        <Banner
          tone="warning"
          actions={
            <>
              <Button onPress={failure.retry}>{t('Try again')}</Button>
              <Button onPress={() => showTable(failure.table.id)}>{t('Show the table')}</Button>
            </>
          }
        >
          {t('{name} gives no names.', { name: failure.table.name })} {formatError(failure.error)}
        </Banner>
      )}
    </>
  );
}
