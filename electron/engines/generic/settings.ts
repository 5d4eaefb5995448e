import { msg } from '../../../shared/messages/text.ts';
import { SETTINGS } from '../../../shared/model.ts';
import type { Listing } from '../listing.ts';
import type { Layout } from '../layout.ts';
import { getBaseName, slotRoot, splitPath } from '../paths.ts';
import { NUMBERED_PROFILE } from './account-directories.ts';

const KINDS = 'settings?|config(uration)?|options|prefs|preferences|key((re)?bind(ing)?s|config|map)|controls|remaps';
const OWNERS = 'game|user|player|system|global|local|app|input|graphics?|video|audio|sound|display|controller|button';
/** By the whole name, and never by its extension: many a save is a `.cfg` or an `.ini`. */
const SETTINGS_NAME = new RegExp(
  `^((${OWNERS})[ _-]?){0,2}(${KINDS})([ _-]?(data|save|file))?(\\.[a-z]\\w*)?$|^(graphics|video|audio|input)\\.(ini|cfg|json|xml)$|^(设置|設定|配置)(\\.\\w+)?$`,
  'i',
);

const MAY_BE_SETTINGS = new RegExp(`${KINDS}|graphics|video|audio|input|设置|設定|配置`, 'i');

/** A game may put its initials before each name: `SOS_Options.sos`. */
const INITIALS = /^[A-Z]{2,4}_(?=[A-Z][a-z])/;

export function isSettingsPath(path: string, getSlotRoot: (path: string) => string = slotRoot): boolean {
  return MAY_BE_SETTINGS.test(path) && SETTINGS_NAME.test(getBaseName(getSlotRoot(path)).replace(INITIALS, ''));
}

const SHARED_DATA = /(^|[/:])shared\.dat(\.bak\d*)?$/;

/** Beside `user1.dat`, as in Hollow Knight, `shared.dat` is no profile. Elsewhere it may be progress, such as a stash. */
function isSharedProfileData({ names }: Listing, path: string, getSlotRoot: (path: string) => string): boolean {
  if (!SHARED_DATA.test(path) || getSlotRoot(path) !== path) return false;
  const siblingNames = names.get(splitPath(path).place.replace(/\/$/, ''))?.split('/') ?? [];
  return siblingNames.some((name) => NUMBERED_PROFILE.test(name.split('.')[0] ?? ''));
}

/** Whether the folder holds a file under the same name as a folder beside it does, as two worlds do. */
export function resemblesSibling({ files, folders }: Listing, folder: string, inside: readonly string[]): boolean {
  const place = folder.slice(0, folder.length - getBaseName(folder).length);
  // A folder of saves is no world.
  const isSibling = (other: string) => other === place + getBaseName(other) && slotRoot(`${other}/file`) === other;
  const siblings = [...folders.keys()].filter((other) => other !== folder && isSibling(other));
  return inside.some((path) => siblings.some((other) => files.has(other + path.slice(folder.length))));
}

/** Files and folders that are named as settings. The other layouts' settings join them. */
export const settings: Layout = {
  name: 'settings',
  title: msg('Settings only'),
  async find({ listing }, files, known, getSlotRoot = slotRoot) {
    // Deleting the last profile must not regroup the shared data.
    const knownSharedPaths = known.flatMap(({ paths }) => paths).filter((path) => SHARED_DATA.test(path));
    const named = files.filter(
      ({ path }) =>
        isSettingsPath(path, getSlotRoot) ||
        knownSharedPaths.includes(path) ||
        isSharedProfileData(listing, path, getSlotRoot),
    );
    // A game with nothing but its `prefs` keeps its progress there.
    if (listing.files.size === 1 && named[0]?.path === 'prefs') return { slots: [] };
    const paths = named.map(({ path }) => path);
    const roots = new Set(paths.map((path) => getSlotRoot(path)));
    const within = (root: string) => paths.filter((path) => getSlotRoot(path) === root);
    for (const root of roots) {
      if (listing.folders.has(root) && resemblesSibling(listing, root, within(root))) roots.delete(root);
    }
    return { slots: [], settings: named.filter(({ path }) => roots.has(getSlotRoot(path))) };
  },
  pathOf: (_, id, object) => (id === SETTINGS ? object : undefined),
  newIds: async () => [],
};
