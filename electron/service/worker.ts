// The entry of a worker thread: a service that answers messages.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import type { Progress } from '../../shared/model.ts';
import { Service } from './service.ts';
import type { FromWorker, ToWorker, WorkerSettings } from './thread.ts';

/** Milliseconds. More often would only keep the window busy. */
const PROGRESS_INTERVAL = 50;

const port = parentPort as MessagePort;
const send = (message: FromWorker) => port.postMessage(message);
const { home, watches } = workerData as WorkerSettings;
const service = new Service(home, watches ? (event) => send({ event }) : undefined);
const running = new Map<number, AbortController>();

port.on('message', async (message: ToWorker) => {
  const { id } = message;
  if (message.type === 'cancel') return running.get(id)?.abort();
  if (message.type === 'close') return send({ id, reply: { value: await service.close() } });
  const controller = new AbortController();
  let reported = 0;
  const onProgress = (progress: Progress) => {
    if (performance.now() - reported < PROGRESS_INTERVAL) return;
    reported = performance.now();
    send({ id, progress });
  };
  running.set(id, controller);
  const job = { signal: controller.signal, onProgress };
  const reply = await service.call(message.name, message.args, message.passwords, job);
  running.delete(id);
  send({ id, reply });
});
