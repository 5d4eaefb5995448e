// Each page's first visit in a fresh app, from the click until no call is pending and the frame is painted.
import { Catalog } from '../../electron/games/catalog/catalog.ts';
import { App } from '../window/app.ts';
import { withBrowser } from '../window/browser.ts';
import { GAME } from './libraries.ts';
import { printHeading, printRow } from './table.ts';

const RUN_COUNT = 3;
const [SIDEBAR, TAB, MENU_ITEM] = ['.sidebar button', '[role=tab]', '[role=menuitem]'];

/** Visited in this order, each by clicking the element with `selector` and `name`. */
const listPages = ({ storeName }) => [
  { label: 'A linked game, with its first slot', selector: SIDEBAR, name: GAME },
  { label: 'History', selector: TAB, name: 'History' },
  { label: 'Details', selector: TAB, name: 'Details' },
  ...['Timeline', 'Trash', 'Storage'].map((name) => ({ label: name, selector: SIDEBAR, name })),
  { label: 'A store, with its first slot', selector: SIDEBAR, name: storeName },
  ...['State'].map((name) => ({ label: name, selector: TAB, name })),
  ...['Settings', 'Template', 'Story', 'Tables'].map((name) => ({ label: name, selector: SIDEBAR, name })),
  { label: 'All games', selector: SIDEBAR, name: 'All games', isLibraryWide: true },
  { label: 'Backup', selector: SIDEBAR, name: 'Backup', isLibraryWide: true },
  { label: 'The menu that adds a game', selector: SIDEBAR, name: 'Add a game' },
  { label: 'Find my games', selector: MENU_ITEM, name: 'Find my games', isLibraryWide: true },
  { label: 'Preferences', selector: SIDEBAR, name: 'Preferences' },
];

/** Runs in the page. Playwright's own locators would add work that grows with the DOM. */
async function clickAndWait({ selector, name }) {
  const target = [...document.querySelectorAll(selector)].find((element) =>
    (element.ariaLabel ?? element.textContent).startsWith(name),
  );
  if (!target) throw new Error(`No ${selector} is named "${name}".`);
  const start = performance.now();
  target.click();
  await stopwatch.idle();
  return performance.now() - start;
}

/** Milliseconds of CPU time so far, in all threads of the main process and of the page's process. */
async function readCpuTime(app, session) {
  const { user, system } = (await app.ask()).cpuUsage;
  const { metrics } = await session.send('Performance.getMetrics');
  return (user + system) / 1000 + metrics.find(({ name }) => name === 'ProcessTime').value * 1000;
}

async function visitPages(app, library) {
  const session = await app.page.context().newCDPSession(app.page);
  await session.send('Performance.enable');
  const elapsed = await app.page.evaluate(() => performance.now());
  let cpuTime = await readCpuTime(app, session);
  const visits = [{ label: 'Start, on All games', isLibraryWide: true, cpu: cpuTime, elapsed }];
  for (const page of listPages(library)) {
    const previousCpuTime = cpuTime;
    const pageElapsed = await app.page.evaluate(clickAndWait, page);
    cpuTime = await readCpuTime(app, session);
    visits.push({ ...page, cpu: cpuTime - previousCpuTime, elapsed: pageElapsed });
  }
  return visits;
}

async function runApp(browser, library) {
  // A large library's sidebar lists only the recent games. The measured games were added first.
  const recentIds = (await new Catalog(library.home).list()).slice(0, 2).map(({ id }) => id);
  const app = await App.start(browser, library.home, { env: { ...library.env, RECENT_GAMES: recentIds.join() } });
  try {
    return await visitPages(app, library);
  } finally {
    await app.stop();
  }
}

export function measurePages(libraries) {
  return withBrowser(async (browser) => {
    const runs = { small: [], large: [] };
    for (let run = 0; run < RUN_COUNT; run++) {
      for (const [size, library] of Object.entries(libraries)) runs[size].push(await runApp(browser, library));
    }
    printHeading('Pages', libraries);
    for (const [index, { label, isLibraryWide }] of runs.large[0].entries()) {
      const [small, large] = [runs.small, runs.large].map((sizeRuns) => sizeRuns.map((visits) => visits[index]));
      printRow(label, { small, large }, isLibraryWide);
    }
  });
}
