// Wraps the built app in this platform's installers. --quick makes only an uncompressed .deb, for the tests.
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { Arch, archFromString, build, Platform, type Configuration } from 'electron-builder';
import { LANGUAGE_TAGS } from '../shared/messages/languages.ts';
import { buildDeb } from './deb.ts';
import { isInstalled, project } from './run.ts';
import { announceRuntime } from './runtime.ts';

const { values } = parseArgs({
  options: { quick: { type: 'boolean', default: false }, out: { type: 'string', default: 'release' } },
});
const { assembled } = announceRuntime();
let unpacked = '';

const config: Configuration = {
  extends: join(project, 'electron-builder.yml'),
  directories: { output: resolve(project, values.out) },
  files: [
    'package.json',
    { from: process.env.SLOTKEEPER_OUT ?? 'out', to: 'out', filter: '{main,preload,renderer}/**' },
  ],
  electronLanguages: LANGUAGE_TAGS,
  // The app is bundled, so false tells electron-builder to leave node_modules out.
  beforeBuild: () => false,
  afterPack({ appOutDir }) {
    unpacked = appOutDir;
    rmSync(join(appOutDir, 'resources/default_app.asar'), { force: true });
  },
  ...(assembled && { electronDist: assembled.dist, electronVersion: assembled.version }),
};

if (process.platform === 'linux') {
  const arch = assembled ? Arch.x64 : archFromString(process.arch);
  if (assembled) console.error("An AppImage needs electron-builder's downloads, so only the .deb is built.");
  const targets = Platform.LINUX.createTarget(assembled || values.quick ? 'dir' : null, arch);
  await build({ projectDir: project, config, targets, publish: 'never' });
  if (isInstalled('dpkg-deb')) buildDeb(unpacked, Arch[arch], !values.quick);
  else console.error('No .deb is built, because dpkg-deb is not installed.');
} else {
  await build({ projectDir: project, config, publish: 'never' });
}
