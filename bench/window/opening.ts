// Opening, searching and comparing a 10 MB save, beside JSON.parse.
import { setTimeout as sleep } from 'node:timers/promises';
import { heading, report } from '../measure.ts';
import { App } from './app.ts';
import { linkSaves, newHome } from './games.ts';
import { medians, timeJsonParse } from './turns.ts';

/** Milliseconds. A user takes at least this long to go from one slot to the next. */
const PAUSE = 400;

const row = (text) => ({ selector: '.value-row', text });

async function search(app, text, goal) {
  const box = app.page.getByRole('tabpanel').getByRole('searchbox');
  await box.focus();
  const taken = await app.time('beforeinput', () => app.page.keyboard.insertText(text), {
    selector: '[role=grid] .value-row',
    text: goal,
  });
  await box.fill('');
  return taken;
}

export async function opening(browser) {
  const catalog = await newHome();
  const { large } = await linkSaves(catalog, { first: 10_000, large: 10_000_000 });
  const app = await App.start(browser, catalog.home);
  const { page } = app;
  await app.showGame('Linked', row('the first'));

  const times = await medians(5, async (run) => {
    const parse = await timeJsonParse(large);
    await sleep(PAUSE);
    const open = await app.openSlot('large');
    const rare = await search(app, 'silver key 90005', 'Silver key 90005');
    const common = await search(app, 'sword', 'Iron sword 0');

    const gold = String(1000 + run);
    await page.locator('.value-row', { hasText: 'gold' }).locator('.editable').click();
    await page.keyboard.insertText(gold);
    await app.press('Enter', { selector: '.value-row[data-mark]', text: gold });
    const change = { selector: '.change-row ins', text: gold };
    const unsaved = await app.click(page.getByRole('button', { name: '1 unsaved edit' }), change);
    await app.press('Escape', { selector: '.dialog', gone: true });
    const save = await app.click(page.locator('.save-bar .primary'), { selector: '.save-bar', gone: true });

    await app.openSlot('first');
    await sleep(PAUSE);
    await app.openSlot('large');
    const versions = await app.click(page.getByRole('tab', { name: 'History' }), change);
    await page.getByRole('tab', { name: 'Values' }).click();
    await app.openSlot('first');
    return { parse, open, rare, common, unsaved, save, versions };
  });
  await app.stop();

  heading('Window: a 10 MB JSON save');
  const beside = (work, ours, atMost) => report(work, { ours, peer: times.parse, peerName: 'JSON.parse', atMost });
  beside('First rows', times.open, 3);
  beside('Search, one result near the end', times.rare, 2);
  beside('Search, the first 2,000 results', times.common, 2);
  beside('Diff after one unsaved edit', times.unsaved, 2);
  beside('Diff after one saved edit, in a reopened slot', times.versions, 2);
  beside('Save the edit, durably and with its version', times.save);
}
