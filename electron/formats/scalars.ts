// Numbers, booleans and references as the text formats write them.
import type { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { BOOLEAN, invalidValue, createLeaf, STRING } from '../../shared/values/leaf.ts';
import type { Leaf, LeafType, Node } from '../../shared/values/node.ts';
import { cannotHold } from './branch.ts';
import { FINITE } from './json/leaf.ts';

/** A whole number where the file declares no type. The game may well refuse a fraction there. */
export const INTEGER: LeafType = { name: 'integer', input: 'integer', guessed: true };

/** What else a value without a type may look like. Unlike `FINITE`, such a number stays whole over a whole one. */
const LOOKS_NUMERIC: LeafType = { ...FINITE, guessed: true };
const LOOKS_BOOLEAN: LeafType = { ...BOOLEAN, guessed: true };

/** A reference or a piece of code, which is shown as it is written and is never followed, run or changed. */
export const REFERENCE: LeafType = { name: 'reference', input: 'text' };

export const SCALAR_BLANKS: readonly Node[] = [
  createLeaf(STRING, ''),
  createLeaf(INTEGER, '0'),
  createLeaf(FINITE, '0'),
  createLeaf(BOOLEAN, 'false'),
];

export function fixedReference(): SlotkeeperError {
  return invalidValue(
    msg('This is a reference or a piece of code. Changing it could stop the game from loading the file.'),
  );
}

export const WHOLE = /^(?:0|-?[1-9]\d*)$/;
export const DECIMAL = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** A decimal such as `+.5` or `007.` in JSON's syntax, without losing a digit. */
export function inJsonSyntax(number: string): string {
  const [, sign, whole, fraction, exponent = ''] = /^([+-]?)0*(\d*)(?:\.(\d*))?(e.*)?$/i.exec(number) ?? [];
  return `${sign === '-' ? '-' : ''}${whole || '0'}${fraction ? `.${fraction}` : ''}${exponent}`;
}

/** A float stays one: 5 is written 5.0, or 5.000000 over 1.000000. */
export function asFloat(number: string, old = ''): string {
  const [, whole, fraction = ''] = /^(-?\d+)(?:\.(\d+))?$/.exec(number) ?? [];
  const places = /\.(\d*00)$/.exec(old)?.[1]?.length ?? 1;
  return whole === undefined ? number : `${whole}.${fraction.padEnd(places, '0')}`;
}

/** A player may well be called 7. */
const NAMES_TEXT = /(?:name|title|label|text|description)$/i;

/** The type and the text of a value that is written without a type, by how it looks. `whole` is for a number without a point. */
export function readUntyped(written: string, key: string, whole: 'integer' | 'number' = 'integer'): [LeafType, string] {
  if (/^(?:true|false)$/i.test(written) && !NAMES_TEXT.test(key)) return [LOOKS_BOOLEAN, written.toLowerCase()];
  if (!DECIMAL.test(written) || NAMES_TEXT.test(key)) return [STRING, written];
  return [WHOLE.test(written) && whole === 'integer' ? INTEGER : LOOKS_NUMERIC, written];
}

/** The text for a value without a type, spelt like `old`. */
export function writeUntyped(value: Node, old = ''): string {
  if (value.kind !== 'leaf' || value.bytes || value.type.input === 'none') throw cannotHold(value);
  const { type, text } = value;
  if (type.input === 'number') return type === FINITE || !WHOLE.test(old || '0') ? asFloat(text, old) : text;
  if (type.input !== 'boolean') return text;
  if (/^(?:TRUE|FALSE)$/.test(old)) return text.toUpperCase();
  return /^(?:True|False)$/.test(old) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
}

/** A whole number may be a float that was written without its point. */
export function listRetypings(node: Node): readonly Node[] {
  return node.kind === 'leaf' && node.type === INTEGER ? [createLeaf(INTEGER, '0'), createLeaf(FINITE, '0')] : [];
}

/** A value that was typed by its look may be of any type. */
export function untypedBlanks(node: Node): readonly Node[] {
  return node.kind === 'leaf' && node.type.guessed ? SCALAR_BLANKS : [];
}

/** A fresh value of the type of `model`. */
export function blankLike({ type }: Leaf): Leaf {
  return createLeaf(type, type.input === 'text' ? '' : type.input === 'boolean' ? 'false' : '0');
}
