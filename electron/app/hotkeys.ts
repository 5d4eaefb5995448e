import { globalShortcut } from 'electron';
import { validateHotkey, type Hotkey } from '../../shared/hotkeys.ts';

/** Keys that work while a game has the focus. */
export class Hotkeys {
  /** Those that are invalid, that another program has registered, or that the system does not know. */
  refused: Hotkey[] = [];
  #registered?: string;

  constructor(private readonly run: (hotkey: Hotkey) => void) {}

  #register(hotkey: Hotkey, hotkeys: Record<Hotkey, string>): boolean {
    try {
      return !validateHotkey(hotkey, hotkeys) && globalShortcut.register(hotkeys[hotkey], () => this.run(hotkey));
    } catch {
      return false;
    }
  }

  /** Without `hotkeys`, all are off. */
  update(hotkeys?: Record<Hotkey, string>): void {
    if (JSON.stringify(hotkeys) === this.#registered) return;
    this.#registered = JSON.stringify(hotkeys);
    globalShortcut.unregisterAll();
    const names = Object.keys(hotkeys ?? {}) as Hotkey[];
    this.refused = names.filter((hotkey) => hotkeys?.[hotkey] && !this.#register(hotkey, hotkeys));
  }
}
