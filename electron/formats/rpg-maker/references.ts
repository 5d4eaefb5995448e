// Newer versions of MV number each object with "@c", and write {"@r": number} where one occurs again.
import type { Source } from '../json/source.ts';
import type { Span } from '../json/span.ts';

export const ID = '@c';
export const REFERENCE = '@r';

type Places = ReadonlyMap<number, number>;

/** For each number that follows the key `mark`, where that key starts. In a string, its quotes would be escaped. */
function placesOf(mark: string): (source: Source) => Places {
  const known = new WeakMap<Source, Places>();
  const key = Buffer.from(`"${mark}"`);
  return (source) => {
    if (known.has(source)) return known.get(source) as Places;
    const { bytes } = source;
    const places = new Map<number, number>();
    for (let at = bytes.indexOf(key); at >= 0; at = bytes.indexOf(key, at + key.length)) {
      const digits = /^\s*:\s*(\d+)/.exec(bytes.toString('latin1', at + key.length, at + key.length + 20))?.[1];
      if (digits) places.set(Number(digits), at);
    }
    known.set(source, places);
    return places;
  };
}

export const definitions = placesOf(ID);
export const references = placesOf(REFERENCE);

/** The object with this number, in the text that `span` is part of. */
export function findDefinition(id: number, span: Span): Span | undefined {
  const at = definitions(span.source).get(id);
  if (at === undefined) return undefined;
  for (let holder = span.root; holder.kind === 'object' || holder.kind === 'array';) {
    const member = holder.memberAt(at);
    if (member < 0) break;
    if (holder.startOf(member) === at) return holder;
    holder = holder.value(member);
  }
  return undefined;
}

/** The number that `span` refers to, if it is a reference. */
export function referredId(span: Span): number | undefined {
  const isReference = span.kind === 'object' && span.size === 1 && span.key(0).text === REFERENCE;
  return isReference ? Number(span.value(0).text) : undefined;
}

export function leavesDangling(before: Source, after: Source): boolean {
  return [...references(after).keys()].some((id) => !definitions(after).has(id) && definitions(before).has(id));
}
