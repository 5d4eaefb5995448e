// PARAM.SFO describes a save of a PSP or PlayStation 3: a header, an index, a table of keys and a table of values.
import { decodeField } from './text.ts';

const MAGIC = '\0PSF';
const HEADER_SIZE = 20;
const INDEX_ENTRY_SIZE = 16;
const FORMAT_TEXT = 0x0204;

/** The text values by key. Those that a truncated or corrupt file lacks are omitted. */
export function readParamSfo(bytes: Buffer): Map<string, string> {
  const values = new Map<string, string>();
  if (bytes.length < HEADER_SIZE || bytes.toString('latin1', 0, 4) !== MAGIC) return values;
  const keyTable = bytes.subarray(bytes.readUInt32LE(8));
  const valueTable = bytes.subarray(bytes.readUInt32LE(12));
  const indexEnd = Math.min(bytes.length, HEADER_SIZE + bytes.readUInt32LE(16) * INDEX_ENTRY_SIZE);
  for (let offset = HEADER_SIZE; offset + INDEX_ENTRY_SIZE <= indexEnd; offset += INDEX_ENTRY_SIZE) {
    if (bytes.readUInt16LE(offset + 2) !== FORMAT_TEXT) continue;
    const keyOffset = bytes.readUInt16LE(offset);
    const valueOffset = bytes.readUInt32LE(offset + 12);
    const value = valueTable.subarray(valueOffset, valueOffset + bytes.readUInt32LE(offset + 4));
    values.set(keyTable.toString('latin1', keyOffset, keyTable.indexOf(0, keyOffset)), decodeField(value, 'utf-8'));
  }
  return values;
}
