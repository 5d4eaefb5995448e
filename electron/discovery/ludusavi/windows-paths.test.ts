// The one test of the import that also runs on Windows.
import { expect, test } from 'vitest';
import { put } from '../testing/computer.ts';
import { writeBackups } from './testing/backups.ts';
import { MARCH, readTree, setUp } from './testing/set-up.ts';

test("restores a custom game's zipped backup to its native path, except for an excluded directory", async () => {
  const { backups, saves, at, open, run } = setUp({
    customGames: [{ name: 'Lantern', files: ['~\\.local\\share\\Lantern\\saves'] }],
    backup: { filter: { ignoredPaths: ['~\\.local\\share\\Lantern\\saves\\mods'] } },
  });
  put(saves, { '存档.sav': 'new', 'mods/a.dat': 'mod' });
  writeBackups(backups, 'Lantern', [{ when: MARCH, isZipped: true, files: { [at('存档.sav')]: 'old' } }]);
  expect(await run()).toMatchObject({ games: [{ backupCount: 1, hasSaves: true }], errors: [], notes: [] });
  await (await open()).timeline.restore({ time: Date.parse(MARCH) });
  expect(readTree(saves)).toEqual({ '存档.sav': 'old', 'mods/a.dat': 'mod' });
});
