// The paths of a listing. One in a source other than the first starts with `name:`.

/** A folder that holds a game's slots, and is no slot itself. */
export const SAVES_DIRECTORY = /^(saves?|save[ _-]?(data|games?|files|slots)|saved[ _-]?games|存档)$/i;
/** More such folders, which say less: those of a kind of slot, and of a Steam account. */
const CONTAINER = /^(saved|slots|worlds|profiles|characters|players|remote|7656\d{13})$/i;

/** `place` ends with its `/` or `:`, and is empty at the top. */
export function splitPath(path: string): { place: string; name: string } {
  const start = path.lastIndexOf('/') + 1 || path.indexOf(':') + 1;
  return { place: path.slice(0, start), name: path.slice(start) };
}

export const getBaseName = (path: string) => splitPath(path).name;

/** A numbered ending, as in `save.2`, is part of the stem. */
export function splitExtension(name: string): { stem: string; extension: string } {
  const extension = /(?<=[^/:])\.(?!\d+$)[^./]*$/.exec(name)?.[0] ?? '';
  return { stem: name.slice(0, name.length - extension.length), extension };
}

/** The file or folder that makes a slot where no engine's layout applies: `a` for `a/b`, `saves/a` for `saves/a/b`. */
export function slotRoot(path: string, isAccountDirectory?: (directory: string) => boolean): string {
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
    const directory = path.slice(0, end);
    const name = getBaseName(directory);
    if (!SAVES_DIRECTORY.test(name) && !CONTAINER.test(name) && !isAccountDirectory?.(directory)) return directory;
  }
  return path;
}

/** The folders above a path, outermost first. */
export function* listAncestors(path: string): Generator<string> {
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) yield path.slice(0, end);
}

/** The member of `paths` that is `path` or the outermost folder above it. */
export function findOutermost(paths: { has(path: string): boolean; size: number }, path: string): string | undefined {
  if (paths.size === 0) return undefined;
  for (const folder of listAncestors(path)) if (paths.has(folder)) return folder;
  return paths.has(path) ? path : undefined;
}
