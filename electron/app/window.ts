import { join } from 'node:path';
import { app, BrowserWindow, nativeTheme, screen } from 'electron';
import icon from '../../build/icon.png?asset';
import type { Destination } from '../../shared/guard.ts';
import type { AppEvent } from '../../shared/ipc/index.ts';
import { EVENT } from './channels.ts';
import { PAGE } from './page.ts';
import type { PreferencesFile, WindowBounds } from './preferences.ts';

/** The remembered place, unless its screen is gone. */
function boundsFor(place: WindowBounds | undefined) {
  const area = (place ? screen.getDisplayMatching(place) : screen.getPrimaryDisplay()).workArea;
  const width = Math.min(place?.width ?? 1280, area.width);
  const height = Math.min(place?.height ?? 800, area.height);
  if (!place) return { width, height };
  const within = (at: number, size: number, start: number, room: number) =>
    Math.max(start, Math.min(at, start + room - size));
  return {
    width,
    height,
    x: within(place.x, width, area.x, area.width),
    y: within(place.y, height, area.y, area.height),
  };
}

/** The app's one window, which is made again when it is wanted. With unsaved edits it does not close until the page agrees. */
export class MainWindow {
  unsaved = false;
  #native?: BrowserWindow;
  #destination?: Destination;
  /** Whether the closing under way, and the one that the page was asked about, are part of quitting. */
  #quitting = { now: false, asked: false };

  constructor(
    private readonly out: string,
    private readonly preferences: PreferencesFile,
  ) {
    app.on('before-quit', () => (this.#quitting.now = true));
  }

  /** For the page's own requests. */
  get native(): BrowserWindow {
    if (!this.#native) throw new DOMException('The window was closed.', 'AbortError');
    return this.#native;
  }

  get isOpen(): boolean {
    return this.#native !== undefined;
  }

  get isFocused(): boolean {
    return this.#native?.isFocused() ?? false;
  }

  #open(): void {
    const { out, preferences } = this;
    const place = preferences.values.window;
    const window = new BrowserWindow({
      ...boundsFor(place),
      minWidth: 900,
      minHeight: 560,
      title: 'Slotkeeper',
      icon,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#17191c' : '#ffffff',
      webPreferences: {
        preload: join(out, 'preload/index.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    });
    this.#native = window;
    if (place?.maximized) window.maximize();

    window.on('close', (event) => {
      preferences.update({ window: { ...window.getNormalBounds(), maximized: window.isMaximized() } });
      this.#askFirst(event);
    });
    window.on('closed', () => ([this.#native, this.unsaved] = [undefined, false]));
    // Windows shuts down without a `close` event.
    window.on('query-session-end', (event) => this.#askFirst(event));
    // Unsaved edits live in the main process's threads, and the new page finds them again.
    window.webContents.on('render-process-gone', (_, { reason }) => {
      this.unsaved = false;
      // Linux reports a page that it ended for want of memory as killed.
      if (['crashed', 'oom', 'killed'].includes(reason) && !window.isDestroyed()) void window.loadURL(PAGE);
    });
    void window.loadURL(PAGE);
  }

  #askFirst(event: { preventDefault(): void }): void {
    this.#quitting = { now: false, asked: this.#quitting.now };
    if (!this.unsaved) return;
    event.preventDefault();
    this.show();
    this.send({ type: 'closing' });
  }

  send(event: AppEvent): void {
    if (this.#native && !this.#native.isDestroyed()) this.#native.webContents.send(EVENT, event);
  }

  show(destination = this.#destination): void {
    this.#destination = destination;
    if (!this.#native) return this.#open();
    if (this.#native.isMinimized()) this.#native.restore();
    this.#native.focus();
    this.send({ type: 'destination' });
  }

  /** A window that is open stays where the user left it. */
  openNextAt(destination: Destination): void {
    if (!this.#native) this.#destination = destination;
  }

  takeDestination(): Destination | null {
    const destination = this.#destination ?? null;
    this.#destination = undefined;
    return destination;
  }

  closeWithoutAsking(): void {
    this.unsaved = false;
    if (this.#quitting.asked) app.quit();
    else this.#native?.close();
  }
}
