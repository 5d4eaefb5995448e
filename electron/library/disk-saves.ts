import { writeSync } from 'node:fs';
import { resolve } from 'node:path';
import { msg } from '../../shared/messages/text.ts';
import { wrongArgument } from '../../shared/options.ts';
import { openWith, parseExportOptions, parseImportOptions } from '../../shared/saves/library/saves.ts';
import type { ImportOptions, OpenOptions, Saves as AnySaves } from '../../shared/saves/library/saves.ts';
import type { Slot, SlotOrId } from '../../shared/saves/library/slot.ts';
import { StoredSaves, type ExportOptions, type Host } from '../../shared/saves/library/stored-saves.ts';
import { importedFile, Store, writeStream } from '../store/index.ts';
import { createJournalDirectory } from './journal-directory.ts';
import { installExitListener, watchProcessEnd } from './process-end.ts';

export interface Saves extends AnySaves {
  /** Writes these slots or, without a list, the whole game as one file. */
  exportTo(file: string, slots?: SlotOrId[], options?: ExportOptions): Promise<void>;
  /** Adds the slots of an export, or a slot for a JSON file. */
  importFrom(file: string | Blob | Uint8Array, options?: ImportOptions): Promise<Slot[]>;
}

/** The writes of this thread that are under way. They never reject. */
export const unfinished = new Set<Promise<unknown>>();

/** Each is printed once. */
const printedWarnings = new Set<string>();

function warnOfUnfinishedWrite(root: string, isJournaled: boolean): void {
  const outcome = isJournaled ? 'which the next openSaves completes' : 'which may be lost';
  const warning = `Slotkeeper: the program ended during a save to ${root}, ${outcome}. Await saves.close() first.\n`;
  if (!printedWarnings.has(warning)) writeSync(2, warning);
  printedWarnings.add(warning);
}

export function createDiskHost(root: string): Host {
  if (typeof root !== 'string' || !root) throw wrongArgument(msg("root must be a folder's path."));
  installExitListener();
  return {
    open: (options) => Store.open(root, options),
    // A game that imports no file loads no format.
    loadCheckJson: async () => (await import('../formats/json/index.ts')).openTaggedJson,
    track(write, isJournaled = false) {
      const stopWatching = watchProcessEnd((isCertain) => isCertain && warnOfUnfinishedWrite(root, isJournaled));
      const forget = () => unfinished.delete(settled) && void stopWatching();
      const settled: Promise<unknown> = write.then(forget, forget);
      unfinished.add(settled);
    },
  };
}

/** Opens the store in a folder, and makes it if there is none. */
export async function openSaves<Instances>(root: string, options: OpenOptions<Instances> = {}): Promise<Saves> {
  const host = createDiskHost(root);
  const { saves, stored, migrate } = await openWith(options, (versions, own) => StoredSaves.open(host, versions, own));
  await StoredSaves.attachJournal(stored, createJournalDirectory(resolve(root)), migrate);
  const importBlob = saves.importFrom.bind(saves);
  return Object.assign(saves, {
    async exportTo(file: string, slots?: SlotOrId[], own: ExportOptions = {}) {
      await stored.exportSlots(slots, parseExportOptions(own), (stream) => writeStream(file, stream));
    },
    async importFrom(file: string | Blob | Uint8Array, own: ImportOptions = {}) {
      return typeof file === 'string'
        ? stored.importSlots(importedFile(file), parseImportOptions(own))
        : importBlob(file, own);
    },
  });
}
