// Makes up a player's computer from a manifest. It reads the manifest its own way, so as to check the scan's.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { load } from 'js-yaml';
import { samples } from '../../../testing/samples.ts';
import { appManifest, protonUser, put, STEAM } from './computer.ts';

export const sampleManifest = join(samples, '../games/manifest/ludusavi-pruned.yaml.gz');
export const hasSampleManifest = existsSync(sampleManifest);
export const readSampleManifest = () => load(gunzipSync(readFileSync(sampleManifest)).toString());

const IN_PREFIX = {
  '<home>': '',
  '<winAppData>': '/AppData/Roaming',
  '<winLocalAppData>': '/AppData/Local',
  '<winDocuments>': '/Documents',
};
const NATIVE = { '<home>': '.', '<xdgConfig>': '.config', '<xdgData>': '.local/share' };

/** Paths of files that the pattern matches. */
function filesFor(pattern, slots) {
  const path = pattern.replaceAll('<storeUserId>', '76561198000000001').replaceAll('**/', '');
  const last = path.split('/').at(-1);
  const each = (make) => Array.from({ length: slots }, (_, slot) => make(slot + 1));
  if (last.includes('*')) return each((slot) => path.replaceAll('*', `slot${slot}`));
  const plain = path.replaceAll('*', 'main');
  return /.\.\w{1,8}$/.test(last) ? [plain] : each((slot) => `${plain}/slot${slot}.json`);
}

/** Plants `count` games, spread over the manifest: every second one under Proton. Gives each title's files. */
export function plantGames(home, manifest, count, slots = 3) {
  const planted = new Map();
  const entries = Object.entries(manifest).filter(([, game]) => game.steam?.id && game.files);
  const stride = Math.max(1, Math.floor(entries.length / count / 2));
  for (let at = 0; planted.size < count && at < entries.length; at++) {
    const [title, { steam, files }] = entries[at];
    const proton = planted.size % 2 === 1;
    const folder = title.replace(/[^\w ]/g, '').trim() || String(steam.id);
    const placeOf = (name) =>
      name === '<base>'
        ? `${STEAM}/steamapps/common/${folder}`
        : proton
          ? name in IN_PREFIX && protonUser(steam.id) + IN_PREFIX[name]
          : NATIVE[name];
    const pattern = Object.keys(files).find(
      (path) =>
        /^<\w+>\/[^?[\]]+$/.test(path) &&
        !/\.(log|txt|bak|tmp|cache|dll|exe)$|\.\./i.test(path) &&
        placeOf(path.split('/')[0]) &&
        (files[path]?.when ?? [{}]).some(({ os }) => !os || os === (proton ? 'windows' : 'linux')),
    );
    if (!pattern) continue;
    const paths = filesFor(pattern.replace(/^<\w+>/, placeOf), slots);
    put(home, {
      ...Object.fromEntries(paths.map((path, slot) => [path, { slot, gold: 100, log: 'x'.repeat(2000) }])),
      [`${STEAM}/steamapps/appmanifest_${steam.id}.acf`]: appManifest(steam.id, title, folder),
      [`${STEAM}/steamapps/common/${folder}/game.pak`]: 'program',
    });
    // A real prefix has these, and a thousand files of Windows' own.
    for (const usual of proton ? ['AppData/Local/Microsoft', 'AppData/LocalLow', 'AppData/Roaming/Microsoft'] : []) {
      put(home, { [`${protonUser(steam.id)}/${usual}/desktop.ini`]: '' });
    }
    planted.set(
      title,
      paths.map((path) => join(home, path)),
    );
    at += stride - 1;
  }
  return planted;
}
