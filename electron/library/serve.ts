// `slotkeeper/electron`: keeps a game's saves in the main process, for its sandboxed pages.
import '../../shared/messages/compiled/node.ts';
import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { app, dialog, ipcMain, type WebContents } from 'electron';
import { hasCode, SlotkeeperError, toProblem } from '../../shared/errors.ts';
import { formatText } from '../../shared/messages/format.ts';
import { matchLanguage } from '../../shared/messages/languages.ts';
import { msg } from '../../shared/messages/text.ts';
import { checkOptions } from '../../shared/options.ts';
import { WINDOW_CLOSED } from '../../shared/saves/library/calls.ts';
import type { DataVersions } from '../../shared/saves/library/data-versions.ts';
import {
  fromReply,
  toReply,
  withCallbacks,
  type Answer,
  type Call,
  type Reply,
} from '../../shared/saves/library/messages.ts';
import { getRescueName } from '../../shared/saves/library/saving.ts';
import { StoredSaves, type StoredOptions } from '../../shared/saves/library/stored-saves.ts';
import { copyGraph } from '../../shared/values/graph.ts';
import { createDiskHost, unfinished } from './disk-saves.ts';

export interface ServeOptions extends StoredOptions {
  /** Which pages may open the saves. By default all but those that come over the network from another computer. */
  allow?(url: URL): boolean;
  /** Is told of a save that failed when its page was no longer there to hear it. By default the player is, in a dialog. */
  onLost?(error: SlotkeeperError): void;
}

/** For `webPreferences.preload`. A game with a preload of its own bundles `slotkeeper/preload` into it instead. */
export function preloadPath(): string {
  return fileURLToPath(new URL('preload.cjs', import.meta.url));
}

const METHODS = Object.getOwnPropertyNames(StoredSaves.prototype).filter(
  (name) => !/^(constructor|exportSlots)$/.test(name),
);
const READS = /^(get|list|load|read|history|export|verify|close)/;

function isLocal({ protocol, hostname }: URL): boolean {
  return !/^(https?|data|blob|about):$/.test(protocol) || /^(localhost|127\.0\.0\.1|\[::1\])$/.test(hostname);
}

function showLost({ text }: SlotkeeperError): void {
  const language = matchLanguage([app.getLocale()]);
  console.error(`Slotkeeper: a save did not finish. ${formatText(text)}`);
  dialog.showErrorBox(formatText(msg('The game was not saved'), language), formatText(text, language));
}

function notAllowed(): SlotkeeperError {
  return new SlotkeeperError(
    'not-allowed',
    msg('This page may not use the saves. See the option "allow" of serveSaves.'),
  );
}

/** One page that has opened the saves, until it is closed or another is loaded in its place. */
class Page {
  readonly session = randomUUID();
  readonly #waiting = new Map<string, (reply: Reply) => void>();
  gone = false;

  constructor(
    readonly contents: WebContents,
    readonly saves: StoredSaves,
  ) {
    const emitter: NodeJS.EventEmitter = contents;
    const events = ['destroyed', 'render-process-gone', 'did-navigate'];
    const leave = () => {
      this.gone = true;
      for (const event of events) emitter.off(event, leave);
      for (const settle of this.#waiting.values()) settle(Page.#closed);
    };
    for (const event of events) emitter.on(event, leave);
  }

  static readonly #closed: Reply = {
    problem: {
      code: WINDOW_CLOSED,
      text: msg('The window closed before the save could finish.'),
    },
  };

  /** Calls one of the page's functions or, without one, only makes sure that the page is there. */
  async ask(callback?: number, args: unknown[] = []): Promise<unknown> {
    if (this.gone || this.contents.isDestroyed()) return fromReply(Page.#closed);
    const id = randomUUID();
    const reply = new Promise<Reply>((resolve) => this.#waiting.set(id, resolve));
    this.contents.send('slotkeeper:question', { session: this.session, id, callback, args: copyGraph(args) });
    return fromReply(await reply.finally(() => this.#waiting.delete(id)));
  }

  hear({ id, reply }: Answer): void {
    this.#waiting.get(id)?.(reply);
  }
}

/** A migration is the page's own code. Where the page is gone, what it saved is kept beside the slot. */
async function rescue(
  { saves }: Page,
  [slot, objects, options]: Parameters<StoredSaves['save']>,
): Promise<SlotkeeperError> {
  const name = getRescueName((await saves.getSlot(slot))?.name);
  await saves.save(name, objects, { ...options, name, replace: true, expectedVersion: undefined });
  return new SlotkeeperError(
    WINDOW_CLOSED,
    msg(
      'The window closed before an older save could be brought up to date. That save is unchanged, and what was to be added is in the slot "{name}".',
      { name },
    ),
  );
}

/** Call it once, before a window opens. Quitting then waits for every save that has been called. */
export function serveSaves(root: string, options: ServeOptions = {}): void {
  const {
    allow = isLocal,
    onLost = showLost,
    ...own
  } = checkOptions(options, ['password', 'retention', 'allow', 'onLost']);
  const host = createDiskHost(root);
  const pages = new Map<string, Page>();

  async function open(contents: WebContents, [versions, given]: [DataVersions, StoredOptions]): Promise<string> {
    const { password = own.password, retention = own.retention } = given;
    const page = new Page(contents, await StoredSaves.open(host, versions, { password, retention }));
    for (const [session, earlier] of pages) if (earlier.gone && earlier.contents === contents) pages.delete(session);
    pages.set(page.session, page);
    return page.session;
  }

  async function run(page: Page, { method, args: sent }: Call): Promise<unknown> {
    const args = withCallbacks(sent, (callback, given) => page.ask(callback, given));
    try {
      return copyGraph(await Reflect.apply(page.saves[method], page.saves, args));
    } catch (error) {
      if (
        READS.test(method) ||
        (await page.ask().then(
          () => true,
          () => false,
        ))
      )
        throw error;
      const canRescue = method === 'save' && hasCode(error, WINDOW_CLOSED);
      const { code, text } = toProblem(
        canRescue ? await rescue(page, args as never).catch((failure) => failure) : error,
      );
      onLost(new SlotkeeperError(code, text, { cause: error }));
      throw error;
    }
  }

  ipcMain.handle('slotkeeper:call', ({ sender, senderFrame }, call: Call) =>
    toReply(async () => {
      if (call.session === undefined) {
        if (!senderFrame || senderFrame.parent || !allow(new URL(senderFrame.url))) throw notAllowed();
        return open(sender, call.args as never);
      }
      const page = pages.get(call.session);
      if (page?.contents !== sender || !METHODS.includes(call.method)) throw notAllowed();
      const running = run(page, call);
      if (!READS.test(call.method)) host.track(running);
      return running;
    }),
  );

  ipcMain.on('slotkeeper:answer', (_event, answer: Answer) => pages.get(answer.session)?.hear(answer));

  app.on('will-quit', (event) => {
    if (unfinished.size === 0) return;
    event.preventDefault();
    // Electron ignores a quit until this one has been called off.
    void Promise.all(unfinished).then(() => setImmediate(() => app.quit()));
  });
}
