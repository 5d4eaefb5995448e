// The built window in Chromium, with the real handlers. `tsx --expose-gc bench/window.ts PART...` runs some parts.
import { withBrowser } from './window/browser.ts';
import { editingJson, editingStore } from './window/editing.ts';
import { linkSaves, newHome } from './window/games.ts';
import { home } from './window/home.ts';
import { huge } from './window/huge.ts';
import { slots, versions } from './window/lists.ts';
import { opening } from './window/opening.ts';
import { measureOverview } from './window/overview.ts';
import { table } from './window/table.ts';

async function linkHugeSave() {
  const catalog = await newHome();
  const paths = await linkSaves(catalog, { first: 10_000, huge: 100_000_000, small: 10_000 });
  return { home: catalog.home, file: paths.huge };
}

let hugeSave;
const parts = {
  opening,
  overview: measureOverview,
  huge: async (browser) => huge(browser, (hugeSave ??= await linkHugeSave())),
  json: async (browser) => editingJson(browser, (hugeSave ??= await linkHugeSave())),
  array: editingStore,
  slots,
  versions,
  table,
  home,
};

await withBrowser(async (browser) => {
  for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[part](browser);
});
