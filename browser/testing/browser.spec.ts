import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { test as base, expect } from '@playwright/test';
import { build } from 'vite';
import { openSaves } from '../../electron/index.ts';
import { play } from '../../examples/lighthouse/testing/play.ts';
import { libraryChecks } from '../../shared/saves/library/testing/checks.ts';
import { backendChecks } from '../../shared/saves/testing/checks.ts';
import { buildPackage } from '../../testing/build-package.ts';
import { bundle, launchChromium, pageWith, project, serve } from './chromium.ts';

const script = `
import { IndexedDbBackend } from './browser/backend.ts';
import { openSaves } from './browser/index.ts';
import { libraryChecks } from './shared/saves/library/testing/checks.ts';
import { backendChecks } from './shared/saves/testing/checks.ts';
const noise = (size) => Uint8Array.from({ length: size }, () => Math.random() * 256);
Object.assign(globalThis, { IndexedDbBackend, openSaves, libraryChecks, backendChecks, noise });`;

/* oxlint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
const test = base.extend({
  folder: [
    async ({}, provide) => {
      const folder = mkdtempSync(join(tmpdir(), 'slotkeeper-browser-'));
      await provide(folder);
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
    { scope: 'worker' },
  ],
  profile: [
    async ({ folder }, provide) => {
      const context = await launchChromium(join(folder, 'profile'));
      await provide(context);
      await context.close();
    },
    { scope: 'worker' },
  ],
  files: [async ({}, provide) => provide(pageWith(await bundle(script))), { scope: 'worker' }],

  /** Opens tabs on a site of the test's own. */
  async newTab({ profile, files }, provide) {
    const [site, errors] = [await serve(files), []];
    await provide(async (url = site.url) => {
      const page = await profile.newPage();
      page.on('pageerror', (error) => errors.push(error.stack));
      await page.goto(url);
      return page;
    });
    for (const page of profile.pages().slice(1)) await page.close();
    site.close();
    expect(errors).toEqual([]);
  },
  tab: async ({ newTab }, provide) => provide(await newTab()),
});

for (const name of Object.keys(backendChecks)) {
  test(`backend: ${name}`, ({ tab }) => tab.evaluate((key) => backendChecks[key](new IndexedDbBackend(key)), name));
}

for (const name of Object.keys(libraryChecks)) {
  test(`library: ${name}`, ({ tab }) =>
    tab.evaluate(
      (key) => libraryChecks[key](...[key, `other ${key}`].map((at) => (options) => openSaves(at, options))),
      name,
    ));
}

test('two tabs write to one slot at once, and every save is there', async ({ newTab }) => {
  const tabs = [await newTab(), await newTab()];
  async function write(own) {
    const saves = await openSaves('two tabs', { retention: { latest: 2 } });
    for (let round = 1; round <= 40; round++) await saves.saveObject('quicksave', own, { round, noise: noise(20_000) });
  }
  await Promise.all(tabs.map((tab, index) => tab.evaluate(write, `tab ${index}`)));
  const found = await tabs[0].evaluate(async () => {
    const saves = await openSaves('two tabs');
    const rounds = Object.values(await saves.loadObjects('quicksave')).map(({ round }) => round);
    return [rounds, (await saves.listSlots()).map(({ version }) => version), (await saves.verify()).problems];
  });
  expect(found).toEqual([[40, 40], [80], []]);
});

test('a full quota is a clear error that loses nothing, and emptying the trash makes room', async ({
  tab,
  profile,
}) => {
  const devTools = await profile.newCDPSession(tab);
  await devTools.send('Storage.overrideQuotaForOrigin', { origin: new URL(tab.url()).origin, quotaSize: 3_000_000 });
  const found = await tab.evaluate(async () => {
    const saves = await openSaves('quota');
    await saves.saveObject('old', 'world', noise(1_500_000));
    await saves.saveObject('game', 'world', 'small');
    const refused = (save) => save.catch(({ code, message }) => `${code} ${message}`);
    const errors = [
      await refused(saves.saveObject('game', 'world', noise(4e6))),
      await refused(saves.saveObject('new', 'a', noise(4e6))),
    ];
    const after = [
      await saves.loadObject('game', 'world'),
      (await saves.listSlots()).length,
      (await saves.verify()).problems,
    ];
    await saves.deleteSlot('old');
    await saves.emptyTrash();
    await saves.saveObject('game', 'world', noise(500_000));
    return { errors, after };
  });
  const full = expect.stringMatching(/^ENOSPC The browser has no more room.*is safe/);
  expect(found).toEqual({ errors: [full, full], after: ['small', 2, []] });
});

