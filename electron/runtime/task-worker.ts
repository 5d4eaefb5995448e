// The entry of a `TaskThread`.
import { constants, setPriority } from 'node:os';
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { toProblem } from '../../shared/errors.ts';
import { Catalog } from '../games/catalog/catalog.ts';
import type { TaskRequest, TaskResponse, ThreadOptions } from './task-thread.ts';
import { createTasks } from './tasks.ts';

const port = parentPort as MessagePort;
const { home, isLowPriority } = workerData as ThreadOptions & { home: string };
const tasks = createTasks(new Catalog(home));
const running = new Map<number, AbortController>();

// On other systems the call would lower the priority of the whole process.
if (isLowPriority && process.platform === 'linux') setPriority(constants.priority.PRIORITY_LOW);

port.on('message', async ({ id, name, args }: TaskRequest) => {
  if (!name) return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  try {
    port.postMessage({ id, value: await tasks[name](args as never, controller.signal) } satisfies TaskResponse);
  } catch (error) {
    port.postMessage({ id, error: toProblem(error) } satisfies TaskResponse);
  }
  running.delete(id);
});
