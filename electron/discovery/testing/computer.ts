import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const STEAM = '.local/share/Steam';
export const protonUser = (id, steam = STEAM) => `${steam}/steamapps/compatdata/${id}/pfx/drive_c/users/steamuser`;

/** Writes files by their paths in `home`. A value that is no text or bytes is written as JSON. */
export function put(home, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    const plain = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(home, path), plain ? content : JSON.stringify(content));
  }
}

export function appManifest(id, name, folder = name) {
  return `"AppState"\n{\n\t"appid"\t\t"${id}"\n\t"name"\t\t${JSON.stringify(name)}\n\t"installdir"\t\t"${folder}"\n}\n`;
}

/** What makes a process take `home` for the user's folder, and never reach the real list of games. */
export function homeEnv(home, manifestUrl = 'about:blank') {
  return {
    HOME: home,
    USERPROFILE: home,
    APPDATA: join(home, 'AppData/Roaming'),
    LOCALAPPDATA: join(home, 'AppData/Local'),
    XDG_CONFIG_HOME: join(home, '.config'),
    XDG_DATA_HOME: join(home, '.local/share'),
    WINEPREFIX: join(home, '.wine'),
    SLOTKEEPER_MANIFEST_URL: manifestUrl,
  };
}
