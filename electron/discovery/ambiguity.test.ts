// A manifest is not trusted.
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { STEAM } from './testing/computer.ts';
import { computerWith, saves } from './testing/scanned.ts';

const onWindows = process.platform === 'win32';

test.each([
  ['<home>', 'shared-folder'],
  ['<home>/**/*.txt', 'shared-folder'],
  ['<home>/Docu*', 'shared-folder'],
  ['<winDocuments>/*.txt', 'shared-folder'],
  ['<xdgData>/x/../..', 'shared-folder'],
  ['<home>/Pictures', 'shared-folder'],
  ['<home>/.ssh', 'private'],
  ['<home>/.netrc', 'private'],
  ['<xdgConfig>/Slotkeeper', 'private'],
  ['<base>', 'installed-game'],
  ['<base>/*.*', 'installed-game'],
  ['<base>/bin', 'installed-game'],
  ['<base>/..', 'shared-folder'],
  ['<base>/../../../../../..', 'shared-folder'],
  ['<root>/steamapps/common/Wide', 'installed-game'],
])('%s is questioned', async (path, doubt) => {
  const { doubts } = computerWith(
    { Wide: saves(path) },
    {
      'Documents/letter.txt': 'x',
      'Pictures/me.png': 'x',
      '.ssh/id': 'x',
      '.netrc': 'x',
      [`${STEAM}/steamapps/common/Wide/data.pak`]: 'x',
      [`${STEAM}/steamapps/common/Wide/bin/game.exe`]: 'x',
      [`${STEAM}/steamapps/common/Wide/bin/levels.bin`]: 'x',
    },
  );
  expect(await doubts()).toEqual({ Wide: doubt });
});

test.skipIf(onWindows)(
  'a link to the home folder is questioned, and the rest of the game is still offered',
  async () => {
    const { home, scan } = computerWith(
      { A: saves('<xdgData>/A/all', '<xdgData>/A/saves') },
      { '.local/share/A/saves/1': 'x' },
    );
    symlinkSync(home, join(home, '.local/share/A/all'));
    const found = (await scan()).found.map(({ doubt, folders }) => [folders[0], doubt]);
    expect(Object.fromEntries(found)).toEqual({
      [home]: 'shared-folder',
      [join(home, '.local/share/A/saves')]: undefined,
    });
  },
);

test('of two titles with the same files, the installed one is meant', async () => {
  const { doubts } = computerWith(
    { Demo: saves('<xdgData>/A'), 'Full game': saves('<xdgData>/A') },
    { '.local/share/A/1': 'x', [`${STEAM}/steamapps/common/Full Game/a`]: 'x' },
  );
  expect(await doubts()).toEqual({ Demo: 'same-files', 'Full game': undefined });
});

test('a manifest that is broken, or repeats itself without end, is refused by name', async () => {
  const { home, scan } = computerWith({ A: saves('<xdgData>/A') });
  const manifest = join(home, 'list.yaml');
  writeFileSync(manifest, 'A:\n  files:\n bad: [');
  await expect(scan({ manifest })).rejects.toThrow(/list\.yaml: This is no list.*\(3:/);
  const names = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join('');
  writeFileSync(
    manifest,
    `A: &a {id: {steamExtra: [${names(3000, () => 'x,')}]}}\n${names(3000, (n) => `g${n}: *a\n`)}`,
  );
  await expect(scan({ manifest })).rejects.toThrow('too many entries');
});
