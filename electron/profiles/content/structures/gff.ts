// BioWare's Generic File Format 3.2, of Neverwinter Nights, Knights of the Old Republic and others. Labels, fields and
// structs are in separate tables. A value of up to 4 bytes is stored in its field.
import type { Node } from '../../../../shared/values/node.ts';
import { createBranch } from '../../../formats/branch.ts';
import { OMITTED, readNumberAt, type StructureReader } from './nodes.ts';

const ENTRY_BYTES = 12;
const LABEL_BYTES = 16;
/** By field type. */
const INLINE_TYPES = ['uint8', 'int8', 'uint16', 'int16', 'uint32', 'int32', undefined, undefined, 'float32'];
const STRUCT_TYPE = 14;
const LIST_TYPE = 15;

export const readGff: StructureReader = (bytes) => {
  if (!/^[A-Z][A-Z ]{3}V3\.[23]/.test(bytes.toString('latin1', 0, 8))) return undefined;
  /** Branches are read on demand, so an offset past the end gives zero instead of an error. */
  const readWord = (offset: number) => (offset + 4 <= bytes.length ? bytes.readUInt32LE(offset) : 0);
  const readCount = (offset: number) => (readWord(offset) <= bytes.length / 4 ? readWord(offset) : 0);
  const [structs, fields, labels, , fieldIndexes, listIndexes] = [8, 16, 24, 32, 40, 48].map(readWord) as [
    number,
    number,
    number,
    number,
    number,
    number,
  ];

  function readField(offset: number): Node {
    const [type, data] = [readWord(offset), readWord(offset + 8)];
    if (type === STRUCT_TYPE) return readStruct(data);
    if (type === LIST_TYPE) {
      const at = (index: number) => readStruct(readWord(listIndexes + data + 4 + 4 * index));
      return createBranch({ kind: 'list', typeName: 'array', size: readCount(listIndexes + data), at });
    }
    const typeName = INLINE_TYPES[type];
    return (typeName && readNumberAt(bytes, offset + 8, typeName)) || OMITTED;
  }

  function readStruct(structIndex: number): Node {
    const offset = structs + ENTRY_BYTES * structIndex;
    const [data, size] = [readWord(offset + 4), readCount(offset + 8)];
    const getFieldOffset = (index: number) =>
      fields + ENTRY_BYTES * (size === 1 ? data : readWord(fieldIndexes + data + 4 * index));
    function key(index: number): string {
      const start = labels + LABEL_BYTES * readWord(getFieldOffset(index) + 4);
      return bytes.toString('latin1', start, start + LABEL_BYTES).replace(/\0.*/s, '');
    }
    return createBranch({
      kind: 'object',
      typeName: 'object',
      size,
      key,
      at: (index) => readField(getFieldOffset(index)),
    });
  }
  return readStruct(0);
};
