import type { Row } from '../../shared/ipc/editor.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import type { SlotDocument } from '../games/editing/slot-document.ts';
import type { Marks } from './marks.ts';
import type { Names } from '../games/names/names.ts';
import type { RowLocation } from './outline.ts';

export function toRow(
  { path, parent, node, expanded }: RowLocation,
  document: SlotDocument,
  names: Names,
  marks?: Marks,
): Row {
  const object = path.length === 1 ? document.object(path[0] as string) : undefined;
  const isHeld = !names.ruleAt(path, 'key') || parent.indexOf(path.at(-1) ?? '') >= 0;
  const unset = names.unsetAt(path, isHeld ? node : undefined);
  const value = names.show(path, unset ?? node, parent);
  const marked = marks?.size ? marks.get(toPointer(path)) : undefined;
  const changedBack = marked?.mark === 'changed' && !value.cut && marked.was === value.text;
  return {
    path,
    names: names.ofKeys(path),
    value,
    picks: (node.kind === 'leaf' ? names.listAt(path, 'value', parent) : names.listInside(path, node)) !== undefined,
    unset: unset && (isHeld ? 'null' : 'absent'),
    parent: { kind: parent.kind, flexible: parent.flexible },
    expanded,
    flexible: node.kind !== 'leaf' && node.flexible,
    shared: node.kind !== 'leaf' && node.sharedId !== undefined,
    ...(!changedBack && marked),
    format: object?.label,
    unreadable: object?.unreadable,
    hasPlaces: node.kind === 'leaf' && node.places ? true : undefined,
  };
}
