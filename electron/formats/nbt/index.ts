// Minecraft's Named Binary Tag format: big-endian in Java Edition, little-endian in Bedrock.
import { msg } from '../../../shared/messages/text.ts';
import { createReader, createResizeSplices, type ByteRange } from '../binary/codec.ts';
import type { Entry } from '../binary/containers.ts';
import { firstThatFits } from '../binary/reader.ts';
import { sieveBytes } from '../binary/sieve.ts';
import { cannotHold } from '../branch.ts';
import type { Format } from '../format.ts';
import { splicedDocument } from '../splice.ts';
import { namedTag } from './tags.ts';

const JAVA = namedTag('BE');
const BEDROCK = namedTag('LE');

/** A compound without a name, and its first tag. */
const USUAL_START = /^\n\0\0[\x01-\x0c]/;
const NAMED_START = /^\n(?:\0[^]|[^]\0)/;
/** Bedrock's level.dat starts with a version and the length of what follows. */
const BEDROCK_HEADER = /^[\x01-\x40]\0\0\0[^]{3}[^\x80-\xff]\n\0\0/;

function rootPlace(bytes: Buffer, header: boolean): ByteRange {
  return { bytes, start: header ? 8 : 0, end: bytes.length, size: header ? { at: 4 } : undefined };
}

function check(tag: Entry, place: ByteRange): ByteRange {
  const reader = createReader(place);
  tag.skip(reader);
  const end = reader.at;
  if (place.size && place.bytes.readUInt32LE(place.size.at) !== end - place.start) reader.wrongSize();
  if (!place.size && place.bytes.subarray(end).some(Boolean)) {
    reader.fail(msg('more data follows the last tag'));
  }
  return { ...place, end };
}

export const nbt: Format = {
  id: 'nbt',
  label: 'NBT',
  probe: ({ head }) =>
    USUAL_START.test(head) || BEDROCK_HEADER.test(head) ? 'likely' : NAMED_START.test(head) ? 'maybe' : undefined,
  open({ bytes, head }) {
    const header = BEDROCK_HEADER.test(head);
    return firstThatFits(header ? [BEDROCK] : [JAVA, BEDROCK], (tag) => {
      const placeIn = (source: Buffer) => check(tag, rootPlace(source, header));
      return splicedDocument(bytes, (source) => tag.read(placeIn(source)), {
        label: tag === JAVA ? 'NBT' : 'Bedrock NBT',
        sieve: sieveBytes,
        setRoot(value, _, source) {
          if (value.kind !== 'object') throw cannotHold(value);
          const old = placeIn(source);
          return createResizeSplices(old, { ...old, bytes: tag.write(value, old, tag.key?.(old) ?? '') });
        },
      });
    });
  },
};
