// Several files cannot be renamed in one step. Meanwhile a note in the history's folder says how to take them back.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { ContainerEntry } from '../../../containers/container.ts';
import { readStateFile, writeStateFile } from '../../../filesystem/state-file.ts';
import { keptByNewer } from '../snapshot/record.ts';

/** Format 2 added `makesWay` and `failed`, and format 3 `containerSwaps`. */
const FORMAT = 3;

const look = z.object({ size: z.number(), modified: z.number() });
const swapSchema = z.object({
  /** Within the save folder. The other paths are absolute, and lie elsewhere for a file that is a link. */
  path: z.string(),
  isIndex: z.boolean().optional(),
  /** It takes a folder away to make room for a file, or a file for a folder. */
  makesWay: z.boolean().optional(),
  target: z.string(),
  /** Where the new file waits, and where the old one stays until every swap is done. */
  fresh: z.string(),
  old: z.string(),
  /** Absent for a file that is new, and for one that is removed. */
  before: look.optional(),
  after: look.optional(),
});

const entriesSchema = z.array(
  z.object({
    name: z.string(),
    bytes: z.string().transform((text): Uint8Array => Buffer.from(text, 'base64')),
    modified: z.number().optional(),
  }),
);
/** All entries of one game's part of a container, before and after a write. */
const containerSwapSchema = z.object({
  root: z.string(),
  kind: z.string(),
  selector: z.string(),
  before: entriesSchema,
  after: entriesSchema,
});

function serializeEntries(entries: readonly ContainerEntry[]) {
  return entries.map((entry) => ({ ...entry, bytes: Buffer.from(entry.bytes).toString('base64') }));
}

export type ContainerSwap = z.infer<typeof containerSwapSchema>;
export type Look = z.infer<typeof look>;
export type Swap = z.infer<typeof swapSchema>;

/** Only the holder of the lock writes or clears it. */
export class Journal {
  readonly #file: string;

  constructor(historyRoot: string) {
    this.#file = join(historyRoot, 'writing.json');
  }

  get exists(): boolean {
    return existsSync(this.#file);
  }

  /** With `failed`, the swaps are to be taken back even if all of them were made. */
  async write(
    swaps: readonly Swap[],
    { failed = false, containerSwaps = [] as readonly ContainerSwap[] } = {},
  ): Promise<void> {
    const serialized = containerSwaps.map(({ before, after, ...part }) => ({
      ...part,
      before: serializeEntries(before),
      after: serializeEntries(after),
    }));
    await writeStateFile(this.#file, { format: FORMAT, swaps, containerSwaps: serialized, failed });
  }

  /** A damaged note names nothing, and the version before the write is in the history all the same. */
  async read(): Promise<{ swaps: Swap[]; containerSwaps: ContainerSwap[]; failed?: boolean }> {
    const note = readStateFile(this.#file, z.record(z.string(), z.unknown()));
    if (Number(note?.format) > FORMAT) throw keptByNewer();
    return {
      swaps: z.array(swapSchema).safeParse(note?.swaps).data ?? [],
      containerSwaps: z.array(containerSwapSchema).safeParse(note?.containerSwaps).data ?? [],
      failed: note?.failed === true,
    };
  }

  clear(): Promise<void> {
    return rm(this.#file, { force: true, maxRetries: 3 });
  }
}
