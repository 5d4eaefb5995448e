import { SlidersHorizontal } from 'lucide-react';
import { useState } from 'react';
import type { ListedTable, OpenedTable } from '../../shared/ipc/tables.ts';
import { anchorSettings } from '../../shared/tables/source/anchors.ts';
import { OFFERED_ENCODINGS } from '../../shared/tables/source/encoding.ts';
import { SEPARATORS, type Separator, type TableSettings } from '../../shared/tables/source/settings.ts';
import { t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Field, Select } from '../ui/Field.tsx';
import { runReportingErrors } from '../ui/toasts.ts';
import { correct } from './table-actions.ts';

/** Choosing a float asks whether to read it as text. */
export const canBeKey = ({ type }: { type: string }) => ['int', 'int64', 'float', 'string'].includes(type);

function separatorName(separator: Separator): string {
  return { '\t': t('Tab'), ';': t('Semicolon'), ',': t('Comma') }[separator];
}

function summary({ sheet, encoding, separator, headerRow, typeRow, key }: TableSettings): string {
  const parts = [
    sheet && t('Sheet {sheet}', { sheet }),
    encoding?.toUpperCase(),
    separator && separatorName(separator),
    headerRow && t('Header in row {headerRow}', { headerRow }),
    typeRow && t('Types in row {typeRow}', { typeRow }),
    key ? t('Key {key}', { key }) : key === null && t('No key'),
  ];
  return parts.filter(Boolean).join(' · ');
}

interface RowFieldProps {
  label: string;
  row?: number | null;
  empty: string;
  onChange: (row?: number) => void;
}

/** Takes the number on Enter or on leaving, since each change reads the table again. */
function RowField({ label, row, empty, onChange }: RowFieldProps) {
  const [typed, setTyped] = useState<string>();
  function commit(): void {
    const number = Math.floor(Number(typed));
    setTyped(undefined);
    if (typed !== undefined && number !== (row ?? 0)) onChange(number >= 1 ? Math.min(number, 1e9) : undefined);
  }
  return (
    <Field
      {...{ label }}
      type="number"
      min={1}
      placeholder={empty}
      value={typed ?? String(row ?? '')}
      onChange={setTyped}
      onBlur={commit}
      onKeyDown={({ key }) => key === 'Enter' && commit()}
    />
  );
}

interface Props {
  game: string;
  table: ListedTable;
  opened: OpenedTable;
  open: boolean;
  onToggle: (open: boolean) => void;
}

/** How the file is read: in one line, and as fields to correct. */
export function SettingsBar({ game, table, opened, open, onToggle }: Props) {
  const { sheets, settings, content } = opened;
  const set = (correction: TableSettings) =>
    runReportingErrors(() => correct(game, table, anchorSettings(correction, opened.rowStarts)));
  const auto = t('Detect');
  const none = t('None');
  const same = (value: string) => [value, value] as const;
  /** A select needs an option for what it shows. */
  const orUnknown = (value: unknown) => (value === undefined ? [[undefined, auto] as const] : []);
  const encodingNames = new Set([settings.encoding ?? 'utf-8', ...OFFERED_ENCODINGS]);
  // Until the bytes are text, the previews of encodings are all that there is to choose.
  if (opened.problem?.code === 'wrong-encoding') return null;

  return (
    <div className="table-settings">
      <div className="line">
        <small className="clip grow data">{summary(settings)}</small>
        {content && (
          <Button look="quiet" icon={SlidersHorizontal} aria-expanded={open} onPress={() => onToggle(!open)}>
            {t('Correct')}
          </Button>
        )}
      </div>
      {(open || !content) && (
        <div className="table-fields">
          {sheets.length > 0 ? (
            <Select<string | undefined>
              label={t('Sheet')}
              value={settings.sheet}
              options={[
                ...(sheets.includes(settings.sheet ?? '') ? [] : [[undefined, auto] as const]),
                ...sheets.map(same),
              ]}
              onChange={(sheet) => set({ sheet })}
            />
          ) : (
            <>
              <Select
                label={t('Encoding')}
                value={settings.encoding ?? 'utf-8'}
                options={[...encodingNames].map((name) => [name, name.toUpperCase()] as const)}
                onChange={(encoding) => set({ encoding })}
              />
              <Select<Separator | undefined>
                label={t('Separator')}
                value={settings.separator}
                options={[
                  ...orUnknown(settings.separator),
                  ...SEPARATORS.map((one) => [one, separatorName(one)] as const),
                ]}
                onChange={(separator) => set({ separator })}
              />
            </>
          )}
          <Select<TableSettings['decimal']>
            label={t('Decimal mark')}
            value={settings.decimal}
            options={[
              [undefined, auto],
              ['.', '1.5'],
              [',', '1,5'],
            ]}
            onChange={(decimal) => set({ decimal })}
          />
          {content && (
            <Select<string | null | undefined>
              label={t('Key', { context: 'table' })}
              value={settings.key}
              options={[[null, none], ...content.columns.filter(canBeKey).map(({ name }) => same(name))]}
              onChange={(key) => set({ key })}
            />
          )}
          <RowField
            label={t('Header row')}
            row={settings.headerRow}
            empty={auto}
            onChange={(headerRow) => set({ headerRow })}
          />
          <RowField
            label={t('Type row')}
            row={settings.typeRow}
            empty={settings.typeRow === null ? none : auto}
            onChange={(typeRow) => set({ typeRow: typeRow ?? null })}
          />
          <RowField
            label={t('First data row')}
            row={settings.firstDataRow}
            empty={auto}
            onChange={(firstDataRow) => set({ firstDataRow })}
          />
        </div>
      )}
    </div>
  );
}
