import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { appCommand } from './launch.ts';

const send = (user, name, args) => user.page.evaluate((message) => slotkeeper.call(...message), [name, args]);

test('the page has no Node.js, and only the bridge', async ({ user }) => {
  const reach = await user.page.evaluate(() => ({
    node: ['require', 'process', 'Buffer', 'module', 'electron'].filter((name) => name in window),
    bridge: Object.keys(slotkeeper),
  }));
  expect(reach).toEqual({ node: [], bridge: ['call', 'grantDropped', 'listen'] });
  const settings = await user.app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(settings).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false, webSecurity: true });
});

test('a malformed message is refused, and so is a path that no dialog gave', async ({ user, folder }) => {
  const { value: game } = await send(user, 'createGame', { name: 'Messages' });
  const target = join(folder, 'taken.slotkeeper');
  const source = join(folder, 'picked.json');
  writeFileSync(source, '{}');
  await user.willChoose(source);
  const [picked] = (await send(user, 'chooseFiles', { kind: 'import', several: false })).value;
  for (const [name, args] of [
    ['noSuchOperation', {}],
    ['constructor', {}],
    ['listSlots', undefined],
    ['listSlots', { game: 7 }],
    ['listSlots', { game: '../..' }],
    ['listSlots', { game, extra: true }],
    ['exportSlots', { game, file: target }],
    ['exportSlots', { game, file: 'save:made-up' }],
    ['exportSlots', { game, file: picked.file }],
    ['exportSlots', { game, file: picked.file.replace('open:', 'save:') }],
  ]) {
    expect((await send(user, name, args)).problem?.code, `${name} ${JSON.stringify(args)}`).toBe('refused');
  }
  expect(existsSync(target)).toBe(false);
  expect(await user.page.evaluate(() => slotkeeper.grantDropped(new File(['{}'], 'made.json')))).toEqual({
    value: null,
  });
});

test('another page with the same preload is refused', async ({ user }) => {
  const reply = await user.app.evaluate(
    async ({ BrowserWindow }, preload) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL('about:blank');
      const answer = await other.webContents.executeJavaScript('slotkeeper.call("listGames", {})');
      other.destroy();
      return answer;
    },
    join(appCommand({ home: user.home }).out, 'preload/index.cjs'),
  );
  expect(reply.problem.code).toBe('refused');
});

test('the page cannot run inline script, fetch, open a window or navigate @extended', async ({ start }) => {
  const requests = [];
  const server = createServer((request, response) => response.end(String(requests.push(request.url))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const user = await start();
  await user.app.evaluate(({ BrowserWindow }) => {
    const [{ webContents }] = BrowserWindow.getAllWindows();
    webContents.once('will-frame-navigate', (event) => (globalThis.isNavigationPrevented = event.defaultPrevented));
  });
  const outcome = await user.page.evaluate(async (url) => {
    document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    const fetched = await fetch(url, { mode: 'no-cors' }).then(Boolean, () => false);
    const opened = window.open(url) !== null;
    location.href = url;
    return { ran: 'ran' in window, fetched, opened };
  }, `http://127.0.0.1:${server.address().port}/`);
  await expect.poll(() => user.app.evaluate(() => globalThis.isNavigationPrevented)).toBe(true);
  expect(await user.page.evaluate(() => location.href)).toBe('app://slotkeeper/index.html');
  server.close();
  expect(outcome).toEqual({ ran: false, fetched: false, opened: false });
  expect(requests).toEqual([]);
  expect(user.errors.splice(0).join()).toContain('Content Security Policy');
});

test('a second start hands over to the first @extended', async ({ user }) => {
  await user.app.evaluate(({ app }) => void app.once('second-instance', () => (globalThis.handedOver = true)));
  const { executablePath, args, env } = appCommand({ home: user.home });
  const [status] = await once(spawn(executablePath, ['--no-sandbox', ...args], { env, stdio: 'ignore' }), 'exit');
  expect(status).toBe(0);
  await expect.poll(() => user.app.evaluate(() => globalThis.handedOver)).toBe(true);
});
