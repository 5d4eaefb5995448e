// What a file is and whether it is sound, as plain data that can be kept after its bytes are let go.
import { withLocation, SlotkeeperError, toProblem, type Problem } from '../../shared/errors.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import { isLocked, missingParameter } from '../../shared/parameters.ts';
import type { ObjectDocument } from '../../shared/values/node.ts';
import { hasCipher } from '../wrappers/list.ts';
import type { FormatOptions } from './format.ts';
import { openWithCheckLimits } from './index.ts';

/** It has either `id` and `label`, or a `problem`. */
export interface Inspection {
  /** The id of the format. */
  id?: string;
  /** The ids of the wrappers, outermost first, and then of the format. */
  chain: readonly string[];
  /** The chain as it is shown to the user. */
  label?: Text;
  problem?: Problem;
}

export function toInspection({ chain = [], label, unreadable }: ObjectDocument): Inspection {
  if (unreadable) return { chain, problem: { code: unreadable.code, text: unreadable.text } };
  return { id: chain.at(-1), chain, label };
}

/** One pass that checks the file and makes no values. A file that no reader claims costs only their probes. */
export function inspectFile(name: string, bytes: Uint8Array, options: FormatOptions): Inspection {
  return toInspection(openWithCheckLimits(name, bytes, options));
}

const PAST_A_LIMIT = ['too-large', 'too-deep'];

export function isPastLimit({ problem }: Pick<Inspection, 'problem'>): boolean {
  return problem !== undefined && PAST_A_LIMIT.includes(problem.code);
}

/** Whether a reader knew the file for its own and failed on it. */
export function isBroken({ problem }: Pick<Inspection, 'problem'>): boolean {
  return problem !== undefined && !isLocked(problem) && !['unknown-format', ...PAST_A_LIMIT].includes(problem.code);
}

export function usesPassword({ chain }: Inspection): boolean {
  return hasCipher(chain);
}

/** Whether the file is in a format that games save in. Any text opens as lines, and any zip as its members. */
export function hasValues({ id }: Inspection): boolean {
  return id !== undefined && id !== 'lines' && id !== 'zip';
}

/** Whether a file that could be read no longer can be, which covers one that was emptied or zeroed. */
export function showsDamage({ problem }: Pick<Inspection, 'problem'>, options: FormatOptions): boolean {
  if (!problem || PAST_A_LIMIT.includes(problem.code) || missingParameter(problem.code)) return false;
  return problem.code !== 'password-required' || options.password !== undefined;
}

/** Why a file's next version counts as damaged, if it does. The text starts with `name`. */
export function becameUnreadable(
  name: string,
  before: Inspection,
  now: Inspection,
  options: FormatOptions,
): Problem | undefined {
  if (isBroken(before)) return undefined;
  if (isBroken(now)) return now.problem;
  const wasMarked = !before.problem || before.chain.length > now.chain.length;
  if (now.problem) return wasMarked && showsDamage(now, options) ? now.problem : undefined;
  // Many a text is in INI's shape one day and not the next.
  if (now.id !== 'lines' || !hasValues(before) || before.id === 'ini') return undefined;
  const text = msg('The file no longer reads as {label}.', { label: before.label });
  return toProblem(withLocation(name, new SlotkeeperError('damaged', text)));
}

/** What a power cut leaves of a file. */
export function isBlank(bytes: Uint8Array): boolean {
  return bytes.every((byte) => byte === 0);
}
