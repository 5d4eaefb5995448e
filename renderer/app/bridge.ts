// The page's one way to the main process.
import { SlotkeeperError } from '../../shared/errors.ts';
import type { Grant } from '../../shared/ipc/fields.ts';
import type { AppEvent, Args, Bridge, Name, Reply, Result } from '../../shared/ipc/index.ts';
import type { Progress } from '../../shared/model.ts';

declare global {
  interface Window {
    slotkeeper: Bridge<File>;
  }
}

export interface JobOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

const listeners = new Set<(event: AppEvent) => void>();
const dispatch = (event: AppEvent) => listeners.forEach((listener) => listener(event));
window.slotkeeper.listen(dispatch);

/** Returns the way to stop listening. */
export function onEvent<Type extends AppEvent['type']>(
  type: Type,
  listener: (event: Extract<AppEvent, { type: Type }>) => void,
): () => void {
  const filtered = (event: AppEvent) => event.type === type && listener(event as never);
  listeners.add(filtered);
  return () => void listeners.delete(filtered);
}

/** `cause` identifies the operation, so that its next success ends the toast of its failure. */
function unwrapReply<Value>(reply: Reply<Value>, cause: string): Value {
  if (reply.problem) throw new SlotkeeperError(reply.problem.code, reply.problem.text, { cause });
  dispatch({ type: 'resolved', cause });
  return reply.value;
}

export async function call<N extends Name>(name: N, args: Args<N>, options?: JobOptions): Promise<Result<N>> {
  const { game, slot } = args as { game?: string; slot?: string };
  const cause = JSON.stringify([name, game, slot]);
  if (!options) return unwrapReply(await window.slotkeeper.call(name, args), cause);
  const job = crypto.randomUUID();
  const stop = onEvent('progress', (event) => event.job === job && options.onProgress?.(event.progress));
  options.signal?.addEventListener('abort', () => void call('cancelJob', { job }));
  return unwrapReply(await window.slotkeeper.call(name, args, job).finally(stop), cause);
}

export async function grantDropped(file: File): Promise<Grant | null> {
  return unwrapReply(await window.slotkeeper.grantDropped(file), 'drop');
}
