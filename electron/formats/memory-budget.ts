// A few bytes of compressed input can encode millions of values. Parsers account here for the indexes that they build.
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';

/** The estimated size of a small heap object with its list entry. */
export const OBJECT_BYTES = 128;
/** The estimated size of a number in an array that grows by copying. */
export const ITEM_BYTES = 32;

/** The estimated size of a parser's state for one of several documents in a file. */
export const DOCUMENT_BYTES = 8192;

/** Parsing is synchronous, so at most one budget applies at a time. */
let budget = { maxBytes: Infinity, usedBytes: 0 };

/** Runs `parse`, whose indexes may take `maxBytes` in total. */
export function withMemoryBudget<Result>(maxBytes: number, parse: () => Result): Result {
  const outerBudget = budget;
  budget = { maxBytes, usedBytes: 0 };
  try {
    return parse();
  } finally {
    budget = outerBudget;
  }
}

/** Throws `too-large` if `byteCount` exceeds what is left of the budget. */
export function reserveMemory(byteCount: number): void {
  if (budget.maxBytes === Infinity) return;
  budget.usedBytes += byteCount;
  if (budget.usedBytes <= budget.maxBytes) return;
  const megabytes = budget.maxBytes / 1024 / 1024;
  throw new SlotkeeperError(
    'too-large',
    msg('The file has too many values to check within the limit of {megabytes} MB of memory.', { megabytes }),
  );
}

export function allocateIndex(length: number): Int32Array<ArrayBuffer> {
  reserveMemory(length * Int32Array.BYTES_PER_ELEMENT);
  return new Int32Array(length);
}

/** Allocates an index for an `estimatedCount` of rows. An estimate alone never exhausts the budget. */
export function preallocateIndex(estimatedCount: number, rowWidth = 1): Int32Array {
  const affordableCount = Math.floor(
    (budget.maxBytes - budget.usedBytes) / 2 / Int32Array.BYTES_PER_ELEMENT / rowWidth,
  );
  return allocateIndex(rowWidth * (16 + Math.max(0, Math.min(estimatedCount, affordableCount))));
}
