// Lists the files that have parity, each with the check that tells damage from a legitimate change.
import { join } from 'node:path';
import type { Kind, Session } from '../../../shared/saves/backend.ts';
import { sameBytes } from '../../../shared/saves/bytes.ts';
import { createMemorySource } from '../../../shared/saves/chunks/pack.ts';
import { ChunkStore } from '../../../shared/saves/chunks/chunk-store.ts';
import { unlessDamaged } from '../../../shared/saves/errors.ts';
import { frameLength, removeFrame } from '../../../shared/saves/keyring.ts';
import { listEntries, OLD_MANIFEST, OLD_MARK, type Entry } from '../../../shared/saves/manifest.ts';
import type { Slot } from '../../../shared/saves/read/slot.ts';
import { ensureDirectory, replaceFile } from '../../filesystem/disk.ts';
import { readArchiveFile } from '../archive/archive-file.ts';
import { auditArchiveFile } from '../archive/archive.ts';
import { getArchivePath, getParityDirectory, getParityPath, listArchiveNames } from '../archive/directory.ts';
import { getDiskSlot } from '../compaction/slots.ts';
import { nodePlatform } from '../platform.ts';
import { getParityName, getVersionParityName } from '../read/names.ts';
import { decodeVersionPack } from '../read/version-packs.ts';

export interface ProtectedFile<Writer> {
  path: string;
  parityPath: string;
  /** Checks `bytes` by the file's own checksums. */
  isIntact(bytes: Uint8Array): Promise<boolean>;
  /** `verify` of the slot reports its damage. */
  isVerifiedBySlot: boolean;
  write(bytes: Uint8Array, writer: Writer): Promise<void>;
  writeParity(bytes: Uint8Array, writer: Writer): Promise<void>;
}

async function isIntactFrame(bytes: Uint8Array): Promise<boolean> {
  return frameLength(bytes) === bytes.length && (await removeFrame(nodePlatform, bytes)) !== undefined;
}

async function isIntactManifest(bytes: Uint8Array): Promise<boolean> {
  const firstHalf = bytes.subarray(0, bytes.length >> 1);
  return sameBytes(firstHalf, bytes.subarray(firstHalf.length)) && isIntactFrame(firstHalf);
}

async function isIntactPack(slot: Slot, name: string, bytes: Uint8Array): Promise<boolean> {
  const pieces = new ChunkStore(createMemorySource(slot, bytes));
  await pieces.load([{ name, size: bytes.length, modified: 0, arrived: 0 }]);
  const packs = [...pieces.packs.values()];
  for (const pack of packs) await pieces.audit(pack);
  return packs.every(({ flawed }) => !flawed);
}

async function mapBlobsToEntries(slot: Slot): Promise<Map<string | undefined, Entry>> {
  const entries = (await slot.versions()).flatMap(({ manifest }) => (manifest ? listEntries(manifest) : []));
  return new Map(entries.map((entry) => [entry.blob, entry]));
}

export async function listSlotFiles(slot: Slot): Promise<ProtectedFile<Session>[]> {
  const files = getDiskSlot(slot);
  const protectedFiles: ProtectedFile<Session>[] = [];

  function addFile(parityName: string, file: Omit<ProtectedFile<Session>, 'parityPath' | 'writeParity'>): void {
    const writeParity = (bytes: Uint8Array, session: Session) => session.write('parity', parityName, [bytes]);
    protectedFiles.push({ ...file, parityPath: files.place('parity', parityName), writeParity });
  }

  function addKind(kind: Kind, name: string, isIntact: (bytes: Uint8Array) => Promise<boolean>, modified?: number) {
    const write = (bytes: Uint8Array, session: Session) => session.write(kind, name, [bytes], modified);
    const isVerifiedBySlot = kind !== 'versions';
    addFile(getParityName(kind, name), { path: files.place(kind, name), isIntact, isVerifiedBySlot, write });
  }

  for (const { name } of files.list('versions')) addKind('versions', name, async (bytes) => !!decodeVersionPack(bytes));
  for (const version of files.versions()) {
    for (const file of version.key === OLD_MANIFEST ? [version, { ...version, key: OLD_MARK }] : [version]) {
      const path = files.locate(file);
      const isIntact = file === version ? isIntactManifest : isIntactFrame;
      const write = (bytes: Uint8Array, session: Session) => session.replaceVersion(file, bytes);
      if (path) addFile(getVersionParityName(file), { path, isIntact, isVerifiedBySlot: true, write });
    }
  }
  for (const { name } of files.list('notes')) addKind('notes', name, isIntactFrame);
  for (const { name } of files.list('packs')) addKind('packs', name, (bytes) => isIntactPack(slot, name, bytes));
  const blobs = files.list('blobs');
  const entries = blobs.length > 0 ? await mapBlobsToEntries(slot) : undefined;
  for (const { name } of blobs) {
    const entry = entries?.get(name);
    if (!entry) continue;
    const unseal = (bytes: Uint8Array) => slot.keyring.unsealObject(name, bytes, entry.digest).catch(unlessDamaged);
    addKind('blobs', name, async (bytes) => (await unseal(bytes)) !== undefined, entry.written);
  }
  return protectedFiles;
}

async function isIntactArchive(bytes: Uint8Array): Promise<boolean> {
  const read = (start: number, length: number) => bytes.subarray(start, start + length);
  return auditArchiveFile(await readArchiveFile('', { size: bytes.length, read }));
}

/** Archive files are immutable, so writing one again needs no session. */
export function listArchiveFiles(root: string): ProtectedFile<void>[] {
  async function writeFile(path: string, bytes: Uint8Array): Promise<void> {
    for (const directory of [join(root, 'tmp'), getParityDirectory(root)]) await ensureDirectory(directory);
    await replaceFile(path, join(root, 'tmp'), [bytes]);
  }
  return listArchiveNames(root).map((name) => ({
    path: getArchivePath(root, name),
    parityPath: getParityPath(root, name),
    isIntact: isIntactArchive,
    isVerifiedBySlot: false,
    write: (bytes) => writeFile(getArchivePath(root, name), bytes),
    writeParity: (bytes) => writeFile(getParityPath(root, name), bytes),
  }));
}
