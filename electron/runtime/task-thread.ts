import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { SlotkeeperError, toProblem, type Problem } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import type { Tasks } from './tasks.ts';

/** All bundles lie in one directory. The installed app's are CommonJS. */
const ENTRY = new URL(`task-worker.${import.meta.url.endsWith('.cjs') ? 'cjs' : 'js'}`, import.meta.url);
/** A thread that takes longer to stop is blocked in a system call. */
export const STOP_TIMEOUT_MS = 3000;

export type TaskRequest = { id: number; name?: keyof Tasks; args?: unknown };
export type TaskResponse = { id: number; value?: unknown; error?: Problem };

export interface TaskRunner {
  call<Name extends keyof Tasks>(
    name: Name,
    args: Parameters<Tasks[Name]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>>;
  /** Keeps the thread and its state alive until the returned function is called. */
  retain(): () => void;
  /** Resolves to false if the thread is blocked in a system call, which also blocks the exit of the process. */
  close(): Promise<boolean>;
}

export interface ThreadOptions {
  /** The thread ends, and frees its memory, after this long without work. */
  keepAliveMs: number;
  isLowPriority?: boolean;
}

/** Runs `Tasks` on a worker thread that exists only while it is needed, and starts again after a crash. */
export class TaskThread implements TaskRunner {
  readonly #pending = new Map<number, (response: Omit<TaskResponse, 'id'>) => void>();
  #worker?: Worker;
  #timer?: NodeJS.Timeout;
  #useCount = 0;
  #lastId = 0;

  constructor(
    private readonly home: string,
    private readonly options: ThreadOptions,
  ) {}

  #start(): Worker {
    const worker = new Worker(ENTRY, { workerData: { home: this.home, ...this.options } });
    let message = 'exit';
    worker.on('message', (response: TaskResponse) => this.#pending.get(response.id)?.(response));
    worker.on('error', (error) => (message = error.message));
    worker.on('exit', () => {
      if (this.#worker !== worker) return;
      this.#worker = undefined;
      const text = msg('A background thread stopped unexpectedly ({message}). Saved versions are safe.', { message });
      for (const settle of this.#pending.values()) settle({ error: { code: 'crashed', text } });
    });
    return worker;
  }

  retain(): () => void {
    clearTimeout(this.#timer);
    this.#useCount++;
    return () => {
      if (--this.#useCount === 0) this.#timer = setTimeout(() => void this.close(), this.options.keepAliveMs).unref();
    };
  }

  readonly call: TaskRunner['call'] = async (name, args, signal) => {
    signal?.throwIfAborted();
    const [id, release, worker] = [++this.#lastId, this.retain(), (this.#worker ??= this.#start())];
    const cancel = () => worker.postMessage({ id } satisfies TaskRequest);
    signal?.addEventListener('abort', cancel);
    worker.postMessage({ id, name, args } satisfies TaskRequest);
    const { value, error } = await new Promise<Omit<TaskResponse, 'id'>>((resolve) => this.#pending.set(id, resolve));
    signal?.removeEventListener('abort', cancel);
    this.#pending.delete(id);
    release();
    if (error) throw new SlotkeeperError(error.code, error.text);
    return value as never;
  };

  async close(): Promise<boolean> {
    const worker = this.#worker;
    this.#worker = undefined;
    for (const settle of this.#pending.values()) settle({ error: toProblem(AbortSignal.abort().reason) });
    return (
      !worker || Promise.race([worker.terminate().then(() => true), sleep(STOP_TIMEOUT_MS, false, { ref: false })])
    );
  }
}

/** The only way out while a thread is blocked in a system call: `process.exit` waits for every thread. */
export function killProcess(): void {
  process.kill(process.pid, 'SIGKILL');
}
