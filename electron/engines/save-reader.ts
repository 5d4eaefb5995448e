import type { Corrections } from '../../shared/corrections.ts';
import type { Source } from '../../shared/sources.ts';
import type { ObjectDocument } from '../../shared/values/node.ts';
import type { FormatOptions } from '../formats/format.ts';
import type { Inspection } from '../formats/inspect.ts';
import type { ListedFile, Listing } from './listing.ts';

/** An engine's read-only access to a game's files. Reading one that has changed since `listing` throws `file-changed`. */
export interface SaveReader {
  readonly listing: Listing;
  readonly sources: readonly Source[];
  /** The first source's root. */
  readonly root: string;
  readonly options: FormatOptions;
  readonly corrections: Corrections;
  split(path: string): { source: Source; inner: string };
  read(file: ListedFile): Promise<Uint8Array>;
  head(file: ListedFile, length: number): Buffer;
  open(file: ListedFile): Promise<ObjectDocument>;
  inspect(file: ListedFile): Promise<Inspection>;
  /** Caches the result of `compute` under `name` until `file` changes. */
  fact<Fact>(file: ListedFile, name: string, compute: () => Promise<Fact>): Promise<Fact>;
}
