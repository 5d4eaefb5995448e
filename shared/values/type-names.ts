// The general words among the names of types. A game's own, such as `Weapon`, stay as they are.
import { msg, verbatim, type Text } from '../messages/text.ts';

const TYPE_LABELS = new Map([
  ['string', msg('string', { context: 'type' })],
  ['char', msg('char', { context: 'type' })],
  ['number', msg('number', { context: 'type' })],
  ['bigint', msg('bigint', { context: 'type' })],
  ['integer', msg('integer', { context: 'type' })],
  ['int', msg('int', { context: 'type' })],
  ['byte', msg('byte', { context: 'type' })],
  ['short', msg('short', { context: 'type' })],
  ['long', msg('long', { context: 'type' })],
  ['float', msg('float', { context: 'type' })],
  ['double', msg('double', { context: 'type' })],
  ['decimal', msg('decimal', { context: 'type' })],
  ['boolean', msg('boolean', { context: 'type' })],
  ['bool', msg('bool', { context: 'type' })],
  ['Date', msg('Date', { context: 'type' })],
  ['DateTime', msg('DateTime', { context: 'type' })],
  ['TimeSpan', msg('TimeSpan', { context: 'type' })],
  ['bytes', msg('bytes', { context: 'type' })],
  ['null', msg('null', { context: 'type' })],
  ['undefined', msg('undefined', { context: 'type' })],
  ['object', msg('object', { context: 'type' })],
  ['array', msg('array', { context: 'type' })],
  ['list', msg('list', { context: 'type' })],
  ['Map', msg('Map', { context: 'type' })],
  ['Set', msg('Set', { context: 'type' })],
  ['compound', msg('compound', { context: 'type' })],
  ['database', msg('database', { context: 'type' })],
  ['table', msg('table', { context: 'type' })],
  ['row', msg('row', { context: 'type' })],
  ['values', msg('values', { context: 'type' })],
  ['tuple', msg('tuple', { context: 'type' })],
  ['dict', msg('dict', { context: 'type' })],
  ['struct', msg('struct', { context: 'type' })],
  ['element', msg('element', { context: 'type' })],
  ['str', msg('str', { context: 'type' })],
  ['bytearray', msg('bytearray', { context: 'type' })],
  ['lines', msg('lines', { context: 'type' })],
  ['blocks', msg('blocks', { context: 'type' })],
  ['objects', msg('objects', { context: 'type' })],
  ['properties', msg('properties', { context: 'type' })],
  ['variables', msg('variables', { context: 'type' })],
  ['arguments', msg('arguments', { context: 'type' })],
  ['reference', msg('reference', { context: 'type' })],
  ['resource', msg('resource', { context: 'type' })],
  ['tagged array', msg('tagged array', { context: 'type' })],
  ['slot', msg('slot', { context: 'type' })],
  ['function', msg('function', { context: 'type' })],
  ['symbol', msg('symbol', { context: 'type' })],
]);

/** The general words among type names are translated. A game's own, such as `Weapon`, stays as it is. */
export function getTypeLabel(name: string): Text {
  const [, kind, bits] = /^(u?int|float)(8|16|32|64)$/.exec(name) ?? [];
  if (kind === 'int') return msg('int{bits}', { bits });
  if (kind === 'uint') return msg('uint{bits}', { bits });
  if (kind === 'float') return msg('float{bits}', { bits });
  return TYPE_LABELS.get(name) ?? verbatim(name);
}
