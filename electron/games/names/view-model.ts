// Values as the window shows them.
import { toDisplayKey } from '../../../shared/field-words.ts';
import type { Name, ValueView, ConflictView } from '../../../shared/ipc/editor.ts';
import type { ChangeView } from '../../../shared/ipc/history.ts';
import type { Difference } from '../../../shared/values/diff.ts';
import { toHex } from '../../../shared/hex.ts';
import { isSequence, type Branch, type Leaf, type Node } from '../../../shared/values/node.ts';
import { toPointer } from '../../../shared/values/pointer.ts';
import type { OpenConflict } from '../editing/carry-edits.ts';

const LINE = 300;
const BYTES_SHOWN = 24;
const GLIMPSED_CHILDREN = 6;

function showLeaf(node: Leaf): ValueView {
  const common = { kind: node.kind, type: node.type.name, leaf: node.type };
  if (!node.bytes) return { ...common, text: node.text.slice(0, LINE), cut: node.text.length > LINE };
  const text = toHex(node.bytes.subarray(0, BYTES_SHOWN)).replace(/..(?!$)/g, '$& ');
  return { ...common, text, cut: node.bytes.length > BYTES_SHOWN, size: node.bytes.length };
}

/** Our own words for fields are left out, since the language is not known here. */
const withName = (id: string, name?: Name) => (typeof name === 'string' ? `${id} · ${name.slice(0, 40)}` : id);

export function previewBranch(
  branch: Branch,
  namesOf?: (key: string, child: Node) => { key?: Name; value?: Name },
): string {
  const parts: string[] = [];
  for (let index = 0; index < Math.min(branch.size, GLIMPSED_CHILDREN); index++) {
    const child = branch.at(index);
    const names = namesOf?.(branch.keyAt(index), child);
    const text = child.kind === 'leaf' ? withName(showLeaf(child).text.slice(0, 40), names?.value) : undefined;
    if (!isSequence(branch))
      parts.push(withName(toDisplayKey(branch.keyAt(index)).slice(0, 40), names?.key) + (text ? `: ${text}` : ''));
    else if (text === undefined) return '';
    else parts.push(text);
  }
  return parts.join(', ');
}

export function toViewModel(node: Node): ValueView {
  if (node.kind === 'leaf') return showLeaf(node);
  const text = previewBranch(node);
  const cut = text !== '' && node.size > GLIMPSED_CHILDREN;
  return { kind: node.kind, type: node.typeName, text, cut, size: node.size };
}

export function showChange({ path, before, after }: Omit<Difference, 'undo'>): ChangeView {
  const change = { path, before: before && toViewModel(before), after: after && toViewModel(after) };
  if (before?.kind !== 'leaf' || after?.kind !== 'leaf' || before.bytes || after.bytes) return change;
  if (!change.before?.cut && !change.after?.cut) return change;
  // Two long texts may start alike, so both are shown from just before the place where they part.
  let same = 0;
  while (same < before.text.length && before.text[same] === after.text[same]) same++;
  const from = (node: Leaf) => toViewModel(same > 20 ? { ...node, text: `…${node.text.slice(same - 20)}` } : node);
  return { path, before: from(before), after: from(after) };
}

export function showConflict({ path, original, mine, theirs, ...rest }: OpenConflict): ConflictView {
  return {
    ...rest,
    pointer: toPointer(path),
    original: original && toViewModel(original),
    mine: mine && toViewModel(mine),
    theirs: theirs && toViewModel(theirs),
  };
}
