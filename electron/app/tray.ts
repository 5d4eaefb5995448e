import { Menu, nativeImage, Tray, type MenuItemConstructorOptions as Item, type NativeImage } from 'electron';
import iconFile from '../../build/icon.png?asset';
import { CHECKPOINT_ACTIONS, describeGuard, type CheckpointAction, type GuardState } from '../../shared/guard.ts';
import { createTranslator, formatText } from '../../shared/messages/format.ts';
import type { Language } from '../../shared/messages/languages.ts';
import type { Notice } from './notifications.ts';

const SIZE = 32;

type Look = 'guarding' | 'off' | 'attention';

/** The app's icon: grey while nothing is guarded, and with a red dot when something needs the user. */
function iconFor(look: Look): NativeImage {
  const pixels = nativeImage.createFromPath(iconFile).resize({ width: SIZE, height: SIZE }).toBitmap();
  for (let at = 0; at < pixels.length; at += 4) {
    const [x, y] = [(at / 4) % SIZE, Math.floor(at / 4 / SIZE)];
    const [blue = 0, green = 0, red = 0] = pixels.subarray(at);
    if (look === 'off') pixels.fill((blue + green + red) / 3, at, at + 3);
    if (look === 'attention' && Math.hypot(x - 24, y - 24) < 7.5) pixels.set([0x30, 0x3b, 0xe5, 0xff], at);
  }
  return nativeImage.createFromBitmap(pixels, { width: SIZE, height: SIZE, scaleFactor: 2 });
}

interface Actions {
  open(): void;
  pause(paused: boolean): void;
  act(action: CheckpointAction): void;
}

/** A desktop without a tray shows nothing of this. Starting the app again opens the window there. */
export class GuardTray {
  readonly #tray = new Tray(iconFor('off'));

  constructor(private readonly actions: Actions) {
    // On macOS a click opens the menu.
    if (process.platform !== 'darwin') this.#tray.on('click', actions.open);
  }

  show(state: GuardState, attention: boolean, language: Language, notices: Notice[]): void {
    const t = createTranslator(language);
    const { open, pause, act } = this.actions;
    const [summary, paused] = [formatText(describeGuard(state), language), state.mode === 'paused'];
    const checkpoints = (Object.keys(CHECKPOINT_ACTIONS) as CheckpointAction[]).map((id) => ({
      id,
      label: formatText(CHECKPOINT_ACTIONS[id], language),
      enabled: state.games > 0,
      click: () => act(id),
    }));
    // A single ampersand would mark a mnemonic.
    const noticeItems = notices.map(({ title, body, onClick }, index) => ({
      id: `notice-${index}`,
      label: `${title}: ${body}`.replaceAll('&', '&&'),
      click: onClick,
    }));
    const template: Item[] = [
      { id: 'state', label: summary, enabled: false },
      ...noticeItems,
      {
        id: 'open',
        label: attention ? t('See what needs attention') : t('Open Slotkeeper'),
        click: open,
      },
      {
        id: 'pause',
        label: paused ? t('Resume guarding') : t('Pause guarding'),
        click: () => pause(!paused),
      },
      { type: 'separator' },
      ...checkpoints,
      { type: 'separator' },
      { role: 'quit', label: t('Quit') },
    ];
    const isOn = state.mode === 'guarding' && state.games > 0;
    this.#tray.setImage(iconFor(attention || notices.length > 0 ? 'attention' : isOn ? 'guarding' : 'off'));
    this.#tray.setToolTip(`Slotkeeper: ${summary}`);
    this.#tray.setContextMenu(Menu.buildFromTemplate(template));
  }
}
