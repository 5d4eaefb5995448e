import { withLocation } from '../errors.ts';
import { joinSentences, msg } from '../messages/text.ts';
import { wholePart } from './convert.ts';
import { BIGINT, invalidValue } from './leaf.ts';
import { getTypeName, type Document, type Edit } from './node.ts';
import { findNode, locateEdit, toPointer } from './pointer.ts';

/** Every kind of float holds the whole numbers up to here. */
const ALWAYS_EXACT = 2 ** 24;

/**
 * Refuses a typed number that would come back with other digits before its point, or with none after it. Only its place
 * knows, so it is tried. Other decimals go to the nearest float, as 0.1 must.
 */
export function refuseRounding(document: Document, ...edits: Edit[]): void {
  for (const edit of edits) {
    checkEdit(document, edit);
    if (edit !== edits.at(-1)) document = document.apply(edit);
  }
}

function checkEdit(document: Document, edit: Edit): void {
  if (!('value' in edit) || edit.value.kind !== 'leaf' || !/^(number|integer)$/.test(edit.value.type.input)) return;
  const { text } = edit.value;
  const typed = wholePart(text);
  const isLarge = Math.abs(Number(text)) > ALWAYS_EXACT;
  if (!typed || !(isLarge || (!typed.exact && Number.isInteger(Math.fround(Number(text)))))) return;
  const held = findNode(document.apply(edit).root, edit.path);
  const shown = held?.kind === 'leaf' && held.type.input === 'number' ? wholePart(held.text) : undefined;
  if (held?.kind !== 'leaf' || !shown) return;
  // A float is shown with the fewest digits that tell it from its neighbours, but is exact in more.
  const keepsWhole = shown.value === typed.value || BigInt(Math.trunc(Number(held.text))) === typed.value;
  if (keepsWhole && (typed.exact || !shown.exact)) return;

  const { parent, index } = locateEdit(document.root, edit);
  const hasBigint = parent
    .blanks(edit.op === 'set' ? index : undefined)
    .map(getTypeName)
    .includes(BIGINT.name);
  const tag = `{"$bigint":"${typed.value}"}`;
  const way =
    hasBigint &&
    typed.exact &&
    msg('To keep every digit, make it a bigint: choose that type in the app, or give {tag} on the command line.', {
      tag,
    });
  const why = invalidValue(
    joinSentences(
      msg('{text} would be rounded here. The nearest number that fits is {nearest}.', { text, nearest: held.text }),
      way,
    ),
  );
  throw withLocation(toPointer(edit.path), why);
}
