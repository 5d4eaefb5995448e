// `$id` numbers an object for `$iref`. `$type` is "3|Name" where a type is first used, and 3 from then on.
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import type { Splice } from '../branch.ts';
import { applySplices } from '../splice.ts';
import type { Origin, Tape } from '../tape.ts';

const DOLLAR = 0x24;

/** The name of a member that is one of the serializer's own, without its quotes. */
export function getMark(tape: Tape, row: number): string | undefined {
  return tape.hasKey(row) && tape.bytes[tape.from(row) + 1] === DOLLAR ? tape.keyText(row).slice(1, -1) : undefined;
}

function rowsWhere(first: number, stop: number, test: (row: number) => boolean): number[] {
  const rows: number[] = [];
  for (let row = first; row < stop; row++) if (test(row)) rows.push(row);
  return rows;
}

const marked = (tape: Tape, mark: string, first = 0, stop = tape.size) =>
  rowsWhere(first, stop, (row) => getMark(tape, row) === mark);

const references = (tape: Tape, first = 0, stop = tape.size) =>
  rowsWhere(first, stop, (row) => tape.bytes[tape.start(row)] === DOLLAR && tape.text(row).startsWith('$iref:'));

const targetOf = (tape: Tape, row: number) => tape.text(row).slice('$iref:'.length);

const known = new WeakMap<Tape, { names: Map<string, string>; read: number }>();

/** The .NET name that a `$type` stands for. The file is searched only as far as that row. */
export function getTypeName(tape: Tape, row: number): string {
  const text = tape.text(row);
  if (text[0] === '"') return text.slice(1, -1).replace(/^\d+\|/, '');
  const types = known.get(tape) ?? { names: new Map<string, string>(), read: 0 };
  known.set(tape, types);
  for (; !types.names.has(text) && types.read < row; types.read++) {
    const [, id, name] = (getMark(tape, types.read) === '$type' && /^"(\d+)\|(.*)"$/.exec(tape.text(types.read))) || [];
    if (id && name) types.names.set(id, name);
  }
  return types.names.get(text) ?? text;
}

function dangling(): Error {
  return invalidValue(msg('Another place in the file refers to an object that this change would take away.'));
}

/** What else must change when a value goes: a type that it introduced is introduced at its next use. */
export function withoutValue(tape: Tape, row: number): Splice[] {
  const stop = tape.next(row);
  if (stop === row + 1) return [];
  const ids = new Set(marked(tape, '$id', row, stop).map((id) => tape.text(id)));
  if (references(tape, stop).some((reference) => ids.has(targetOf(tape, reference)))) throw dangling();
  const introduced = marked(tape, '$type', row, stop).filter((type) => /^"\d+\|/.test(tape.text(type)));
  const later = introduced.length > 0 ? marked(tape, '$type', stop) : [];
  return introduced.flatMap((type) => {
    const id = String(parseInt(tape.text(type).slice(1)));
    const next = later.find((use) => tape.text(use) === id);
    return next === undefined ? [] : [tape.replace(next, tape.valueBytes(type))];
  });
}

/** A value's bytes for the place `at` in `target`: with new ids, and its types spelt out. */
export function copyRow({ tape, row }: Origin, target: Tape, at: number): Buffer {
  const stop = tape.next(row);
  if (stop === row + 1 && tape.bytes[tape.start(row)] !== DOLLAR) return tape.valueBytes(row);
  const taken = marked(target, '$id');
  const free = taken.reduce((highest, id) => Math.max(highest, Number(target.text(id))), -1) + 1;
  const own = marked(tape, '$id', row, stop);
  const ids = new Map(own.map((id, index) => [tape.text(id), String(free + index)]));
  // A reference to an object outside the copy holds if that object comes first, and is of the same type there.
  const objectOf = (within: Tape, id: string) => marked(within, '$id').find((one) => within.text(one) === id);
  const holds = (id: string) => {
    const [mine, theirs] = [objectOf(tape, id), objectOf(target, id)];
    if (mine === undefined || theirs === undefined || target.start(theirs) > at) return false;
    return getTypeName(tape, mine + 1) === getTypeName(target, theirs + 1);
  };
  const splices = [
    ...own.map((id) => tape.replace(id, ids.get(tape.text(id)) as string)),
    ...marked(tape, '$type', row, stop).map((type) => tape.replace(type, `"${getTypeName(tape, type)}"`)),
    ...references(tape, row, stop).map((reference) => {
      const id = targetOf(tape, reference);
      if (!ids.has(id) && !holds(id)) throw dangling();
      return tape.replace(reference, `$iref:${ids.get(id) ?? id}`);
    }),
  ];
  const offset = tape.start(row);
  return applySplices(
    tape.valueBytes(row),
    splices.map(({ start, end, bytes }) => ({ start: start - offset, end: end - offset, bytes })),
  );
}
