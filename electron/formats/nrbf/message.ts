// The two records of .NET Remoting, shown as an object of their inline values.
import { msg } from '../../../shared/messages/text.ts';
import type { Cursor } from './cursor.ts';
import { CODE, codecs } from './primitives.ts';
import { KIND, RECORD, type ClassEntity, type Declared, type Value } from './records.ts';

const ARGUMENTS_INLINE = 0x2;
const CONTEXT_INLINE = 0x20;
const RETURN_VALUE_INLINE = 0x800;

/** The cursor stands after the record's type. `callArray` is the id of what the message does not hold inline, or 0. */
export function readMessage(cursor: Cursor, record: number, callArray: number): ClassEntity {
  const members: string[] = [];
  const types: Declared[] = [];
  const values: Value[] = [];
  const gaps: Buffer[] = [];
  let gapStart = cursor.offset - 1;

  function read(name: string): void {
    const type = cursor.byte();
    if (type === CODE.null) return;
    if (!codecs[type]) cursor.fail(msg('{found} is no valid primitive type here', { found: type }));
    gaps.push(cursor.source.subarray(gapStart, cursor.offset));
    members.push(name);
    types.push({ kind: KIND.primitive, primitive: type });
    values.push(cursor.primitive(type));
    gapStart = cursor.offset;
  }

  const flags = cursor.int();
  if (record === RECORD.methodCall) ['MethodName', 'TypeName'].forEach(read);
  else if (flags & RETURN_VALUE_INLINE) read('ReturnValue');
  if (flags & CONTEXT_INLINE) read('CallContext');
  if (flags & ARGUMENTS_INLINE) {
    for (let index = 0, count = cursor.count(); index < count; index++) read(`Argument${index}`);
  }
  gaps.push(cursor.source.subarray(gapStart, cursor.offset));
  if (callArray) {
    members.push('CallArray');
    values.push(callArray);
  }
  const name = record === RECORD.methodCall ? 'MethodCall' : 'MethodReturn';
  return { kind: 'class', inline: false, shape: { name, members, types }, values, gaps };
}
