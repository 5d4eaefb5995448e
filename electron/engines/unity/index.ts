import { basename, dirname, join } from 'node:path';
import type { Engine } from '../engine.ts';
import { inNamedSources } from '../named-sources.ts';
import {
  findGameDirectory,
  listNames,
  readTextOrEmpty,
  type LocatedDirectory,
  type SaveLocation,
} from '../save-locations.ts';
import { UNITY_INDEX, unitySlots } from './slots.ts';

/** Programs that are no games, and keep data where Unity's games do. */
const NO_COMPANY =
  /^(Microsoft|Adobe|Sun|Oracle|Intel|AMD|NVIDIA|Mozilla|Google|Apple.*|com\.apple\..*|Temp|IGDump|Unity|Editor|cache|Godot)$/i;
const INDEX_PATH = new RegExp(`^saveData/${UNITY_INDEX.source.slice(1)}`, 'i');
const SUPPORT = '<home>/Library/Application Support';

const isCompany = ({ company = '' }: LocatedDirectory) => !NO_COMPANY.test(company);

/** macOS logs elsewhere, and in a folder of the same company and name, which tells a Unity game from other programs. */
function isUnityOnMac(found: LocatedDirectory): boolean {
  const { folder, company = '', name } = found;
  const library = folder.slice(0, folder.lastIndexOf('Application Support'));
  if (!isCompany(found)) return false;
  const logs = listNames(join(library, 'Logs', company, name));
  return logs.includes('Player.log') || listNames(folder).includes('Unity');
}

/** Where `persistentDataPath` leads. On macOS, the folder may also be named after the bundle. */
const places: SaveLocation[] = [
  { os: 'windows', path: '<home>/AppData/LocalLow/<company>/<game>', confirm: isCompany },
  { os: 'linux', path: '<xdgConfig>/unity3d/<company>/<game>', confirm: isCompany },
  { os: 'mac', path: `${SUPPORT}/<company>/<game>`, confirm: isUnityOnMac },
  { os: 'mac', path: `${SUPPORT}/com.<company>.<game>`, confirm: isUnityOnMac },
  { os: 'mac', path: `${SUPPORT}/unity.<company>.<game>` },
];

export const unity: Engine = {
  name: 'Unity',
  places,
  async locate({ folder, names, computer }) {
    if (/^saveData$/i.test(basename(folder)) && names.some((name) => UNITY_INDEX.test(name))) {
      return { folder: dirname(folder) };
    }
    const data = names.find((name) => /(^|_)Data$/.test(name));
    const [company, name] = data ? (await readTextOrEmpty(join(folder, data, 'app.info'))).split(/\r?\n/) : [];
    return name ? findGameDirectory(places, computer, { name, company }) : undefined;
  },
  layout: inNamedSources(unitySlots, INDEX_PATH),
  ownFolders: [
    ['cache', /^(unity|il2cpp|com\.unity\.addressables)$/i],
    ['program', /^MonoBleedingEdge$/],
  ],
};
