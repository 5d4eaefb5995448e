import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';

test('money is chosen, set, pinned and shared from the overview @extended', async ({ user, folder }, testInfo) => {
  const saveFile = join(folder, 'save1.json');
  writeFileSync(saveFile, '{"gold": 120, "coins": 3, "playTime": 3720.5, "currentScene": "Harbour", "lives": 2}');
  await user.link(folder);
  await expect(user.slots.first()).toContainText('1 h 2 min');
  await expect(user.slots.first()).toContainText('Harbour');
  await user.slots.first().click();

  const getCard = (id) => user.page.locator(`.field-card[data-field=${id}]`);
  await expect(getCard('location')).toContainText('currentScene');
  await user.button('Choose the value…').click();
  await user.pick('120 · gold');
  await user.button('Edit Money: 120').click();
  await getCard('money').getByRole('textbox').fill('950');
  await user.page.keyboard.press('Enter');
  await expect(user.value('gold')).toHaveText('950');
  await user.save();
  expect(readFileSync(saveFile, 'utf8')).toContain('"gold": 950,');

  await user.rowMenu('lives', 'Pin to the overview…');
  await user.submit();
  await expect(getCard('lives')).toContainText('2');
  await user.screenshot('overview');
  await user.expectAccessible();

  const profileFile = testInfo.outputPath('shared.yaml');
  await user.willChoose(profileFile);
  const gameLine = user.page.locator('.game-line[data-open] .place');
  await gameLine.click({ button: 'right' });
  await user.pick('Save as a profile…');
  await expect(user.toasts).toContainText('Exported shared.yaml.');
  await user.button('Actions for lives').click();
  await user.pick('Unpin');
  await expect(getCard('lives')).toBeHidden();

  await gameLine.click({ button: 'right' });
  await user.pick('Import a profile…');
  await expect(getCard('lives')).toContainText('2');

  await gameLine.click({ button: 'right' });
  await user.pick('Remove a profile…');
  await user.submit();
  await expect(getCard('lives')).toBeHidden();
  await user.button('Undo', user.toasts).click();
  await expect(getCard('lives')).toContainText('2');
});

test('a narrow window fits the overview, asks before a huge number, and searches other slots @extended', async ({
  user,
  folder,
}) => {
  const longKey = 'numberOfLanternsLitInTheHarbourDistrict';
  const createSave = (item) =>
    JSON.stringify({
      playerData: {
        currentGold: 120,
        playerLevel: 7,
        totalPlayTime: 3720.5,
        currentScene: 'The Old Harbour Lighthouse',
      },
      [longKey]: 3,
      item,
    });
  writeFileSync(join(folder, 'save1.json'), createSave('rope'));
  writeFileSync(join(folder, 'save2.json'), createSave('amulet'));
  await user.link(folder);
  const size = await user.page.evaluate(() => [innerWidth, innerHeight]);
  await user.resize(1000, 640);
  await user.slots.filter({ hasText: 'save1' }).click();
  await expect(user.page.locator('.field-card')).toHaveCount(4);
  const getOverflow = (locator) => locator.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth);
  await user.screenshot('overview-narrow');
  expect(await getOverflow(user.page.locator('.slot-overview'))).toBe(0);
  await user.resize(...size);
  expect(await getOverflow(user.row(longKey).getByText(longKey))).toBe(0);

  await user.button('Edit Money: 120').click();
  await user.page.locator('.field-card').getByRole('textbox').fill('9999999999');
  await user.page.keyboard.press('Enter');
  await expect(user.dialog).toContainText('The game may reject this number');
  await expect(user.page.locator('.save-bar')).toBeHidden();
  await user.button('Use it anyway').click();
  await user.save();
  expect(readFileSync(join(folder, 'save1.json'), 'utf8')).toContain('"currentGold":9999999999,');

  await user.page.getByRole('tabpanel').getByRole('searchbox').fill('amulet');
  await user.button('Search the other slots').click();
  await user.page.getByRole('button', { name: /save2.*: 1 result/ }).click();
  await expect(user.rows.filter({ hasText: 'amulet' })).toHaveCount(1);
  await user.search('');
});

test('money under an unknown key is picked from the plausible numbers @extended', async ({ user, folder }) => {
  writeFileSync(join(folder, 'save1.json'), '{"day": 12, "ecu": 350, "seals": 2}');
  await user.link(folder);
  await user.slots.first().click();
  await user.button('Money: choose…').click();
  await user.pick('350 · ecu');
  await expect(user.button('Edit Money: 350')).toBeVisible();
  await expect(user.button('Money: choose…')).toBeHidden();

  await user.button('Actions for Money').click();
  await user.pick('Unpin');
  writeFileSync(join(folder, 'save1.json'), '{"day": 13, "ecu": 360, "gold": 7}');
  await expect(user.button('Edit Money: 7')).toBeVisible();
  await user.button('Actions for Money').click();
  await user.page.getByRole('menuitem', { name: 'Choose another number…' }).click();
  await user.pick('360 · ecu');
  await expect(user.button('Edit Money: 360')).toBeVisible();

  // The pin finds nothing in this slot, which has the game's own binary format.
  const createBinary = (gold) =>
    Buffer.from(`\x01\x04days\x0c\0\0\0\x04gold${gold}\0\0\0\x05kills\x03\0\0\0`, 'latin1');
  writeFileSync(join(folder, 'save2.dat'), createBinary('\x96'));
  await user.slots.filter({ hasText: 'save2' }).click();
  await user.button('Choose the value…').click();
  await expect(user.page.getByRole('menuitem', { name: '150 · gold' })).toContainText('gold › +0:int32');
  await user.pick('150 · gold');
  await user.button('Edit Money: 150').click();
  await user.page.locator('.field-card').getByRole('textbox').fill('200');
  await user.page.keyboard.press('Enter');
  await user.screenshot('overview-binary');
  await user.save();
  expect(readFileSync(join(folder, 'save2.dat'))).toEqual(createBinary('\xc8'));
});

test("a damaged save shows no fields from its slot's other files @extended", async ({ user, folder }) => {
  const farm = '<SaveGame><player><farmName>Fern</farmName><money>500</money></player></SaveGame>';
  const writeFarmFile = (name, text) => writeFileSync(join(folder, 'Fern_1', name), text);
  mkdirSync(join(folder, 'Fern_1'));
  writeFarmFile('Fern_1', farm);
  writeFarmFile('SaveGameInfo', '<Farmer><money>500</money></Farmer>');
  await user.link(folder);
  await user.slots.first().click();
  await expect(user.button('Edit Money: 500')).toBeVisible();
  writeFarmFile('Fern_1', farm.slice(0, 60));
  await expect(user.slots.first()).toContainText('Damaged');
  await expect(user.page.locator('.slot-overview')).toBeHidden();
});
