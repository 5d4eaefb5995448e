// A container stores the saves of several games in something other than a directory: a memory card, the registry.
// A source selects one game's part of it, whose entries are listed and written as that source's files.

export interface ContainerEntry {
  /** A file name, without a directory. */
  name: string;
  /** Independent of where the entry lies in its container. */
  bytes: Uint8Array;
  /** Milliseconds since 1970, where the container records it. */
  modified?: number;
}

/** `root` is the container's path, and `selector` names one game's part of it. */
export interface ContainerAdapter {
  /** False if the container is not read from a file at `root`, so that only polling detects a change. */
  isFile(root: string): boolean;
  /** Undefined if the container does not exist. */
  readEntries(root: string, selector: string): Promise<ContainerEntry[] | undefined>;
  /** Makes the selected part exactly `entries`, durably, and changes nothing else. */
  writeEntries(root: string, selector: string, entries: readonly ContainerEntry[]): Promise<void>;
  /** Throws if a write would fail or be undone now. It runs before anything is changed. */
  assertWritable?(root: string): Promise<void>;
  /** The bytes that `entry` will read back as. Throws if the selected part cannot contain it. */
  normalizeEntry?(selector: string, entry: ContainerEntry): Uint8Array;
  /** For a part whose entries have fixed names: the name of an imported file, or undefined if it belongs elsewhere. */
  getImportName?(selector: string, bytes: Uint8Array): string | undefined;
  /** Where the container may lie if the user selects `directory`. By default there, under its former name. */
  listCandidateRoots?(directory: string, selector: string): string[];
  /** Removes what a killed `writeEntries` left behind. */
  removeTemporaryFiles?(root: string, selector: string): Promise<void>;
}

/** Ignores order and times. */
export function areEntriesEqual(a: readonly ContainerEntry[], b: readonly ContainerEntry[]): boolean {
  const isInB = ({ name, bytes }: ContainerEntry) =>
    b.some((other) => other.name === name && Buffer.compare(other.bytes, bytes) === 0);
  return a.length === b.length && a.every(isInB);
}
