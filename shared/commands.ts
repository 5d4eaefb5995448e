// What the native menus offer. The page carries the commands out, and knows their keys too.
import { msg, type Text } from './messages/text.ts';

export interface Command {
  label: Text;
  /** In Electron's accelerator syntax. */
  keys?: string;
}

const declared = {
  newSlot: { label: msg('New slot'), keys: 'CmdOrCtrl+N' },
  newGame: { label: msg('New game…'), keys: 'CmdOrCtrl+Shift+N' },
  findGames: { label: msg('Find my games…') },
  linkDirectory: { label: msg('Link a folder…'), keys: 'CmdOrCtrl+L' },
  importLudusavi: { label: msg('Import from Ludusavi…') },
  addStore: { label: msg('Add a store…') },
  import: { label: msg('Import…'), keys: 'CmdOrCtrl+O' },
  exportSlots: { label: msg('Export…'), keys: 'CmdOrCtrl+E' },
  save: { label: msg('Save'), keys: 'CmdOrCtrl+S' },
  undo: { label: msg('Undo'), keys: 'CmdOrCtrl+Z' },
  redo: { label: msg('Redo'), keys: 'CmdOrCtrl+Shift+Z' },
  find: { label: msg('Search'), keys: 'CmdOrCtrl+F' },
  filterSlots: { label: msg('Filter slots'), keys: 'CmdOrCtrl+Shift+F' },
  renameSlot: { label: msg('Rename…') },
  duplicateSlot: { label: msg('Duplicate'), keys: 'CmdOrCtrl+D' },
  deleteSlots: { label: msg('Move to trash') },
  showHome: { label: msg('All games'), keys: 'CmdOrCtrl+Shift+H' },
  showSlots: { label: msg('Slots'), keys: 'CmdOrCtrl+1' },
  showHistory: { label: msg('History'), keys: 'CmdOrCtrl+2' },
  showSettings: { label: msg('Settings'), keys: 'CmdOrCtrl+3' },
  showTrash: { label: msg('Trash'), keys: 'CmdOrCtrl+4' },
  nextPane: { label: msg('Next pane'), keys: 'F6' },
  preferences: { label: msg('Preferences…'), keys: 'CmdOrCtrl+,' },
  shortcuts: { label: msg('Keyboard shortcuts'), keys: 'F1' },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof declared;
export const commands: Record<CommandId, Command> = declared;
export const commandIds = Object.keys(declared) as CommandId[];
