import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { play } from '../examples/lighthouse/testing/play.ts';
import { checkDefinitions, SaveEvents, StoryState } from '../shared/state/index.ts';
import { expect, test } from './fixtures.ts';

const lines = (user, kind, hasText) => user.page.locator(`.${kind}-line`, { hasText });
const field = (scope, name) => scope.getByLabel(name, { exact: true });
const chosen = (user, status) => field(user.page, status).locator('option:checked');
const choose = (scope, name, label) => field(scope, name).selectOption({ label });
const search = (user, text) => field(user.page, 'Search statuses and triggers').fill(text);

test('a status set in the app takes the example game down its other branch', async ({ user, folder }) => {
  expect(play(folder, 'climb', 'save')).toContain('The door is locked');
  await user.addStore(folder);
  await user.tab('State');
  await expect(lines(user, 'group').first()).toContainText('The tower on the cliff');
  await choose(user.page, 'lighthouse/door', 'open');
  await expect(lines(user, 'status', 'door').locator('.was')).toHaveText('locked');
  await user.screenshot('state');

  await search(user, 'keeper');
  await expect(lines(user, 'reason')).toHaveText(['Waiting for 2 of 2 conditions.']);
  await choose(user.page, 'harbour/keeper', 'fed');
  await expect(lines(user, 'reason')).toHaveText(['Waiting for 1 of 2 conditions.']);
  await expect(field(lines(user, 'condition', 'harbour/keeper'), 'Holds')).toBeVisible();
  await field(user.page, 'The keeper lends her key: On').uncheck();
  await expect(lines(user, 'reason')).toHaveText([/Switched off/]);
  await user.screenshot('state-trigger');
  await user.expectAccessible();
  await user.command('undo');
  await expect(field(user.page, 'The keeper lends her key: On')).toBeChecked();
  await user.command('undo');
  await expect(chosen(user, 'harbour/keeper')).toHaveText('hungry');
  await field(user.page, 'harbour/keeper').press('ArrowDown');
  await expect(chosen(user, 'harbour/keeper')).toHaveText('fed');
  await field(user.page, 'harbour/keeper').press('ArrowUp');
  await expect(lines(user, 'reason')).toHaveText(['Waiting for 2 of 2 conditions.']);
  await field(user.page, 'Run triggers').uncheck();
  await search(user, '');
  await user.save();
  expect(play(folder, 'load 0', 'climb')).toContain('You climb the stairs');

  await user.tab('History');
  await expect(user.changes).toHaveText([/door.*locked.*open/]);
  await user.versions.nth(1).dblclick();
  await user.tab('State');
  await expect(chosen(user, 'lighthouse/door')).toHaveText('locked');
  await expect(field(user.page, 'lighthouse/door')).toBeDisabled();

  await user.go('Story');
  await expect(user.page.getByRole('note')).toContainText("The game's code declares");
  await expect(lines(user, 'trigger').first()).toContainText('The keeper lends her key');
  await expect(user.button('New status')).toBeHidden();
});

test('statuses and triggers made in the app survive renaming and removal, and run in a game @extended', async ({
  user,
  game,
}) => {
  const { page, dialog } = user;
  const storyMenu = (item) =>
    user
      .button('Story actions')
      .click()
      .then(() => user.pick(item));
  await game.slot('Old', { state: { format: 1, statuses: { castle: { gate: 'open' } }, triggers: {} } });
  await user.addStore(game.root);
  await user.go('Story');
  await user.screenshot('story-empty');
  await user.button('New group').click();
  await user.answer('castle');
  await user.button('New status').click();
  await field(dialog, 'Id').fill('gate');
  await field(dialog, 'Values').fill('locked, open, open');
  await expect(dialog.getByRole('alert')).toHaveText('"open" is used twice.');
  await field(dialog, 'Values').fill('locked, open');
  await user.submit();

  await user.button('New trigger').click();
  await choose(dialog, 'Value', 'open');
  await user.button('Call the game').click();
  await field(dialog, 'Name of the call').fill('pay');
  await field(dialog, 'Value to pass').fill('{gold: 5}');
  await user.submit();
  await expect(dialog.getByRole('alert')).toHaveText(['A name cannot be empty.', /not valid/]);
  await user.screenshot('story-trigger');
  await user.expectAccessible();
  await field(dialog, 'Value to pass').fill('{"gold": 5}');
  await user.answer('Reward');

  await lines(user, 'status').dblclick();
  await field(dialog, 'Id').fill('101');
  await field(dialog, 'Values').fill('locked');
  await expect(dialog.getByRole('alert')).toHaveText('It is used by “Reward”.');
  await field(dialog, 'Values').fill('locked\nwide');
  await expect(dialog).toContainText('Slots store it as castle/gate, open.');
  await user.screenshot('story-status');
  await user.submit();
  await expect(lines(user, 'condition')).toContainText('castle/101 is wide');
  await user.screenshot('story');

  await expect(page.getByRole('grid')).toBeFocused();
  await page.keyboard.press('Delete');
  await user.button('Remove with 1 trigger').click();
  await expect(page.locator('.story-line')).toHaveText(['castle']);
  await user.button('Undo', user.toasts).click();
  await expect(lines(user, 'trigger')).toHaveText([/Reward/]);

  const file = join(game.root, '..', 'other.json');
  writeFileSync(file, JSON.stringify({ groups: [{ key: 'harbour', statuses: [] }] }));
  await user.willChoose(file);
  for (const undo of [
    () => user.button('Undo', user.toasts).click(),
    () => storyMenu('Bring back the replaced definitions'),
  ]) {
    await storyMenu('Import a JSON file…');
    await expect(page.locator('.story-line')).toHaveText(['harbour']);
    await undo();
    await expect(lines(user, 'trigger')).toHaveText([/Reward/]);
  }

  await user.command('showSlots');
  await user.tab('State');
  await expect(chosen(user, 'castle/101')).toHaveText('wide');
  await choose(page, 'castle/101', 'locked');
  await expect(lines(user, 'status').locator('.was')).toHaveText('wide');
  await choose(page, 'castle/101', 'wide');
  await expect(page.getByRole('tabpanel').getByRole('note')).toContainText(/Ran “Reward”.*pay\({"gold":5}\)/);
  await expect(field(page, 'Reward: Spent')).toBeChecked();
  await user.screenshot('state-chain');
  await user.command('undo');
  await expect(field(page, 'Reward: Spent')).not.toBeChecked();
  await page.getByLabel('Run triggers').uncheck();
  await choose(page, 'castle/101', 'wide');
  await expect(lines(user, 'reason')).toHaveText([/Holds already/]);
  await user.save();

  const story = new StoryState(checkDefinitions(await game.saves.loadConfig('state')));
  const paid = [];
  story.onCall('pay', (reward) => paid.push(reward));
  story.set('castle', 101, 'wide');
  expect(paid).toEqual([{ gold: 5 }]);
});

