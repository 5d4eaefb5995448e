import { expect, test } from 'vitest';
import { createComputer } from '../../backup/testing/library.ts';
import { picture } from '../testing/saves.ts';

test.each([
  ['State 1', 'A-2.lst', 'A-1.lst', 'A-1.png'],
  ['State 0', 'A.001', 'A.000', 'A.png'],
  ['State 0', 'A v1.2.state1', 'A v1.2.state', 'A v1.2.state.png'],
  ['State 10', 'A (0A1B2C3D).01.p2s', 'A (0A1B2C3D).10.p2s', 'A (0A1B2C3D).10.p2s.backup'],
  ['State 1', 'GLNE01.s02', 'GLNE01.s01', 'GLNE01.s01.dtm'],
  ['State 0', 'A_1.00_1.ppst', 'A_1.00_0.ppst', 'A_1.00_0.undo.jpg'],
  ['State resume', 'A_1.sav', 'A_resume.sav', 'A_resume.bak'],
  ['State 0', 'A/A_1_1.SAVESTAT.zst', 'A/A_1_0.SAVESTAT.zst', 'A/A_1_0.SAVESTAT.png'],
])("any emulator's files are the slot %s, whose copy is %s", async (name, copyPath, mainPath, companionPath) => {
  const pc = await createComputer();
  pc.write({ [mainPath]: 'state', [companionPath]: picture() });
  const sources = [{ root: pc.home, include: ['A*', 'G*'], identities: ['emulator:lumen:states'] }];
  await pc.catalog.add({ kind: 'linked', name: 'Lantern', sources });
  await pc.withGame('Lantern', async (game) => {
    expect(await game.listSlots()).toMatchObject([{ id: mainPath, name, size: 5 + picture().length }]);
    if (/png|jpg/.test(companionPath)) expect(await game.thumbnail(mainPath)).toBeDefined();
    await game.duplicate(mainPath, {});
  });
  expect(pc.read()[copyPath]).toBe('state');
});
