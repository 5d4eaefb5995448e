// Easy Save parses each value as the type of the game's field, and throws on any other.
import { msg } from '../../../shared/messages/text.ts';
import { bytesLeaf, integerType, invalidValue, createLeaf, parseLeaf } from '../../../shared/values/leaf.ts';
import { isSequence, getTypeName, type Leaf, type LeafType, type Node } from '../../../shared/values/node.ts';
import { getTypeLabel } from '../../../shared/values/type-names.ts';
import { Embedded } from '../json/embedded.ts';
import { cannotHold } from '../branch.ts';
import { FINITE, JsonLeaf, preserveFloat, writeLeaf } from '../json/leaf.ts';
import { readExpanded } from '../json/plain.ts';
import { joinJson, type Json, type Span } from '../json/span.ts';
import { quoteString } from '../json/strings.ts';
import { primitives, type DeclaredType } from './types.ts';

export const TYPE_KEY = '__type';

const BYTE_ARRAY: LeafType = { name: 'byte[]', input: 'bytes' };

/**
 * A class's fields come without types, and a whole float is written like an int. It is taken for one, since a fraction
 * in an int would stop the save from loading, until the user changes its type.
 */
const INTEGER = { ...integerType('integer', 32, true), guessed: true };
const LONG_INTEGER = { ...integerType('integer', 64, true), guessed: true };
const CHOSEN_TYPES = ['long', 'float'];

export function createBlank(type: LeafType): Leaf {
  if (type.input === 'text') return createLeaf(type, type.length ? ' ' : '');
  return createLeaf(type, type.input === 'boolean' ? 'false' : '0');
}

export function primitiveBlanks(...names: string[]): Leaf[] {
  return names.map((name) => createBlank(primitives.get(name) as LeafType));
}

/** What a leaf without a declared type may become. */
export function listChoices({ type }: Leaf): Leaf[] {
  return type === INTEGER || type === LONG_INTEGER ? [createBlank(type), ...primitiveBlanks(...CHOSEN_TYPES)] : [];
}

/** The kind of value that the game's field holds, which no edit may change. */
export function getTypeFamily(node: Node): string {
  if (node instanceof Embedded) return 'text';
  if (node.kind !== 'leaf') return isSequence(node) ? 'list' : 'object';
  return node.type.input === 'integer' ? 'number' : node.type.input;
}

function integerTypeOf(text: string): LeafType | undefined {
  if (!/^-?\d{1,19}$/.test(text)) return undefined;
  return Number(text) === (Number(text) | 0) ? INTEGER : LONG_INTEGER;
}

export function readTypedLeaf(span: Span, declared?: DeclaredType): Node {
  if (declared?.name === BYTE_ARRAY.name && span.kind === 'string') {
    return bytesLeaf(Buffer.from(span.text, 'base64'), BYTE_ARRAY);
  }
  const node = readExpanded(span);
  if (node.kind !== 'leaf') return node;
  const guessed = span.kind === 'scalar' ? integerTypeOf(node.text) : undefined;
  // A number under a name that is no primitive's is an enum.
  const type = declared?.leaf ?? (guessed && declared ? { ...guessed, name: declared.name } : guessed);
  const typed = type && new JsonLeaf(span, type, node.text);
  return typed && getTypeFamily(typed) === getTypeFamily(node) ? typed : node;
}

export function keepsType(value: Node, expected: string): Error {
  return invalidValue(
    msg('The game reads a value of type {expected} here, which {actual} cannot replace.', {
      expected: getTypeLabel(expected),
      actual: getTypeLabel(getTypeName(value)),
    }),
  );
}

/** Refuses a value unlike `model`. Null fits wherever C# has a reference, and anything fits over null. */
export function checkLike(value: Node, model: Node | undefined): void {
  if (!model || getTypeFamily(model) === getTypeFamily(value) || getTypeFamily(model) === 'none') return;
  const isReference =
    getTypeFamily(model) !== 'number' && getTypeFamily(model) !== 'boolean' && getTypeName(model) !== 'char';
  if (getTypeFamily(value) !== 'none' || !isReference) throw keepsType(value, getTypeName(model));
}

/** The JSON for a leaf of the family of `model`, over `old` where it replaces a value. */
export function writeTypedLeaf(value: Leaf, place: Span, model?: Node, old?: Span): Json {
  if (model?.kind !== 'leaf' || getTypeFamily(model) === 'none' || getTypeFamily(value) === 'none')
    return writeLeaf(value, place, old);
  if (value.bytes) return quoteString(Buffer.from(value.bytes).toString('base64'), 'easy-save');
  const overruled =
    listChoices(model).length > 0 && (value instanceof JsonLeaf || CHOSEN_TYPES.includes(value.type.name));
  const type = overruled ? value.type : model.type;
  if (value instanceof JsonLeaf && (value.type === type || type === FINITE)) return writeLeaf(value, place, old);
  const checked = parseLeaf(type, value.text);
  if (type.name === 'decimal' && /e/i.test(checked.text)) {
    throw invalidValue(msg('A decimal takes no exponent.'));
  }
  return type.input === 'number' ? preserveFloat(writeLeaf(checked, place, old), old) : writeLeaf(checked, place, old);
}

/** The wrapper for a value that comes without one. Only a primitive's type is known. */
export function wrapValue(value: Node, place: Span): Json {
  if (value.kind !== 'leaf' || value.bytes) throw cannotHold(value);
  const integer = integerTypeOf(value.text);
  const numeric = integer === INTEGER ? 'int' : integer ? 'long' : 'float';
  const guess = { text: 'string', boolean: 'bool', number: numeric }[getTypeFamily(value)];
  const type = primitives.get(value.type.name) ?? primitives.get(guess ?? '');
  if (!type) throw cannotHold(value);
  const colon = place.root.usualColon;
  return joinJson(
    `{"${TYPE_KEY}"${colon}"${type.name}","value"${colon}`,
    writeTypedLeaf(value, place, createBlank(type)),
    '}',
  );
}
