// Serves the page from a scheme of the app's own, and keeps it there: no navigation, no network, no permissions.
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { app, protocol, session } from 'electron';

const ORIGIN = 'app://slotkeeper';
export const PAGE = `${ORIGIN}/index.html`;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** Has to run before the app is ready. */
export function declareScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges: { standard: true, secure: true } }]);
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

export function servePage(folder: string): void {
  protocol.handle('app', async ({ url }) => {
    const file = /^\/((?:assets\/)?\w[\w.-]*)$/.exec(url.slice(ORIGIN.length))?.[1] ?? '';
    const type = TYPES[extname(file)];
    const body = type && url.startsWith(ORIGIN) && (await readFile(join(folder, file)).catch(() => undefined));
    if (!body) return new Response(null, { status: 404 });
    return new Response(body, { headers: { 'content-type': type, 'content-security-policy': POLICY } });
  });

  const { defaultSession } = session;
  const allowed = (permission: string) => permission === 'clipboard-sanitized-write';
  defaultSession.setPermissionCheckHandler((_, permission) => allowed(permission));
  defaultSession.setPermissionRequestHandler((_, permission, answer) => answer(allowed(permission)));
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) => {
    answer({ cancel: !url.startsWith(`${ORIGIN}/`) && !url.startsWith('blob:') });
  });
  // The spell checker would download its dictionaries.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
}
