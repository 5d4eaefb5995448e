import { openDocument } from '../electron/formats/index.ts';
import { LARGE_OPTIONS } from '../electron/formats/testing/large-saves.ts';
import { formatText } from '../shared/messages/format.ts';

export const ROWS = 50;

export function open(bytes) {
  const document = openDocument('save', bytes, LARGE_OPTIONS);
  if (document.unreadable) throw new Error(formatText(document.unreadable.text));
  return document;
}

/** What the window asks for: a screenful of rows, at each of the first levels. */
export function showRows(node, levels = 3, from = 0) {
  for (let index = from; levels > 0 && index < Math.min(node.size ?? 0, from + ROWS); index++) {
    node.keyAt(index);
    showRows(node.at(index), levels - 1);
  }
}
