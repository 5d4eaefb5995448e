// Scrolling, expanding and typing in huge saves, beside the same in a 10 KB save.
import { addSlot, addStore, newHome } from './games.ts';
import { Pair } from './pair.ts';

const active = (state, text) => ({ selector: `.value-row[data-active]${state}`, text });
const firstItem = { selector: '.value-row[aria-level="3"]' };

async function work(browser, home, game, title) {
  const pair = await Pair.start(browser, home, { title, peerName: 'a 10 KB save' });
  await pair.each((app) => app.showGame(game, { selector: '.value-row', text: 'the first' }));
  await pair.once('First rows', (app, size) => app.openSlot(size));
  await pair.each(async ({ page }) => {
    await page.focus('[role=treegrid]');
    for (let row = 0; row < 3; row++) await page.keyboard.press('ArrowDown');
  });
  await pair.compare(async (app, run) => {
    if (run) await app.press('ArrowLeft', { ...firstItem, gone: true });
    return { 'Expand the array': await app.press('ArrowRight', firstItem) };
  });
  await pair.scroll('[role=treegrid]');

  // To the first value of the last item.
  await pair.each(async (app) => {
    await app.press('End', active('[aria-level="3"]'));
    await app.press('ArrowRight', active('[aria-expanded=true]'));
    await app.press('ArrowDown', active('[aria-level="4"]', 'id'));
  });
  await pair.compare(async (app, run) => {
    const text = `7${run}`;
    await app.press(text[0], { selector: '.inline-input input' });
    return {
      'Type a character': await app.press(text[1], { selector: '.inline-input input', text }),
      'Enter a value': await app.press('Enter', active('[data-mark] .editable > .clip:not(.was)', text)),
    };
  });
  await pair.stop();
}

export function editingJson(browser, { home }) {
  return work(browser, home, 'Linked', 'Window: working in the 100 MB JSON save');
}

export async function editingStore(browser) {
  const catalog = await newHome();
  await addStore(catalog, 'Store', async (saves) => {
    const sizes = { first: 1, huge: 1_000_000, small: 150 };
    for (const [name, items] of Object.entries(sizes)) await addSlot(saves, name, items);
  });
  await work(browser, catalog.home, 'Store', 'Window: an array of a million objects, saved by the library');
}
