// Tells unfinished writes that the page may end. A hidden page can be discarded without any further event.

const listeners = new Set<() => void>();
let isUnloading = false;

/** A worker has no document. */
const isEnding = () => isUnloading || globalThis.document?.visibilityState === 'hidden';

function onPageEvent({ type }: Event): void {
  if (type !== 'visibilitychange') isUnloading = type === 'pagehide';
  if (isEnding()) for (const listener of listeners) listener();
}

/** Call it before the page unloads. */
export function installPageListeners(): void {
  for (const type of ['visibilitychange', 'pagehide', 'pageshow']) addEventListener(type, onPageEvent, true);
}

export function watchPageEnd(listener: () => void): () => void {
  listeners.add(listener);
  if (isEnding()) listener();
  return () => void listeners.delete(listener);
}
