import { Worker } from 'node:worker_threads';
import { toProblem } from '../../shared/errors.ts';
import type { AppEvent, Reply, ServiceName } from '../../shared/ipc/index.ts';
import { msg } from '../../shared/messages/text.ts';
import type { Progress } from '../../shared/model.ts';
import type { Job } from '../games/game.ts';
import type { Passwords } from './service.ts';

export interface WorkerSettings {
  home: string;
  watches: boolean;
}

export interface Call {
  name: ServiceName;
  args: unknown;
  passwords: Passwords;
}

type Request = ({ type: 'call' } & Call) | { type: 'cancel' } | { type: 'close' };
export type ToWorker = Request & { id: number };
export type FromWorker = { id: number; reply: Reply } | { id: number; progress: Progress } | { event: AppEvent };

interface Pending extends Job {
  settle(reply: Reply): void;
  settled: Promise<Reply>;
}

/** One worker thread, seen from the main thread. It starts with the first call, and again after a crash. */
export class Thread {
  readonly #pending = new Map<number, Pending>();
  #worker?: Worker;
  #closing?: Promise<void>;
  #lastId = 0;

  constructor(
    private readonly entry: URL,
    private readonly settings: WorkerSettings,
    private readonly emit: (event: AppEvent) => void,
  ) {}

  #start(): Worker {
    const worker = new Worker(this.entry, { workerData: this.settings });
    worker.on('message', (message: FromWorker) => {
      if ('event' in message) this.emit(message.event);
      else if ('progress' in message) this.#pending.get(message.id)?.onProgress?.(message.progress);
      else this.#pending.get(message.id)?.settle(message.reply);
    });
    worker.on('error', ({ message }) => {
      this.#worker = undefined;
      const text = msg('Work stopped unexpectedly ({message}). Saved versions are safe; check any unsaved edits.', {
        message,
      });
      const problem = { code: 'crashed', text };
      this.emit({ type: 'trouble', problem });
      for (const pending of this.#pending.values()) pending.settle({ problem });
    });
    return worker;
  }

  #send(request: Request, job: Job = {}): Promise<Reply> {
    const id = ++this.#lastId;
    const worker = (this.#worker ??= this.#start());
    let settle!: Pending['settle'];
    const settled = new Promise<Reply>((resolve) => (settle = resolve)).finally(() => this.#pending.delete(id));
    this.#pending.set(id, { ...job, settle, settled });
    job.signal?.addEventListener('abort', () => worker.postMessage({ id, type: 'cancel' } satisfies ToWorker));
    worker.postMessage({ ...request, id } satisfies ToWorker);
    return settled;
  }

  /** Loads the thread's code ahead of its first call. */
  warmUp(): this {
    this.#worker ??= this.#start();
    return this;
  }

  call(call: Call, job?: Job): Promise<Reply> {
    return this.#send({ type: 'call', ...call }, job);
  }

  /** Ends the thread in the middle of its work, which must be such that nothing is lost. */
  interrupt(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
    const problem = toProblem(AbortSignal.abort().reason);
    for (const pending of this.#pending.values()) pending.settle({ problem });
  }

  /** Waits for the calls under way, so that no write is cut off. */
  close(): Promise<void> {
    // A second request would go to a thread that ends before it answers.
    return (this.#closing ??= this.#end().finally(() => (this.#closing = undefined)));
  }

  async #end(): Promise<void> {
    await Promise.all([...this.#pending.values()].map(({ settled }) => settled));
    if (this.#worker) await this.#send({ type: 'close' });
    await this.#worker?.terminate();
    this.#worker = undefined;
  }
}
