// A slot's objects as files in folders.

export interface FileRow {
  /** An object's name, or a folder's with a slash at its end. */
  key: string;
  name: string;
  depth: number;
  /** Of a folder: how many files lie below it. */
  files?: number;
}

interface Folder {
  folders: Map<string, Folder>;
  files: Map<string, string>;
  count: number;
}

const newFolder = (): Folder => ({ folders: new Map(), files: new Map(), count: 0 });

/** A file that was joined to the slot has extra slashes, which are no folders. */
const namesOf = (object: string) => object.split('/').filter(Boolean);

export function listDirectories(object: string): string[] {
  const names = namesOf(object).slice(0, -1);
  return names.map((_, depth) => `${names.slice(0, depth + 1).join('/')}/`);
}

/** The main file first, then at each level the files before the folders. Only `open` folders show what they hold. */
export function fileRows(objects: readonly string[], main: string, open: ReadonlySet<string>): FileRow[] {
  const top = newFolder();
  for (const object of objects) {
    const names = namesOf(object);
    let folder = top;
    for (const name of names.slice(0, -1)) {
      folder = folder.folders.get(name) ?? (folder.folders.set(name, newFolder()).get(name) as Folder);
      folder.count++;
    }
    folder.files.set(object, names.at(-1) as string);
  }
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  function rowsOf({ files, folders }: Folder, path: string, depth: number): FileRow[] {
    const own = [...files].sort(([a, x], [b, y]) => Number(b === main) - Number(a === main) || compare(x, y));
    const below = [...folders]
      .sort(([a], [b]) => compare(a, b))
      .flatMap(([name, folder]) => {
        const key = `${path}${name}/`;
        return [{ key, name, depth, files: folder.count }, ...(open.has(key) ? rowsOf(folder, key, depth + 1) : [])];
      });
    return [...own.map(([key, name]) => ({ key, name, depth })), ...below];
  }
  return rowsOf(top, '', 0);
}
