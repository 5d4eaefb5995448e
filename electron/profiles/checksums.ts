// The checksums that a profile declares for a binary file.
import { crc32 } from 'node:zlib';
import { createLeaf } from '../../shared/values/leaf.ts';
import { getChild, type Edit, type Leaf, type Node } from '../../shared/values/node.ts';
import { asBuffer } from '../wrappers/wrapper.ts';
import { formatOffsetKey } from './address.ts';
import type { ChecksumDefinition } from './schema.ts';

const sumBytes = (bytes: Buffer) => bytes.reduce((sum, byte) => sum + byte, 0);

const ALGORITHMS: Record<ChecksumDefinition['algorithm'], (bytes: Buffer) => number> = {
  sum: sumBytes,
  invertedSum: (bytes) => ~sumBytes(bytes) >>> 0,
  xor: (bytes) => bytes.reduce((result, byte) => result ^ byte, 0),
  crc32: (bytes) => crc32(bytes),
  /** The 65816's ADC over little-endian words, last to first. The final carry is dropped. */
  wordSumWithCarry(bytes) {
    let sum = 0;
    for (let offset = bytes.length - 2; offset >= 0; offset -= 2) {
      sum = (sum & 0xffff) + (sum >>> 16) + bytes.readUInt16LE(offset);
    }
    return sum;
  },
  /** The sum of little-endian 32-bit words, with its two halves added. */
  foldedSum32(bytes) {
    let sum = 0;
    for (let offset = 0; offset + 4 <= bytes.length; offset += 4) sum = (sum + bytes.readUInt32LE(offset)) >>> 0;
    return (sum >>> 16) + (sum & 0xffff);
  },
};

export interface ChecksumState {
  key: string;
  stored: Leaf;
  expected: string;
}

/** One definition for each block of a repeated checksum. */
export function expandChecksums(definitions: readonly ChecksumDefinition[] = []): ChecksumDefinition[] {
  return definitions.flatMap(({ repeat = 1, stride = 0, ...definition }) =>
    Array.from({ length: repeat }, (_, index) => {
      const [start, end, offset] = [definition.start, definition.end, definition.offset];
      return {
        ...definition,
        start: start + index * stride,
        end: end + index * stride,
        offset: offset + index * stride,
      };
    }),
  );
}

/** Undefined if the file is not binary, or too short. */
function readChecksum(root: Node, definition: ChecksumDefinition): ChecksumState | undefined {
  const { algorithm, start, end, offset, encoding } = definition;
  const key = formatOffsetKey(offset, encoding);
  const stored = getChild(root, key);
  if (root.kind !== 'leaf' || !root.bytes || end > root.bytes.length || stored?.kind !== 'leaf') return undefined;
  const sum = ALGORITHMS[algorithm](asBuffer(root.bytes).subarray(start, end));
  return { key, stored, expected: String(sum % (Number(stored.type.max) + 1)) };
}

export function isChecksumValid(root: Node, definition: ChecksumDefinition): boolean {
  const state = readChecksum(root, definition);
  return state !== undefined && state.stored.text === state.expected;
}

/** A checksum that was invalid stays so: making it valid would have the game load a corrupt or unused block. */
export function createChecksumEdit(before: Node, after: Node, definition: ChecksumDefinition): Edit | undefined {
  const [previous, current] = [readChecksum(before, definition), readChecksum(after, definition)];
  if (!previous || !current || previous.stored.text !== previous.expected) return undefined;
  if (current.expected === previous.expected) return undefined;
  return { op: 'set', path: [current.key], value: createLeaf(current.stored.type, current.expected) };
}