test('with no byte of the quota left, a player can still export, delete a slot and empty the trash', async ({
  tab,
  profile,
}) => {
  const devTools = await profile.newCDPSession(tab);
  const limit = (quotaSize) =>
    devTools.send('Storage.overrideQuotaForOrigin', { origin: new URL(tab.url()).origin, quotaSize });
  await limit(1_000_000);
  await tab.evaluate(async () => {
    const saves = await openSaves('last byte');
    await saves.saveObject('old', 'world', noise(200_000));
    await saves.saveObject('game', 'gold', 1);
    await saves.close();
  });
  await limit(1);
  const found = await tab.evaluate(async () => {
    const saves = await openSaves('last byte');
    // Chromium remembers how much room there was, until a write asks for more.
    const refused = await saves.saveObject('game', 'world', noise(2e6)).catch(({ code }) => code);
    const small = await saves.saveObject('game', 'gold', 2).catch(({ code }) => code);
    const exported = (await saves.exportBlob(['old'])).size > 200_000;
    await saves.deleteSlot('old');
    const trash = (await saves.listTrash()).map(({ name }) => name);
    await saves.emptyTrash();
    return [refused, small, exported, trash, await saves.listTrash(), await saves.loadObject('game', 'gold')];
  });
  expect(found).toEqual(['ENOSPC', 'ENOSPC', true, ['old'], [], 1]);
});

test('a page that is left during a write that is not journaled tells the next one', async ({ tab }) => {
  await tab.evaluate(async () => {
    const saves = await openSaves('left');
    addEventListener('pagehide', () => saves.createSlot());
  });
  await tab.reload();
  const told = tab.waitForEvent('console');
  await tab.evaluate(() => openSaves('left'));
  expect((await told).text()).toContain('left during a save');
});

const LAST_SAVE_CASES = [
  { event: 'visibilitychange', ending: 'reload', size: 10 },
  { event: 'visibilitychange', ending: 'close', size: 10 },
  { event: 'visibilitychange', ending: 'reload', size: 1_000_000 },
  { event: 'visibilitychange', ending: 'close', size: 1_000_000 },
  { event: 'pagehide', ending: 'reload', size: 100_000, password: 'secret' },
];

for (const { ending, ...game } of LAST_SAVE_CASES) {
  const title = `${game.size} bytes saved on ${game.event} survive a ${ending}${game.password ? ', encrypted' : ''}`;
  test(`last save: ${title}`, async ({ newTab }) => {
    /** Returns what the previous page saved last. */
    async function startGame({ event, size, password, round }) {
      const saves = await openSaves('last save', { password });
      const previous = await saves.loadObjects('game', { default: { round: 0, world: new Uint8Array(size) } });
      const world = noise(size).fill(round, 0, 1);
      addEventListener(event, () => saves.saveSetting('round', round));
      addEventListener(event, () => {
        saves.saveObject('game', 'world', world);
        saves.saveObject('game', 'round', round, { thumbnail: new Blob([world]) });
      });
      return [previous.round, previous.world[0], await saves.loadSetting('round', { default: 0 })];
    }
    let tab = await newTab();
    for (let round = 1; round <= (game.size > 10 ? 5 : 13); round++) {
      expect(await tab.evaluate(startGame, { ...game, round })).toEqual(Array(3).fill(round - 1));
      if (ending === 'reload') await tab.reload();
      else {
        await tab.close({ runBeforeUnload: true });
        await expect.poll(() => tab.isClosed()).toBe(true);
        tab = await newTab();
      }
    }
  });
}

for (const password of [undefined, 'secret']) {
  test(`last save: an unread Blob is journaled ${password ? 'in no encrypted store' : 'with it'}`, async ({
    newTab,
  }) => {
    const [endingTab, nextTab] = [await newTab(), await newTab()];
    await endingTab.evaluate(
      async (options) => {
        const saves = await openSaves('thumbnail', options);
        // An ending page never gets the result of a read.
        const thumbnail = Object.assign(new Blob([noise(100_000)]), { arrayBuffer: () => new Promise(() => {}) });
        dispatchEvent(new Event('pagehide'));
        void saves.saveObject('game', 'gold', 5, { thumbnail });
      },
      { password },
    );
    const recovered = await nextTab.evaluate(
      async (options) => {
        const saves = await openSaves('thumbnail', options);
        return [await saves.loadObject('game', 'gold'), (await saves.loadThumbnail('game'))?.length];
      },
      { password },
    );
    expect(recovered).toEqual([5, password ? undefined : 100_000]);
  });
}

