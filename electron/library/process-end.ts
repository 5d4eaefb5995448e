// Tells unfinished writes that the process is ending, by `exit` or by a signal.
import { setImmediate } from 'node:timers/promises';

/** A listener would replace Electron's own handler, which quits in order. Windows cannot raise SIGHUP again. */
const SIGNALS = process.versions.electron
  ? []
  : ['SIGINT', 'SIGTERM', ...(process.platform === 'win32' ? [] : ['SIGHUP'])];

/** `isCertain` is false if the game handles the signal, and so may go on. */
type Listener = (isCertain: boolean) => void;

const listeners = new Set<Listener>();
let isExiting = false;

function onExit(): void {
  isExiting = true;
  for (const listener of listeners) listener(true);
}

/** It runs first and once, so the listeners that remain are the game's. Without any, the signal takes its course. */
function onSignal(signal: NodeJS.Signals): void {
  const isFatal = process.listenerCount(signal) === 0;
  for (const listener of listeners) listener(isFatal);
  if (isFatal) process.kill(process.pid, signal);
}

/** Call it before the process exits: a listener that is added during `exit` never runs. */
export function installExitListener(): void {
  if (!process.listeners('exit').includes(onExit)) process.prependListener('exit', onExit);
}

/** Signals are handled only while there is a listener, since a handled signal cannot interrupt a busy game. */
export function watchProcessEnd(listener: Listener): () => Promise<void> {
  listeners.add(listener);
  if (isExiting) listener(true);
  for (const signal of SIGNALS as NodeJS.Signals[]) {
    if (!process.listeners(signal).includes(onSignal)) process.prependOnceListener(signal, onSignal);
  }
  return async () => {
    listeners.delete(listener);
    // A signal that has arrived but is not yet dispatched would be dropped with its last listener.
    await setImmediate();
    if (listeners.size === 0) for (const signal of SIGNALS) process.off(signal, onSignal);
  };
}
