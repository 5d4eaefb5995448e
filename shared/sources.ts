// The directories and containers in which a linked game stores files.
import { z } from 'zod';

/** The part of a source that is the same on every computer, and the patterns that select its files. */
export const portableSourceSchema = z.object({
  name: z.string().regex(/^[\p{L}\p{N}_-]*$/u),
  key: z.string().optional(),
  identities: z.array(z.string().max(4096)).min(1).max(256).optional(),
  directoryNames: z
    .array(z.string().regex(/^(?!\.\.?$)[^\\/\0]{1,255}$/))
    .max(8)
    .optional(),
  container: z.object({ kind: z.string().regex(/^[a-z\d-]{1,64}$/), selector: z.string().max(4096) }).optional(),
  role: z.literal('settings').optional(),
  include: z.array(z.string()).optional(),
  exclude: z.array(z.string()).optional(),
});

/** One game's part of a container, such as a registry key or a title on a memory card. */
export interface ContainerSelection {
  /** The name of its adapter in `electron/containers/`. */
  kind: string;
  selector: string;
}

export interface Source {
  /** The prefix of its files' paths in the history. Empty for one source of each game. */
  name: string;
  /** The directory that it is bound to on this computer, which may be missing. Empty while it is unbound. */
  root: string;
  /** The root as a manifest path, such as `<winAppData>/Lantern`. */
  key?: string;
  /** Sources on two computers are the same source if they share one of these. By default, the key. */
  identities?: string[];
  /** For a source without a key: the last names of its root on the computer that it came from. */
  directoryNames?: string[];
  /** The root is a container, whose selected entries are the source's files. */
  container?: ContainerSelection;
  /** Its files are the game's settings, and never slots. */
  role?: 'settings';
  /** Globs within the root, in any letter case. A directory that matches counts with all that it contains. */
  include?: string[];
  exclude?: string[];
  /** Paths that the history spells in another letter case than this computer's disk. */
  spellings?: string[];
  /** The root was derived from a key before the game had created it. */
  guessed?: boolean;
}

export type NewSource = Omit<Source, 'name'> & { name?: string };

/** A source as another computer or the history knows it. */
export interface SourceDescription extends Omit<Source, 'root' | 'spellings' | 'guessed'> {
  /** Paths of its files, relative to its root. */
  samplePaths: string[];
}

/** Equal for names that Windows, Wine and macOS treat as one. */
export function foldCase(text: string): string {
  return text.normalize().toLowerCase();
}

/** How a game names a file: `slot1/hero.json` in its unnamed source, and `config:options.ini` in another. */
export function joinSourcePath({ name }: Pick<Source, 'name'>, inner: string): string {
  return name ? `${name}:${inner}` : inner;
}

/** For users: its root and, in a container, its selector. */
export function formatSourceLocation({ root, container }: Pick<Source, 'root' | 'container'>): string {
  return root && container ? `${root} [${container.selector}]` : root;
}

/** True also for two directory sources. */
export function hasSameSelection({ container: a }: NewSource, { container: b }: NewSource): boolean {
  return a?.kind === b?.kind && foldCase(a?.selector ?? '') === foldCase(b?.selector ?? '');
}

/** Ignores the order of members, and those that are undefined. */
export function areSourcesEqual(a: readonly Source[] = [], b: readonly Source[] = []): boolean {
  const members = [...new Set([...a, ...b].flatMap((source) => Object.keys({ ...source, ...source.container })))];
  return JSON.stringify(a, members) === JSON.stringify(b, members);
}

/** Gives each added source a unique name, after its directory. */
export function withSources(known: readonly Source[], added: readonly NewSource[]): Source[] {
  const sources = [...known];
  const isNameInUse = (name: string) => sources.some((other) => other.name.toLowerCase() === name.toLowerCase());
  // The unprefixed paths go to the saves, also where the settings are listed first.
  const unnamed = known.length === 0 ? (added.find(({ role }) => !role) ?? added[0]) : undefined;
  for (const source of added) {
    const stem =
      source.container?.kind ??
      (/[^\\/]*(?=[\\/]*$)/.exec(source.root)?.[0].replaceAll(/[^\p{L}\p{N}_-]/gu, '') || 'more');
    let name = source.name ?? (source === unnamed ? '' : stem);
    for (let suffix = 2; isNameInUse(name); suffix++) name = `${stem}-${suffix}`;
    if (name) sources.push({ ...source, name });
    else sources.unshift({ ...source, name });
  }
  return sources;
}
