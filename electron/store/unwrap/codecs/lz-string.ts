// LZString's bytes, which RPG Maker MV, Twine and idle games write as base64. The decoded form is UTF-8.
import { hasCode } from '../../../../shared/errors.ts';
import { packLz, unpackLz } from '../../../wrappers/lz-codec.ts';
import { NO_PARAMETERS, type Allowance, type Codec, type EncodedRange } from '../codec.ts';

/** The encoder keeps its dictionary in arrays, which take several times the size of the text. */
const MAX_TEXT_BYTES = 8 * 1024 * 1024;
const SAMPLE_BYTES = 64;

/** Writers differ in how they pad the end, so the last bytes stay literal. */
const OMITTED_BYTES = 4;

export const lzStringCodec: Codec = {
  id: 8,
  encode(decoded) {
    if (decoded.length > MAX_TEXT_BYTES) {
      throw new RangeError(`The LZString text has ${decoded.length} bytes, expected at most ${MAX_TEXT_BYTES}`);
    }
    return packLz(decoded.toString()).subarray(0, -OMITTED_BYTES);
  },
};

/** LZString has no header, so only JSON is recognized in it. */
export function detectLzString(layer: Buffer, allowance: Allowance): EncodedRange | undefined {
  // A text that starts in ASCII starts with two zero bits.
  if (layer.readUInt8() >= 0x40 || allowance.workBytes <= 0) return undefined;
  if (!/^(?:\[(?:null,)*)?\{"[ -~]{8}/.test(unpackLz(layer.subarray(0, SAMPLE_BYTES)).text)) return undefined;
  let decoded: Buffer;
  try {
    decoded = Buffer.from(unpackLz(layer, Math.min(MAX_TEXT_BYTES, allowance.growthBytes + layer.length)).text);
  } catch (error) {
    if (hasCode(error, 'too-large')) return undefined;
    throw error;
  }
  allowance.workBytes -= decoded.length;
  if (decoded.length > MAX_TEXT_BYTES) return undefined;
  const encoded = lzStringCodec.encode(decoded, NO_PARAMETERS);
  if (!encoded.equals(layer.subarray(0, encoded.length))) return undefined;
  return { codec: lzStringCodec, parameters: NO_PARAMETERS, start: 0, end: encoded.length, decoded };
}
