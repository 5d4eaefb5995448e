// Values to the bytes of a slot's objects, and back.
import { withLocation, SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import { NO_CLASSES, type Classes } from './classes.ts';
import { decodeCbor, type Decoded, type DecodeOptions } from './decode.ts';
import { encodeCbor } from './encode.ts';
import { parseTaggedJson } from './json.ts';
import { locateError, type NamedValue } from './locate-error.ts';
import { Preparer, type PreparedValue } from './prepare.ts';
import { checkRevivable } from './revive.ts';
import { tagSharedObjects } from './shared-objects.ts';

export interface EncodedValue {
  encoding: 'cbor' | 'json' | 'bytes';
  bytes: Uint8Array;
  /** Values that share objects all have the same bytes, which contain every one of them, and `{ member }` here. */
  meta?: unknown;
  /** Of the bytes, once they are stored. */
  digest?: string;
}

type Member = NamedValue & PreparedValue;

/** Encodes values that share objects, or one that shares none with the others. */
function encodeGroup(members: Member[]): Uint8Array {
  let bytes: Uint8Array;
  let decoded: unknown[] = [];
  try {
    const hasShared = members.some(({ references }) => references.size > 0);
    bytes = encodeCbor(
      members.flatMap(({ items }) => items),
      hasShared,
    );
    if (members.some(({ needsDecodeCheck }) => needsDecodeCheck)) decoded = decodeCbor(bytes).values;
  } catch (error) {
    throw withLocation((members[0] as Member).name, error);
  }
  for (const [index, value] of decoded.entries()) {
    const { classes, name } = members[index] as Member;
    checkRevivable(value, classes, [name]);
  }
  return bytes;
}

/** Takes the values as they are now. An object that several of them contain is one object when they are decoded. */
export function encodeValues(
  values: Iterable<readonly [name: string, value: unknown]>,
  getClasses: (name: string) => Classes = () => NO_CLASSES,
): Map<string, EncodedValue> {
  const namedValues = Array.from(new Map(values), ([name, value]) => ({ name, value, classes: getClasses(name) }));
  const preparer = new Preparer();
  const members = namedValues.map((named): Member => {
    try {
      return { ...named, ...preparer.prepare(named.value, named.classes) };
    } catch (error) {
      throw locateError(error, named, namedValues);
    }
  });
  const sharedObjects = new Set(members.flatMap(({ references }) => [...references.keys()]));
  const linked = tagSharedObjects(members, preparer.findReplacements(sharedObjects));
  const group = members.filter((member) => linked.has(member));
  const groupBytes = group.length ? encodeGroup(group) : undefined;
  return new Map(
    members.map((member): [string, EncodedValue] => [
      member.name,
      groupBytes && linked.has(member)
        ? { encoding: 'cbor', bytes: groupBytes, meta: { member: group.indexOf(member) } }
        : { encoding: 'cbor', bytes: encodeGroup([member]) },
    ]),
  );
}

export function encodeValue(name: string, value: unknown, classes = NO_CLASSES): EncodedValue {
  return encodeValues([[name, value]], () => classes).get(name) as EncodedValue;
}

/** Its position among the values that it was saved together with, if it was. */
export function getMemberIndex({ encoding, meta }: EncodedValue): number | undefined {
  return encoding === 'cbor' ? (meta as { member?: number } | undefined)?.member : undefined;
}

/** Objects that were saved together and are still as they were then, and each other object alone. */
export function groupValues<Loaded extends EncodedValue>(objects: ReadonlyMap<string, Loaded>): Map<string, Loaded>[] {
  const groups = new Map<unknown, Map<string, Loaded>>();
  for (const [name, object] of objects) {
    const key = getMemberIndex(object) === undefined ? Symbol(name) : (object.digest ?? object.bytes);
    groups.set(key, (groups.get(key) ?? new Map<string, Loaded>()).set(name, object));
  }
  return [...groups.values()];
}

/** Plain data that shares no memory with the object, and bears the names of its classes. */
export function decodeGraph(object: EncodedValue, options?: DecodeOptions): Decoded {
  const { encoding, bytes } = object;
  try {
    if (encoding !== 'cbor') {
      const value = encoding === 'json' ? parseTaggedJson(bytes) : new Uint8Array(bytes);
      return { values: [value], hasShared: false, hasClasses: false };
    }
    const decoded = decodeCbor(bytes, options);
    const member = getMemberIndex(object);
    const fits = member === undefined ? decoded.values.length === 1 : Object.hasOwn(decoded.values, member);
    if (!fits) throw new Error('it holds the wrong number of values');
    return decoded;
  } catch (cause) {
    if (cause instanceof SlotkeeperError) throw cause;
    const [format, why] = [encoding.toUpperCase(), (cause as Error).message];
    const text = msg('This is not valid {format} ({why}).', { format, why });
    throw new SlotkeeperError('unreadable', text, { cause });
  }
}

export function decodeValue(object: EncodedValue): unknown {
  return decodeGraph(object).values[getMemberIndex(object) ?? 0];
}
