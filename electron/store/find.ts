// Tells a store from another engine's folder, without opening it.
import { basename, dirname, join, resolve } from 'node:path';
import { isEncrypted } from '../../shared/saves/keyring.ts';
import { STANDING } from '../../shared/saves/types.ts';
import { DiskBackend } from './backend.ts';
import { listDirectory } from '../filesystem/disk.ts';

function hasMarker(folder: string): boolean {
  try {
    return JSON.parse(Buffer.from(new DiskBackend(folder).read('marker') ?? '').toString()).slotkeeper === 'store';
  } catch {
    // It may be anybody's folder, and closed to us.
    return false;
  }
}

/** A store outlives its marker. */
export function isStoreDirectory(root: string): boolean {
  if (hasMarker(root)) return true;
  const backend = new DiskBackend(root);
  const slots = [
    ...[...STANDING, ...backend.ids('saveData')].map((id) => backend.slot(id, 'saveData')),
    ...backend.ids('trash').map((id) => backend.slot(id, 'trash')),
  ];
  return slots.some((slot) =>
    slot.versions().some((file) => isEncrypted(slot.readVersion(file)?.subarray(4) ?? new Uint8Array())),
  );
}

/** The store that a user means by its own folder, by its `saveData`, or by a game's folder with just one store in it. */
export function findStore(folder: string): string | undefined {
  if (isStoreDirectory(folder)) return folder;
  const path = resolve(folder);
  if (basename(path) === 'saveData' && isStoreDirectory(dirname(path))) return dirname(path);
  const inside = listDirectory(path)
    .map((name) => join(path, name))
    .filter(hasMarker);
  return inside.length === 1 ? inside[0] : undefined;
}
