// DuckStation has a card for each game or shared cards, and names a state after the disc's serial number.
import { basename, dirname, join } from 'node:path';
import { DUCKSTATION_HEADER_SIZE, readDuckStationTitle } from '../../formats/consoles/duckstation-state.ts';
import { escapeGlob } from '../../games/linked-game/scan/source-paths.ts';
import { PS1_CARD_SIZE } from '../../formats/consoles/ps1-card.ts';
import { readConfig, readConfigs, resolveConfigPath } from './config-file.ts';
import type { Emulator, SaveLocation, SearchContext } from './emulator.ts';
import { createStateLocation, hasEntry, listPs1CardItems, locatePs1Card } from './locations.ts';

const CARD = /^(?!\._).+\.(mcd|mcr|mc)$/i;
const STATE = /^(.+)_(?:\d+|resume)\.(?:sav|bak)$/;

/** With `onlyName`, the rest of the directory is not DuckStation's. */
function createCardLocation(context: SearchContext, directory: string, onlyName?: string): SaveLocation {
  return {
    role: 'cards',
    directory,
    namespace: 'ps1',
    isDedicated: onlyName === undefined,
    identify(name) {
      if (onlyName === undefined ? !CARD.test(name) : name !== onlyName) return undefined;
      const gameName = /^(?!shared_card|[A-Z]{4}-\d{5}_)(.+)_\d\.mcd$/.exec(name)?.[1];
      return listPs1CardItems(context, join(directory, name), gameName);
    },
    locate: (titleId, role) => (onlyName === undefined ? locatePs1Card(directory, titleId, role) : undefined),
  };
}

function createStates({ directories }: SearchContext, directory: string): SaveLocation {
  const getPatterns = (titleId: string) => [`${escapeGlob(titleId)}_{[0-9],[0-9][0-9],resume}.{sav,bak}`];
  return createStateLocation(
    { directory, namespace: 'ps1', system: 'PlayStation', getPatterns },
    STATE,
    (path, id) => ({
      readName() {
        // Any game may write to the global slots.
        if (id === 'savestate') return 'DuckStation: global states';
        const header = directories.readRange(path, 0, DUCKSTATION_HEADER_SIZE);
        return header && readDuckStationTitle(header);
      },
    }),
  );
}

export const duckStation: Emulator = {
  id: 'duckstation',
  name: 'DuckStation',
  flatpakIds: ['org.duckstation.DuckStation'],
  dataDirectories: ['data/duckstation', 'config/duckstation', 'documents/DuckStation', 'localAppData/DuckStation'],
  portableDirectories: [''],
  markers: ['settings.ini'],

  listLocations(dataDirectory, context) {
    const config = readConfig(context, dataDirectory, 'settings.ini');
    // Many games have a file of this name.
    const isOwnFile = [...config.keys()].some((key) => /^(memorycards\.|main\.settingsversion)/.test(key));
    if (!isOwnFile && !/duckstation/i.test(basename(dataDirectory))) return [];
    const cardDirectory = resolveConfigPath(context, dataDirectory, config.get('memorycards.directory') || 'memcards');
    const stateDirectory = resolveConfigPath(context, dataDirectory, config.get('folders.savestates') || 'savestates');
    const settingsDirectory = resolveConfigPath(
      context,
      dataDirectory,
      config.get('folders.gamesettings') || 'gamesettings',
    );
    const otherCards = [config, ...readConfigs(context, settingsDirectory, '.ini')]
      .flatMap((settings) => [...settings])
      .filter(([key, value]) => /^memorycards\.card\dpath$/.test(key) && value)
      .map(([, value]) => resolveConfigPath(context, cardDirectory, value))
      .filter((path) => dirname(path) !== cardDirectory || !CARD.test(basename(path)));
    return [
      createCardLocation(context, cardDirectory),
      ...[...new Set(otherCards)].map((path) => createCardLocation(context, dirname(path), basename(path))),
      createStates(context, stateDirectory),
    ];
  },

  recognize(directory, context) {
    // Early Minecraft worlds have `.mcr` files too.
    const isCard = (path: string) =>
      CARD.test(basename(path)) && context.directories.stat(path)?.size === PS1_CARD_SIZE;
    if (context.directories.children(directory).some(isCard)) return [createCardLocation(context, directory)];
    return hasEntry(context, directory, /^S[CL][A-Z]{2}-\d{5}_\w+\.sav$/) ? [createStates(context, directory)] : [];
  },
};
