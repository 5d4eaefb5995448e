// The main process without Electron: the real dispatcher and threads, with a web socket in place of IPC.
import { readFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { WebSocketServer } from 'ws';
import { Dispatcher } from '../../electron/service/dispatcher.ts';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

const [out, home] = process.argv.slice(2);
const recent = process.env.RECENT_GAMES?.split(',');
const preferences = { language: 'en', theme: 'light', order: 'name', reversed: false, home: true, recent };
const environment = () => ({ preferences, language: 'en', mac: false });

const files = new Map(
  readdirSync(join(out, 'renderer'), { recursive: true })
    .filter((file) => TYPES[extname(file)])
    .map((file) => [`/${file.replaceAll('\\', '/')}`, readFileSync(join(out, 'renderer', file))]),
);
const server = createServer(({ url }, response) => {
  if (files.has(url)) response.writeHead(200, { 'content-type': TYPES[extname(url)] }).end(files.get(url));
  else response.writeHead(204).end();
});
const secret = `/${crypto.randomUUID()}`;
const sockets = new WebSocketServer({ server, path: secret });

function tagValue(_, value) {
  if (value instanceof Uint8Array) return { $bytes: [...value] };
  return value instanceof Map ? { $map: [...value] } : value;
}

function send(message) {
  for (const socket of sockets.clients) socket.send(JSON.stringify(message, tagValue));
}

const dispatcher = new Dispatcher({
  worker: pathToFileURL(join(out, 'main', 'worker.cjs')),
  home,
  passwords: new Map(),
  emit: (event) => send({ event }),
  desktop: {
    environment,
    setPreferences: (changes) => (Object.assign(preferences, changes), environment()),
    setWindowState() {},
    takeDestination: () => null,
    guarding: () => ({ mode: 'guarding', games: 0, troubles: {}, atLogin: true, refused: [] }),
    serviceState: () => 'off',
    chooseDirectory: (_, { grants }) => grants.add('folder', process.env.CHOSEN_DIRECTORY),
    hasPassword: () => false,
    cancelJob: ({ job }) => dispatcher.cancel(job),
  },
});
sockets.on('connection', (socket) =>
  socket.on('message', async (text) => {
    const { id, ...message } = JSON.parse(text);
    send({ id, reply: await dispatcher.receive(message) });
  }),
);

// A timer that is due every millisecond sees each stall of this thread, and the memory of all threads.
let watched;
process.on('message', (request) => {
  const memory = process.memoryUsage.rss();
  clearInterval(watched?.timer);
  process.send({ memory, cpuUsage: process.cpuUsage(), peak: watched?.peak, stall: watched?.stall });
  if (request !== 'watch') return;
  let last = performance.now();
  const timer = setInterval(() => {
    watched.stall = Math.max(watched.stall, performance.now() - last);
    watched.peak = Math.max(watched.peak, process.memoryUsage.rss());
    last = performance.now();
  }, 1);
  watched = { timer, peak: memory, stall: 0 };
});
process.on('disconnect', () => process.exit());

server.listen(0, '127.0.0.1', () => process.send({ url: `http://127.0.0.1:${server.address().port}`, secret }));
