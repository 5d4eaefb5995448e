// All that damage detection needs to know of one file, as plain data.
import { createGunzip, createInflate } from 'node:zlib';
import { withLocation, hasCode, toProblem, type Problem } from '../../shared/errors.ts';
import { MAX_BYTES } from '../../shared/limits.ts';
import type { Node } from '../../shared/values/node.ts';
import { badCompression, createTruncatedError, inflatesAsZlib } from '../wrappers/deflate.ts';
import { isGzip } from '../wrappers/gzip.ts';
import { asBuffer } from '../wrappers/wrapper.ts';
import { getByteProfile, type ByteProfile } from './byte-profile.ts';
import type { FormatOptions } from './format.ts';
import { openWithCheckLimits } from './index.ts';
import { hasValues, toInspection, type Inspection } from './inspect.ts';

const PLAY_TIME_KEY = /^(total_?)?(play(ed)?_?time|time_?played)/i;
const MAX_SEARCHED_KEYS = 500;
const CHECKSUMMED = ['gzip', 'zlib', 'zip'];

export interface FileAnalysis extends Inspection {
  /** A top-level counter that is named as play time. Its unit is unknown. */
  playTime?: number;
  /** Absent where the format's parser detects corruption. */
  profile?: ByteProfile;
}

/** INI, like plain text, still parses after it is truncated. */
function isValidated(inspection: Inspection): boolean {
  return (hasValues(inspection) && inspection.id !== 'ini') || inspection.chain.some((id) => CHECKSUMMED.includes(id));
}

function findPlayTime(root: Node): number | undefined {
  if (root.kind !== 'object' || root.size > MAX_SEARCHED_KEYS) return undefined;
  for (let index = 0; index < root.size; index++) {
    const value = PLAY_TIME_KEY.test(root.keyAt(index)) ? root.at(index) : undefined;
    if (value?.kind === 'leaf') return Number(value.text);
  }
  return undefined;
}

/** Verifies the checksum of a compressed file that is too large to parse, in constant memory. */
async function verifyCompression(name: string, bytes: Buffer): Promise<Problem | undefined> {
  const createStream = isGzip(bytes) ? createGunzip : inflatesAsZlib(bytes) ? createInflate : undefined;
  if (!createStream) return undefined;
  let byteCount = 0;
  try {
    for await (const chunk of createStream().end(bytes) as AsyncIterable<Buffer>) {
      byteCount += chunk.length;
      if (byteCount > MAX_BYTES) break;
    }
  } catch (cause) {
    if (hasCode(cause, 'Z_BUF_ERROR')) return toProblem(withLocation(name, createTruncatedError(cause)));
    // Unlike our own reader, zlib rejects the tail that a game leaves when it overwrites a longer save.
    const { message } = cause as Error;
    if (message !== 'incorrect header check') return toProblem(withLocation(name, badCompression(message, cause)));
  }
  return undefined;
}

export async function analyzeFile(name: string, bytes: Uint8Array, options: FormatOptions): Promise<FileAnalysis> {
  const document = openWithCheckLimits(name, bytes, options);
  const inspection = toInspection(document);
  const profile = isValidated(inspection) ? undefined : getByteProfile(bytes);
  const analysis = {
    ...inspection,
    playTime: hasValues(inspection) ? findPlayTime(document.root) : undefined,
    profile,
  };
  if (analysis.problem?.code !== 'too-large') return analysis;
  const file = asBuffer(bytes);
  // zlib takes a tail of exactly one byte for a truncated second member.
  const error = await verifyCompression(name, file);
  const isCorrupt = error && (await verifyCompression(name, file.subarray(0, -1)));
  return isCorrupt ? { ...analysis, problem: error } : analysis;
}