test('among thousands of statuses and triggers, strays are found and mended from the keyboard @extended', async ({
  user,
  game,
}) => {
  const { keyboard } = user.page;
  const statuses = Array.from({ length: 3000 }, (_, id) => ({ id, values: ['shut', 'open'], first: 'shut' }));
  const triggers = statuses.map(({ id }) => ({
    name: `Loot ${id}`,
    conditions: [{ group: 'chests', id, is: 'open' }],
    actions: [],
  }));
  await new SaveEvents(game.saves, new StoryState({ groups: [{ key: 'chests', statuses }], triggers })).publish();
  const state = { format: 1, statuses: { chests: { 2999: 'ajar' }, cut: { boss: new Map() } }, triggers: {} };
  const slot = await game.slot('Old', { state });
  await user.addStore(game.root);
  await user.tab('State');
  await expect(user.page.getByRole('grid')).toHaveAttribute('aria-rowcount', '12004');
  expect(await user.page.getByRole('row').count()).toBeLessThan(60);

  await user.button('Show', user.page.getByRole('tabpanel')).click();
  await expect(user.page.getByRole('row')).toHaveText([/chests/, /2999ajar.*Not allowed/, /Outside/, /cut\/boss/]);
  await user.screenshot('state-strays');
  await user.command('find');
  await expect(field(user.page, 'Search statuses and triggers')).toBeFocused();
  for (const key of ['ArrowDown', 'End', 'Delete']) await keyboard.press(key);
  await expect(user.page.getByRole('row')).toHaveCount(2);
  for (const key of ['Enter', 'o']) await keyboard.press(key);
  await expect(user.page.getByRole('tabpanel').getByRole('alert')).toBeHidden();
  await user.save();
  expect((await game.saves.loadObject(slot, 'state')).statuses).toEqual({ chests: { 2999: 'open' }, cut: {} });
});

test('a slot becomes the template, which new slots start from and a reset goes back to @extended', async ({
  user,
  game,
}) => {
  const story = new StoryState({ groups: [{ key: 'castle', statuses: [{ id: 'gate', values: ['locked', 'open'] }] }] });
  story.set('castle', 'gate', 'open');
  await new SaveEvents(game.saves, story).saveAsNew({ name: 'Start' });
  await user.addStore(game.root);
  await user.button('Slot actions').click();
  await user.pick('Use as the template');
  await expect(user.toasts).toContainText('New slots now start as “Start”');
  await user.command('newSlot');
  await expect(user.slots).toHaveCount(2);
  await expect(user.slots.first()).toHaveAttribute('aria-selected', 'true');
  await user.tab('State');
  await expect(chosen(user, 'castle/gate')).toHaveText('open');
  await choose(user.page, 'castle/gate', 'locked');
  await user.save();

  await user.button('Slot actions').click();
  await user.pick('Reset to the template');
  await expect(chosen(user, 'castle/gate')).toHaveText('open');
  await user.button('Undo', user.toasts).click();
  await expect(chosen(user, 'castle/gate')).toHaveText('locked');
  expect((await game.saves.loadObject(1, 'state')).statuses.castle.gate).toBe('locked');

  await user.go('Template');
  await user.tab('State');
  await expect(chosen(user, 'castle/gate')).toHaveText('open');
});
