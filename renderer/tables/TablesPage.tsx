import { Link2, Plus, Table2 } from 'lucide-react';
import type { ListedTable } from '../../shared/ipc/tables.ts';
import { useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { SelectableList } from '../ui/SelectableList.tsx';
import { Empty, Pending } from '../ui/Status.tsx';
import { chooseAndAddTables, removeTable, tableName, useSelectedTable } from './table-actions.ts';
import { tableMenu, TablePane } from './TablePane.tsx';
import './tables.css';

const keyOf = ({ id }: ListedTable) => id;

export function TablesPage({ game }: { game: string }) {
  const query = useCall('listTables', { game });
  const wanted = useSelectedTable(({ table }) => table);
  const tables = query.data;
  const chosen = tables?.find(({ id }) => id === wanted) ?? tables?.[0];
  const [title, addLabel] = [t('Tables'), t('Add a table…')];
  const add = () => chooseAndAddTables(game);

  if (!tables || !chosen) {
    return (
      <>
        <div className="heading">
          <h1>{title}</h1>
        </div>
        {tables ? (
          <Empty
            icon={Table2}
            title={t('No tables yet')}
            text={t(
              "Add the game's CSV, TSV or XLSX files to check them, pack them for the game, and see names beside the ids in its saves.",
            )}
          >
            <Button look="primary" icon={Plus} onPress={add}>
              {addLabel}
            </Button>
          </Empty>
        ) : (
          <Pending query={query} />
        )}
      </>
    );
  }

  return (
    <div className="tables-page">
      <div className="column">
        <div className="heading">
          <h1 className="grow">{title}</h1>
          <IconButton icon={Plus} label={addLabel} onPress={add} />
        </div>
        <SelectableList
          label={title}
          className="table-list"
          items={tables}
          keyOf={keyOf}
          rowHeight={30}
          selected={[chosen.id]}
          onSelect={(keys) => useSelectedTable.setState({ table: keys.at(-1) })}
          keys={{ Delete: () => removeTable(game, chosen) }}
          menu={([table]) => (table ? tableMenu(game, table) : [])}
        >
          {(table) => (
            <>
              <span className="clip grow data" title={table.source}>
                {tableName(table)}
              </span>
              {table.links.length > 0 && <Link2 className="muted" role="img" aria-label={t('Linked')} />}
            </>
          )}
        </SelectableList>
      </div>
      <div className="column">
        <TablePane key={chosen.id} game={game} table={chosen} />
      </div>
    </div>
  );
}
