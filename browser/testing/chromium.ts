import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, extname, join, resolve } from 'node:path';
import { chromium } from '@playwright/test';
import { build } from 'esbuild';

export const project = resolve(import.meta.dirname, '../..');

/** `CHROMIUM`, the one on the PATH, or else Playwright's own. */
function findChromium() {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
  return process.env.CHROMIUM || onPath.find((path) => existsSync(path));
}

export const getLaunchOptions = () => ({
  executablePath: findChromium(),
  args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
});

/** With a profile, since a private window keeps IndexedDB in memory. */
export function launchChromium(profile) {
  return chromium.launchPersistentContext(profile, getLaunchOptions());
}

/** Code that imports from the project's folder, as one script. */
export async function bundle(contents, options = {}) {
  const stdin = { contents, resolveDir: project, loader: 'ts' };
  const { outputFiles } = await build({
    stdin,
    bundle: true,
    format: 'esm',
    target: 'es2023',
    write: false,
    ...options,
  });
  return outputFiles[0].text;
}

const TYPES = { '.html': 'text/html', '.js': 'text/javascript' };

/** Serves files by their paths on localhost, under a policy that forbids `eval`. */
export async function serve(files) {
  const server = createServer(({ url }, response) => {
    const path = url === '/' ? 'index.html' : url.slice(1);
    const headers = {
      'content-type': TYPES[extname(path)] ?? 'application/octet-stream',
      'content-security-policy': "script-src 'self'",
    };
    response.writeHead(path in files ? 200 : 204, headers).end(files[path]);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => (server.closeAllConnections(), server.close()),
  };
}

export const pageWith = (script) => ({
  'index.html': '<script type="module" src="page.js"></script>',
  'page.js': script,
});
