// The smallest window, and calls that fail.
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { put } from '../../electron/discovery/testing/computer.ts';
import { Catalog } from '../../electron/games/catalog/catalog.ts';
import { test } from './window-fixture.ts';

const LONG_KEY = 'lanternsLitInTheHarbourDistrict';

async function createGame(directory) {
  const catalog = new Catalog(join(directory, 'deck'));
  const saveDirectory = join(directory, 'Lantern');
  const writeSave = (count) =>
    put(saveDirectory, {
      'save1.json': { gold: 120, playTimeSeconds: 299_100, location: 'Old Harbour', [LONG_KEY]: count },
    });
  writeSave(1);
  const game = await catalog.open(await catalog.add({ kind: 'linked', name: 'Lantern', folder: saveDirectory }));
  await game.snapshot();
  writeSave(22);
  await game.snapshot();
  await game.close();
}

async function expectUnclipped(locator) {
  await expect(locator).toBeVisible();
  expect(await locator.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
}

test('play time, location and long keys are whole at 900 × 560', async ({ startWindow, directory }) => {
  await createGame(directory);
  const user = await startWindow();
  await user.page.setViewportSize({ width: 900, height: 560 });
  await user.go('Lantern');
  await expectUnclipped(user.slots.getByText('83 h 5 min · Old Harbour'));
  await expectUnclipped(user.rows.getByText(LONG_KEY, { exact: true }));
  await user.tab('History');
  await expectUnclipped(user.changes.getByText(LONG_KEY));
  await user.tab('Values');
  await user.page.getByRole('tabpanel').getByRole('searchbox').fill('lanterns');
  await expectUnclipped(user.rows.locator('.path').getByText(LONG_KEY));
  await expect(user.button('Search the other slots')).toBeHidden();

  await user.go('Preferences');
  await expect(user.dialog.getByLabel('Go back to the checkpoint')).toBeInViewport({ ratio: 1 });
});

test('a failed call shows its error, and can be retried', async ({ startWindow, directory }) => {
  await createGame(directory);
  const user = await startWindow();
  const { page } = user;
  await page.addInitScript(() => {
    window.failingCalls = new Set([
      'keptOverviews',
      'backupStatus',
      'gameHealth',
      'getSlotOverview',
      'previewSnapshot',
    ]);
    const { call } = slotkeeper;
    slotkeeper.call = async (name, ...args) =>
      failingCalls.has(name)
        ? { problem: { code: 'io', text: { id: '{text}', values: { text: `EIO in ${name}` } } } }
        : call(name, ...args);
  });
  await page.reload();
  async function expectRecovery(name) {
    const alert = page.getByRole('alert').filter({ hasText: `EIO in ${name}` });
    await expect(alert).toBeVisible();
    // Another query's refresh may fetch this one again as soon as it can succeed.
    await user.button('Try again', alert).evaluate((button, callName) => {
      failingCalls.delete(callName);
      button.click();
    }, name);
    await expect(alert).toBeHidden();
  }

  await expectRecovery('keptOverviews');
  await expectRecovery('backupStatus');
  await user.go('Lantern');
  await expectRecovery('gameHealth');
  await expectRecovery('getSlotOverview');
  await expect(user.button('Edit Money: 120')).toBeVisible();
  await user.go('Timeline');
  await page.locator('.snapshot-row').last().dblclick();
  await expect(user.button('Put the game back')).toBeDisabled();
  await expectRecovery('previewSnapshot');
  await expect(user.button('Put the game back')).toBeEnabled();
});
