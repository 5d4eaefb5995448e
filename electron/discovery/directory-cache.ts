import { closeSync, openSync, readdirSync, readFileSync, readSync, statSync, type Stats } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { foldCase } from '../../shared/sources.ts';
import { resolveRealPath } from '../filesystem/real-path.ts';
import { withLocation, hasCode } from '../../shared/errors.ts';
import type { Text } from '../../shared/messages/text.ts';

/** The codes of a path that leads nowhere, unlike one that cannot be read. */
const ABSENT = ['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'EINVAL', 'ERR_INVALID_ARG_VALUE'];

/** One scan's view of the disk. It lists each folder once, and finds names in any letter case, as Windows games do. */
export class DirectoryCache {
  /** What could not be read, for the user. */
  readonly notes: Text[] = [];
  readonly #reportedPaths = new Set<string>();
  readonly #names = new Map<string, string[]>();
  readonly #spelt = new Map<string, Map<string, string[]>>();
  readonly #stats = new Map<string, Stats | undefined>();
  readonly #real = new Map<string, string>();

  /** Adds a note for each path that has none yet. */
  reportUnreadable(texts: Iterable<readonly [path: string, text: Text]>): void {
    for (const [path, text] of texts) {
      if (!this.#reportedPaths.has(path)) this.notes.push(text);
      this.#reportedPaths.add(path);
    }
  }

  reportError(path: string, error: unknown): void {
    if (!hasCode(error, ...ABSENT)) this.reportUnreadable([[path, withLocation(path, error).text]]);
  }

  /** Undefined where `work` throws, which is reported as a failure to read `path`. */
  attempt<Result>(path: string, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.reportError(path, error);
      return undefined;
    }
  }

  /** Empty where the directory is missing or unreadable. */
  names(folder: string): string[] {
    let names = this.#names.get(folder);
    if (names) return names;
    names = (this.stat(folder)?.isDirectory() && this.attempt(folder, () => readdirSync(folder))) || [];
    this.#names.set(folder, names);
    return names;
  }

  children(folder: string | undefined): string[] {
    return folder ? this.names(folder).map((name) => folder + sep + name) : [];
  }

  stat(path: string): Stats | undefined {
    if (this.#stats.has(path)) return this.#stats.get(path);
    let stats: Stats | undefined;
    try {
      stats = statSync(path, { throwIfNoEntry: false });
    } catch (error) {
      // With EACCES the fault is an ancestor's, and the outermost one is reported.
      if (!hasCode(error, 'EACCES')) this.reportError(path, error);
      else if (dirname(path) !== path && this.stat(dirname(path))) this.reportError(dirname(path), error);
    }
    this.#stats.set(path, stats);
    return stats;
  }

  /** The names in `folder` that Windows or macOS would take for this one. */
  #spellings(folder: string, name: string): string[] {
    let byKey = this.#spelt.get(folder);
    if (!byKey) {
      this.#spelt.set(folder, (byKey = new Map<string, string[]>()));
      for (const other of this.names(folder))
        if (!byKey.get(foldCase(other))?.push(other)) byKey.set(foldCase(other), [other]);
    }
    return byKey.get(foldCase(name)) ?? [];
  }

  /** The name in `folder` as the disk spells it. */
  child(folder: string, name: string): string | undefined {
    if (name === '..') return dirname(folder);
    const names = this.#spellings(folder, name);
    const found = names.includes(name) ? name : names[0];
    return found && folder + sep + found;
  }

  /** `path` has `/` between its names. */
  find(folder: string, path: string): string | undefined {
    const exact = join(folder, path);
    if (this.stat(exact)) return exact;
    const slash = path.lastIndexOf('/');
    const parent = path && this.find(folder, path.slice(0, Math.max(slash, 0)));
    return parent ? this.child(parent, path.slice(slash + 1)) : undefined;
  }

  /** Steam Cloud and a game under Proton may each have made a folder, in two letter cases. */
  findAll(folder: string, path: string): string[] {
    let all = this.stat(folder) ? [join(folder, '')] : [];
    for (const name of path ? path.split('/') : []) {
      all = all.flatMap((parent) => {
        if (name === '..') return dirname(parent);
        return this.#spellings(parent, name).map(
          (spelling) => (parent.endsWith(sep) ? parent : parent + sep) + spelling,
        );
      });
    }
    return all;
  }

  /** Without links: a Wine prefix's Documents often leads to the user's own. */
  real(path: string): string {
    let real = this.#real.get(path);
    try {
      real ??= resolveRealPath(path);
    } catch {
      real = path;
    }
    this.#real.set(path, real);
    return real;
  }

  /** What `parse` makes of a launcher's file. Undefined where that is missing, or is reported as unreadable. */
  readBytes<Result>(file: string, parse: (bytes: Buffer) => Result): Result | undefined {
    return this.stat(file) && this.attempt(file, () => parse(readFileSync(file)));
  }

  read<Result>(file: string, parse: (text: string) => Result): Result | undefined {
    return this.readBytes(file, (bytes) => parse(new TextDecoder().decode(bytes)));
  }

  /** The first `length` bytes as Latin-1. Undefined for anything but a readable file. */
  readHead(file: string, length: number): string | undefined {
    return this.readRange(file, 0, length)?.toString('latin1');
  }

  /** At most `length` bytes. Undefined for anything but a readable file. */
  readRange(file: string, offset: number, length: number): Buffer | undefined {
    const descriptor = this.stat(file)?.isFile() ? this.attempt(file, () => openSync(file, 'r')) : undefined;
    if (descriptor === undefined) return undefined;
    const buffer = Buffer.allocUnsafe(length);
    const byteCount = this.attempt(file, () => readSync(descriptor, buffer, 0, length, offset));
    closeSync(descriptor);
    return buffer.subarray(0, byteCount ?? 0);
  }
}

/** Also true of the folder itself. */
export function isWithin(path: string, folder: string): boolean {
  return (
    path.startsWith(folder) && (path.length === folder.length || path[folder.length] === sep || folder.endsWith(sep))
  );
}
