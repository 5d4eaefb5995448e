// electron-builder downloads a tool to make a .deb. dpkg-deb is on every Debian system, and needs no root.
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { project, run } from './run.ts';

const PROGRAM = 'slotkeeper-app';
// On Ubuntu 24.04, `libasound2` alone is also met by an OSS stand-in, with which Electron does not start.
const LIBRARIES =
  'libgtk-3-0, libnss3, libasound2t64 | libasound2, libgbm1, libxss1, libxtst6, libsecret-1-0, xdg-utils';

const desktopEntry = `[Desktop Entry]
Type=Application
Name=${manifest.productName}
Comment=${manifest.description}
Comment[zh_CN]=按时间列出游戏存档，可修改任意数值，且永不丢失
Exec=${PROGRAM}
Icon=${manifest.name}
StartupWMClass=${basename(manifest.desktopName, '.desktop')}
Categories=Utility;
`;

function controlFile(architecture: string, bytes: number): string {
  return `Package: ${manifest.name}
Version: ${manifest.version}
Architecture: ${architecture}
Maintainer: ${manifest.author}
Installed-Size: ${Math.ceil(bytes / 1024)}
Depends: ${LIBRARIES}
Recommends: fonts-noto-cjk
Section: utils
Priority: optional
Description: ${manifest.description}
`;
}

/** Gives everything below `root` the usual modes, whatever the builder's umask, and returns its size. */
function resetModes(root: string): number {
  let bytes = 0;
  for (const entry of ['', ...readdirSync(root, { recursive: true, encoding: 'utf8' })]) {
    const { mode, size } = statSync(join(root, entry));
    chmodSync(join(root, entry), mode & 0o100 ? 0o755 : 0o644);
    bytes += size;
  }
  return bytes;
}

/** Writes the package beside the unpacked app. */
export function buildDeb(unpacked: string, arch: string, compress: boolean): void {
  const architecture = arch === 'x64' ? 'amd64' : arch;
  const file = join(dirname(unpacked), `${manifest.name}_${manifest.version}_${architecture}.deb`);
  const root = mkdtempSync(join(dirname(unpacked), 'deb-'));
  const place = (path: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  const appFolder = `usr/lib/${manifest.name}`;
  cpSync(unpacked, place(appFolder), { recursive: true, dereference: true });
  cpSync(join(project, 'LICENSE'), place(`usr/share/doc/${manifest.name}/copyright`));
  cpSync(join(project, 'build/icon.svg'), place(`usr/share/icons/hicolor/scalable/apps/${manifest.name}.svg`));
  writeFileSync(place(`usr/share/applications/${manifest.desktopName}`), desktopEntry);
  const command = place(`usr/bin/${PROGRAM}`);
  const bytes = resetModes(root);
  symlinkSync(`../lib/${manifest.name}/${PROGRAM}`, command);
  symlinkSync(`../lib/${manifest.name}/resources/command/${manifest.name}`, place(`usr/bin/${manifest.name}`));
  // Chromium's sandbox falls back on this program where user namespaces are restricted, as on Ubuntu 24.04.
  chmodSync(join(root, appFolder, 'chrome-sandbox'), 0o4755);
  writeFileSync(place('DEBIAN/control'), controlFile(architecture, bytes));
  chmodSync(join(root, 'DEBIAN'), 0o755);
  run('dpkg-deb', ['--root-owner-group', compress ? '-Zxz' : '-Znone', '--build', root, file]);
  rmSync(root, { recursive: true });
}
