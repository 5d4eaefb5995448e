// From loading the page to the home page's first rows, with their figures.
import { Catalog } from '../../electron/games/catalog/catalog.ts';
import { protectGames } from '../../electron/discovery/protect.ts';
import { scanGames } from '../../electron/discovery/scan.ts';
import { heading, median, report } from '../measure.ts';
import { App } from './app.ts';

export async function home(browser) {
  const { manifest, plantedComputer } = await import('../planted.ts');
  const homes = [];
  for (const count of [300, 3]) {
    const { home: user, own } = plantedComputer(count);
    const catalog = new Catalog(own);
    const { found } = await scanGames(catalog, { manifest, computer: { platform: 'linux', home: user, env: {} } });
    await protectGames(
      catalog,
      found.filter(({ doubt }) => !doubt),
    );
    homes.push({ own, times: [] });
  }
  for (let round = 0; round < 5; round++) {
    for (const { own, times } of homes) {
      const app = await App.start(browser, own);
      times.push(await app.page.evaluate(() => stopwatch.firstGameRow));
      await app.stop();
    }
  }
  const [ours, peer] = homes.map(({ times }) => median(times));
  heading('Window: 300 games');
  report("From loading the page to the home page's first rows", { ours, peer, peerName: 'three games', atMost: 2 });
}
