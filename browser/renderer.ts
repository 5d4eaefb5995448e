// `slotkeeper/renderer`: the library in an Electron page, over `serveSaves` in the main process.
import '../shared/messages/compiled/renderer.ts';
import { SlotkeeperError } from '../shared/errors.ts';
import { msg } from '../shared/messages/text.ts';
import { fromReply, toReply, withoutCallbacks } from '../shared/saves/library/messages.ts';
import type { Answer, Call, Question, Reply } from '../shared/saves/library/messages.ts';
import { openWith, type OpenOptions, type Saves } from '../shared/saves/library/saves.ts';
import type { StoredSaves } from '../shared/saves/library/stored-saves.ts';

export * from '../shared/saves/library/index.ts';
export type { Saves };

interface Bridge {
  call(call: Call): Promise<Reply>;
  answer(answer: Answer): void;
  onQuestion(listener: (question: Question) => void): void;
}

/** A signal cannot be sent, so it counts only up to the call. */
function withoutSignal(arg: unknown): unknown {
  const { signal } = (arg ?? {}) as { signal?: unknown };
  if (!(signal instanceof AbortSignal)) return arg;
  signal.throwIfAborted();
  return { ...(arg as object), signal: undefined };
}

async function connect(bridge: Bridge, ...opening: unknown[]): Promise<StoredSaves> {
  const session = fromReply(await bridge.call({ method: 'close', args: opening })) as string;
  const callbacks = new Map<number | undefined, (...args: unknown[]) => unknown>();
  let count = 0;
  bridge.onQuestion(async ({ session: asked, id, callback, args }) => {
    if (asked === session)
      bridge.answer({ session, id, reply: await toReply(() => callbacks.get(callback)?.(...args)) });
  });

  /** The call leaves at once, so that one made while the page unloads still arrives. */
  async function call(method: Call['method'], given: unknown[]): Promise<unknown> {
    const first = count;
    const args = withoutCallbacks(given.map(withoutSignal), (callback) => (callbacks.set(count, callback), count++));
    const end = count;
    try {
      return fromReply(await bridge.call({ session, method, args }));
    } finally {
      for (let id = first; id < end; id++) callbacks.delete(id);
    }
  }

  return new Proxy({} as StoredSaves, {
    get: (_, method) => (method === 'then' ? undefined : (...args: unknown[]) => call(method as Call['method'], args)),
  });
}

/** Opens the store that the main process serves. */
export async function openSaves<Instances>(options: OpenOptions<Instances> = {}): Promise<Saves> {
  const { slotkeeperBridge: bridge } = globalThis as { slotkeeperBridge?: Bridge };
  if (!bridge) {
    throw new SlotkeeperError(
      'no-bridge',
      msg(
        'This window lacks Slotkeeper\'s preload. Set webPreferences.preload to preloadPath() from "slotkeeper/electron".',
      ),
    );
  }
  return (await openWith(options, (versions, own) => connect(bridge, versions, own))).saves;
}
