// What passes between the two halves of the library in Electron, whose own IPC drops functions and the codes of errors.
import { SlotkeeperError, toProblem, type Problem } from '../../errors.ts';
import { isPlainObject } from '../../values/plain-object.ts';
import { DamageError } from '../errors.ts';
import type { StoredSaves } from './stored-saves.ts';

/** Without a session, it opens one. */
export interface Call {
  session?: string;
  method: keyof StoredSaves;
  args: unknown[];
}

export interface Reply {
  value?: unknown;
  problem?: Problem;
  damage?: Pick<DamageError, 'version' | 'lastIntact'>;
}

export interface Question {
  session: string;
  id: string;
  callback?: number;
  args: unknown[];
}

export interface Answer {
  session: string;
  id: string;
  reply: Reply;
}

export async function toReply(work: () => unknown): Promise<Reply> {
  try {
    return { value: await work() };
  } catch (error) {
    const damage = error instanceof DamageError ? { version: error.version, lastIntact: error.lastIntact } : undefined;
    return { problem: toProblem(error), damage };
  }
}

export function fromReply({ value, problem, damage }: Reply): unknown {
  if (!problem) return value;
  const error = Object.assign(new SlotkeeperError(problem.code, problem.text), damage);
  throw damage ? Object.setPrototypeOf(error, DamageError.prototype) : error;
}

type Callback = (...args: unknown[]) => unknown;

/** An argument, or a member of one. */
function swapped(args: unknown[], swap: (value: unknown) => unknown): unknown[] {
  const inside = (options: object) =>
    Object.fromEntries(Object.entries(options).map(([key, value]) => [key, swap(value)]));
  return args.map(swap).map((arg) => (isPlainObject(arg) ? inside(arg) : arg));
}

export function withoutCallbacks(args: unknown[], keep: (callback: Callback) => number): unknown[] {
  return swapped(args, (value) => (typeof value === 'function' ? { $callback: keep(value as Callback) } : value));
}

export function withCallbacks(
  args: unknown[],
  ask: (callback: number, args: unknown[]) => Promise<unknown>,
): unknown[] {
  return swapped(args, (value) => {
    if (!isPlainObject(value) || typeof value.$callback !== 'number') return value;
    return (...given: unknown[]) => {
      const answer = ask(value.$callback as number, given);
      // Nobody waits for a report of progress.
      answer.catch(() => {});
      return answer;
    };
  });
}
