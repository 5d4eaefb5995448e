// A byte array may contain a serialized property list and trailing bytes, as Palworld's characters do.
import { hasCode } from '../../../shared/errors.ts';
import {
  createBlobCodec,
  int32Bytes,
  createOpaqueCodec,
  createReader,
  type Codec,
  type ByteRange,
} from '../binary/codec.ts';
import { createRecordCodec } from '../binary/records.ts';

const COUNT_BYTES = 4;
const MAX_NAME_BYTES = 256;
const RAW_BYTES = createBlobCodec('bytes');

const getContentRange = ({ bytes, start, end, size }: ByteRange): ByteRange => ({
  bytes,
  start: start + COUNT_BYTES,
  end,
  size: { at: start, outer: size },
});

/** Checks for a name and then a type that ends in `Property`, which avoids an exception for each plain array. */
function startsWithTag({ bytes, start, end }: ByteRange): boolean {
  const nameLength = end - start > COUNT_BYTES ? bytes.readInt32LE(start) : 0;
  if (nameLength < 2 || nameLength > MAX_NAME_BYTES) return false;
  const typeOffset = start + 2 * COUNT_BYTES + nameLength;
  return /^\w+Property\0/.test(bytes.toString('latin1', typeOffset, Math.min(end, typeOffset + 64)));
}

/** `properties` is the codec of a property list in the file's dialect. */
export function createByteArrayCodec(properties: Codec): Codec {
  const content = createRecordCodec('bytes', [
    ['properties', properties],
    ['trailer', createOpaqueCodec('bytes')],
  ]);
  function containsProperties(array: ByteRange): boolean {
    const range = getContentRange(array);
    if (!startsWithTag(range)) return false;
    try {
      content.skip(createReader(range));
      return true;
    } catch (error) {
      if (hasCode(error, 'damaged')) return false;
      throw error;
    }
  }
  return {
    ...RAW_BYTES,
    read: (array) => (containsProperties(array) ? content.read(getContentRange(array)) : RAW_BYTES.read(array)),
    write(value, old) {
      if (value.kind === 'leaf' || !old || !containsProperties(old)) return RAW_BYTES.write(value, old);
      const bytes = content.write(value, getContentRange(old));
      return Buffer.concat([int32Bytes(bytes.length), bytes]);
    },
  };
}
