// What can be done to one row of the editor, by its menu or by a key.
import {
  ArrowDownToLine,
  Braces,
  ChevronsUpDown,
  Copy,
  CopyPlus,
  FileDown,
  Link2,
  ListTree,
  Search,
  Pencil,
  Pin,
  Plus,
} from 'lucide-react';
import { TextCursorInput, Trash2 } from 'lucide-react';
import type { Row } from '../../shared/ipc/editor.ts';
import type { Path } from '../../shared/values/node.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { call } from '../app/bridge.ts';
import { revealValue } from '../app/navigation.ts';
import { t } from '../app/words.ts';
import { askToPinField } from '../overview/field-actions.tsx';
import { linkField } from '../tables/LinkFieldDialog.tsx';
import { proposeLink } from '../tables/propose.ts';
import { askText } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import type { MenuEntry } from '../ui/menus.ts';
import { showToast } from '../ui/toasts.ts';
import { BytesDialog } from './BytesDialog.tsx';
import type { OpenSlot } from './open-slot.ts';
import { addByName, pickId } from './pickers.tsx';
import { addValue, changeType, editLongText } from './value-dialogs.tsx';

export interface RowScope {
  slot: OpenSlot;
  /** Set while an earlier version shows, which cannot be edited. */
  version?: number;
  flat: boolean;
  type(row: Row, part: 'key' | 'value', typed?: string): void;
}

/** A one-line input would drop line breaks, and only the start of a long text is in the row. */
export function fitsInRow({ value }: Row): boolean {
  return /^(text|integer|number|date)$/.test(value.leaf?.input ?? '') && !value.cut && !/[\r\n]/.test(value.text);
}

export function rowActions(row: Row, { slot, version, flat, type }: RowScope) {
  const { value } = row;
  // What the save does not hold can only be set.
  const held = row.unset !== 'absent';
  const parent = { ...row.parent, flexible: row.parent.flexible && held };
  const path = [...row.path];
  const view = { ...slot.address, version };
  const writable = version === undefined;
  const branch = value.kind !== 'leaf';
  const positional = parent.kind === 'list' || parent.kind === 'set';
  const key = path.at(-1) ?? '';
  const next = String(Number(key) + 1);
  const reveal = (target?: Path) => target && !flat && revealValue(target);
  const when = (possible: boolean, action: () => unknown) => (possible ? action : undefined);

  const expand = async (expanded: boolean, deep = false) =>
    slot.adopt(await call('setExpanded', { ...view, path, expanded, deep }));

  const retype = when(writable && held && !row.unreadable, () => changeType(slot, row));

  const pick = when(writable && !branch && row.picks === true, () => pickId(slot, row));

  function open(deep = false): unknown {
    if (pick) return pick();
    if (branch) return flat ? revealValue(path) : expand(!row.expanded, deep);
    if (value.leaf?.input === 'bytes') return showDialog((close) => <BytesDialog {...{ slot, row, version, close }} />);
    if (value.leaf?.input === 'text' && !fitsInRow(row)) return editLongText(slot, row, version);
    if (!writable) return undefined;
    if (value.leaf?.input === 'boolean') return slot.edit({ op: 'set', path, text: String(value.text !== 'true') });
    if (value.leaf?.input === 'none') return retype?.();
    return fitsInRow(row) ? type(row, 'value') : editLongText(slot, row, version);
  }

  const addInside = when(writable && row.flexible, async () => reveal(await addValue(slot, path, value)));
  const addNamed = when(writable && row.flexible && row.picks === true, async () =>
    reveal(await addByName(slot, [{ path, title: row.names?.at(-1) ?? key }])),
  );
  const link = () =>
    linkField(slot.address.game, { ...proposeLink(row, [slot.address.slot, slot.name]), slot: slot.address.slot });
  const addBeside = when(writable && parent.flexible, async () =>
    reveal(await addValue(slot, path.slice(0, -1), { kind: parent.kind, size: Number(next) })),
  );
  const remove = when(writable && parent.flexible, () => slot.edit({ op: 'remove', path }));
  const rename = when(writable && parent.flexible && !positional, () => type(row, 'key'));

  async function duplicateAs(to: string): Promise<void> {
    await slot.edit({ op: 'duplicate', path, to });
    reveal(path.with(-1, to));
  }
  const duplicate = when(writable && parent.flexible, () => {
    if (positional) return duplicateAs(next);
    const [title, label] = [t('Duplicate {key}', { key }), t('Key of the copy')];
    return askText({ title, label, initial: key, action: t('Duplicate'), run: duplicateAs });
  });

  async function copy(text?: string): Promise<void> {
    await navigator.clipboard.writeText(text ?? (held ? await call('readText', { ...view, path }) : value.text));
    showToast({ text: t('Copied.') });
  }

  async function exportJson(): Promise<void> {
    const target = await call('chooseSaveFile', { kind: 'json', name: key });
    if (!target) return;
    await call('exportValue', { ...view, path, file: target.file });
    showToast({ text: t('Exported {name}.', { name: target.name }) });
  }

  const isPinnable = writable && held && slot.summary && !branch && !/^(bytes|none)$/.test(value.leaf?.input ?? 'none');

  const menu = (): MenuEntry[] => [
    pick && { label: t('Choose by name…'), icon: Search, keys: 'Enter', run: pick },
    pick && fitsInRow(row) && { label: t('Edit'), icon: Pencil, run: () => type(row, 'value') },
    !branch && writable && !pick && { label: t('Edit'), icon: Pencil, keys: 'Enter', run: open },
    branch && !flat && { label: t('Expand all'), icon: ChevronsUpDown, keys: '*', run: () => expand(true, true) },
    flat && { label: t('Show in the tree'), icon: ListTree, run: () => revealValue(path) },
    retype && { label: t('Change type…'), icon: Braces, run: retype },
    rename && { label: t('Rename'), icon: TextCursorInput, keys: 'F2', run: rename },
    'line',
    addNamed && { label: t('Add by name…'), icon: Search, keys: 'Insert', run: addNamed },
    addInside && {
      label: t('Add inside…'),
      icon: Plus,
      keys: addNamed ? undefined : 'Insert',
      run: addInside,
    },
    addBeside && { label: t('Add beside…'), icon: ArrowDownToLine, run: addBeside },
    duplicate && { label: t('Duplicate'), icon: CopyPlus, run: duplicate },
    'line',
    {
      label: branch ? t('Copy as JSON') : t('Copy value'),
      icon: Copy,
      keys: 'CmdOrCtrl+C',
      run: copy,
    },
    isPinnable && { label: t('Pin to the overview…'), icon: Pin, run: () => askToPinField(slot.address, path) },
    { label: t('Copy pointer'), run: () => copy(toPointer(path)) },
    held && { label: t('Export as JSON…'), icon: FileDown, run: exportJson },
    !row.unreadable && { label: t('Show names for ids…'), icon: Link2, run: link },
    'line',
    remove && { label: t('Remove', { context: 'delete' }), icon: Trash2, keys: 'Delete', danger: true, run: remove },
  ];

  return { open, expand, add: addNamed ?? addInside ?? addBeside, remove, rename, copy, menu };
}
