import { useContext } from 'react';
import { toDisplayKey } from '../../shared/field-words.ts';
import type { Name, Row, ValueView } from '../../shared/ipc/editor.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { byteSize, say, t } from '../app/words.ts';
import { escapeControlCharacters } from './control-characters.ts';
import { SlotContext } from './open-slot.ts';
import './values.css';

function sizeOf({ kind, size = 0 }: ValueView): string {
  if (kind === 'leaf') return byteSize(size);
  return kind === 'object' || kind === 'map'
    ? t('{size, plural, one {# key} other {# keys}}', { size })
    : t('{size, plural, one {# item} other {# items}}', { size });
}

function oneLine({ text, cut }: ValueView): string {
  return escapeControlCharacters(text) + (cut ? '…' : '');
}

export function nameLabel(name: Name): string {
  if (name === null) return t('unknown id');
  return typeof name === 'string' ? name : say(name);
}

/** In English, `_gold · Gold` would say nothing. */
function saysMore(id: string, name: Name | undefined): name is Name {
  if (typeof name !== 'object' || name === null) return name !== undefined;
  return !id.toLowerCase().includes(say(name).toLowerCase());
}

/** `1001 · Iron sword`, for a line of text. */
export function withName(id: string, name: Name | undefined): string {
  return saysMore(id, name) ? `${id} · ${nameLabel(name)}` : id;
}

/** What follows an id: its name, or a mark if its table lacks it. */
export function NameText({ id, name }: { id: string; name: Name | undefined }) {
  if (!saysMore(id, name)) return null;
  const label = nameLabel(name);
  if (name !== null)
    return (
      <span
        className={typeof name === 'string' ? 'clip data id-name' : 'clip muted id-name'}
        title={label}
      >{` · ${label}`}</span>
    );
  return (
    <span className="badge danger id-unknown" title={t("The game's data has no such id.")}>
      {label}
    </span>
  );
}

/** A value for a sentence or a tooltip. */
export function valueLabel(value: ValueView | undefined): string {
  if (!value) return t('none');
  return value.size === undefined ? withName(oneLine(value) || '""', value.name) : sizeOf(value);
}

/** A value on one line, coloured by its type. */
export function ValueText({ value, glimpse = true }: { value: ValueView; glimpse?: boolean }) {
  if (value.size === undefined) {
    return (
      <>
        <span className={`clip figures data value-${value.leaf?.input}`}>{oneLine(value) || '""'}</span>
        <NameText id={value.text} name={value.name} />
      </>
    );
  }
  return (
    <span className="clip muted">
      <span className="value-size">{sizeOf(value)}</span>
      {glimpse && <span className="data">{oneLine(value)}</span>}
    </span>
  );
}

/** A path whose last key stays readable when there is no room for the rest. */
export function PathText({ path: whole, names }: Pick<Row, 'path' | 'names'>) {
  // Where a slot has one object, its name would lead every path.
  const path = useContext(SlotContext)?.state?.objects === 1 && whole.length > 1 ? whole.slice(1) : whole;
  // Our own words for the fields on the way would only crowd the line. One for the file says that it is a copy.
  const above = path.slice(0, -1).map((key, at) => {
    const name = names?.at(at - path.length);
    return typeof name === 'string' || (name && at === 0 && path === whole) ? withName(key, name) : key;
  });
  return (
    <span className="path data" title={toPointer(whole)}>
      {path.length > 1 && (
        <span className="clip muted">
          <bdi>{`${toDisplayKey(above.join(' › '))} ›\u00a0`}</bdi>
        </span>
      )}
      <span className="clip">{escapeControlCharacters(toDisplayKey(path.at(-1) || '""'))}</span>
      <NameText id={path.at(-1) ?? ''} name={names?.at(-1)} />
    </span>
  );
}
