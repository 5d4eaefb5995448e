import { Link2, Plus, Unlink } from 'lucide-react';
import { useState } from 'react';
import type { Link, ListedTable } from '../../shared/ipc/tables.ts';
import { t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { SelectableList } from '../ui/SelectableList.tsx';
import { Empty } from '../ui/Status.tsx';
import { linkField } from './LinkFieldDialog.tsx';
import { removeLink } from './table-actions.ts';

const keyOf = ({ by, pattern }: Link) => by + pattern;

/** The fields of the game's saves that take their names from a table. */
export function Links({ game, table }: { game: string; table: ListedTable }) {
  const [selected, setSelected] = useState<string[]>([]);
  const chosen = table.links.find((link) => keyOf(link) === selected.at(-1)) ?? table.links[0];
  const add = (
    <Button icon={Plus} onPress={() => linkField(game, { table: table.id })}>
      {t('Link a field…')}
    </Button>
  );
  if (!chosen) {
    return (
      <Empty
        icon={Link2}
        title={t('No field is linked to this table')}
        text={t(
          'In a slot, open the menu of an id and choose “Show names for ids”. The editor then shows 1001 · Iron sword, and finds it by name.',
        )}
      >
        {add}
      </Empty>
    );
  }
  const remove = () => removeLink(game, chosen);
  return (
    <>
      <div className="toolbar">
        <span className="grow" />
        {add}
        <Button icon={Unlink} onPress={remove}>
          {t('Remove the link')}
        </Button>
      </div>
      <SelectableList
        label={t('Links')}
        className="link-list"
        items={table.links}
        keyOf={keyOf}
        rowHeight={32}
        selected={[keyOf(chosen)]}
        onSelect={setSelected}
        keys={{ Delete: remove }}
      >
        {({ pattern, by, column }) => (
          <>
            <span className="clip mono data">{pattern}</span>
            <span className="badge">{by === 'key' ? t('keys') : t('values')}</span>
            <span className="grow" />
            <small className="clip data">{t('Names from {column}', { column })}</small>
          </>
        )}
      </SelectableList>
    </>
  );
}
