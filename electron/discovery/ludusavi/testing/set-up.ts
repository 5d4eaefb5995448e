// A user directory with a Ludusavi configuration, and an empty catalog to import into.
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { formatText } from '../../../../shared/messages/format.ts';
import { createTempDirectory } from '../../../../testing/directories.ts';
import { Catalog } from '../../../games/catalog/catalog.ts';
import { readOverview, snapshotAndCheck } from '../../../games/health/overview.ts';
import { importLudusavi } from '../import.ts';
import { writeConfig } from './backups.ts';

export const [MARCH, APRIL, MAY] = ['03', '04', '05'].map((month) => `2025-${month}-01T10:00:00Z`);
const MANIFEST = {
  Lantern: { files: { '<xdgData>/Lantern/saves': {}, '<winAppData>/Lantern/saves': {} }, steam: { id: 77 } },
};

export function setUp(config = {}) {
  const home = join(createTempDirectory(), 'home');
  const backups = join(home, 'backups');
  const computer = {
    platform: process.platform,
    home,
    env: { XDG_CONFIG_HOME: join(home, '.config'), APPDATA: join(home, '.config') },
  };
  const catalog = new Catalog(join(createTempDirectory(), 'app'));
  mkdirSync(backups, { recursive: true });
  writeConfig(join(home, '.config/ludusavi'), { ...config, backup: { path: '~/backups', ...config.backup } }, MANIFEST);
  const saves = join(home, '.local/share/Lantern/saves');
  const findings = [];
  async function open(name = 'Lantern') {
    const game = await catalog.open(await catalog.find(name));
    onTestFinished(() => game.close());
    return game;
  }
  async function listIssues(name = 'Lantern') {
    const entry = await catalog.find(name);
    findings.push(...(await snapshotAndCheck(catalog, entry)));
    return readOverview(catalog, entry.id).overview.issues;
  }
  async function run(options) {
    const { errors, notes, ...result } = await importLudusavi(catalog, { computer, ...options });
    return { ...result, errors: errors.map((text) => formatText(text)), notes: notes.map((text) => formatText(text)) };
  }
  return { home, backups, computer, catalog, saves, findings, open, listIssues, run, at: (name) => join(saves, name) };
}

export function readTree(directory) {
  const paths = readdirSync(directory, { recursive: true }).filter((path) => statSync(join(directory, path)).isFile());
  return Object.fromEntries(
    paths.map((path) => [path.replaceAll('\\', '/'), readFileSync(join(directory, path), 'latin1')]),
  );
}
