// What the overview adds to the time to a slot's first rows: the same build, with and without its component.
import { setTimeout as sleep } from 'node:timers/promises';
import { heading, report } from '../measure.ts';
import { App } from './app.ts';
import { linkSaves, newHome } from './games.ts';
import { medians } from './turns.ts';

const SIZES = { small: 10_000, medium: 200_000, large: 10_000_000 };
/** In the minified build, the last function declaration before the overview's query. */
const COMPONENT_START = /function [\w$]+\(\)\{(?=(?:(?!function [\w$]+\().){0,300}getSlotOverview)/;
/** Milliseconds between two slots, in which the fields arrive. */
const PAUSE = 400;

async function startApp(browser, hasOverview) {
  const catalog = await newHome();
  await linkSaves(catalog, { first: 10_000, ...SIZES });
  const app = await App.start(browser, catalog.home);
  if (!hasOverview) {
    await app.page.route('**/*.js', async (route) => {
      const response = await route.fetch();
      const body = (await response.text()).replace(COMPONENT_START, '$&return null;');
      await route.fulfill({ response, body });
    });
    await app.page.reload();
  }
  await app.showGame('Linked', { selector: '.value-row' });
  await app.slot('first').click();
  if ((await app.page.locator('.slot-overview').count()) !== Number(hasOverview)) {
    throw new Error(`The build has no match for ${COMPONENT_START}`);
  }
  return app;
}

export async function measureOverview(browser) {
  const apps = { ours: await startApp(browser, true), peer: await startApp(browser, false) };
  heading('Window: first rows with the overview');
  for (const [name, size] of Object.entries(SIZES)) {
    const times = await medians(11, async () => {
      const runTimes = {};
      for (const [variant, app] of Object.entries(apps)) {
        await sleep(PAUSE);
        runTimes[variant] = await app.openSlot(name);
        await sleep(PAUSE);
        await app.openSlot('first');
      }
      return runTimes;
    });
    report(`A JSON save of ${size / 1000} KB`, { ...times, peerName: 'without the overview', atMost: 1.2 });
  }
  for (const app of Object.values(apps)) await app.stop();
}
