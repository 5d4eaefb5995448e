import { create } from 'zustand';
import type { Grant } from '../../shared/ipc/fields.ts';
import type { Link, ListedTable } from '../../shared/ipc/tables.ts';
import { mergeSettings, type TableSettings } from '../../shared/tables/source/settings.ts';
import { call } from '../app/bridge.ts';
import { runJob } from '../app/jobs.ts';
import { showPage } from '../app/navigation.ts';
import { refreshQueries } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { showToast } from '../ui/toasts.ts';
import { getTableReading } from './open-table.ts';

/** The table that the Tables page shows, if the game has it. */
export const useSelectedTable = create<{ table?: string }>(() => ({}));

export function showTable(table: string): void {
  useSelectedTable.setState({ table });
  showPage('tables');
}

/** A workbook may be listed once for each of its sheets. */
export function tableName({ name, settings }: ListedTable): string {
  return settings.sheet ? `${name} · ${settings.sheet}` : name;
}

/** Gives the last table's id. */
export async function addTables(game: string, files: Grant[]): Promise<string | undefined> {
  let table: string | undefined;
  for (const { file } of files) table = await call('addTable', { game, file });
  await refreshQueries(game);
  if (table) useSelectedTable.setState({ table });
  return table;
}

export async function chooseAndAddTables(game: string): Promise<string | undefined> {
  return addTables(game, await call('chooseFiles', { kind: 'spreadsheet', several: true }));
}

export async function chooseSource(game: string, { id }: ListedTable): Promise<void> {
  const [chosen] = await call('chooseFiles', { kind: 'spreadsheet', several: false });
  if (chosen) await call('setTableSource', { game, table: id, file: chosen.file }).finally(() => refreshQueries(game));
}

function saveSettings(game: string, { id }: ListedTable, settings: TableSettings): Promise<void> {
  // Without what is undefined, equal settings look equal.
  const set = JSON.parse(JSON.stringify(settings)) as TableSettings;
  for (const part of ['types', 'anchors'] as const) if (Object.keys(set[part] ?? {}).length === 0) delete set[part];
  return call('correctTable', { game, table: id, settings: set }).finally(() => refreshQueries(game));
}

/** An undefined setting is detected again. Another sheet has other rows. */
export function correct(game: string, table: ListedTable, correction: TableSettings): Promise<void> {
  const rows = 'sheet' in correction && { headerRow: undefined, typeRow: undefined, firstDataRow: undefined };
  return saveSettings(game, table, mergeSettings(table.settings, { ...rows, ...correction }));
}

export async function forgetCorrections(game: string, table: ListedTable): Promise<void> {
  const { sheet, encoding } = table.settings;
  await saveSettings(game, table, { sheet, encoding });
  const undo = () => saveSettings(game, table, table.settings);
  showToast({ text: t('The corrections were forgotten.'), undo });
}

export async function removeTable(game: string, table: ListedTable): Promise<void> {
  const removed = await call('removeTable', { game, table: table.id }).finally(() => refreshQueries(game));
  const name = tableName(table);
  async function undo(): Promise<void> {
    await call('restoreTable', { game, ...removed }).finally(() => refreshQueries(game));
    useSelectedTable.setState({ table: table.id });
  }
  showToast({ text: t('Removed {name}. Its file is untouched.', { name }), undo });
}

export async function removeLink(game: string, { pattern, by, table, column }: Link): Promise<void> {
  const link = { pattern, by, table, column };
  await call('removeLink', { game, link }).finally(() => refreshQueries(game));
  const undo = () => call('addLink', { game, link }).finally(() => refreshQueries(game));
  showToast({ text: t('Removed the link of {pattern}.', { pattern }), undo });
}

/** Asks where to the first time, and after that only with `elsewhere`. */
export async function build(game: string, table: ListedTable, elsewhere = false): Promise<void> {
  if (elsewhere || table.output === undefined) {
    const name = table.settings.sheet ?? table.name.replace(/\.\w+$/, '');
    const target = await call('chooseSaveFile', { kind: 'packed', name });
    if (!target) return;
    await call('setTableOutput', { game, table: table.id, file: target.file }).finally(() => refreshQueries(game));
  }
  const built = await runJob(t('Building…'), 'buildTable', getTableReading(game, table));
  showToast({
    text: t('Built {file} ({rows, plural, one {# row} other {# rows}}) and its types.', {
      file: built.file,
      rows: built.rows,
    }),
  });
}
