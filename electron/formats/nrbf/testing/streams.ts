// Streams that .NET does not write on request, built from the specification.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withLength } from '../primitives.ts';

/** Files that Game.cs wrote. */
export function fixture(name) {
  return readFileSync(join(import.meta.dirname, 'fixtures', name));
}

export function int(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32LE(value);
  return bytes;
}

/** A number is a byte, and a string gets its length. The header and the end record are added. */
export function stream(parts, { root = 1, headers = -1 } = {}) {
  const bytesOf = (part) =>
    typeof part === 'string' ? withLength(part) : typeof part === 'number' ? Buffer.of(part) : part;
  return Buffer.concat([0, int(root), int(headers), int(1), int(0), ...parts.flat(), 11].map(bytesOf));
}

/** Objects inside one another, with an int in the last. */
export function nested(levels) {
  const inner = Array.from({ length: levels - 1 }, (_, level) => [1, int(-2 - level), int(1)]);
  return stream([[4, int(1), 'Box', int(1), 'inner', 2], ...inner, [8, 8, int(7)]]);
}

/** The same, each a record of its own that refers to the next. */
export function chained(levels) {
  const rest = Array.from({ length: levels - 1 }, (_, level) => [9, int(level + 2), 1, int(level + 2), int(1)]);
  return stream([[4, int(1), 'Box', int(1), 'inner', 2], ...rest, [8, 8, int(7)]]);
}
