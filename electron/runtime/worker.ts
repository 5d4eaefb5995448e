// The entry of a `RuntimeThread`.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { Catalog } from '../games/catalog/catalog.ts';
import { Runtime } from './runtime.ts';
import type { RuntimeMessage, RuntimeRequest, ShareListener, ShareOptions } from './thread.ts';

const port = parentPort as MessagePort;
const { home, shareOptions } = workerData as { home: string; shareOptions?: ShareOptions };
const send = (message: RuntimeMessage) => port.postMessage(message);
const parent: ShareListener = {
  onActivity: (game, isActive) => send({ type: 'activity', game, isActive }),
  onUnknownTitle: () => send({ type: 'unknown-title' }),
};
const runtime = new Runtime(new Catalog(home), send, shareOptions && { ...shareOptions, parent });

port.on('message', async (request: RuntimeRequest) => {
  if (request.type === 'refresh') {
    await runtime.refresh(request.settings);
    return send({ type: 'refreshed', requestId: request.requestId });
  }
  if (request.type === 'search') return runtime.searchForGames();
  if (request.type === 'act') return runtime.runCheckpointAction(request.action);
  send({ type: 'closed', canExit: await runtime.close(request.graceMs) });
  Atomics.store(request.isClosed, 0, 1);
  Atomics.notify(request.isClosed, 0);
  process.exit();
});
