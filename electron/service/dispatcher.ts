import { z } from 'zod';
import { SlotkeeperError, toProblem } from '../../shared/errors.ts';
import type { desktopOperations } from '../../shared/ipc/desktop.ts';
import { operations, serviceOperations } from '../../shared/ipc/index.ts';
import type { AppEvent, Args, Name, Reply, Result, ServiceName } from '../../shared/ipc/index.ts';
import type { Handlers } from '../../shared/ipc/operation.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import type { Job } from '../games/game.ts';
import { Grants } from './grants.ts';
import { Threads } from './threads.ts';

type DesktopContext = Pick<Dispatcher, 'grants' | 'passwords' | 'call' | 'cancel'> & { job: Job };
export type DesktopHandlers = Handlers<typeof desktopOperations, DesktopContext>;

interface Settings {
  /** The built `worker.ts`. */
  worker: URL;
  home: string;
  passwords: Map<string, string>;
  emit: (event: AppEvent) => void;
  desktop: DesktopHandlers;
}

const messageSchema = z.strictObject({
  name: z.enum(Object.keys(operations) as Name[]),
  args: z.unknown(),
  job: z.uuid().optional(),
});

/** Arguments that users type, so that too much of one is no fault of the page. */
const TYPED: Record<string, (most: string) => Text> = {
  name: (most) => msg('The name is too long. It can have at most {most} characters.', { most }),
  label: (most) => msg('The name is too long. It can have at most {most} characters.', { most }),
  note: (most) => msg('The note is too long. It can have at most {most} characters.', { most }),
  tags: (most) => msg('A tag is too long. It can have at most {most} characters.', { most }),
  password: (most) => msg('The password is too long. It can have at most {most} characters.', { most }),
  search: (most) => msg('The search is too long. It can have at most {most} characters.', { most }),
  text: (most) => msg('The text is too long. It can have at most {most} characters.', { most }),
  pattern: (most) => msg('The pattern is too long. It can have at most {most} characters.', { most }),
};

function describeExcess({ path, origin, maximum }: z.core.$ZodIssueTooBig): Text | undefined {
  const key = path.findLast((part) => typeof part === 'string') ?? '';
  const [what, most] = [TYPED[key], maximum.toLocaleString('en')];
  if (key === 'tags' && origin === 'array') {
    return msg('A slot can have at most {most} tags.', { most });
  }
  if (!what || origin !== 'string') return undefined;
  return what(most);
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  const { path, message } = issue;
  const excess = issue.code === 'too_big' && describeExcess(issue);
  if (excess) throw new SlotkeeperError('refused', excess);
  const cause = `${path.join('.')} ${message.slice(0, 200)}`.trim();
  throw new SlotkeeperError('refused', msg('A malformed request was refused ({cause}).', { cause }));
}

/** Checks each message from the page, and hands it to the main process's own handler or to a thread. */
export class Dispatcher {
  readonly grants = new Grants();
  readonly passwords: Map<string, string>;
  readonly #jobs = new Map<string, AbortController>();
  readonly #threads: Threads;

  constructor(private readonly settings: Settings) {
    this.passwords = settings.passwords;
    this.#threads = new Threads(settings.worker, settings.home, settings.emit);
  }

  async receive(message: unknown): Promise<Reply> {
    try {
      const { name, args: unchecked, job } = checked(messageSchema, message);
      const args = checked<{ file?: string; more?: string[] }>(operations[name].args as z.ZodType<object>, unchecked);
      if (args.file !== undefined) args.file = this.grants.pathOf(args.file);
      if (args.more) args.more = args.more.map((file) => this.grants.pathOf(file));
      return await this.#asJob(job, async (running) => {
        const { grants, passwords, call, cancel } = this;
        if (name in serviceOperations)
          return this.#threads.call({ name: name as ServiceName, args, passwords }, running);
        const context = { grants, passwords, call, cancel, job: running };
        return { value: await this.settings.desktop[name as keyof DesktopHandlers](args as never, context) };
      });
    } catch (error) {
      return { problem: toProblem(error) };
    }
  }

  #asJob(id: string | undefined, work: (job: Job) => Promise<Reply>): Promise<Reply> {
    if (id === undefined) return work({});
    const controller = new AbortController();
    const onProgress: Job['onProgress'] = (progress) => this.settings.emit({ type: 'progress', job: id, progress });
    this.#jobs.set(id, controller);
    return work({ signal: controller.signal, onProgress }).finally(() => this.#jobs.delete(id));
  }

  /** For the main process's own handlers, which pass real paths. */
  readonly call = async <N extends ServiceName>(name: N, args: Args<N>): Promise<Result<N>> => {
    const reply = await this.#threads.call({ name, args, passwords: this.passwords });
    if (reply.problem) throw new SlotkeeperError(reply.problem.code, reply.problem.text);
    return reply.value as Result<N>;
  };

  readonly cancel = (job: string): void => this.#jobs.get(job)?.abort();

  cancelAll(): void {
    for (const controller of this.#jobs.values()) controller.abort();
  }

  /** Waits for the work under way, and ends the threads. */
  close(): Promise<void> {
    return this.#threads.close();
  }
}
