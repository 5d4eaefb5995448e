import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { homeEnv, put } from '../electron/discovery/testing/computer.ts';
import { listPs1Saves } from '../electron/formats/consoles/ps1-card.ts';
import { createPs1Card, createPs1Save } from '../electron/formats/consoles/testing/saves.ts';
import { expect, test } from './fixtures.ts';

test.skip(process.platform !== 'linux', 'only Linux takes all of its directories from the environment');

const CARD = '.local/share/duckstation/memcards/shared_card_1.mcd';
const createSaves = (fill) => [
  createPs1Save('BASLUS-00001A', 'Lantern', { fill }),
  createPs1Save('BASLUS-00002A', 'Ember', { fill }),
];

test(
  'emulated titles are found, linked and grouped by system, and one is restored on a shared card',
  { tag: '@extended' },
  async ({ start, folder }) => {
    const home = join(folder, 'player');
    put(home, {
      '.config/ludusavi/manifest.yaml': { Other: { files: { '<home>/other': {} } } },
      '.local/share/duckstation/settings.ini': '',
      [CARD]: createPs1Card(...createSaves(1)),
      '.config/PCSX2/inis/PCSX2.ini': '',
      '.config/PCSX2/memcards/Mcd001.ps2': 'image',
      ...Object.fromEntries(['Comet.gba', 'Comet.sav', 'Dune.gba', 'Dune.sav'].map((name) => [`roms/${name}`, name])),
    });
    const user = await start({ env: homeEnv(home) });
    await user.button('Find my games').click();
    await expect(user.page.locator('.found-row').filter({ hasText: 'Mcd001' })).toContainText('cannot be split');
    await user.screenshot('find-titles');
    await user.button('Protect 3 games').click();
    const headings = user.page.getByRole('rowheader');
    await expect(headings).toHaveText(['PlayStation2', 'PlayStation 21']);
    // The debounce interval and the snapshot overlap with the next steps.
    put(home, { [CARD]: createPs1Card(...createSaves(2)) });

    await user.willChoose(join(home, 'roms'));
    await user.command('linkDirectory');
    await user.dialog.locator('.primary').click();
    await expect(user.dialog).toContainText('Comet');
    await user.screenshot('link-titles');
    await user.button('Protect 2 games').click();
    await expect(headings.first()).toContainText('Game Boy Advance');
    const row = user.page.locator('.game-row').filter({ hasText: 'Lantern' });
    await expect(row.locator('img')).toHaveJSProperty('naturalWidth', 64);
    await user.screenshot('home-systems');

    await row.click();
    await user.slots.click();
    await user.tab('History');
    await expect(user.versions).toHaveCount(2);
    await user.versions.last().click();
    await user.screenshot('card-history');
    await user.button('Restore').click();
    const readFill = (serial) => listPs1Saves(readFileSync(join(home, CARD)), serial)[0].bytes.at(-1);
    await expect.poll(() => ['SLUS-00001', 'SLUS-00002'].map(readFill)).toEqual([1, 2]);
  },
);
