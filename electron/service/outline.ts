// Which branches are expanded, and so which value each row of the tree shows.
import { createIndexTracker } from '../../shared/values/align.ts';
import { getChild, isSequence, type Branch, type Node, type Path } from '../../shared/values/node.ts';
import { shiftPath } from '../../shared/values/rebase.ts';
import type { AppliedEdit } from '../games/editing/applied-edit.ts';

type Expanded = Map<string, Expanded>;

/** An expanded branch, with the number of rows below it. Its cost does not depend on the branch's size. */
interface RowLayout {
  branch: Branch;
  rows: number;
  open: { index: number; layout: RowLayout }[];
}

export interface RowLocation {
  path: Path;
  parent: Branch;
  node: Node;
  expanded: boolean;
}

/** "Expand all" stops after this many rows. */
const MOST_ROWS_AT_ONCE = 5000;

function layOut(branch: Branch, expanded: Expanded): RowLayout {
  const layout: RowLayout = { branch, rows: branch.size, open: [] };
  for (const [key, inner] of expanded) {
    const index = branch.indexOf(key);
    const child = index < 0 ? undefined : branch.at(index);
    if (!child || child.kind === 'leaf') continue;
    const below = layOut(child, inner);
    layout.rows += below.rows;
    layout.open.push({ index, layout: below });
  }
  layout.open.sort((a, b) => a.index - b.index);
  return layout;
}

function collect({ branch, open }: RowLayout, path: Path, skip: number, limit: number, places: RowLocation[]): void {
  let next = 0;
  for (const { index, layout } of [...open, { index: branch.size - 1, layout: undefined }]) {
    const skipped = Math.max(0, Math.min(skip, index + 1 - next));
    skip -= skipped;
    for (next += skipped; next <= index && places.length < limit; next++) {
      const below = next === index ? layout : undefined;
      const node = below?.branch ?? branch.at(next);
      places.push({ path: [...path, branch.keyAt(next)], parent: branch, node, expanded: below !== undefined });
    }
    if (!layout || places.length >= limit) return;
    if (skip < layout.rows) collect(layout, [...path, branch.keyAt(index)], skip, limit, places);
    skip = Math.max(0, skip - layout.rows);
  }
}

function pathsIn(expanded: Expanded, base: Path = []): Path[] {
  return [...expanded].flatMap(([key, inner]) => [[...base, key], ...pathsIn(inner, [...base, key])]);
}

/** `expanded`, which is about `before`, for the same values in `after`. */
function carried(expanded: Expanded, before: Node, after: Node): Expanded {
  if (before === after || before.kind === 'leaf' || after.kind === 'leaf') return expanded;
  const track = isSequence(before) && isSequence(after) ? createIndexTracker(before, after) : undefined;
  const moved: Expanded = new Map();
  for (const [key, inner] of expanded) {
    const from = before.indexOf(key);
    const to = from < 0 ? -1 : (track?.(from) ?? after.indexOf(key));
    if (to >= 0) moved.set(after.keyAt(to), inner.size ? carried(inner, before.at(from), after.at(to)) : inner);
    else if (!track) moved.set(key, inner);
  }
  return moved;
}

/** Where the value at `path` is in a newer version or, if it is gone, the nearest place. */
export function carryPath(path: Path, before: Node, after: Node): Path {
  const chain = path.reduceRight<Expanded>((inner, key) => new Map([[key, inner]]), new Map());
  const found = pathsIn(carried(chain, before, after)).at(-1) ?? [];
  return [...found, ...path.slice(found.length, found.length + 1)];
}

function limitedTo(root: Branch, object: string | undefined): Branch {
  const index = object === undefined ? -1 : root.indexOf(object);
  if (index < 0) return root;
  return {
    ...root,
    size: 1,
    keyAt: () => root.keyAt(index),
    at: () => root.at(index),
    indexOf: (key) => (key === object ? 0 : -1),
  };
}

