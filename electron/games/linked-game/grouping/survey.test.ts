import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as correct from '../../../../shared/corrections.ts';
import { SaveDirectory } from '../scan/save-directory.ts';
import { readFiles, createDirectoryWith, listSlotIds, link } from '../testing/games.ts';
import { previewSources } from './preview.ts';
import { listSlotPaths, surveyDirectory } from './survey.ts';

const places = ['', '', '', 'saves/', 'Temp/', 'w1/', 'w2/', 'w1/deep/', 'config/', 'saveData/1/'];
const names =
  `a.dat a.png a_old.dat a.dat.old s1.sav s2.sav s1.json s2.png meta1.json meta2.json s1_thumb.jpg x.db x.db-wal
  options.txt level.dat session.lock 1-1-LT1.save persistent file0 undertale.ini Save01.rvdata2 run.log`.split(/\s+/);

const path = fc.tuple(fc.constantFrom(...places), fc.constantFrom(...names)).map((parts) => parts.join(''));
const step = fc.tuple(fc.constantFrom('join', 'join', 'split', 'leaveOut', 'takeIn'), fc.nat(), fc.nat());
const folders = [fc.uniqueArray(path, { minLength: 2, maxLength: 12 }), fc.array(step, { maxLength: 3 })];

/** A folder of these files, and what a user who takes these steps in the preview has made of it. */
async function corrected(paths, steps) {
  const folder = createDirectoryWith(Object.fromEntries(paths.map((one) => [one, `in ${one}`])));
  let corrections = correct.NO_CORRECTIONS;
  for (const [action, first, second] of steps) {
    const { slots, ignored } = await previewSources([{ name: '', root: folder }], { corrections });
    const [a, b] = [first, second].map((at) => slots[at % slots.length]);
    if (action === 'takeIn' && ignored[0])
      corrections = correct.includePath(corrections, ignored[first % ignored.length].path);
    if (action === 'join' && a !== b) corrections = correct.joinSlots(corrections, a.id, [b]);
    if (action === 'split' && a) corrections = correct.splitSlot(corrections, a);
    if (action === 'leaveOut' && a)
      corrections = correct.leaveOut(corrections, [a.parts[second % a.parts.length].path]);
  }
  return { folder, corrections };
}

test(
  'every file is in one slot, where a restore would put it, or is named as left out',
  () =>
    fc.assert(
      fc.asyncProperty(...folders, async (paths, steps) => {
        const { folder: root, corrections } = await corrected(paths, steps);
        const { folder, slots, ignored } = await surveyDirectory(
          await new SaveDirectory(root, { corrections }).relisted(),
        );
        const leftOut = paths.filter((one) => ignored.some(({ path: outer }) => correct.isWithin(one, outer)));
        expect([...[...slots.values()].flatMap(listSlotPaths), ...leftOut].sort()).toEqual(paths.toSorted());
        for (const { id, layout, files } of slots.values()) {
          for (const [name, file] of files) expect(layout.pathOf(folder, id, name)).toBe(file.path);
        }
      }),
      { numRuns: Number(process.env.SLOTKEEPER_RUNS ?? 150) },
    ),
  400_000,
);

test(
  'a copy is one more slot with the same files, and changes no other',
  () =>
    fc.assert(
      fc.asyncProperty(...folders, fc.nat(), async (paths, steps, pick) => {
        const { folder, corrections } = await corrected(paths, steps);
        const { game } = await link(folder, { corrections });
        const [ids, before] = [await listSlotIds(game), readFiles(folder)];
        const id = ids[pick % ids.length];
        fc.pre(id !== undefined && id !== 'level.dat');
        const copy = await game.duplicate(id, {});
        const contents = async (slot) =>
          [...(await game.read(slot)).objects.values()].map(({ digest }) => digest).sort();
        expect(await listSlotIds(game)).toEqual([...ids, copy].sort());
        expect(await contents(copy)).toEqual(await contents(id));
        expect(readFiles(folder)).toMatchObject(before);
        expect(await game.snapshot()).toEqual([]);
      }),
      { numRuns: Number(process.env.SLOTKEEPER_RUNS ?? 25), endOnFailure: true },
    ),
  400_000,
);

test('a copy gets a folder of its own for a joined one that would otherwise hold slots', async () => {
  const folder = createDirectoryWith({ 'hero1.dat': 'hero', 'saves/level.dat': 'world', 'saves/session.lock': 'lock' });
  const corrections = correct.joinSlots(correct.NO_CORRECTIONS, 'hero1.dat', [{ id: 'saves', paths: ['saves'] }]);
  const { game } = await link(folder, { corrections });
  const before = readFiles(folder);
  expect(await game.duplicate('hero1.dat', {})).toBe('hero2.dat');
  const added = Object.keys(readFiles(folder)).filter((one) => !(one in before));
  expect(added.sort()).toEqual(['hero2.dat', 'saves (2)/level.dat', 'saves (2)/session.lock']);
  expect([await listSlotIds(game), await game.snapshot()]).toEqual([['hero1.dat', 'hero2.dat'], []]);
});
