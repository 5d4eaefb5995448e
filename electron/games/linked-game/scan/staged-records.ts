// A staged state that has to wait is recorded beside its copies. Whoever takes the game's lock next commits it first,
// so it outlives its process, and no later version gets ahead of it.
import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { deserialize, serialize } from 'node:v8';
import { writeFile } from 'atomically';
import { NO_CORRECTIONS, type Corrections } from '../../../../shared/corrections.ts';
import type { Source } from '../../../../shared/sources.ts';
import type { Listing } from '../../../engines/listing.ts';
import { listDirectory, statPath } from '../../../filesystem/disk.ts';
import { sha256 } from '../../../filesystem/slot-file.ts';
import type { StagedState } from './staging.ts';

const FORMAT = 1;
const EXTENSION = '.state';
/** Most states are committed sooner, and so cost no record. */
const RECORD_DELAY_MS = 100;
/** The records of a game that is never opened again are deleted after this long. */
const MAX_RECORD_AGE_MS = 90 * 86_400_000;

export type CompleteState = StagedState & { listing: Listing };

/** A state is valid only for the history, the sources and the corrections under which it was staged. */
export function getStagingKey(gameId: string, sources: readonly Source[], corrections: Corrections = NO_CORRECTIONS) {
  const bindings = sources.map(({ name, root }) => [name, root]);
  return sha256(JSON.stringify([gameId, bindings, corrections.leftOut, corrections.takenIn])).slice(0, 32);
}

async function syncFile(path: string): Promise<void> {
  const handle = await open(path, 'r+');
  await handle.sync().finally(() => handle.close());
}

/** The record of one state. It is written after its copies are durable, so a power cut leaves none that is torn. */
export class StagedRecord {
  /** Resolves once the record is on disk, or will not be. */
  readonly settled: Promise<void>;
  readonly #abort = new AbortController();
  readonly #path: string;

  constructor(directory: string, key: string, state: CompleteState) {
    this.#path = join(directory, `${key}.${randomUUID()}${EXTENSION}`);
    // A state without a record is still committed by this process.
    this.settled = this.#write(state).catch(() => {});
  }

  async #write(state: CompleteState): Promise<void> {
    const { signal } = this.#abort;
    await sleep(RECORD_DELAY_MS, undefined, { signal });
    for (const { copyPath } of state.copies) await syncFile(copyPath as string);
    signal.throwIfAborted();
    await writeFile(this.#path, serialize({ format: FORMAT, state }));
    if (signal.aborted) this.remove();
  }

  remove(): void {
    this.#abort.abort();
    removeRecord(this.#path);
  }
}

export function removeRecord(path: string): void {
  rmSync(path, { force: true, maxRetries: 3 });
}

function listRecordPaths(directory: string, key = ''): string[] {
  const names = listDirectory(directory).filter((name) => name.startsWith(key) && name.endsWith(EXTENSION));
  return names.map((name) => join(directory, name));
}

/** Deletes a runtime's staging directory, unless a record there still awaits its version. */
export async function removeUnlessPending(directory: string): Promise<void> {
  const isPending = (path: string) => Date.now() - (statPath(path)?.mtimeMs ?? 0) < MAX_RECORD_AGE_MS;
  if (!listRecordPaths(directory).some(isPending)) await rm(directory, { recursive: true, force: true });
}

/** Undefined if the record was removed meanwhile, is corrupt, or has another format. */
function readRecord(path: string): CompleteState | undefined {
  try {
    const { format, state } = deserialize(readFileSync(path)) as { format: number; state: CompleteState };
    return format === FORMAT ? state : undefined;
  } catch {
    return undefined;
  }
}

/** The records with `key` in every runtime's directory under `stagingRoot`, oldest first. */
export function readStagedRecords(stagingRoot: string, key: string): { path: string; state: CompleteState }[] {
  return listDirectory(stagingRoot)
    .flatMap((name) => listRecordPaths(join(stagingRoot, name), key))
    .flatMap((path) => {
      const state = readRecord(path);
      return state ? { path, state } : [];
    })
    .sort((a, b) => a.state.time - b.state.time);
}
