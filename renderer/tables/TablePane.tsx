import { CircleAlert, Ellipsis, Eraser, FileSearch, FileUp, Package, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components';
import type { ListedTable } from '../../shared/ipc/tables.ts';
import { formatError, t } from '../app/words.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import type { MenuEntry } from '../ui/menus.ts';
import { Empty, Loading } from '../ui/Status.tsx';
import { Links } from './Links.tsx';
import { useOpenTable } from './open-table.ts';
import { Refused } from './Refused.tsx';
import { Rows } from './Rows.tsx';
import { SettingsBar } from './SettingsBar.tsx';
import { build, chooseSource, forgetCorrections, removeTable, tableName } from './table-actions.ts';

export function tableMenu(game: string, table: ListedTable): MenuEntry[] {
  const corrected = Object.keys(table.settings).some((setting) => setting !== 'sheet' && setting !== 'encoding');
  return [
    table.output !== undefined && {
      label: t('Build to another file…'),
      icon: Package,
      run: () => build(game, table, true),
    },
    { label: t('Choose another file…'), icon: FileUp, run: () => chooseSource(game, table) },
    corrected && {
      label: t('Forget the corrections'),
      icon: Eraser,
      run: () => forgetCorrections(game, table),
    },
    'line',
    { label: t('Remove'), icon: Trash2, keys: 'Delete', danger: true, run: () => removeTable(game, table) },
  ];
}

export function TablePane({ game, table }: { game: string; table: ListedTable }) {
  const { query, progress, cancel } = useOpenTable(game, table);
  const [correcting, setCorrecting] = useState(false);
  const opened = query.data;
  const content = opened?.content;
  const problems = content ? content.badCells + content.questions.length : 0;
  const name = tableName(table);
  const choose = <Button onPress={() => chooseSource(game, table)}>{t('Choose the file…')}</Button>;

  function rows() {
    if (table.source === undefined) {
      const text = t(
        'This table was added on another computer. Its settings and links came along; choose its file to use them.',
      );
      return (
        <Empty icon={FileSearch} title={t('Where is this file?')} text={text}>
          {choose}
        </Empty>
      );
    }
    if (!opened && query.isFetching) return <Loading progress={progress} onCancel={table.large ? cancel : undefined} />;
    if (!opened) {
      return (
        <Empty icon={CircleAlert} title={t('This was not read')} text={formatError(query.error)}>
          <Button onPress={query.refetch}>{t('Try again')}</Button>
          {choose}
        </Empty>
      );
    }
    return (
      <>
        <SettingsBar {...{ game, table, opened }} open={correcting} onToggle={setCorrecting} />
        {content ? (
          <Rows {...{ game, table, content }} reading={opened.reading} keyColumn={opened.settings.key} />
        ) : (
          <Refused {...{ game, table, opened }} />
        )}
      </>
    );
  }

  return (
    <>
      <div className="heading">
        <h2 className="clip data" title={table.source}>
          {name}
        </h2>
        {content && (
          <span className="badge">
            {t('{rowCount, plural, one {# row} other {# rows}}', { rowCount: content.size })}
          </span>
        )}
        {problems > 0 && (
          <span className="badge danger">
            {t('{problems, plural, one {# problem} other {# problems}}', { problems })}
          </span>
        )}
        <span className="grow" />
        <Button icon={Package} isDisabled={!content || problems > 0} onPress={() => build(game, table)}>
          {table.output === undefined ? t('Build…') : t('Build')}
        </Button>
        <IconButton icon={Ellipsis} label={t('Table actions')} menu={() => tableMenu(game, table)} />
      </div>
      <Tabs className="column">
        <TabList className="tabs" aria-label={name}>
          <Tab id="rows">{t('Rows')}</Tab>
          <Tab id="links">{t('Links') + (table.links.length ? ` (${table.links.length})` : '')}</Tab>
        </TabList>
        <TabPanel id="rows" className="column">
          {rows()}
        </TabPanel>
        <TabPanel id="links" className="column">
          <Links {...{ game, table }} />
        </TabPanel>
      </Tabs>
    </>
  );
}
