// Slotkeeper's one network request. Nothing calls this before the user has agreed.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import type { Job } from '../games/game.ts';
import { MAX_MANIFEST_BYTES } from './manifest-index.ts';
import { Manifests, tooLarge } from './manifests.ts';
import { readSettings, updateSettings } from './settings.ts';

const ADDRESS = 'https://raw.githubusercontent.com/mtkennerly/ludusavi-manifest/refs/heads/data/data/manifest.yaml';
/** The download is compressed, so the server's length says nothing of what arrives. */
const USUAL_BYTES = 18_000_000;
const STALL_MS = 20_000;
const FRESH_MS = 24 * 3_600_000;
const RETRY_MS = 3_600_000;

interface Request extends Job {
  /** Of the copy that we have. */
  etag?: string;
  /** The app's follows the system's proxy. */
  fetch?: (url: string, options: RequestInit) => Promise<Response>;
  stall?: number;
}

function failure(url: string, reason: Text | string, cause?: unknown): SlotkeeperError {
  const text = msg('The list of games could not be downloaded from {url}: {reason}.', { url, reason });
  return new SlotkeeperError('download-failed', text, { cause });
}

/** Undefined if the copy with this ETag is still the newest. */
async function downloadManifest(request: Request): Promise<{ bytes: Uint8Array; etag: string } | undefined> {
  const { etag, signal, onProgress, stall = STALL_MS } = request;
  const url = process.env.SLOTKEEPER_MANIFEST_URL || ADDRESS;
  const leaving = new AbortController();
  const timer = setTimeout(() => leaving.abort(), stall);
  try {
    const response = await (request.fetch ?? fetch)(url, {
      headers: etag ? { 'if-none-match': etag } : {},
      signal: AbortSignal.any(signal ? [signal, leaving.signal] : [leaving.signal]),
    });
    const { status, body, headers } = response;
    if (status === 304 && etag) return undefined;
    if (status !== 200 || !body) throw failure(url, msg('the server answered {status}', { status }));
    const chunks: Uint8Array[] = [];
    let done = 0;
    for await (const chunk of body) {
      timer.refresh();
      chunks.push(chunk);
      done += chunk.length;
      if (done > MAX_MANIFEST_BYTES) throw tooLarge();
      onProgress?.({ done, total: Math.max(done, USUAL_BYTES) });
    }
    return { bytes: Buffer.concat(chunks), etag: headers.get('etag') ?? '' };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof SlotkeeperError) throw error;
    if (leaving.signal.aborted) throw failure(url, msg('the server stopped answering'));
    const { message } = ((error as Error).cause ?? error) as Error;
    throw failure(url, message, error);
  } finally {
    clearTimeout(timer);
    leaving.abort();
  }
}

/**
 * Brings the kept download up to date, and notes that the user agreed to it. `keep` reads the downloaded file, which
 * takes seconds, so the app does that in another thread.
 */
export async function refreshManifest(
  home: string,
  request: Request = {},
  keep = (file: string, etag: string) => new Manifests(home).keepDownload(file, etag),
): Promise<void> {
  updateSettings(home, () => ({ download: true }));
  const fresh = await downloadManifest({ ...request, etag: new Manifests(home).kept('download')?.upToDateStamp });
  if (fresh) {
    const folder = await mkdtemp(join(tmpdir(), 'slotkeeper-'));
    try {
      await writeFile(join(folder, 'manifest.yaml'), fresh.bytes);
      await keep(join(folder, 'manifest.yaml'), fresh.etag);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
  updateSettings(home, () => ({ checked: Date.now() }));
}

/** Whether the user agreed to the download, and it is a day old or was indexed by an earlier reader. `tried` is the last attempt's `performance.now()`. */
export function isRefreshDue(home: string, tried: number): boolean {
  const { download, checked } = readSettings(home);
  if (!download || performance.now() - tried <= RETRY_MS) return false;
  if (Math.abs(Date.now() - checked) > FRESH_MS) return true;
  const index = new Manifests(home).kept('download');
  return index !== undefined && index.upToDateStamp === undefined;
}
