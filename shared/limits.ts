import { SlotkeeperError } from './errors.ts';
import { msg } from './messages/text.ts';

/** The most bytes in one file or object, before and after decompression. */
export const MAX_BYTES = 500 * 1024 * 1024;

/** The deepest nesting of values. Recursive code must reach it on the default stack. */
export const MAX_DEPTH = 1200;

export function tooLarge(limit = MAX_BYTES): SlotkeeperError {
  const megabytes = Math.round(limit / 1024 / 1024);
  return new SlotkeeperError('too-large', msg('The data is larger than the limit of {megabytes} MB.', { megabytes }));
}

export function tooDeep(): SlotkeeperError {
  return new SlotkeeperError(
    'too-deep',
    msg('Values are nested deeper than the limit of {maxDepth} levels.', { maxDepth: MAX_DEPTH }),
  );
}
