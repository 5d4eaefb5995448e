import { session } from 'electron';
import { refreshManifest } from '../discovery/download.ts';
import type { Job } from '../games/game.ts';
import { TaskThread } from '../runtime/task-thread.ts';

/** Only for a user who has agreed. It follows the system's proxy, in a session of its own: the page's reaches no network. */
export function downloadManifest(home: string, job: Job = {}): Promise<void> {
  const network = session.fromPartition('list-of-games', { cache: false });
  network.setSpellCheckerEnabled(false);
  network.setSpellCheckerLanguages([]);
  const fetch = (url: string, options: RequestInit) => network.fetch(url, { ...options, credentials: 'omit' });
  const thread = new TaskThread(home, { keepAliveMs: 0 });
  return refreshManifest(home, { ...job, fetch }, (file, etag) => thread.call('indexManifest', { file, etag }));
}
