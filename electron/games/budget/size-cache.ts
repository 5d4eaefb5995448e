// `history-sizes.json`, in the app's directory. Without it, each command that keeps a save would stat every game's files.
import { join } from 'node:path';
import { z } from 'zod';
import { statPath, touchFile, tryOperation } from '../../filesystem/disk.ts';
import { measureDirectory } from '../../filesystem/disk-space.ts';
import { readStateFile, writeStateFileSync } from '../../filesystem/state-file.ts';

const sizeSchema = z.object({ root: z.string(), fingerprint: z.string(), byteCount: z.number() });
const fileSchema = z.object({ format: z.literal(1), sizes: z.array(sizeSchema) });

type StoreSize = z.infer<typeof sizeSchema>;

/** For maintenance, which changes a store's size without a commit. Touching `saveData` would notify its watchers. */
export function invalidateStoreSize(root: string): void {
  touchFile(join(root, 'tmp'));
}

/** One pass over the stores of a home directory. An error in reading or writing the file only costs a measurement. */
export class SizeCache {
  readonly #path: string;
  readonly #storedSizes = new Map<string, StoreSize>();
  readonly #currentSizes: StoreSize[] = [];
  #missCount = 0;

  constructor(home: string) {
    this.#path = join(home, 'history-sizes.json');
    tryOperation(() => {
      for (const size of readStateFile(this.#path, fileSchema)?.sizes ?? []) this.#storedSizes.set(size.root, size);
    });
  }

  /** The bytes of the files below `root`, or undefined if it is no store. Each commit changes the time of `saveData`. */
  measureStore(root: string): number | undefined {
    const commitTime = statPath(join(root, 'saveData'))?.mtimeMs;
    if (commitTime === undefined) return undefined;
    const fingerprint = `${commitTime} ${statPath(join(root, 'tmp'))?.mtimeMs}`;
    let size = this.#storedSizes.get(root);
    if (size?.fingerprint !== fingerprint) {
      size = { root, fingerprint, byteCount: measureDirectory(root) };
      this.#missCount++;
    }
    this.#currentSizes.push(size);
    return size.byteCount;
  }

  /** A single miss is the game that is being played, whose next save would outdate its size again. */
  persist(): void {
    if (this.#missCount <= 1) return;
    tryOperation(() => writeStateFileSync(this.#path, { format: 1, sizes: this.#currentSizes }, { fsync: false }));
  }
}
