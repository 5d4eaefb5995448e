import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { CONTENT_SEGMENT, isStandardFieldId, type SlotField } from '../../shared/slot-fields.ts';
import { equalLeaves } from '../../shared/values/equal.ts';
import { createLeaf, invalidValue, parseLeaf, STRING } from '../../shared/values/leaf.ts';
import { getChild, type Branch, type Edit, type Leaf, type Path } from '../../shared/values/node.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { cannotHold } from '../formats/branch.ts';
import { applyMask } from './address.ts';
import { getContentNode, toStoredEdit } from './content/content.ts';
import { listProfileFields } from './fields.ts';
import { NUMBER } from './key-ranking.ts';
import { withBuiltInProfiles } from './match.ts';
import type { Profile } from './schema.ts';

const INTEGER = /^-?\d+$/;
const GROUPED_NUMBER = /^-?[1-9]\d{0,2}(?:[,，'\s]\d{3})+(?:\.\d+)?$/;
/** A single dot is no separator, since `1.500` is also a fraction. */
const DOT_GROUPED_INTEGER = /^-?[1-9]\d{0,2}(?:\.\d{3}){2,}$/;
/** Over a fraction, `1,500` may have a decimal comma. */
const SINGLE_COMMA = /^-?\d+[,，]\d+$/;

/** Throws if `fields` has no such id, or only an ambiguous guess. */
export function getField(fields: readonly SlotField[], id: string): SlotField {
  const field = fields.find((other) => other.id === id);
  if (!field) {
    const ids = fields.map((other) => other.id);
    throw new SlotkeeperError(
      'bad-pointer',
      ids.length > 0
        ? msg('The slot has no field "{id}". Its fields are {ids}. A pointer must start with "/".', { id, ids })
        : msg('The slot has no field "{id}". A pointer must start with "/".', { id }),
    );
  }
  if (!field.candidates) return field;
  const pointers = field.candidates.map(({ path }) => toPointer(path));
  throw new SlotkeeperError(
    'ambiguous-field',
    msg('It is not clear which value is "{id}". Use or pin one of: {pointers}.', { id, pointers }),
  );
}

/** A field for the leaf at `path`, which has `CONTENT_SEGMENT`. */
export function createContentField(root: Branch, path: Path): SlotField {
  const node = getContentNode(root, path);
  const id = path.at(-1) ?? '';
  if (node.kind !== 'leaf') throw cannotHold(createLeaf(STRING, ''));
  return { id, source: 'pin', path, value: node.text, isEditable: true, copies: [] };
}

function isNumericField({ id, path, value, min, max }: SlotField): boolean {
  const hasRange = min !== undefined || max !== undefined;
  return (
    NUMBER.test(value) && (hasRange || path.includes(CONTENT_SEGMENT) || (id !== 'location' && isStandardFieldId(id)))
  );
}

/** Returns `text` unchanged unless `field` is a number and `text` is one with unambiguous group separators. */
function removeGroupSeparators(field: SlotField, stored: Leaf, text: string): string {
  const trimmed = text.trim();
  if (!isNumericField(field) && !['integer', 'number'].includes(stored.type.input)) return text;
  if (DOT_GROUPED_INTEGER.test(trimmed)) return trimmed.replaceAll('.', '');
  const isAmbiguous = !INTEGER.test(field.value) && SINGLE_COMMA.test(trimmed);
  return GROUPED_NUMBER.test(trimmed) && !isAmbiguous ? trimmed.replaceAll(/[^\d.-]/g, '') : text;
}

const createSyntaxError = ({ id }: SlotField) =>
  invalidValue(msg('The field "{id}" takes a number, in digits only.', { id }));

/** A number that is stored as text has no type that would refuse "lots", "1,5" or an empty string. */
function assertNumberSyntax(field: SlotField, text: string): void {
  if (isNumericField(field) && !NUMBER.test(text)) throw createSyntaxError(field);
}

function assertInRange(field: SlotField, text: string): void {
  const { id, min = -Infinity, max = Infinity } = field;
  assertNumberSyntax(field, text);
  if ((min === -Infinity && max === Infinity) || (Number(text) >= min && Number(text) <= max)) return;
  const [minText, maxText] = [String(min), String(max)];
  if (max === Infinity)
    throw invalidValue(msg('The field "{id}" takes a number of at least {minText}.', { id, minText }));
  if (min === -Infinity)
    throw invalidValue(msg('The field "{id}" takes a number of at most {maxText}.', { id, maxText }));
  throw invalidValue(msg('The field "{id}" takes a number from {minText} to {maxText}.', { id, minText, maxText }));
}

/** Where the file states no type, the game may parse an integer, which rejects `1.5` and `1e5`. */
function assertSameNotation(field: SlotField, stored: Leaf, text: string): void {
  const isUntyped = stored.type.input === 'text' || stored.type.name === 'number';
  if (!isUntyped || !isNumericField(field)) return;
  if (INTEGER.test(field.value) && !INTEGER.test(text)) throw createSyntaxError(field);
}

/** The field's value in `root`, without its mask. */
export function getFieldLeaf(root: Branch, field: SlotField): Leaf {
  const stored = getContentNode(root, field.path) as Leaf;
  const text = applyMask(stored.text, field.mask);
  return text === stored.text ? stored : parseLeaf(stored.type, text);
}

/** A field's range also holds where its value is set by pointer. */
export function assertEditsInRange(
  root: Branch,
  profiles: readonly Profile[] | undefined,
  edits: readonly Edit[],
): void {
  for (const edit of edits) {
    if (edit.op !== 'set' || edit.value.kind !== 'leaf' || edit.path.length < 2) continue;
    const editedObject = { names: edit.path.slice(0, 1), open: (name: string) => getChild(root, name) };
    const fields = listProfileFields(editedObject, withBuiltInProfiles(profiles));
    const pointer = toPointer(edit.path);
    const field = fields.find(({ path, copies }) => [path, ...copies].some((other) => toPointer(other) === pointer));
    if (field) assertInRange(field, applyMask(edit.value.text, field.mask));
  }
}

/** The edits that set a field and its copies. Empty if they all have the value already. */
export function createFieldEdits(root: Branch, field: SlotField, text: string): Edit[] {
  if (!field.isEditable) {
    throw new SlotkeeperError(
      'read-only',
      msg('The field "{id}" is read-only, because other values may depend on it. It is at {pointer}.', {
        id: field.id,
        pointer: toPointer(field.path),
      }),
    );
  }
  const edits = [field.path, ...field.copies].flatMap((path): Edit[] => {
    const current = getContentNode(root, path) as Leaf;
    const typed = parseLeaf(current.type, removeGroupSeparators(field, current, text));
    assertInRange(field, typed.text);
    // Only a store's slots are flexible, and a store contains JavaScript numbers.
    if (!root.flexible) assertSameNotation(field, current, typed.text);
    const encoded = applyMask(typed.text, field.mask);
    const value = encoded === typed.text ? typed : parseLeaf(current.type, encoded);
    return equalLeaves(current, value) ? [] : [toStoredEdit(root, { op: 'set', path, value })];
  });
  // Two edits of one line or string would each replace all of it.
  if (new Set(edits.map(({ path }) => toPointer(path))).size === edits.length || !field.path.includes(CONTENT_SEGMENT))
    return edits;
  throw invalidValue(
    msg('The field "{id}" cannot be set, because it shares a line or a string with its copy.', { id: field.id }),
  );
}
