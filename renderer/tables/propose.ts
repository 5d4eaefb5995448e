import type { Row } from '../../shared/ipc/editor.ts';
import type { Link, ColumnView } from '../../shared/ipc/tables.ts';
import { toPointer } from '../../shared/values/pointer.ts';

export interface Proposal {
  by: Link['by'];
  /** For either way to link the row. */
  patterns: Record<Link['by'], string>;
}

const isNumber = (key: string) => /^"?-?\d+"?$/.test(key);

/**
 * The link that a row most likely stands for. Positions and ids on the way become `*`, and so does an object that is
 * named after its slot, since the next slot's has another name.
 */
export function proposeLink(
  { path, value, parent }: Pick<Row, 'path' | 'value' | 'parent'>,
  slotNames: string[],
): Proposal {
  const general = path.map((key, at) => ((at === 0 ? slotNames.includes(key) : isNumber(key)) ? '*' : key));
  const [own, above] = [toPointer(general), toPointer(general.slice(0, -1)) || '/*'];
  const isKeyed = parent.kind === 'map' || (parent.kind === 'object' && isNumber(path.at(-1) ?? ''));
  if (value.kind === 'leaf') return { by: isKeyed ? 'key' : 'value', patterns: { value: own, key: above } };
  const isList = value.kind === 'list' || value.kind === 'set';
  return { by: isList && !isKeyed ? 'value' : 'key', patterns: { value: `${own}/*`, key: isKeyed ? above : own } };
}

/** The column that most likely holds the names. */
export function proposeColumn(columns: Pick<ColumnView, 'name' | 'type'>[], key: string | null | undefined) {
  const others = columns.filter(({ name }) => name !== key);
  const named = (pattern: RegExp) => others.find(({ name }) => pattern.test(name));
  const found = named(/^(name|名称|名字)$/i) ?? named(/name|title|名/i) ?? others.find(({ type }) => type === 'string');
  return (found ?? others[0] ?? columns[0])?.name;
}
