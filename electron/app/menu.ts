import { Menu, type MenuItemConstructorOptions as Item } from 'electron';
import { commandIds, commands, type CommandId } from '../../shared/commands.ts';
import { createTranslator, formatText } from '../../shared/messages/format.ts';
import type { Language } from '../../shared/messages/languages.ts';

const mac = process.platform === 'darwin';
const line: Item = { type: 'separator' };

function wordsIn(language: Language) {
  const t = createTranslator(language);
  const clipboard: Item[] = [
    { role: 'cut', label: t('Cut') },
    { role: 'copy', label: t('Copy') },
    { role: 'paste', label: t('Paste') },
    { role: 'selectAll', label: t('Select all') },
  ];
  return { t, clipboard };
}

/** The menu of a text box. */
export function textMenu(language: Language): Menu {
  return Menu.buildFromTemplate(wordsIn(language).clipboard);
}

export function installMenu(language: Language, run: (command: CommandId) => void): void {
  const { t, clipboard } = wordsIn(language);
  const items = (...ids: CommandId[]): Item[] =>
    ids.map((id) => ({
      id,
      label: formatText(commands[id].label, language),
      accelerator: commands[id].keys,
      click: () => run(id),
    }));
  const about: Item = { role: 'about', label: t('About Slotkeeper') };
  const quit: Item = { role: 'quit', label: t('Quit'), accelerator: 'CmdOrCtrl+Q' };
  const hide: Item = { role: 'hide', label: t('Hide Slotkeeper') };

  const template: Item[] = [
    ...(mac ? [{ label: 'Slotkeeper', submenu: [about, line, ...items('preferences'), line, hide, line, quit] }] : []),
    {
      label: t('&File'),
      submenu: [
        ...items('newSlot', 'newGame', 'findGames', 'linkDirectory', 'importLudusavi', 'addStore'),
        line,
        ...items('save', 'import', 'exportSlots'),
        line,
        ...(mac ? [{ role: 'close', label: t('Close window') } as const] : [...items('preferences'), quit]),
      ],
    },
    {
      label: t('&Edit'),
      submenu: [...items('undo', 'redo'), line, ...clipboard, line, ...items('find', 'filterSlots')],
    },
    { label: t('&Slot'), submenu: items('renameSlot', 'duplicateSlot', 'deleteSlots') },
    {
      label: t('&View'),
      submenu: [
        ...items('showHome', 'showSlots', 'showHistory', 'showSettings', 'showTrash', 'nextPane'),
        line,
        { role: 'zoomIn', label: t('Zoom in'), accelerator: 'CmdOrCtrl+=' },
        { role: 'zoomOut', label: t('Zoom out') },
        { role: 'resetZoom', label: t('Actual size') },
        { role: 'togglefullscreen', label: t('Full screen') },
      ],
    },
    ...(mac ? [{ role: 'windowMenu', label: t('Window') } as const] : []),
    { label: t('&Help'), submenu: [...items('shortcuts'), ...(mac ? [] : [about])] },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

export function enableCommands(enabled: readonly CommandId[]): void {
  for (const id of commandIds) {
    const item = Menu.getApplicationMenu()?.getMenuItemById(id);
    if (item) item.enabled = enabled.includes(id);
  }
}
