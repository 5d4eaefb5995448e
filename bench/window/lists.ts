// Long lists of slots and of versions, beside lists of a hundred.
import { addSlot, addSlots, addStore, newHome, world } from './games.ts';
import { Pair } from './pair.ts';

export async function slots(browser) {
  const catalog = await newHome();
  await addSlots(catalog, 'huge', 10_000);
  await addSlots(catalog, 'small', 100);
  const pair = await Pair.start(browser, catalog.home, { title: 'Window: 10,000 slots', peerName: '100 slots' });
  await pair.once('First rows', (app, size) => app.showGame(size, { selector: '.slot-list .option' }));
  await pair.scroll('.slot-list .virtual');

  await pair.each(({ page }) => page.focus('.slot-list .virtual'));
  await pair.compare(async (app, run) => {
    const selected = { selector: `.slot-list [aria-selected=true][aria-posinset="${run + 2}"]` };
    return { 'Open the next slot': await app.press('ArrowDown', selected, { selector: '.value-row' }) };
  });

  const narrowed = { selector: '.slot-list > small', text: '/' };
  await pair.each(({ page }) => page.focus('.slot-list input'));
  await pair.compare(async (app, run) => {
    if (run) await app.press('Backspace', { ...narrowed, gone: true });
    return { 'Type into the filter': await app.press('7', narrowed) };
  });
  await pair.stop();
}

export async function versions(browser) {
  const catalog = await newHome();
  await addStore(catalog, 'Store', async (saves) => {
    await addSlot(saves, 'first', 1);
    for (const [name, count] of Object.entries({ huge: 2000, small: 100 })) {
      const slot = await saves.createSlot({ name });
      for (let gold = 1; gold < count; gold++) await saves.saveObject(slot, 'world', { ...world(name, 20), gold });
    }
  });
  const pair = await Pair.start(browser, catalog.home, { title: 'Window: 2,000 versions', peerName: '100 versions' });
  await pair.each(async (app, size) => {
    await app.showGame('Store', { selector: '.value-row' });
    await app.openSlot(size);
  });
  await pair.once('The history, with the latest change', (app) =>
    app.click(app.page.getByRole('tab', { name: 'History' }), { selector: '.change-row' }),
  );

  const nested = { selector: '.timeline .nested' };
  await pair.each(({ page }) => page.press('.timeline .virtual', 'ArrowDown'));
  await pair.compare(async (app, run) => {
    if (run) await app.press('ArrowLeft', { ...nested, gone: true });
    return { "Unfold the game's saves": await app.press('ArrowRight', nested) };
  });
  await pair.scroll('.timeline .virtual');
  await pair.stop();
}
