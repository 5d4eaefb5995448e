import type { VersionFile } from './backend.ts';
import { concatBytes, sameBytes, toUtf8 } from './bytes.ts';
import { badChecksum, unlessDamaged } from './errors.ts';
import type { Keyring } from './keyring.ts';
import type { Digested, ObjectInfo, VersionInfo } from './types.ts';

/** The keys under which format 1 kept a version and its pin. Format 2 keeps a version under its id. */
export const [OLD_MANIFEST, OLD_MARK] = ['manifest', 'mark'];
export const RANDOM_NAME = /^[\da-f]{32}$/;
export const VERSION_ID = /^[\da-f]{16}-(0|[1-9]\d{0,14})$/;

/** Bytes lie in the manifest, as `data` in base64, or in a blob. Without either, or once the blob is gone, in packs. */
export interface Placed extends Digested {
  data?: string;
  blob?: string;
  /** The blob's modification time in seconds. While that and its length stand, a listing does not read it. */
  written?: number;
}

export type Entry = ObjectInfo & Placed;

/** Counters that only grow along a history, so that they keep their meaning when versions between are thinned. */
export interface Clock {
  /** Milliseconds of play. */
  played: number;
  sitting: number;
  breaks: number;
}

/** What holds only for the copy of the slot that wrote it, and counts only in the version that landed last. */
export interface Local {
  /** The last version of another history that met this one. With `formerId` that was another slot, and this one moved. */
  met?: { number: number; until: number; formerId?: string };
  /** A version that could not be loaded and was passed over. It may only be late. `idle` until something new is saved. */
  awaited?: { number: number; until: number; idle?: boolean };
}

export interface Manifest extends VersionInfo, Local {
  /** Empty where `pages` stands in for it. */
  objects: Entry[];
  thumbnail?: Entry;
  /** A list of pages, each of which lists some of the objects. */
  pages?: Digested;
  size: number;
  /** The parents of the first version of its run. */
  from: string[];
  /** Format 1 had none. */
  clock?: Clock;
  /** The state of the slot's packs when they were known to hold all of this version. */
  packs?: string;
  /** This version was added without becoming current, and that one stayed so. `on` is the computer that received it. */
  current?: VersionFile & { on?: string };
}

/** What settings, a template and config are before their first save. */
export function emptyManifest(uid = ''): Manifest {
  const identity = { version: 0, versionId: '', uid, parents: [], from: [] };
  const details = { name: '', note: '', tags: [] };
  return {
    ...identity,
    time: 0,
    reason: 'create',
    changed: [],
    created: 0,
    updated: 0,
    ...details,
    size: 0,
    objects: [],
  };
}

export function listEntries<Part>({ objects, thumbnail }: { objects: Part[]; thumbnail?: Part }): Part[] {
  return thumbnail ? [...objects, thumbnail] : objects;
}

export function getTotalSize(objects: readonly Digested[]): number {
  return objects.reduce((sum, { size }) => sum + size, 0);
}

export function isPacked({ data, blob }: Placed): boolean {
  return data === undefined && blob === undefined;
}

export function withoutBlob<Part extends Placed>(entry: Part): Part {
  return entry.blob ? { ...entry, blob: undefined, written: undefined } : entry;
}

/** The version as another slot or store can take it. */
export function toPortableManifest(manifest: Manifest): Manifest {
  const { met: _met, awaited: _awaited, packs: _packs, current: _current, objects, thumbnail, ...rest } = manifest;
  return { ...rest, objects: objects.map(withoutBlob), thumbnail: thumbnail && withoutBlob(thumbnail) };
}

/** An even second that has passed: FAT can hold it, and any later write gets another. */
export function writtenNow(): number {
  return Math.floor(Date.now() / 2000) * 2 - 2;
}

/** The file holds its frame twice, so that a game can still save on top of a version with a damaged byte. */
export async function encodeManifest(manifest: Manifest, keyring: Keyring): Promise<Uint8Array> {
  const frame = await keyring.frame(manifest.pages ? { ...manifest, objects: [] } : manifest);
  return concatBytes([frame, frame]);
}

/** A blob's name becomes a path, and a slot's folder may come from a stranger. */
function isSafe(entry: Entry | null): boolean {
  return typeof entry?.digest === 'string' && (entry.blob === undefined || RANDOM_NAME.test(entry.blob));
}

function isAt(manifest: Manifest | null, { number, key }: VersionFile): manifest is Manifest {
  if (manifest?.version !== number || !Array.isArray(manifest.objects) || !listEntries(manifest).every(isSafe))
    return false;
  return key === OLD_MANIFEST || (manifest.versionId === key && Array.isArray(manifest.from));
}

/** A version of format 1 gets an id that every copy of it works out alike. Its parents follow from its number. */
async function fromFormat1(manifest: Manifest, { platform }: Keyring): Promise<Manifest> {
  const digest = await platform.digest(toUtf8(`${manifest.created} ${manifest.time} ${manifest.version}`));
  const identity = { versionId: `${digest.slice(0, 16)}-0`, uid: '', parents: [], from: [] };
  return { ...manifest, ...identity, size: getTotalSize(manifest.objects) };
}

/** Gives both where only one copy of the frame is good. */
export async function decodeManifest(
  place: string,
  file: VersionFile,
  bytes: Uint8Array,
  keyring: Keyring,
): Promise<{ manifest?: Manifest; error?: unknown }> {
  const second = bytes.subarray(bytes.length >> 1);
  let [value, error]: unknown[] = [];
  try {
    value = await keyring.readFrame(place, bytes);
    if (!sameBytes(bytes.subarray(0, bytes.length >> 1), second)) error = badChecksum(place);
  } catch (thrown) {
    unlessDamaged(thrown);
    [value, error] = [await keyring.readFrame(place, second).catch(unlessDamaged), thrown];
  }
  const manifest = value as Manifest | null;
  if (!isAt(manifest, file)) return { error: error ?? badChecksum(place) };
  return { manifest: file.key === OLD_MANIFEST ? await fromFormat1(manifest, keyring) : manifest, error };
}
