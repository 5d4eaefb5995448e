// A view of the disk in which the files of Ludusavi's backups exist too, so that a search finds deleted titles.
import type { Stats } from 'node:fs';
import { basename, dirname } from 'node:path';
import { resolveRealPath } from '../../games/catalog/directories.ts';
import { DirectoryCache } from '../directory-cache.ts';

export class BackedUpDirectories extends DirectoryCache {
  /** By real path, the copy that `readRange` reads instead. */
  readonly copyPaths = new Map<string, string>();
  readonly #childNames = new Map<string, Set<string>>();
  readonly #fileSizes = new Map<string, number>();
  readonly #realPaths = new Map<string, string>();

  /** Must be called before anything is listed. */
  addFile(realPath: string, size: number): void {
    this.#fileSizes.set(realPath, size);
    for (let path = realPath; dirname(path) !== path; path = dirname(path)) {
      this.#childNames.set(dirname(path), (this.#childNames.get(dirname(path)) ?? new Set()).add(basename(path)));
    }
  }

  override real(path: string): string {
    const realPath = this.#realPaths.get(path) ?? this.attempt(path, () => resolveRealPath(path)) ?? path;
    this.#realPaths.set(path, realPath);
    return realPath;
  }

  override names(directory: string): string[] {
    const backedUpNames = this.#childNames.get(this.real(directory));
    return backedUpNames ? [...new Set([...super.names(directory), ...backedUpNames])] : super.names(directory);
  }

  override stat(path: string): Stats | undefined {
    const stats = super.stat(path);
    if (stats) return stats;
    const size = this.#fileSizes.get(this.real(path));
    const isFile = size !== undefined;
    if (!isFile && !this.#childNames.has(this.real(path))) return undefined;
    return { size: size ?? 0, mtimeMs: 0, isFile: () => isFile, isDirectory: () => !isFile } as Stats;
  }

  override readRange(file: string, offset: number, length: number): Buffer | undefined {
    return super.readRange(this.copyPaths.get(this.real(file)) ?? file, offset, length);
  }
}
