import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { refreshManifest } from './download.ts';
import { Manifests } from './manifests.ts';

const listOf = (count) => Array.from({ length: count }, (_, n) => `Game ${n}:\n  steam:\n    id: ${n}\n`).join('');

/** A home with a good download of ten games, and the local server that it came from. */
async function downloaded() {
  const site = { requests: [], answer: (_, response) => response.writeHead(200, { etag: '"1"' }).end(listOf(10)) };
  const server = createServer((request, response) => {
    site.requests.push(request.headers['if-none-match']);
    site.answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('SLOTKEEPER_MANIFEST_URL', `http://127.0.0.1:${server.address().port}/manifest.yaml`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  const home = createTempDirectory();
  await refreshManifest(home);
  return { home, site, games: () => new Manifests(home).kept('download')?.header.games };
}

test('the download is refreshed by its ETag, also through a redirect', async () => {
  const { home, site, games } = await downloaded();
  site.answer = (_, response) => response.writeHead(304).end();
  await refreshManifest(home);
  expect([site.requests, games()]).toEqual([[undefined, '"1"'], 10]);
  site.answer = ({ url }, response) =>
    url === '/moved' ? response.end(listOf(12)) : response.writeHead(302, { location: '/moved' }).end();
  await refreshManifest(home);
  expect(games()).toBe(12);
});

test.each([
  ['never answers', () => {}, /stopped answering/],
  ['stalls halfway', (_, response) => response.write(listOf(20)), /stopped answering/],
  ['hangs up', (_, response) => response.write(listOf(20), () => response.destroy()), /could not be downloaded/],
  ['fails', (_, response) => response.writeHead(503).end(), /answered 503/],
  ['redirects for ever', (_, response) => response.writeHead(302, { location: '/' }).end(), /redirect/],
  ["sends a hotel's login page", (_, response) => response.end('<html>Log in: <b>now</b></html>'), /no list of games/],
  ['sends rubbish', (_, response) => response.end(Buffer.from([0, 255, 3, 9])), /no list of games/],
  ['sends the start of the list', (_, response) => response.end(listOf(3)), /lacks most of the games/],
])('the last good copy stays when the server %s', async (name, answer, message) => {
  const { home, site, games } = await downloaded();
  site.answer = answer;
  await expect(refreshManifest(home, { stall: /never|stalls/.test(name) ? 200 : 20_000 })).rejects.toThrow(message);
  expect(games()).toBe(10);
});

test('a download can be cancelled', async () => {
  const { home, site } = await downloaded();
  const stopping = new AbortController();
  site.answer = (_, response) => response.write(listOf(20));
  const request = { signal: stopping.signal, onProgress: () => stopping.abort() };
  await expect(refreshManifest(home, request)).rejects.toMatchObject({ name: 'AbortError' });
});

test('a kept copy that was cut short is downloaded again', async () => {
  const { home, site, games } = await downloaded();
  truncateSync(join(home, 'manifests/download.index'), 300);
  await refreshManifest(home);
  expect([site.requests, games()]).toEqual([[undefined, undefined], 10]);
});
