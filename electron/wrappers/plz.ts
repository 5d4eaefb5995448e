// Palworld's header: the content's length, its length after one pass of zlib, "PlZ", and the number of passes.
import { deflateSync, inflateSync } from 'node:zlib';
import { badCompression, decompressStream, unsupportedCompression } from './deflate.ts';
import type { Wrapper } from './wrapper.ts';

/** "PlM" marks Oodle in place of zlib. The Xbox edition puts a header of the same size, marked "CNK", before it. */
const HEADER = /^(?:.{8}CNK.)?.{8}Pl([ZM])([12])/s;

export const plz: Wrapper = {
  id: 'plz',
  label: 'PlZ',
  probe: ({ head }) => (HEADER.test(head) ? 'sure' : undefined),
  unwrap({ bytes, head, limit }) {
    const [{ length }, algorithm, passes] = HEADER.exec(head) as RegExpExecArray;
    if (algorithm === 'M') throw unsupportedCompression('Oodle');
    const stored = bytes.subarray(length);
    const packed = passes === '2' ? decompressStream(inflateSync, stored, limit).content : stored;
    const { content } = decompressStream(inflateSync, packed, limit);
    if (content.length !== bytes.readUInt32LE(length - 12)) throw badCompression('PlZ');
    return {
      content,
      wrap(edited) {
        const header = Buffer.from(bytes.subarray(0, length));
        const once = deflateSync(edited);
        header.writeUInt32LE(edited.length, length - 12);
        header.writeUInt32LE(once.length, length - 8);
        return Buffer.concat([header, passes === '2' ? deflateSync(once) : once]);
      },
    };
  },
};
