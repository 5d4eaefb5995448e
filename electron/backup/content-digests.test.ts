import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { computer, pairWith } from './testing/computers.ts';

DEBOUNCE_INTERVALS.debounce = 0;

async function syncWithoutApplying(pc, deck) {
  for (const one of [pc, deck, pc, deck]) await one.sync();
  return [await pc.kinds(), await deck.kinds()];
}

test.each([true, false])(
  'different backup files are no conflict (synced before the next save: %s)',
  async (isSynced) => {
    const { pc, deck, settle } = await pairWith({ 'a.json': '[2]' });
    pc.play({ 'a.json.bak': '[1]' });
    deck.play({ 'a.json.bak': '[0]', 'Backup/a.json': '[0]' });
    if (isSynced) expect(await syncWithoutApplying(pc, deck)).toEqual([[], []]);
    pc.play({ 'a.json': '[3]' });
    expect(await syncWithoutApplying(pc, deck)).toEqual([[], ['newer a.json']]);
    expect([await settle(), deck.files()]).toMatchObject([[], { 'a.json': '[3]', 'a.json.bak': '[1]' }]);
    pc.play({ 'a.json': '[4]' });
    expect(await syncWithoutApplying(pc, deck)).toEqual([[], ['newer a.json']]);
  },
);

test('different backup files do not undo a deletion', async () => {
  const { pc, deck, settle } = await pairWith({ 'a.json': '[2]', 'b.json': '[]' });
  pc.play({ 'a.json.bak': '[1]' });
  deck.play({ 'a.json.bak': '[0]' });
  await settle();
  await pc.with((game) => game.deleteSlot('a.json'));
  expect(await syncWithoutApplying(pc, deck)).toEqual([[], ['deleted a.json']]);
  await deck.answer('theirs');
  expect([await settle(), pc.files(), deck.files()]).toEqual([[], { 'b.json': '[]' }, { 'b.json': '[]' }]);
});

test('equal saves with different backup files are joined at the first sync, and a later conflict is still one', async () => {
  const backup = createTempDirectory();
  const pc = await computer(backup, { 'a.json': '[2]', 'a.json.bak': '[1]' });
  const deck = await computer(backup, { 'a.json': '[2]', 'a.json.bak': '[0]' });
  expect(await syncWithoutApplying(pc, deck)).toEqual([[], []]);
  pc.play({ 'a.json': '[3]' });
  expect(await syncWithoutApplying(pc, deck)).toEqual([[], ['newer a.json']]);
  deck.play({ 'a.json': '[4]' });
  expect(await syncWithoutApplying(pc, deck)).toEqual([['conflict a.json'], ['conflict a.json']]);
});
