// Unreal Engine's SaveGame files, from 4.18 to 5.5: a header, then one object's tagged properties.
import type { Node } from '../../../shared/values/node.ts';
import { readRemainder } from '../binary/in-a-row.ts';
import { Reader } from '../binary/reader.ts';
import { sieveBytes } from '../binary/sieve.ts';
import { createBranch, cannotHold, listChildren, type MemberBranch } from '../branch.ts';
import type { Format } from '../format.ts';
import { splicedDocument, type Splice } from '../splice.ts';
import { Properties } from './properties.ts';
import { classicTags, completeTags, readHeader } from './tags.ts';

const DIALECTS = {
  floats: new Properties(classicTags, false),
  doubles: new Properties(classicTags, true),
  complete: new Properties(completeTags, true),
};

/** The key of what a game's own code wrote after the properties. */
const REST = '(rest)';

function scan(bytes: Buffer) {
  const reader = new Reader(bytes);
  const { className, doubles, tagging } = readHeader(reader);
  const codec = DIALECTS[tagging === completeTags ? 'complete' : doubles ? 'doubles' : 'floats'].struct(className);
  const start = reader.at;
  codec.skip(reader);
  const place = { bytes, start, end: reader.at };
  // The engine itself ends with a 32-bit "has no id".
  const rest =
    bytes.length - place.end > 4 || bytes.subarray(place.end).some(Boolean)
      ? readRemainder(bytes, place.end)
      : undefined;
  return { codec, place, rest };
}

function read(bytes: Buffer): Node {
  const { codec, place, rest } = scan(bytes);
  const root = codec.read(place) as MemberBranch;
  if (!rest) return root;
  const { members, size } = root;
  const refuse = () => {
    throw cannotHold(rest.read());
  };
  return createBranch({
    ...members,
    size: size + 1,
    key: (index) => (index < size ? root.keyAt(index) : REST),
    at: (index) => (index < size ? root.at(index) : rest.read()),
    range: (index) => (index < size && members.range?.(index)) || [place.end, bytes.length],
    set: (index, value) => (index < size && members.set?.(index, value)) || rest.replace(value),
    insert: (index, key, value) => members.insert?.(Math.min(index, size), key, value) ?? refuse(),
    remove: (index) => (index < size && members.remove?.(index)) || refuse(),
    rename: (index, to) => (index < size && members.rename?.(index, to)) || refuse(),
  });
}

function setRoot(value: Node, _: Node, bytes: Buffer): Splice[] {
  if (value.kind !== 'object') throw cannotHold(value);
  const { codec, place, rest } = scan(bytes);
  const children = listChildren(value);
  const last = rest && children.at(-1)?.[0] === REST ? children.pop() : undefined;
  const child = (index: number) => children[index] as [string, Node];
  const own = createBranch({
    kind: 'object',
    typeName: value.typeName,
    size: children.length,
    key: (index) => child(index)[0],
    at: (index) => child(index)[1],
  });
  return [{ ...place, bytes: codec.write(own, place) }, ...((last && rest?.replace(last[1])) ?? [])];
}

/** Enough of the body to tell the name of a property from other data. */
const BODY_SAMPLE_BYTES = 64;
/** A length, then ASCII, or a negative length for UTF-16. A zeroed or erased body is damage, and so matches too. */
// oxlint-disable-next-line no-control-regex
const PROPERTY_LIST_START = /^(?:[^]\0\0\0[ -~]|[^]\xff{3}|\0+$)/;

/** Whether the game wrote data of its own in place of the first property, which is no damage. */
function hasCustomBody(bytes: Buffer): boolean {
  const reader = new Reader(bytes);
  readHeader(reader);
  const sample = bytes.toString('latin1', reader.at, reader.at + BODY_SAMPLE_BYTES);
  return sample.length === BODY_SAMPLE_BYTES && !PROPERTY_LIST_START.test(sample);
}

const hasRest = (root: Node) => root.kind !== 'leaf' && root.indexOf(REST) >= 0;

export const gvas: Format = {
  id: 'gvas',
  label: 'Unreal GVAS',
  probe: ({ head }) => (/^GVAS[^]\0\0\0/.test(head) ? 'sure' : undefined),
  open: ({ bytes }) =>
    hasCustomBody(bytes) ? undefined : splicedDocument(bytes, read, { setRoot, hasRest, sieve: sieveBytes }),
};
