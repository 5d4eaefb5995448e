// What the main process does itself, because it takes Electron.
import { z } from 'zod';
import { commandIds } from '../commands.ts';
import type { Destination, Guarding, ServiceState } from '../guard.ts';
import { LANGUAGE_TAGS, type Language } from '../messages/languages.ts';
import { game, name, password, type Grant } from './fields.ts';
import { returns } from './operation.ts';

export const preferencesSchema = z.object({
  language: z.enum(['system', ...LANGUAGE_TAGS]),
  theme: z.enum(['system', 'light', 'dark']),
  order: z.enum(['updated', 'created', 'name', 'id', 'size']),
  reversed: z.boolean(),
  /** The game that was open last. */
  game: game.optional(),
  /** The home page was open last. */
  home: z.boolean().optional(),
  homeOrder: z.object({ by: z.enum(['saved', 'name', 'slots', 'versions', 'disk']), reversed: z.boolean() }).optional(),
  favourites: z.array(game).optional(),
  /** The games that were opened last, the latest first. */
  recent: z.array(game).optional(),
  /** False to quit when the window is closed. */
  background: z.boolean().optional(),
  /** The touch layout. By default it follows the device. */
  touch: z.boolean().optional(),
  notifications: z.boolean().optional(),
  /** In Electron's accelerator syntax, and empty for none. */
  hotkeys: z.partialRecord(z.enum(['checkpoint', 'goBack']), z.string().max(64)).optional(),
  /** The offer to start at login has been answered. */
  askedOfLogin: z.boolean().optional(),
});

export type Preferences = z.infer<typeof preferencesSchema>;

export interface Environment {
  preferences: Preferences;
  language: Language;
  mac: boolean;
  isSteamDeck: boolean;
}

const fileKind = z.enum([
  'import',
  'save',
  'export',
  'json',
  'image',
  'spreadsheet',
  'packed',
  'manifest',
  'profile',
  'zip',
]);
export type FileKind = z.infer<typeof fileKind>;

export const desktopOperations = {
  environment: returns<Environment>()({}),
  setPreferences: returns<Environment>()(preferencesSchema.partial().shape),
  /** What the menus offer, and whether closing has to ask first. */
  setWindowState: returns()({ commands: z.array(z.enum(commandIds)), unsaved: z.boolean() }),
  /** Agrees to a `closing` event. */
  closeWindow: returns()({}),
  chooseFiles: returns<Grant[]>()({ kind: fileKind, several: z.boolean() }),
  chooseSaveFile: returns<Grant | null>()({ kind: fileKind, name }),
  chooseDirectory: returns<Grant | null>()({}),
  showGameDirectory: returns()({ game }),
  /** Whether the system has a real key store. */
  canRememberPasswords: returns<boolean>()({}),
  unlockGame: returns()({ game, password, remember: z.boolean() }),
  hasPassword: returns<boolean>()({ game }),
  /** Forgets the password, also a remembered one. */
  lockGame: returns()({ game }),
  guarding: returns<Guarding>()({}),
  /** `recording` lets go of the hotkeys while the user types a new one. */
  setGuarding: returns()({
    paused: z.boolean().optional(),
    atLogin: z.boolean().optional(),
    recording: z.boolean().optional(),
  }),
  serviceState: returns<ServiceState>()({}),
  setService: returns()({ isInstalled: z.boolean() }),
  /** Agrees to downloading the list of games, and does it. */
  refreshManifest: returns()({}),
  /** Where a notification or the tray wants the window, once. */
  takeDestination: returns<Destination | null>()({}),
  cancelJob: returns()({ job: z.uuid() }),
};
