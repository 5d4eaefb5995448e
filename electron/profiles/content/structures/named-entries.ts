// An archive of JSON documents: a count, then a name and a document for each entry, both after their length. The count
// and the lengths are little-endian, and all of 32 or all of 64 bits.
import { bytesLeaf } from '../../../../shared/values/leaf.ts';
import type { Leaf } from '../../../../shared/values/node.ts';
import { int32Bytes } from '../../../formats/binary/codec.ts';
import { Reader } from '../../../formats/binary/reader.ts';
import type { Splice } from '../../../formats/splice.ts';
import { createObject, readItems, type Member, type StructureReader } from './nodes.ts';

export interface EntryLeaf extends Leaf {
  /** The changes to the archive that store `document` in this entry. */
  createSplices(document: Uint8Array): Splice[];
}

export const readNamedEntries: StructureReader = (bytes) => {
  const width = bytes.readUInt32LE(4) === 0 ? 8 : 4;
  const reader = new Reader(bytes);
  const readLength = () => bytes.readUInt32LE(reader.skip(width));

  function readEntry(): Member {
    const entryStart = reader.at;
    const name = reader.text(readLength());
    const start = reader.skip(readLength());
    const end = reader.at;
    if (!/^[ -~]+$/.test(name) || !/^[[{]$/.test(bytes.toString('latin1', start, start + 1)))
      throw new RangeError(`The entry at offset ${entryStart} is no named JSON document`);

    function createSplices(document: Uint8Array): Splice[] {
      const header = bytes.subarray(entryStart, start);
      // An index after the last entry repeats the name and the length.
      const headerOffsets = [entryStart, bytes.indexOf(header, reader.at)].filter((offset) => offset >= 0);
      const lengthSplices = headerOffsets
        .map((offset) => offset + header.length - width)
        .map((offset) => ({ start: offset, end: offset + 4, bytes: int32Bytes(document.length) }));
      return lengthSplices.toSpliced(1, 0, { start, end, bytes: Buffer.from(document) });
    }
    const leaf: EntryLeaf = { ...bytesLeaf(bytes.subarray(start, end)), createSplices };
    return [name, leaf];
  }
  const members = readItems(readLength(), readEntry);
  return reader.at > bytes.length / 2 && members.length > 0 ? createObject(members) : undefined;
};
