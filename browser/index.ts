// `slotkeeper/browser`: the library on IndexedDB.
import '../shared/messages/compiled/browser.ts';
import { msg } from '../shared/messages/text.ts';
import { wrongArgument } from '../shared/options.ts';
import { openWith, type OpenOptions, type Saves } from '../shared/saves/library/saves.ts';
import { StoredSaves, type Host } from '../shared/saves/library/stored-saves.ts';
import { openStore } from '../shared/saves/store.ts';
import { IndexedDbBackend } from './backend.ts';
import { openJournalDatabase } from './journal-database.ts';
import { installPageListeners } from './page-end.ts';
import { askToPersist } from './persistence.ts';
import { browserPlatform } from './platform.ts';
import { preloadChunks } from './preload-chunks.ts';
import { guardLeaving, takeInterruptionNote } from './unfinished.ts';

export * from '../shared/saves/library/index.ts';
export type { Saves };

/** Opens the store of this name in the site's IndexedDB, and makes it if there is none. */
export async function openSaves<Instances>(name: string, options: OpenOptions<Instances> = {}): Promise<Saves> {
  if (typeof name !== 'string' || !name) throw wrongArgument(msg("name must be the store's name."));
  const wasInterrupted = takeInterruptionNote(name);
  const announce = guardLeaving(name);
  const host: Host = {
    async open(own) {
      const backend = new IndexedDbBackend(name);
      try {
        return await openStore(backend, browserPlatform(await backend.computerId()), own);
      } catch (error) {
        backend.close();
        throw error;
      }
    },
    track(write) {
      announce(write);
      askToPersist();
    },
  };
  const { saves, stored, migrate } = await openWith(options, (versions, own) => StoredSaves.open(host, versions, own));
  installPageListeners();
  // A full quota refuses a new database, and the player must still be able to load, export and delete.
  const journal = await openJournalDatabase(name).catch((error: unknown) => {
    console.warn(`Slotkeeper: a save to "${name}" cannot outlast the page. ${String(error)}`);
  });
  const recoveredCount = journal ? await StoredSaves.attachJournal(stored, journal, migrate) : 0;
  if (wasInterrupted && recoveredCount === 0) {
    console.error(
      `Slotkeeper: the page was left during a save to "${name}", which may be lost. Earlier saves are safe.`,
    );
  }
  void preloadChunks();
  return saves;
}
