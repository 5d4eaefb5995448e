import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../electron/games/linked-game/testing/games.ts';
import { createTempDirectory } from './directories.ts';

const projectDirectory = join(import.meta.dirname, '..');

const FORBIDDEN_IMPORTS = [
  ['shared/values', '../saves/store.ts'],
  ['shared/saves', '../state/index.ts'],
  ['shared/state', '../../browser/index.ts'],
  ['shared/ipc', 'node:fs'],
  ['browser', '../electron/index.ts'],
  ['renderer/app', '../../electron/index.ts'],
  ['electron/filesystem', '../formats/index.ts'],
  ['electron/store', '../formats/index.ts'],
  ['electron/wrappers', '../formats/index.ts'],
  ['electron/formats/json', '../../engines/index.ts'],
  ['electron/engines', './unity/index.ts'],
  ['electron/engines/godot', '../unity/index.ts'],
  ['electron/engines/unity', '../../games/game.ts'],
  ['electron/games', '../engines/unity/index.ts'],
  ['electron/games/linked-game', '../../backup/index.ts'],
  ['electron/discovery', '../backup/index.ts'],
  ['electron/backup', '../runtime/index.ts'],
  ['electron/service', 'electron'],
  ['electron/cli', '../service/service.ts'],
  ['electron/app', '../engines/unity/index.ts'],
  ['electron/unlisted', '../filesystem/disk.ts'],
];

/** The files among `files` that the project's linter reports under `rule`. */
function lintFiles(files, rule) {
  const root = createTempDirectory();
  for (const path of ['.oxlintrc.json', 'scripts/lint-imports.js', 'package.json']) {
    cpSync(join(projectDirectory, path), join(root, path));
  }
  writeFiles(root, files);
  const linter = join(projectDirectory, 'node_modules/oxlint/bin/oxlint');
  const { stdout } = spawnSync(process.execPath, [linter, '-f', 'unix'], { cwd: root, encoding: 'utf8' });
  const lines = stdout.replaceAll('\\', '/').split('\n');
  return lines.flatMap((line) => (line.includes(rule) ? line.split(':')[0] : [])).sort();
}

test('the linter rejects each import against the layout, also of a type', () => {
  const files = Object.fromEntries(
    FORBIDDEN_IMPORTS.flatMap(([directory, specifier]) => [
      [`${directory}/value.ts`, `export * from '${specifier}';\n`],
      [`${directory}/type.ts`, `export type { Sample } from '${specifier}';\n`],
    ]),
  );
  const allowed = { 'electron/runtime/allowed.ts': "export * from '../backup/index.ts';\n" };
  expect(lintFiles({ ...files, ...allowed }, 'slotkeeper(layout)')).toEqual(Object.keys(files).sort());
});

test('the linter rejects a cycle of types', () => {
  const files = {
    'shared/first.ts': "import type { Second } from './second.ts';\nexport type First = Second[];\n",
    'shared/second.ts': "import type { First } from './first.ts';\nexport type Second = { first: First };\n",
  };
  expect(lintFiles(files, 'no-cycle')).toEqual(Object.keys(files));
});
