import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';

const electron = join(import.meta.dirname, '..');

/** The project's modules that load with `file`, and not later on demand. */
function loadedWith(file, loaded = new Set([file])) {
  for (const [, path] of readFileSync(file, 'utf8').matchAll(/^(?:import|export) (?!type )[^;]*?'(\.[^']*)';/gm)) {
    const next = join(dirname(file), path);
    if (!loaded.has(next)) loadedWith(next, loaded.add(next));
  }
  return [...loaded].map((path) => relative(electron, path).replaceAll('\\', '/'));
}

test("a game's library loads no format and no wrapper", () => {
  const loaded = loadedWith(join(electron, 'index.ts'));
  expect(loaded).toContain('store/index.ts');
  expect(loaded.filter((path) => /^(formats|wrappers)\//.test(path))).toEqual([]);
});

test('the command line starts without the list of formats', () => {
  const loaded = loadedWith(join(electron, 'cli/slot-commands.ts'));
  expect(loaded).toContain('games/store-game/store-game.ts');
  expect(loaded).not.toContain('formats/list.ts');
});
