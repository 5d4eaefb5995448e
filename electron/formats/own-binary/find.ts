// Where a number stands in bytes, in the usual widths.
import { hasCode } from '../../../shared/errors.ts';
import { createLeaf, NUMBER } from '../../../shared/values/leaf.ts';
import { typedNumber } from '../../../shared/values/typed-number.ts';
import { alignBytes, equalRun, type Stretch } from './align.ts';
import {
  formatSpanKey,
  readLeaf,
  NUMBER_TYPES,
  createNumberSpan,
  parseSpanKey,
  type NumberType,
  type ValueSpan,
} from './numbers.ts';

/** An earlier version of the file, and what the number was there. Without `was`, it was another. */
export interface Earlier {
  bytes: Buffer;
  was?: string;
}

function patternOf({ codec }: NumberType, number: string): Buffer | undefined {
  try {
    const bytes = codec.write(createLeaf(NUMBER, number));
    // A float32 that only comes near a large whole number is another number.
    const { text } = codec.read({ bytes, start: 0, end: bytes.length });
    return /^-?\d+$/.test(number) && Number(text) !== Number(number) ? undefined : bytes;
  } catch (error) {
    if (hasCode(error, 'invalid-value')) return undefined;
    throw error;
  }
}

/** Gives 0 for a place that fits the earlier version, and otherwise how many bytes to go on by. */
function narrowing(bytes: Buffer, earlier: Earlier): (type: NumberType, now: Buffer) => (at: number) => number {
  const stretches = alignBytes(earlier.bytes, bytes);
  return (type, now) => {
    const was = earlier.was === undefined ? undefined : patternOf(type, earlier.was);
    if (earlier.was !== undefined && !was) return () => bytes.length;
    function fits(at: number, stretch?: Stretch): boolean {
      const start = stretch ? at - stretch.newer + stretch.older : -1;
      if (start < 0 || start + now.length > earlier.bytes.length) return false;
      const equal = (was ?? now).every((byte, index) => earlier.bytes[start + index] === byte);
      return was ? equal : !equal;
    }
    const mustDiffer = !was?.equals(now);
    let next = 0;
    return (at) => {
      const endOf = ({ newer, length }: Stretch) => newer + length;
      while (next < stretches.length - 1 && at >= endOf(stretches[next] as Stretch)) next++;
      const stretch = stretches[next] as Stretch;
      // Between two stretches, a place may have moved with either.
      if (at < stretch.newer) return Number(!fits(at, stretch) && !fits(at, stretches[next - 1]));
      if (fits(at, stretch)) return 0;
      const older = at - stretch.newer + stretch.older;
      const unchanged = mustDiffer ? equalRun(earlier.bytes, older, bytes, at, endOf(stretch) - at) : 0;
      return Math.max(1, unchanged - now.length);
    };
  };
}

/** Each place once, in the likeliest type that fits, and the likelier types first. */
function* spotsOf(bytes: Buffer, number: string, earlier?: Earlier): Generator<ValueSpan> {
  const narrow = earlier && narrowing(bytes, earlier);
  /** Where the lowest byte of each stands. */
  const found = new Set<number>();
  for (const type of NUMBER_TYPES) {
    const pattern = patternOf(type, number);
    if (!pattern) continue;
    const misses = narrow?.(type, pattern);
    const width = pattern.length;
    for (let by = 0, at = bytes.indexOf(pattern); at >= 0; at = bytes.indexOf(pattern, at + (by || 1))) {
      by = misses?.(at) ?? 0;
      if (by) continue;
      const lowest = type.order === 'LE' ? at : at + width - 1;
      // 00 00 00 78 00 00 00 holds 120 in both orders. Only its alignment speaks for the rarer one.
      const rival = type.name === 'int32be' && at % 4 === 0 && number !== '0';
      if (found.has(lowest) && !rival) continue;
      found.add(lowest);
      yield createNumberSpan(at, type);
    }
  }
}

/** The keys of the places that hold the number `text`. An address such as `0x1A4` gives each way to read it. */
export function* findOffsets(bytes: Buffer, text: string, earlier?: Earlier): Generator<string> {
  const number = typedNumber(text);
  const addressed = /^0x[\da-f]+$/i.test(text)
    ? NUMBER_TYPES.map((type) => createNumberSpan(Number(text), type))
    : [parseSpanKey(text)];
  for (const spot of number === undefined ? addressed : spotsOf(bytes, number, earlier)) {
    if (spot && readLeaf(bytes, spot)) yield formatSpanKey(spot);
  }
}
