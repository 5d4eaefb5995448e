import { verifyRange, type Codec, type EncodedRange } from '../codec.ts';

const FLAGS = { urlAlphabet: 1, carriageReturn: 2 };

/** Shorter runs are identifiers and digests. PEM's lines are this long. */
const MIN_RUN_LENGTH = 64;
const MIN_RANGE_LENGTH = 128;
const MAX_LINE_LENGTH = 255;
const SAMPLE_LENGTH = 4096;

const [LINE_FEED, CARRIAGE_RETURN, PADDING] = [0x0a, 0x0d, 0x3d];
const IS_DIGIT = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w+/-]/.test(String.fromCharCode(byte))));

/** Parameters: the flags, then the line length, which is 0 for one line. The last line has no line ending. */
export const base64Codec: Codec = {
  id: 3,
  encode(decoded, parameters) {
    const [flags = 0, lineLength = 0] = parameters;
    if (parameters.length !== 2 || flags > 3 || (lineLength > 0 && lineLength < MIN_RUN_LENGTH)) {
      throw new RangeError(`Invalid base64 parameters ${parameters.toString('hex', 0, 8)}`);
    }
    const digits = decoded.toString(flags & FLAGS.urlAlphabet ? 'base64url' : 'base64');
    const padded = digits.padEnd(Math.ceil(digits.length / 4) * 4, '=');
    if (lineLength === 0) return Buffer.from(padded, 'latin1');
    const lineEnding = flags & FLAGS.carriageReturn ? '\r\n' : '\n';
    return Buffer.from(padded.replace(new RegExp(`.{${lineLength}}(?!$)`, 'g'), `$&${lineEnding}`), 'latin1');
  },
};

function skipDigits(text: Buffer, start: number): number {
  let offset = start;
  while (offset < text.length && IS_DIGIT[text[offset] as number]) offset++;
  return offset;
}

function skipPadding(text: Buffer, start: number): number {
  if (text[start] !== PADDING) return start;
  return text[start + 1] === PADDING ? start + 2 : start + 1;
}

/** The start of the next run of `MIN_RUN_LENGTH` digits. It tests a window from its end, which skips most bytes. */
function findRun(text: Buffer, from: number): number | undefined {
  for (let start = from; start + MIN_RUN_LENGTH <= text.length;) {
    let offset = start + MIN_RUN_LENGTH - 1;
    while (offset >= start && IS_DIGIT[text[offset] as number]) offset--;
    if (offset < start) return start;
    start = offset + 1;
  }
  return undefined;
}

interface Run {
  start: number;
  end: number;
  lineLength: number;
  flags: number;
}

/** The lines from `start` on, if the first ends at `firstEnd` as wrapped base64 does. */
function measureLines(text: Buffer, start: number, firstEnd: number): Run | undefined {
  const lineLength = firstEnd - start;
  const hasCarriageReturn = text[firstEnd] === CARRIAGE_RETURN;
  const endingLength = hasCarriageReturn ? 2 : 1;
  if (lineLength > MAX_LINE_LENGTH || lineLength % 4 !== 0) return undefined;
  let end = firstEnd;
  while (text[end + endingLength - 1] === LINE_FEED) {
    const lineStart = end + endingLength;
    const length = skipPadding(text, skipDigits(text, lineStart)) - lineStart;
    if (length === 0 || length > lineLength || length % 4 !== 0) break;
    end = lineStart + length;
    if (length < lineLength || text[end - 1] === PADDING) break;
  }
  return end > firstEnd ? { start, end, lineLength, flags: hasCarriageReturn ? FLAGS.carriageReturn : 0 } : undefined;
}

/** Trims a run to whole groups of four digits. */
function measureLine(text: Buffer, start: number, digitsEnd: number): Run {
  const end = skipPadding(text, digitsEnd);
  const excess = (end - start) % 4;
  // A word, or the last byte of .NET's length prefix, may precede the first digit and look like a digit itself.
  const isAlignedAtEnd = end > digitsEnd || (text[start - 1] ?? 0) >= 0x80;
  return {
    start: isAlignedAtEnd ? start + excess : start,
    end: isAlignedAtEnd ? end : end - excess,
    lineLength: 0,
    flags: 0,
  };
}

function decodeRun(text: Buffer, { start, end, lineLength, flags }: Run): EncodedRange | undefined {
  if (end - start < MIN_RANGE_LENGTH) return undefined;
  const digits = text.toString('latin1', start, end);
  // Hexadecimal and decimal digits are valid base64 too, and decoding them would only misalign their bytes.
  const sample = digits.slice(0, SAMPLE_LENGTH);
  if (!/[g-z]/.test(sample) || !/[G-Z]/.test(sample)) return undefined;
  const parameters = Buffer.of(/[_-]/.test(digits) ? flags | FLAGS.urlAlphabet : flags, lineLength);
  return verifyRange(text, { codec: base64Codec, parameters, start, end, decoded: Buffer.from(digits, 'base64') });
}

/** Yields the base64 anywhere between `from` and `to`: alone, in a JSON string, or in a binary record. */
export function* findBase64Ranges(layer: Buffer, from: number, to: number): Generator<EncodedRange> {
  const text = layer.subarray(0, to);
  let start = findRun(text, from);
  while (start !== undefined) {
    const digitsEnd = skipDigits(text, start);
    const run = measureLines(text, start, digitsEnd) ?? measureLine(text, start, digitsEnd);
    const range = decodeRun(text, run);
    if (range) yield range;
    start = findRun(text, run.end);
  }
}
