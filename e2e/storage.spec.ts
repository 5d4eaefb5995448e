import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSaves } from '../electron/index.ts';
import { Catalog } from '../electron/games/catalog/catalog.ts';
import { writeFiles } from '../electron/games/linked-game/testing/games.ts';
import { Store } from '../electron/store/index.ts';
import { merge, noise, save } from '../electron/store/testing/contents.ts';
import { listFiles, flipByte } from '../electron/store/testing/files.ts';
import { expect, test } from './fixtures.ts';

test('two histories that met are both there, and one click goes over to the other @extended', async ({
  user,
  game,
  folder,
}) => {
  const slot = await game.slot('Voyage', { hero: { place: 'harbour' } });
  const copy = await openSaves(merge(game.root, join(folder, 'Laptop')));
  for (const place of ['reef', 'island']) await game.saves.saveObject(slot, 'hero', { place });
  await copy.saveObject(slot, 'hero', { place: 'lighthouse' });
  await copy.close();
  merge(join(folder, 'Laptop'), game.root);
  await user.addStore(game.root);
  await expect(user.value('place')).toHaveText('lighthouse');
  await user.tab('History');
  await expect(user.versions.filter({ hasText: 'Other copy' })).toHaveCount(2);
  await user.screenshot('histories-met');
  await user.button('Use the other').click();
  await expect(user.button('Use the other')).toBeHidden();
  expect(await game.saves.loadObject(slot, 'hero')).toEqual({ place: 'island' });
});

test('the timeline marks what stays for good, which the budget takes only when asked @extended', async ({
  user,
  folder,
}) => {
  const store = await Store.open(join(folder, 'Long game'), { create: true, compress: true });
  let time = Date.now() - 3 * 86_400_000;
  await store.createSlot(save({ world: noise(90_000) }, { time, details: { name: 'Farm' } }));
  for (const [round, pause] of [1, 1, 1, 1440, 1, 1, 1, 1, 1].entries()) {
    await store.commit(
      '0',
      save({ world: noise(round < 6 ? 90_000 : 20_000, round) }, { time: (time += pause * 60_000) }),
    );
  }
  await user.addStore(store.root);
  await user.tab('History');
  await expect(user.versions.filter({ hasText: 'End of a sitting' })).toHaveText(/#4/);
  await expect(user.versions.filter({ hasText: 'Before a break' })).toHaveText(/#7/);
  await user.screenshot('milestones');

  await user.go('Storage');
  await expect(user.page.getByText(/budget is 2.0 GB. As whole copies, its versions would take 670 KB/)).toBeVisible();
  await user.page.getByLabel('Budget in MB').fill('0.1');
  await user.button('Apply').click();
  await user.button('Thin it…').waitFor();
  await user.screenshot('budget');
  await user.button('Thin it…').click();
  await user.button('Thin for good').click();
  await expect(user.page.getByText('History reached its budget')).toBeVisible();
  expect((await store.diskUse()).history).toBeLessThan(100_000);
  await store.close();
});

test('history is compacted in the window, and a flipped bit in it is repaired there @extended', async ({
  user,
  folder,
  folders,
}) => {
  const saves = writeFiles(join(folder, 'Quarry'), { 'world.sav': noise(20_000, 1) });
  await user.link(saves);
  await user.tab('History');
  writeFiles(saves, { 'world.sav': noise(20_000, 1).fill(7, 9000, 9004) }, Date.now());
  await expect(user.versions).toHaveCount(2);
  await user.go('Storage');
  await user.button('Compact now').click();
  await expect(user.page.getByText('with its parity')).toBeVisible();

  // The shared app also has the histories of other tests' games.
  const { id } = (await new Catalog(join(folders, 'home')).list()).find(({ sources }) => sources?.[0].root === saves);
  flipByte(listFiles(join(folders, 'home/games', id)).find((file) => file.includes('archives')));
  await user.button('Verify').click();
  await user.page.getByText('Nothing is lost').scrollIntoViewIfNeeded();
  await user.screenshot('repairable');
  await user.button('Repair').click();
  await expect(user.page.getByText('1 damaged item was repaired.')).toBeVisible();
  await expect(user.page.getByText('All intact')).toBeVisible();
  await user.screenshot('repaired');
});

test('the limit for all games is set in the window, and one that cannot be met is reported @extended', async ({
  user,
  folder,
  folders,
}) => {
  const saves = writeFiles(join(folder, 'Quarry'), { 'world.sav': noise(20_000, 1) });
  await user.link(saves);
  await user.tab('History');
  writeFiles(saves, { 'world.sav': noise(20_000, 2) }, Date.now());
  await expect(user.versions).toHaveCount(2);
  const readLimits = () => JSON.parse(readFileSync(join(folders, 'home/storage.json'), 'utf8'));
  async function setLimit(gigabytes) {
    await user.page.getByLabel('Limit for all history').fill(gigabytes);
    await user.button('Set the limits').click();
    await expect(user.button('Set the limits')).toBeDisabled();
  }

  await user.go('Storage');
  await expect(user.page.getByLabel('Limit for all history')).toHaveAttribute('placeholder', 'Automatic: 20 GB');
  await setLimit('0.000001');
  expect(readLimits()).toEqual({ format: 1, maxBytes: 1000 });
  const warning = user.page.getByText('over their limit of 1.0 KB');
  await user.button('Compact now').click();
  await expect(warning).toBeVisible();
  await warning.scrollIntoViewIfNeeded();
  await user.screenshot('shared-limits');
  await setLimit('');
  expect(readLimits()).toEqual({ format: 1 });
  await expect(warning).toBeHidden();
});

test("a store's password is set and removed in place @extended", async ({ user, game }) => {
  const slot = await game.slot('Diary', { hero: { gold: 7 } });
  await user.addStore(game.root);
  await expect(user.value('gold')).toHaveText('7');
  await user.go('Storage');
  await user.button('Set a password…').click();
  for (const label of ['New password', 'Once more']) await user.page.getByLabel(label).fill('open sesame');
  await user.screenshot('set-password');
  await user.button('Set the password').click();
  await user.button('Change the password…').waitFor();
  await expect(openSaves(game.root)).rejects.toMatchObject({ code: 'password-required' });
  await user.go('Slots');
  await expect(user.value('gold')).toHaveText('7');

  await user.go('Storage');
  await user.button('Remove…').click();
  await user.button('Remove').click();
  await user.button('Set a password…').waitFor();
  expect(await game.saves.loadObject(slot, 'hero')).toEqual({ gold: 7 });
});
