// A script that writes a "binary string" to a file stores each byte as a UTF-8 character. RPG Maker MZ does so.
import { NO_PARAMETERS, verifyRange, type Codec, type EncodedRange } from '../codec.ts';

export const latin1Codec: Codec = {
  id: 6,
  encode: (decoded) => Buffer.from(decoded.toString('latin1')),
};

/** The start of zlib or gzip, in UTF-8. */
// oxlint-disable-next-line no-control-regex
const COMPRESSED_START = /^(?:x[\x01\x9c\xda]|\x1f\x8b\x08)[\0-\xff]{12}/;

export function detectLatin1(layer: Buffer): EncodedRange | undefined {
  if (!COMPRESSED_START.test(layer.toString('utf8', 0, 32))) return undefined;
  const decoded = Buffer.from(layer.toString(), 'latin1');
  if (decoded.length === layer.length) return undefined;
  return verifyRange(layer, { codec: latin1Codec, parameters: NO_PARAMETERS, start: 0, end: layer.length, decoded });
}
