// Text formats do not state a number's type. Most games parse an integer as an int32, and reject the whole file if it
// overflows or has a fraction.
import { withLocation, SlotkeeperError } from '../../../shared/errors.ts';
import { msg, type Text } from '../../../shared/messages/text.ts';
import { diffNodes } from '../../../shared/values/diff.ts';
import type { Edit, Leaf, Node } from '../../../shared/values/node.ts';
import { findNode, toPointer } from '../../../shared/values/pointer.ts';
import { openContent } from '../../profiles/content/content.ts';
import type { SlotDocument } from './slot-document.ts';

/** Formats that games in any language write. Lua, Ruby, Python, Godot and RPG Maker all load wider integers. */
const UNTYPED_FORMATS = ['json', 'odin-json', 'easy-save', 'xml', 'player-prefs', 'ini', 'config-node', 'lines'];
const INTEGER_TEXT = /^\s*-?\d+\s*$/;

const isInt32 = (value: number) => value >= -(2 ** 31) && value < 2 ** 31;

const OVERFLOW_WARNING = msg(
  'The new value is outside the 32-bit range, -2147483648 to 2147483647. The file does not state how large this number may be, and many games reject the whole save beyond that range.',
);
const FRACTION_WARNING = msg(
  'This value is written as a whole number, and the new one is not. The file does not state its type, and a game that expects a whole number may reject the whole save.',
);

/** For a number inside a line or a string, such as `gold=5`. */
function getContentWarning(before: Leaf, after: Leaf): Text | undefined {
  const previousRoot = before.bytes ? undefined : openContent(before)?.root;
  const root = previousRoot && openContent(after)?.root;
  const changes = root ? diffNodes(previousRoot, root) : [];
  return changes.map((change) => getWarning(change.before, change.after)).find(Boolean);
}

function getWarning(before: Node | undefined, after: Node | undefined): Text | undefined {
  if (before?.kind !== 'leaf' || after?.kind !== 'leaf') return undefined;
  const isNumeric = ['integer', 'number', 'text'].includes(before.type.input);
  const hasStatedType = before.type.max !== undefined || /^(double|decimal)$/i.test(before.type.name);
  if (!isNumeric || hasStatedType) return undefined;
  if (!INTEGER_TEXT.test(before.text)) return getContentWarning(before, after);
  const { text } = after;
  const value = Number(text);
  if (isInt32(Number(before.text)) && Number.isFinite(value) && !isInt32(value)) return OVERFLOW_WARNING;
  // A change of type is explicit, and a string may become any text that is not a number.
  const isSameType = after.type.input === before.type.input;
  const isNumber = after.type.input === 'number' || (text.trim() !== '' && Number.isFinite(value));
  return isSameType && isNumber && !INTEGER_TEXT.test(text) ? FRACTION_WARNING : undefined;
}

/** Throws `unsafe-integer` if an edit gives an integer of unstated type a value that an int32 parser rejects. */
export function refuseUnsafeIntegers(document: SlotDocument, ...edits: Edit[]): void {
  // Only a store's slots are flexible, and a store contains JavaScript values.
  if (document.root.flexible) return;
  for (const edit of edits) {
    if (edit.op !== 'set') continue;
    const format = document.object(edit.path[0] ?? '')?.chain?.at(-1) ?? '';
    if (!UNTYPED_FORMATS.includes(format)) continue;
    const changes = diffNodes(findNode(document.root, edit.path), edit.value, { base: edit.path });
    for (const { path, before, after } of changes) {
      const warning = getWarning(before, after);
      if (warning) throw withLocation(toPointer(path), new SlotkeeperError('unsafe-integer', warning));
    }
  }
}
