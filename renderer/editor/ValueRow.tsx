import { ChevronDown, ChevronRight, Ellipsis, Link2 } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { toDisplayKey } from '../../shared/field-words.ts';
import type { Row } from '../../shared/ipc/editor.ts';
import { say, t } from '../app/words.ts';
import type { RowProps } from '../ui/VirtualList.tsx';
import { escapeControlCharacters } from './control-characters.ts';
import { typeLabel } from './labels.ts';
import { NameText, PathText, ValueText } from './ValueText.tsx';

const INDENT = 14;
/** Deeper levels would leave no room for the key. */
const DEEPEST_INDENT = 12;

interface Props {
  row: Row;
  index: number;
  rowProps: RowProps;
  /** A search result, with its whole path. */
  flat: boolean;
  readOnly: boolean;
  /** What replaces the key or the value while it is being typed. */
  input?: { part: 'key' | 'value'; element: ReactNode };
  onSelect: () => void;
  /** Expands a branch or edits a leaf. */
  onOpen: (deep: boolean) => void;
  onMenu: (at: Element | MouseEvent) => void;
}

function markLabel(mark: NonNullable<Row['mark']>): string {
  return {
    changed: t('Changed, not saved'),
    added: t('Added, not saved'),
    renamed: t('Renamed, not saved'),
    inside: t('Holds unsaved edits'),
  }[mark];
}

export function ValueRow({ row, index, rowProps, flat, readOnly, input, onSelect, onOpen, onMenu }: Props) {
  const { path, value, mark, was, expanded, unreadable } = row;
  const branch = value.kind !== 'leaf';
  const key = escapeControlCharacters(toDisplayKey(path.at(-1) || '""'));
  const positional = row.parent.kind === 'list' || row.parent.kind === 'set';
  const sharedLabel = t('Shared: an edit shows wherever this is used');
  const open = (event: MouseEvent) => onOpen(event.altKey);

  return (
    <div
      {...rowProps}
      className="row value-columns value-row"
      role="row"
      aria-rowindex={index + 1}
      aria-level={flat ? undefined : path.length}
      aria-expanded={branch && !flat ? expanded : undefined}
      aria-selected={rowProps['data-active'] !== undefined}
      data-mark={mark === 'inside' ? undefined : mark}
      onMouseDown={onSelect}
      onContextMenu={onMenu}
    >
      <div
        role="gridcell"
        className="key-cell"
        style={{ paddingLeft: flat ? 8 : Math.min(path.length - 1, DEEPEST_INDENT) * INDENT }}
        onClick={branch ? open : undefined}
      >
        {!flat && <span className="twisty">{branch && <ChevronRight />}</span>}
        {input?.part === 'key' ? (
          input.element
        ) : flat ? (
          <PathText path={path} names={row.names} />
        ) : (
          <span className={positional ? 'clip data muted' : 'clip data'} title={key}>
            {key}
          </span>
        )}
        {!flat && <NameText id={key} name={row.names?.at(-1)} />}
        {mark && <span className="dot" role="img" aria-label={markLabel(mark)} title={markLabel(mark)} />}
      </div>
      <div role="gridcell" className={branch || readOnly ? undefined : 'editable'} onClick={open}>
        {input?.part === 'value' ? (
          input.element
        ) : (
          <>
            {value.leaf?.input === 'boolean' && (
              <input
                type="checkbox"
                tabIndex={-1}
                aria-label={key}
                checked={value.text === 'true'}
                disabled={readOnly}
                readOnly
              />
            )}
            {row.shared && (
              <Link2 className="muted" role="img" aria-label={sharedLabel}>
                <title>{sharedLabel}</title>
              </Link2>
            )}
            <ValueText value={value} glimpse={!expanded} />
            {row.picks && !branch && !readOnly && <ChevronDown className="muted picks" />}
            {row.format && <small className="clip data format-name">{say(row.format)}</small>}
            {row.unset && <small className="clip">{t('not in the save yet')}</small>}
            {mark === 'changed' && was && <small className="clip data was">{t('was {was}', { was })}</small>}
          </>
        )}
      </div>
      <div
        role="gridcell"
        className="type-cell"
        title={unreadable ? say(unreadable.text) : row.format ? say(row.format) : value.type}
      >
        <span className="clip data">{typeLabel(value.type)}</span>
      </div>
      <div role="gridcell">
        <button
          type="button"
          className="button icon"
          tabIndex={-1}
          aria-label={t('Actions')}
          onMouseDown={(event) => event.preventDefault()}
          onClick={(event) => onMenu(event.currentTarget)}
        >
          <Ellipsis />
        </button>
      </div>
    </div>
  );
}