test('encrypted exports go both ways between a browser and a disk, and one of format 1 opens', async ({
  tab,
  folder,
}) => {
  const disk = await openSaves(join(folder, 'encrypted'), { password: '密码', dataVersion: 2 });
  await disk.saveObject('from disk', 'text', 'long '.repeat(40_000));
  const sent = Buffer.from(await (await disk.exportBlob()).arrayBuffer());
  const released = readFileSync(join(project, 'electron/store/fixtures/plain.slotkeeper'));
  const { back, names } = await tab.evaluate(
    async (files) => {
      const saves = await openSaves('encrypted', { password: '密码', dataVersion: 2 });
      await saves.importFrom(Uint8Array.from(files[0]));
      await saves.saveObject('from disk', 'length', (await saves.loadObject('from disk', 'text')).length);
      const exported = [...new Uint8Array(await (await saves.exportBlob()).arrayBuffer())];
      return { back: exported, names: (await saves.importFrom(Uint8Array.from(files[1]))).map(({ name }) => name) };
    },
    [[...sent], [...released]],
  );
  const [slot] = await disk.importFrom(Uint8Array.from(back));
  expect(await disk.loadObject(slot, 'length')).toBe(200_000);
  expect(names).toEqual((await disk.importFrom(released)).map(({ name }) => name));
});

test('the example game is played in a browser, and carried on in a terminal', async ({ newTab, folder }) => {
  const root = join(project, 'examples/lighthouse/web');
  const { output } = await build({ root, logLevel: 'error', build: { write: false } });
  const site = await serve(Object.fromEntries(output.map(({ fileName, code, source }) => [fileName, code ?? source])));
  const tab = await newTab(site.url);
  async function type(line, answer) {
    await expect(tab.getByRole('log')).toContainText('Night falls');
    await tab.getByLabel('Command').fill(line);
    await tab.keyboard.press('Enter');
    await expect(tab.getByRole('log')).toContainText(answer);
  }
  await type('talk', 'Autosaved.');
  await type('buy stew', 'You get');
  await type('quicksave', 'Quicksaved.');
  await tab.reload();
  await type('quickload', 'Playing slot 1');
  await type('bag', 'stew, in hand');
  if (process.env.SLOTKEEPER_SCREENSHOTS)
    await tab.screenshot({ path: join(process.env.SLOTKEEPER_SCREENSHOTS, 'example.png') });
  // The export's chunk was preloaded, so the server is no longer needed.
  await tab.waitForLoadState('networkidle');
  site.close();
  const download = tab.waitForEvent('download');
  await tab.getByRole('button', { name: 'Export saves' }).click();
  const saves = await openSaves(join(folder, 'lighthouse'), { dataVersion: 1 });
  await saves.importFrom(await (await download).path());
  expect(play(join(folder, 'lighthouse'), 'quickload', 'talk')).toContain('She eats your stew');
});

/** What Vite makes a page fetch before any dynamic import. */
async function listInitialChunks(input) {
  const { output } = await build({
    root: project,
    configFile: false,
    logLevel: 'error',
    build: { write: false, rolldownOptions: { input, preserveEntrySignatures: 'strict' } },
  });
  const chunks = new Set(output.filter(({ isEntry }) => isEntry));
  for (const { imports } of chunks) {
    for (const chunk of output) if (imports.includes(chunk.fileName)) chunks.add(chunk);
  }
  return [...chunks];
}

test('it bundles with esbuild and with Vite, needs nothing of Node.js, and does not grow unnoticed', async ({
  folder,
}) => {
  const entry = join(buildPackage(mkdtempSync(join(folder, 'package-'))), 'browser/index.js');
  const lib = { entry, formats: ['iife'], name: 'slotkeeper' };
  const [{ output }] = await build({
    root: project,
    configFile: false,
    logLevel: 'error',
    build: { lib, write: false },
  });
  const bundles = {
    esbuild: await bundle(`export * from ${JSON.stringify(entry)}`, { minify: true }),
    Vite: output[0].code,
  };
  for (const [bundler, code] of Object.entries(bundles)) {
    const size = gzipSync(code, { level: 9 }).length;
    console.log(`slotkeeper/browser with ${bundler}: ${(size / 1000).toFixed(1)} KB gzipped`);
    expect(code.match(/(from|import|require)\W{1,3}node:|browser-external/g)).toBeNull();
    expect(size).toBeLessThan(108_000);
  }
  const size = gzipSync((await listInitialChunks(entry)).map(({ code }) => code).join(''), { level: 9 }).length;
  console.log(`slotkeeper/browser's first download: ${(size / 1000).toFixed(1)} KB gzipped`);
  expect(size).toBeLessThan(92_000);
});

test('a bundler that splits code leaves passwords, imports, exports and verify out of the first download', async () => {
  const modules = (await listInitialChunks(join(project, 'browser/index.ts'))).flatMap(({ moduleIds }) => moduleIds);
  expect(modules.filter((id) => /scrypt|ciphers|saves.import|exports.(read|write)|verify/.test(id))).toEqual([]);
});
