// A game's `mapping.yaml`, which lists its backups. Ludusavi defines it in `src/scan/layout.rs`.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { z } from 'zod';
import type { Mark } from '../../store/index.ts';
import { MAPPING_NAME } from './installation.ts';
import { optionalList, optionalMap, readYamlFile, scalarText } from './yaml-file.ts';

/** The name of a backup whose files lie in the game's directory itself. */
const SOLE_BACKUP = '.';
const INVALID_NAME_CHARACTERS = /[\\/:*?"<>|\0]/g;

const fileSchema = z.object({ hash: scalarText.default(''), size: z.int().nonnegative().default(0) });
const backupSchema = z.object({
  name: z.string().regex(/^(?!\.\.$)[^\\/\0]+$/),
  when: z
    .string()
    .transform((text) => text.replace(' ', 'T'))
    .pipe(z.iso.datetime({ offset: true }))
    .optional(),
  comment: scalarText.nullish(),
  locked: z.boolean().default(false),
  /** Null marks a file that a differential backup no longer has. */
  files: optionalMap(fileSchema.nullable()),
  /** Null in a differential backup that inherits it. */
  registry: z.object({ hash: scalarText.nullish() }).nullish(),
});
const mappingSchema = z.object({
  name: scalarText.pipe(z.string().min(1)),
  drives: z.record(z.string(), z.string()).default({}),
  backups: optionalList(backupSchema.extend({ children: optionalList(backupSchema) })),
});

type StoredBackup = z.infer<typeof backupSchema>;

export interface BackupFile {
  /** Absolute, on the computer that made the backup. */
  originalPath: string;
  /** The absolute path of the directory or zip that contains it. */
  container: string;
  /** Its path there. Undefined if `originalPath` is relative or leads upwards. */
  member?: string;
  /** SHA-1, in hex. The earliest releases stored none. */
  hash?: string;
  size?: number;
}

export interface Backup {
  /** 16 hex digits, which depend on its time and content, and not on where it lies. */
  id: string;
  time: number;
  mark?: Mark;
  /** With those that it inherits. */
  files: BackupFile[];
  registry?: Pick<BackupFile, 'container' | 'hash'>;
}

export interface GameBackups {
  name: string;
  backups: Backup[];
}

function getMemberPath(originalPath: string, drives: Record<string, string>): string | undefined {
  const [, drive, path] = /^([a-z]:|[\\/]{2}[^\\/]+[\\/][^\\/]+|)[\\/](.+)$/is.exec(originalPath) ?? [];
  if (drive === undefined || !path || path.split(/[\\/]/).some((name) => ['', '.', '..'].includes(name)))
    return undefined;
  const isSameDrive = (other: string) => other.replaceAll('\\', '/') === drive.replaceAll('\\', '/');
  const defaultName = `drive-${drive.replace(':', '') || '0'}`;
  const name = Object.entries(drives).find(([, other]) => isSameDrive(other))?.[0] ?? defaultName;
  return `${name.replace(INVALID_NAME_CHARACTERS, '_').replace(/^\./, '_')}/${path}`;
}

/** In the earliest releases a game had one backup, of which the mapping names only the drives. */
function listLegacyFiles(directory: string, drives: Record<string, string>): BackupFile[] {
  return readdirSync(directory)
    .filter((name) => Object.hasOwn(drives, name))
    .flatMap((name) => {
      const entries = readdirSync(join(directory, name), { recursive: true, withFileTypes: true });
      return entries
        .filter((entry) => entry.isFile())
        .map((entry) => {
          const path = relative(join(directory, name), join(entry.parentPath, entry.name)).replaceAll(sep, '/');
          return { originalPath: `${drives[name]}/${path}`, container: directory, member: `${name}/${path}` };
        });
    });
}

function createBackup(backup: Omit<Backup, 'id'>): Backup {
  const { time, files, registry } = backup;
  const content = [time, files.map(({ originalPath, hash }) => `${originalPath} ${hash}`).sort(), registry?.hash];
  return { ...backup, id: createHash('sha256').update(JSON.stringify(content)).digest('hex').slice(0, 16) };
}

/** Empty backups, which some releases wrote first, are omitted. */
export function readGameBackups(directory: string): GameBackups {
  const mappingPath = join(directory, MAPPING_NAME);
  const { name, drives, backups: fullBackups } = readYamlFile(mappingPath, mappingSchema);
  const fallbackTime = Math.round(statSync(mappingPath).mtimeMs);

  /** `chain` is a full backup, perhaps followed by one of its differential backups. */
  function resolveBackup(...chain: StoredBackup[]): Backup {
    const files = new Map<string, BackupFile>();
    let registry: Backup['registry'];
    for (const stored of chain) {
      const container = join(directory, stored.name);
      for (const [originalPath, file] of Object.entries(stored.files)) {
        if (!file) files.delete(originalPath);
        else files.set(originalPath, { originalPath, container, member: getMemberPath(originalPath, drives), ...file });
      }
      if (stored.registry) registry = stored.registry.hash ? { container, hash: stored.registry.hash } : undefined;
    }
    const { when, comment, locked } = chain.at(-1) as StoredBackup;
    const mark = locked || comment ? { pinned: locked, label: comment ?? '' } : undefined;
    return createBackup({ time: Date.parse(when ?? '') || fallbackTime, mark, files: [...files.values()], registry });
  }

  const backups = fullBackups.flatMap((full) => [
    resolveBackup(full),
    ...full.children.map((child) => resolveBackup(full, child)),
  ]);
  if (fullBackups.length === 0) {
    const container = join(directory, SOLE_BACKUP);
    const registry = existsSync(join(container, 'registry.yaml')) ? { container } : undefined;
    backups.push(createBackup({ time: fallbackTime, files: listLegacyFiles(container, drives), registry }));
  }
  return { name, backups: backups.filter(({ files, registry }) => files.length > 0 || registry) };
}
