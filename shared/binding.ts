// What binding a linked game's sources to a selected directory would do.

/**
 * `match`: the directory contains the game's known files. `empty`: nothing contradicts it, as before the first save.
 * `mismatch`: it contains other files. `shared`: other programs use it too, as with Documents.
 */
export type BindingVerdict = 'match' | 'empty' | 'mismatch' | 'shared';

export interface PlannedBinding {
  /** The source's name. */
  source: string;
  /** May lie above or below the selected directory. */
  root: string;
}

/** The first few absolute paths, and how many there are in all. */
export interface PathList {
  paths: string[];
  count: number;
}

export interface BindingPlan {
  bindings: PlannedBinding[];
  verdict: BindingVerdict;
  /** The files that become the game's, and enter its history and the backup. */
  read: PathList;
  /** Where a restore or a sync would write the game's known files. */
  written: PathList;
}

export interface BindingInfo {
  sources: { name: string; root: string; exists: boolean }[];
  /** The roots that undoing the last binding restores. An empty one means unbound. */
  previousRoots?: string[];
}

export function requiresForce(verdict: BindingVerdict): boolean {
  return verdict === 'mismatch' || verdict === 'shared';
}
