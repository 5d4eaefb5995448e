// The system's file dialogs: with dropping, the only source of paths.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app, dialog, type BrowserWindow, type FileFilter } from 'electron';
import type { FileKind } from '../../shared/ipc/desktop.ts';
import { formatText } from '../../shared/messages/format.ts';
import type { Language } from '../../shared/messages/languages.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import type { PreferencesFile } from './preferences.ts';

const ANY = { name: msg('All files'), extensions: ['*'] };

const kinds: Record<FileKind, { name: Text; extensions: string[] }[]> = {
  // Saves hide under any ending.
  import: [ANY, { name: msg('JSON files and exports'), extensions: ['json', 'slotkeeper'] }],
  save: [ANY],
  export: [{ name: msg('Slotkeeper export'), extensions: ['slotkeeper'] }],
  json: [{ name: msg('JSON file'), extensions: ['json'] }],
  image: [{ name: msg('Images'), extensions: ['png', 'jpg', 'jpeg', 'webp'] }],
  spreadsheet: [{ name: msg('CSV, TSV and XLSX'), extensions: ['csv', 'tsv', 'xlsx'] }, ANY],
  manifest: [{ name: msg('List of games'), extensions: ['yaml', 'yml', 'gz'] }, ANY],
  profile: [{ name: msg('Game profile'), extensions: ['yaml', 'yml'] }],
  zip: [{ name: msg('Zip file'), extensions: ['zip'] }],
  packed: [{ name: msg('Packed table'), extensions: ['table'] }],
};

function filtersFor(kind: FileKind, language: Language): FileFilter[] {
  return kinds[kind].map((filter) => ({ name: formatText(filter.name, language), extensions: filter.extensions }));
}

/** A slot's name as a file name that every system takes. */
function fileName(name: string, extension: string): string {
  const safe = name
    .replace(new RegExp(`\\.${extension}$`, 'i'), '')
    .replace(/[<>:"/\\|?*\p{Cc}]/gu, '_')
    .replace(/^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i, '_')
    .slice(0, 80);
  return `${safe.replace(/^[. ]+/, '') || 'save'}.${extension}`;
}

/** From Electron 43, a dialog without `defaultPath` opens in Downloads. Ours open where they were last used. */
export class FileDialogs {
  constructor(
    private readonly preferences: PreferencesFile,
    private readonly language: () => Language,
  ) {}

  #lastFolder(kind: FileKind | 'folder'): string {
    const last = this.preferences.values.dialogFolders?.[kind];
    return last && existsSync(last) ? last : app.getPath('home');
  }

  #remember(kind: FileKind | 'folder', chosen: string | undefined): string | undefined {
    const { dialogFolders } = this.preferences.values;
    if (chosen) this.preferences.update({ dialogFolders: { ...dialogFolders, [kind]: dirname(chosen) } });
    return chosen;
  }

  async chooseFiles(window: BrowserWindow, kind: FileKind, several: boolean): Promise<string[]> {
    const { filePaths } = await dialog.showOpenDialog(window, {
      filters: filtersFor(kind, this.language()),
      defaultPath: this.#lastFolder(kind),
      properties: several ? ['openFile', 'multiSelections'] : ['openFile', 'showHiddenFiles'],
    });
    this.#remember(kind, filePaths[0]);
    return filePaths;
  }

  async chooseSaveFile(window: BrowserWindow, kind: FileKind, name: string): Promise<string | undefined> {
    const filters = filtersFor(kind, this.language());
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      filters,
      defaultPath: join(this.#lastFolder(kind), fileName(name, filters[0]?.extensions[0] ?? '')),
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    return this.#remember(kind, canceled ? undefined : filePath);
  }

  async chooseDirectory(window: BrowserWindow): Promise<string | undefined> {
    const { filePaths } = await dialog.showOpenDialog(window, {
      defaultPath: this.#lastFolder('folder'),
      // Most games keep their saves under a hidden folder, such as AppData or .local.
      properties: ['openDirectory', 'showHiddenFiles', 'createDirectory'],
    });
    return this.#remember('folder', filePaths[0]);
  }
}
