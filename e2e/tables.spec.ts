import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { workbook } from '../electron/tables/testing/workbook.ts';
import { openTable } from '../shared/tables/packed/table.ts';
import { makeMvGame, readMv } from '../testing/rpg-maker.ts';
import { expect, test } from './fixtures.ts';

function fileIn(folder, name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const cellsOf = (user, column) => user.page.locator(`.grid-row > [aria-colindex="${column + 2}"]`);

test('a table is corrected, searched, sorted, followed as its file changes, built, removed and brought back', async ({
  user,
  folder,
}) => {
  const { page } = user;
  const csv = (price) =>
    `id,name,price,drops\n#weapons\n1001,Iron sword,120,"1,2"\n1002,Potion,${price},3\n1003,Iron helm,80,\n`;
  const items = fileIn(folder, 'items.csv', csv('cheap'));
  await user.newGame('Armoury');
  await user.go('Tables');
  await user.screenshot('tables-empty');
  await user.willChoose(items);
  await user.button('Add a table…').click();
  await expect(page.getByRole('alert')).toContainText('"1,2" is ambiguous');
  await page.getByTitle('Type of price').click();
  await user.pick('int');
  await expect(page.locator('.grid-row [aria-invalid]')).toHaveText(['cheap']);
  await page
    .locator('.bad-cells')
    .getByText(/row 4, column C \(price\).*"cheap"/)
    .click();
  await expect(page.locator('.grid-row [aria-selected=true]')).toHaveText('cheap');
  await expect(page.locator('.left-out li')).toHaveText(['Row 2, a comment:#weapons']);
  await user.button('Correct').click();
  await user.screenshot('tables-problems');
  await user.expectAccessible();
  await user.button('int[]').click();

  writeFileSync(items, csv(9));
  await expect(cellsOf(user, 2)).toHaveText(['120', '9', '80']);
  await page.getByTitle('Sort by price').click();
  await page.getByRole('searchbox').fill('IRON');
  await expect(cellsOf(user, 1)).toHaveText(['Iron helm', 'Iron sword']);
  await user.willChoose(join(folder, 'items.table'));
  await user.button('Build…').click();
  await expect(user.toasts).toContainText('(3 rows) and its types');
  expect([...openTable(readFileSync(join(folder, 'items.table'))).get(1001).drops]).toEqual([1, 2]);

  await page.locator('.table-list').press('Delete');
  await expect(page.getByText('No tables yet')).toBeVisible();
  await user.button('Undo', user.toasts).click();
  await expect(page.getByTitle('Type of drops')).toHaveText('int[]');

  await user.drop(fileIn(folder, 'gbk.csv', Buffer.from('id,name\n1,\xcc\xfa\xbd\xa3', 'latin1')));
  await expect(page.locator('.encoding').first()).toContainText('铁剑');
  await user.screenshot('tables-encodings');
  await user.button('Use gbk').click();
  await expect(cellsOf(user, 1)).toHaveText(['铁剑']);

  const merged = {
    name: 'Quests',
    rows: [
      ['id', 'reward', null],
      [null, 'item', 'count'],
      [1, 5, 2],
    ],
    merges: ['B1:C1'],
  };
  await user.drop(
    fileIn(
      folder,
      'game.xlsx',
      workbook(merged, {
        name: 'Foes',
        rows: [
          ['id', 'name'],
          [1, 'Bat'],
        ],
      }),
    ),
  );
  await expect(page.getByRole('alert')).toContainText(/sheet "Quests".*headers merged/);
  await user.screenshot('tables-refused');
  await page.getByLabel('Sheet', { exact: true }).selectOption('Foes');
  await expect(cellsOf(user, 1)).toHaveText(['Bat']);

  const createSheet = (name, item) => ({
    name,
    rows: [
      ['id', 'name'],
      [1, item],
    ],
  });
  await user.drop(fileIn(folder, 'gear.xlsx', workbook(createSheet('Weapons', 'Sword'), createSheet('Food', 'Bread'))));
  await expect(page.getByText('gear.xlsx · Weapons').first()).toBeVisible();
  fileIn(folder, 'gear.xlsx', workbook(createSheet('Food', 'Bread'), createSheet('Weapons', 'Axe')));
  await expect(cellsOf(user, 1)).toHaveText(['Axe']);
});

test('a large table is read in a thread that can be cancelled, and only what is in view exists @extended', async ({
  user,
  folder,
}) => {
  const { page } = user;
  const lines = Array.from({ length: 100_000 }, (_, id) => `${id},Item ${id}`);
  await user.newGame('Warehouse');
  await user.go('Tables');
  // Reading may be over before the button has faded in, so it is pressed as soon as it exists.
  await page.evaluate(() => {
    new MutationObserver((_, observer) => {
      const cancel = document.querySelector('.empty.late button');
      if (cancel) observer.disconnect();
      cancel?.click();
    }).observe(document.body, { childList: true, subtree: true });
  });
  await user.drop(fileIn(folder, 'large.csv', `id,name\n${lines.join('\n')}`));
  await user.button('Try again').click();
  await page.getByRole('grid').press('End', { timeout: 60_000 });
  await expect(cellsOf(user, 1).last()).toHaveText('Item 99999');
  expect(await page.locator('.grid-row').count()).toBeLessThan(60);
  await user.screenshot('tables-large');

  const across = (lead) => Array.from({ length: 500 }, (_, column) => lead + column).join();
  await user.drop(fileIn(folder, 'wide.csv', `${across('c')}\n${across(1000)}`));
  await expect(cellsOf(user, 0)).toHaveText(['1000']);
  await page.getByRole('grid').evaluate((grid) => grid.scrollTo(grid.scrollWidth, 0));
  await expect(cellsOf(user, 499)).toHaveText(['1499']);
  await expect(page.getByTitle('Sort by c499')).toBeInViewport();
  expect(await page.getByRole('gridcell').count()).toBeLessThan(60);
  await user.screenshot('tables-wide');
});

test('a field linked from the editor shows names in rows, search and diff, and is set and added to by name @extended', async ({
  user,
  folder,
  game,
}) => {
  const { page } = user;
  const items = fileIn(folder, 'items.csv', 'id,name\n1001,Iron sword\n1002,Potion\n1003,Rope\n');
  const slot = await game.slot('Cave', {
    player: {
      bag: [
        { itemId: 1001, count: 1 },
        { itemId: 7, count: 2 },
      ],
    },
  });
  await user.addStore(game.root);
  await user.rowMenu('bag', 'Show names for ids…');
  await expect(user.dialog).toContainText('Finds ids such as 1001, 7.');
  await expect(user.dialog.getByLabel('Field', { exact: true })).toHaveValue('/player/bag/*/itemId');
  await user.willChoose(items);
  await user.button('Add a table…').click();
  await expect(user.dialog.getByLabel('Column of names')).toBeVisible();
  await user.dialog.getByLabel('Field', { exact: true }).fill('/player/bag/*');
  await expect(user.dialog.locator('[type=submit]')).toHaveText('Link anyway');
  await user.screenshot('link-dialog');
  await user.button('Use /player/bag/*/itemId').click();
  await expect(user.dialog.locator('[type=submit]')).toHaveText('Link');
  await user.submit();
  await user.search('itemId');
  await expect(user.rows).toHaveText([/1001 · Iron sword/, /7unknown id/]);
  await user.screenshot('link-rows');
  await user.rows.nth(1).getByText('unknown id').click();
  await expect(user.dialog.getByRole('option', { selected: true })).toHaveText('7The present value');
  await user.dialog.getByRole('searchbox').fill('0');
  await expect(user.dialog.getByRole('option', { selected: true })).toHaveText('0Use as typed');
  await page.keyboard.press('Enter');
  await expect(user.rows).toHaveText([/1001 · Iron sword/, /0unknown id/]);

  await user.search('iron sword');
  await expect(user.rows).toHaveCount(1);
  await user.value('itemId').click();
  await user.dialog.getByRole('searchbox').fill('pot');
  await expect(user.dialog.getByRole('option')).toHaveText([/Potion/]);
  await user.expectAccessible();
  await page.keyboard.press('Enter');
  await user.search('');
  await user.rowMenu('bag', 'Add by name…');
  await user.dialog.getByRole('option', { name: 'Rope' }).dblclick();
  await expect(user.row('2')).toBeVisible();
  writeFileSync(items, 'id,name\n1001,Iron sword\n1002,Elixir\n1003,Rope\n');
  await expect(user.row('0')).toContainText('1002 · Elixir');
  await user.screenshot('link-tree');
  await user.save();
  expect((await game.saves.loadObject(slot, 'player')).bag.map(({ itemId }) => itemId)).toEqual([1002, 0, 1003]);
  await user.tab('History');
  await expect(user.changes.filter({ hasText: 'Iron sword' })).toContainText('1001 · Iron sword');
  await user.screenshot('link-diff');

  await user.go('Tables');
  await user.tab('Links (1)');
  await user.screenshot('link-list');
  await user.button('Remove the link').click();
  await expect(page.getByText('No field is linked to this table')).toBeVisible();
});

test("an RPG Maker save's gold, weapons and switches are found by name, also those that it does not hold yet @extended", async ({
  user,
  folder,
}) => {
  const root = makeMvGame(folder);
  await user.link(root);
  await user.search('金币');
  await user.set('_gold', '500');
  await user.button('Weapons').click();
  await expect(user.row('2')).toContainText('Axe');
  await user.set('2', '1');
  await user.screenshot('rpg-weapons');
  await user.expectAccessible();
  await user.search('dream world');
  await user.value('1').click();
  await expect(user.value('1')).toHaveText('true');
  await user.save();
  await user.tab('History');
  await expect(user.changes.filter({ hasText: '2 · Axe' })).toBeVisible();
  const saved = ['file1', 'file2', 'file3']
    .map((name) => readMv(join(root, `save/${name}.rpgsave`)))
    .filter(({ party }) => party._gold === 500);
  expect(saved).toMatchObject([{ party: { _weapons: { 2: 1 } } }]);
});
