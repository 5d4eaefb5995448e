import { execFileSync, execSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { build } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { project, typeErrors } from './typescript.ts';

const INSTALL_TIME = 600_000;

const program = `
import { readFileSync } from 'node:fs';
import { openSaves, SlotkeeperError } from 'slotkeeper';
import { SaveEvents, StoryState } from 'slotkeeper/state';
import { openTable } from 'slotkeeper/tables';
import type { ItemsRow } from './items.table.js';

const story = new StoryState({ groups: [{ key: 'castle', statuses: [{ id: 'gate', values: ['locked', 'open'] }] }] });
const saves = await openSaves('saves');
story.set('castle', 'gate', 'open');
await new SaveEvents(saves, story).saveAsNew({ name: 'Chapter 1' });
console.log(openTable<ItemsRow>(readFileSync('items.table')).get(1001)?.name.toUpperCase());
await saves.close();
try {
  // @ts-expect-error: the types must have come along.
  story.set('castle', 'gaet', 'open');
} catch (error) {
  console.log(error instanceof SlotkeeperError);
}`;

const page = `
import { StoryState } from 'slotkeeper/state';
import { openTable } from 'slotkeeper/tables';

const story = new StoryState({ groups: [{ key: 'castle', statuses: [{ id: 'gate', values: ['open'], first: 'open' }] }] });
shown.push(story.get('castle', 'gate'), openTable(Uint8Array.from(table)).get(1001).name);`;

let scratch;
let source;

// npm and npx are batch files on Windows, which only a shell can start.
const shell = (cwd, command) => execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe' });
const run = (cwd, file, ...args) => execFileSync(file, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** A repository of the files as they are now, so that uncommitted work is tested and the checkout is left alone. */
beforeAll(() => {
  scratch = mkdtempSync(join(tmpdir(), 'slotkeeper-package-'));
  source = join(scratch, 'source');
  for (const file of run(project, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0')) {
    if (file && existsSync(join(project, file))) cpSync(join(project, file), join(source, file));
  }
  shell(source, 'git init -q && git add -A');
  shell(source, 'git -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit -qm Test');
}, INSTALL_TIME);

afterAll(() => rmSync(scratch, { recursive: true, force: true }), INSTALL_TIME);

function install(from) {
  const game = mkdtempSync(join(scratch, 'game-'));
  writeFileSync(join(game, 'package.json'), '{ "private": true, "type": "module" }');
  shell(game, `npm install --prefer-offline --no-audit --no-fund "${from}"`);
  writeFileSync(join(game, 'items.csv'), 'id,name\n1001,Iron sword\n');
  shell(game, 'npx --no slotkeeper table build items.csv --out items.table');
  return game;
}

/** The names of all packages in a game, and the content of each file of ours. */
function installed(game) {
  const { packages } = JSON.parse(readFileSync(join(game, 'package-lock.json'), 'utf8'));
  const ours = join(game, 'node_modules/slotkeeper');
  const files = readdirSync(ours, { recursive: true }).filter((file) => statSync(join(ours, file)).isFile());
  const contents = Object.fromEntries(files.map((file) => [file, readFileSync(join(ours, file), 'utf8')]));
  return { packages: Object.keys(packages), contents };
}

describe('installed from npm pack', () => {
  let game;

  beforeAll(() => {
    symlinkSync(join(project, 'node_modules'), join(source, 'node_modules'), 'junction');
    // As in a checkout where the app was built. npm packs `main` whatever `files` says, unless it starts with ".//".
    mkdirSync(join(source, 'out/main'), { recursive: true });
    writeFileSync(join(source, 'out/main/index.cjs'), '');
    game = install(join(source, shell(source, 'npm pack --silent').trim().split('\n').at(-1)));
  }, INSTALL_TIME);

  test('a typed game saves through the library, and the command reads its save', () => {
    writeFileSync(join(game, 'game.ts'), program);
    expect(typeErrors(game, ['game.ts'], { noEmit: false })).toBe('');
    expect(run(game, process.execPath, 'game.js')).toBe('IRON SWORD\ntrue\n');
    const gate = shell(game, 'npx --no slotkeeper get saves 0 /state/statuses/castle/gate --json');
    expect(JSON.parse(gate)).toBe('open');
  });

  test(
    'its types resolve under moduleResolution "node", and a thumbnail makes a Blob',
    { timeout: INSTALL_TIME },
    () => {
      const entries = ['browser', 'renderer', 'electron', 'state', 'tables'];
      const uses = `${entries.map((entry) => `export * as ${entry} from 'slotkeeper/${entry}';`).join('\n')}
      import type { Saves } from 'slotkeeper';
      export const picture = async (saves: Saves) => new Blob([(await saves.loadThumbnail('quicksave'))!]);`;
      writeFileSync(join(game, 'old.ts'), uses);
      // TypeScript 7 no longer has that setting.
      const compiler = mkdtempSync(join(scratch, 'compiler-'));
      shell(compiler, 'npm install --prefix . --prefer-offline --no-audit --no-fund typescript@5.9');
      const flags = ['--noEmit', '--strict', '--target', 'es2022', '--module', 'es2022', '--moduleResolution', 'node'];
      const { stdout } = spawnSync(
        process.execPath,
        [join(compiler, 'node_modules/typescript/bin/tsc'), ...flags, 'old.ts'],
        { cwd: game },
      );
      expect(String(stdout)).toBe('');
    },
  );

  test('CommonJS can require it', () => {
    expect(run(game, process.execPath, '-p', 'typeof require("slotkeeper").openSaves')).toBe('function\n');
  });

  test('state and tables bundle for a browser, and run without Node.js or eval', async () => {
    writeFileSync(join(game, 'page.js'), page);
    const lib = { entry: 'page.js', formats: ['iife'], name: 'game' };
    const [{ output }] = await build({
      root: game,
      configFile: false,
      logLevel: 'error',
      build: { lib, write: false },
    });
    const globals = { shown: [], table: readFileSync(join(game, 'items.table')), TextDecoder, TextEncoder };
    runInNewContext(output[0].code, globals, { contextCodeGeneration: { strings: false } });
    expect(globals.shown).toEqual(['open', 'Iron sword']);
  });

  test('it brings no Electron, no React, and none of the app or the tests', () => {
    const { packages, contents } = installed(game);
    expect(packages.filter((name) => /electron|react/.test(name))).toEqual([]);
    expect(
      Object.keys(contents).filter((file) => /\b(out|app|renderer(?!\.)|test|testing|fixtures)\b/.test(file)),
    ).toEqual([]);
  });

  test('it installs at most 8 packages and 10 MB', () => {
    const directory = join(game, 'node_modules');
    // The lock file also lists the optional packages of other platforms.
    const packages = installed(game).packages.filter((path) => path && existsSync(join(game, path)));
    const paths = readdirSync(directory, { recursive: true });
    const byteCount = paths.reduce((sum, path) => sum + lstatSync(join(directory, path)).size, 0);
    console.log(`A game installs ${packages.length} packages and ${(byteCount / 1e6).toFixed(1)} MB.`);
    expect(packages).toContain('node_modules/cbor-x');
    expect(packages.length, 'Bundled packages belong in devDependencies.').toBeLessThanOrEqual(8);
    expect(byteCount).toBeLessThanOrEqual(10_000_000);
  });

  test('the command edits a database, which needs the bundled SQLite', () => {
    cpSync(join(project, 'electron/formats/sqlite/fixtures/save.db'), join(game, 'linked/save1.db'));
    const env = { ...process.env, SLOTKEEPER_HOME: join(game, 'home') };
    const runCommand = (args) => execSync(`npx --no slotkeeper ${args}`, { cwd: game, env, encoding: 'utf8' });
    runCommand('set linked save1.db /save1.db/player/0/gold 77');
    expect(runCommand('get linked save1.db /save1.db/player/0/gold')).toBe('77\n');
  });

  test('a git URL installs the same files and packages, and its command runs', { timeout: INSTALL_TIME }, () => {
    expect(installed(install(`git+${pathToFileURL(source)}`))).toEqual(installed(game));
  });
});
