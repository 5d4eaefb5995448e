// A game saves rarely, so without this every save would run before V8 has optimised cbor-x and the pass before it,
// several times as slowly. Small sample values get it there, in slices too short to cost a frame.
import { encodeValue } from './values.ts';

const SLICE_COUNT = 150;
const SLICE_INTERVAL = 2;

const NUMBERS = [0.5, -0, NaN, ...[1, 30, 300, 70_000, 2 ** 31 + 1, 2 ** 40].flatMap((number) => [number, -number])];

/** Every kind of value and of head, since V8 discards optimised code that meets a kind which it has not seen. */
function createSample(round: number): unknown {
  const createItem = (id: number) => ({
    id: id * 9,
    name: `item ${id}`,
    weight: id / 4,
    worth: id * -2500,
    worn: id % 2 === 0,
    at: id % 2 ? [0, 0.5] : [id, -id],
    [`mark${id % 6}`]: id % 3 ? null : undefined,
  });
  const items = Array.from({ length: round < 8 ? 8 : 60 }, (_, id) => createItem(id));
  return {
    items,
    hand: round % 4 ? undefined : items[0],
    texts: ['存档é', 'x'.repeat(70), 'y'.repeat(300), `${round}${'y'.repeat(30)}`],
    // A field that has contained a fraction yields its integers as floats.
    numbers: NUMBERS.map((number) => ({ number })),
    points: [{ x: 1, y: 2 }, { x: 0.5, z: 70_000, at: [] }, { a: Array(300).fill(1) }, { b: Array(2).fill(0.5) }, {}],
    byId: new Map([[1, new Set([2n])]]),
    at: new Date(0),
    bytes: new Uint8Array(2),
  };
}

/** Each outgrows cbor-x's output buffer on another code path. */
function createLargeSample(): unknown {
  return [Array(1000).fill(0.5), 'x'.repeat(12_000), new Uint8Array(300_000)];
}

let hasStarted = false;

export function warmUp(): void {
  if (hasStarted) return;
  hasStarted = true;
  let round = 0;
  function runSlice(): void {
    if (round) encodeValue('', round === 4 ? createLargeSample() : createSample(round));
    // The timer must not keep a process alive.
    if (round++ < SLICE_COUNT) (setTimeout(runSlice, SLICE_INTERVAL) as { unref?(): void }).unref?.();
  }
  runSlice();
}
