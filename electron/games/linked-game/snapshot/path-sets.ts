// Sets of paths that stay small for a world of 20,000 files. An entry that ends in `/` stands for all beneath it.

const MOST = 64;

const depthOf = (entry: string) => entry.replace(/\/$/, '').split('/').length;

/** The deepest paths give way to their folders first. Top-level names stay, however many they are. */
export function compactPaths(paths: Iterable<string>): string[] {
  let entries = [...new Set(paths)];
  let depth = entries.reduce((deepest, entry) => Math.max(deepest, depthOf(entry)), 0);
  for (; entries.length > MOST && depth > 1; depth--) {
    const cut = (entry: string) => (depthOf(entry) < depth ? entry : `${entry.split('/', depth - 1).join('/')}/`);
    entries = [...new Set(entries.map(cut))];
  }
  return entries;
}

/** Whether an entry is the path, or a folder above it. */
export function containsPath(entries: readonly string[] | undefined, path: string): boolean {
  return (entries ?? []).some(
    (entry) => path.startsWith(entry) && (path === entry || entry.endsWith('/') || path[entry.length] === '/'),
  );
}

export function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
