import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../../testing/directories.ts';
import { copyInto, samples } from '../../../testing/samples.ts';
import { link, listIssues, open } from '../linked-game/testing/games.ts';

const [playthroughs, collection] = ['playthroughs', 'collection'].map((name) => join(samples, '..', name));

// Inscryption loses 69% in one save, and Stardew Valley's indentation comes and goes.
test.skipIf(process.platform === 'win32').each([
  ['inscryption', Infinity],
  ['stardew-valley', 4],
  ['satisfactory', Infinity],
  ['clair-obscur', Infinity],
])(
  'no save of the playthrough %s raises an issue',
  { tags: 'real-saves', timeout: 60_000 },
  async (name, saveCount) => {
    const [steps, directory] = [createTempDirectory(), join(createTempDirectory(), name)];
    execFileSync('tar', ['-xf', join(playthroughs, `${name}.tar.xz`), '-C', steps]);
    mkdirSync(directory);
    const { game } = await open(directory);
    for (const step of readdirSync(steps).sort().slice(0, saveCount)) {
      cpSync(join(steps, step), directory, { recursive: true });
      expect([step, (await game.snapshot()).length, await listIssues(game)]).toEqual([step, 1, []]);
    }
  },
);

test('no game of the collection has an issue', { tags: 'real-saves', timeout: 60_000 }, async () => {
  for (const entry of readdirSync(collection, { withFileTypes: true }).filter((one) => one.isDirectory())) {
    const { game } = await link(copyInto(createTempDirectory(), join(collection, entry.name)));
    expect([entry.name, await listIssues(game)]).toEqual([entry.name, []]);
  }
});
