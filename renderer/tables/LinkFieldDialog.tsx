import { Plus } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import type { Link, ListedTable } from '../../shared/ipc/tables.ts';
import { call } from '../app/bridge.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { formatError, say, t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Field, Select } from '../ui/Field.tsx';
import { Banner, ProgressBar } from '../ui/Status.tsx';
import { asPointer, isAmbiguous, TrialResult, useTrial } from './LinkTrial.tsx';
import { useOpenTable } from './open-table.ts';
import { proposeColumn, type Proposal } from './propose.ts';
import { chooseAndAddTables, tableName } from './table-actions.ts';

interface ColumnProps {
  game: string;
  table: ListedTable;
  column?: string;
  onChange: (column?: string) => void;
}

/** Reads the table, and proposes a column once it knows them. */
function NameColumn({ game, table, column, onChange }: ColumnProps) {
  const { query, progress } = useOpenTable(game, table);
  const { content, settings, problem } = query.data ?? {};
  const propose = useEffectEvent(() =>
    onChange(content && settings?.key ? proposeColumn(content.columns, settings.key) : undefined),
  );
  useEffect(() => propose(), [content]);

  if (query.isFetching) return <ProgressBar label={t('Loading…')} progress={progress} />;
  if (!content || !settings?.key) {
    const cause = problem ? say(problem.text) : query.error && formatError(query.error);
    const lacks = content ? t('The table has no key.') : t('Its file has not been chosen.');
    return (
      <Banner tone="warning">
        {cause ?? lacks} {t('Correct this on the Tables page.')}
      </Banner>
    );
  }
  return (
    <Select
      label={t('Column of names')}
      hint={t('The ids are looked up in {key}.', { key: settings.key })}
      value={column}
      options={content.columns.map(({ name }) => [name, name] as const)}
      onChange={onChange}
    />
  );
}

type Start = Partial<Proposal> & { table?: string; slot?: string };

function LinkFieldDialog({ game, start, close }: { game: string; start: Start; close: () => void }) {
  const tables = useCall('listTables', { game }).data;
  const [by, setBy] = useState<Link['by']>(start.by ?? 'value');
  const [typed, setTyped] = useState<string>();
  const [wanted, setWanted] = useState(start.table);
  const [column, setColumn] = useState<string>();
  const proposed = start.patterns?.[by] ?? '';
  const better = useTrial(game, start.slot, proposed, by).data?.better;
  const pattern = typed ?? better ?? proposed;
  const { data: trial, error, isFetching } = useTrial(game, start.slot, pattern, by);
  const stem = ({ name }: ListedTable) => name.replace(/s?\.\w+$/, '').toLowerCase();
  const table =
    tables?.find(({ id }) => id === wanted) ??
    tables?.find((one) => pattern.toLowerCase().includes(stem(one))) ??
    tables?.[0];

  async function link(): Promise<void> {
    if (!table || column === undefined) return;
    await call('addLink', {
      game,
      link: { pattern: asPointer(pattern), by, table: table.id, column },
    });
    await refreshQueries(game);
    close();
  }
  const add = !start.table && (
    <Button icon={Plus} onPress={async () => setWanted((await chooseAndAddTables(game)) ?? wanted)}>
      {t('Add a table…')}
    </Button>
  );

  return (
    <Dialog
      title={t('Link to a table')}
      submit={{
        label: trial && isAmbiguous(trial) ? t('Link anyway') : t('Link'),
        run: link,
        disabled: column === undefined || !pattern.trim() || (isFetching && !trial),
      }}
      extra={add}
    >
      <Field
        label={t('Field')}
        hint={t('* stands for any position or key, as in /bag/*/itemId.')}
        maxLength={4000}
        value={pattern}
        onChange={setTyped}
        autoFocus
      />
      {pattern.trim() && <TrialResult {...{ trial, error }} onBetter={setTyped} />}
      <Select<Link['by']>
        label={t('The ids are')}
        value={by}
        options={[
          ['value', t('The values of this field')],
          ['key', t('The keys or positions inside it')],
        ]}
        onChange={setBy}
      />
      {table && !start.table && (
        <Select
          label={t('Table')}
          value={table.id}
          options={(tables ?? []).map((one) => [one.id, tableName(one)] as const)}
          onChange={setWanted}
        />
      )}
      {table && <NameColumn key={table.id} {...{ game, table, column }} onChange={setColumn} />}
      {tables?.length === 0 && <Banner tone="info">{t('Add the CSV, TSV or XLSX file that names these ids.')}</Banner>}
    </Dialog>
  );
}

export function linkField(game: string, start: Start): Promise<unknown> {
  return showDialog((close) => <LinkFieldDialog {...{ game, start, close }} />);
}