export class Outline {
  #expanded: Expanded = new Map();
  #layouts = new WeakMap<Branch, RowLayout>();

  #only?: string;

  /** Gives the rows to this one object, which it expands, or back to all. */
  limitTo(root: Branch, object: string | undefined): void {
    if (object === this.#only) return;
    this.#only = object;
    const own = object === undefined ? undefined : getChild(root, object);
    // Many formats put all of a file under one key.
    const inner = own && own.kind !== 'leaf' && own.size === 1 ? [own.keyAt(0)] : [];
    this.expand(object === undefined ? [] : [object, ...inner]);
  }

  #layout(root: Branch): RowLayout {
    const layout = this.#layouts.get(root) ?? layOut(limitedTo(root, this.#only), this.#expanded);
    this.#layouts.set(root, layout);
    return layout;
  }

  /** Expands the branch and all above it. */
  expand(path: Path): void {
    this.#layouts = new WeakMap();
    let level = this.#expanded;
    for (const key of path) {
      const inner: Expanded = level.get(key) ?? new Map();
      level.set(key, inner);
      level = inner;
    }
  }

  /** Expands level by level, as far as `budget` rows go. A shared value may hold itself, so it stays shut. */
  expandBelow(branch: Branch, path: Path, budget = MOST_ROWS_AT_ONCE, levels = Infinity): void {
    this.expand(path);
    const queue = [{ branch, path }];
    for (const parent of queue) {
      if (parent.path.length - path.length >= levels) return;
      for (let index = 0; index < Math.min(parent.branch.size, budget); index++) {
        const child = parent.branch.at(index);
        if (child.kind === 'leaf' || child.sharedId !== undefined || child.size > budget) continue;
        budget -= child.size;
        const inner = [...parent.path, parent.branch.keyAt(index)];
        this.expand(inner);
        queue.push({ branch: child, path: inner });
      }
    }
  }

  collapse(path: Path): void {
    this.#layouts = new WeakMap();
    const parent = path.slice(0, -1).reduce<Expanded | undefined>((level, key) => level?.get(key), this.#expanded);
    const key = path.at(-1);
    if (key === undefined) parent?.clear();
    else parent?.delete(key);
  }

  /** Keeps the same values expanded when an edit renumbers or renames them. */
  follow({ edit, inSequence }: AppliedEdit): void {
    if (edit.op === 'set') return;
    const paths = pathsIn(this.#expanded);
    this.collapse([]);
    for (const path of paths) this.expand(shiftPath(path, edit, inSequence) ?? []);
  }

  /** Keeps the same values expanded when another version moves them. */
  carry(before: Branch, after: Branch): void {
    this.#layouts = new WeakMap();
    this.#expanded = carried(this.#expanded, before, after);
  }

  rows(root: Branch, start: number, count: number): { total: number; places: RowLocation[] } {
    const layout = this.#layout(root);
    const places: RowLocation[] = [];
    collect(layout, [], start, count, places);
    return { total: layout.rows, places };
  }

  /** Makes a value visible and gives its row, or that of its nearest ancestor that exists. */
  reveal(root: Branch, path: Path): number {
    let node: Node | undefined = root;
    const missing = path.findIndex((key) => !(node = getChild(node, key)));
    const found = missing < 0 ? path : path.slice(0, missing);
    this.expand(found.slice(0, -1));
    return this.rowOf(root, found);
  }

  /** The row of a value, or of its nearest ancestor that shows. */
  rowOf(root: Branch, path: Path): number {
    let layout: RowLayout | undefined = this.#layout(root);
    let row = -1;
    for (const key of path) {
      const position: number = layout?.branch.indexOf(key) ?? -1;
      if (!layout || position < 0) break;
      row += 1 + position;
      for (const sibling of layout.open) if (sibling.index < position) row += sibling.layout.rows;
      layout = layout.open.find(({ index }) => index === position)?.layout;
    }
    return Math.max(row, 0);
  }
}
