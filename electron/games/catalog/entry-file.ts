// A game's `game.json`. It alone says where the history belongs, so a second copy is stored beside it.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { z } from 'zod';
import { correctionsSchema } from '../../../shared/corrections.ts';
import { withLocation, SlotkeeperError } from '../../../shared/errors.ts';
import { parameterValues } from '../../../shared/ipc/parameters.ts';
import { msg } from '../../../shared/messages/text.ts';
import { portableSourceSchema } from '../../../shared/sources.ts';
import { readStateFile, writeStateFile } from '../../filesystem/state-file.ts';
import { isFingerprintReliable, getFingerprint, statIfPresent, getChangeTime } from '../../filesystem/fingerprint.ts';
import type { CatalogEntry } from './entry.ts';
import { deduplicateIdentities } from './source-identity.ts';

const FORMAT = 3;
const FILE_NAME = 'game.json';
const COPY_NAME = 'game.copy.json';
export const DEFAULT_HISTORY_NAME = 'history';
const HISTORY_NAME = /^history(-[\da-f]+)?$/;

const storedSourceSchema = portableSourceSchema.extend({
  root: z.string(),
  spellings: z.array(z.string()).optional(),
  guessed: z.boolean().optional(),
});
const historyNameSchema = z.string().regex(HISTORY_NAME);

/** Reads formats 1 to 3. Format 3 adds identities, spellings, the previous binding and the history's name. */
const storedEntrySchema = z.object({
  kind: z.enum(['store', 'linked']),
  name: z.string(),
  /** In format 1, also a linked game's only directory. */
  folder: z.string().optional(),
  sources: z.array(storedSourceSchema).optional(),
  formerFolders: z.array(z.string()).optional(),
  previousBinding: z
    .object({ sources: z.array(storedSourceSchema), slotUids: z.array(z.string()), isForced: z.boolean() })
    .optional(),
  historyName: historyNameSchema.optional(),
  formerHistories: z.array(z.object({ name: historyNameSchema, identity: z.string() })).optional(),
  isMerged: z.boolean().optional(),
  key: z.string().optional(),
  system: z.string().optional(),
  steam: z.int().optional(),
  parameters: parameterValues.optional(),
  /** The only parameter of format 1. */
  shift: z.unknown().optional(),
  corrections: correctionsSchema.optional(),
  added: z.number(),
  removed: z.number().optional(),
});
const newerFormatSchema = z.object({ format: z.number().gt(FORMAT) });

type StoredEntry = z.infer<typeof storedEntrySchema>;

function toEntry({ shift, formerFolders, folder, sources, ...members }: StoredEntry, id: string): CatalogEntry {
  const entry: CatalogEntry = { ...members, id };
  if (shift !== undefined) entry.parameters ??= parameterValues.safeParse({ shift }).data;
  if (formerFolders) entry.formerDirectories = formerFolders;
  if (entry.kind === 'linked') entry.sources = deduplicateIdentities(sources ?? [{ name: '', root: folder ?? '' }]);
  else if (folder !== undefined) entry.folder = folder;
  return entry;
}

function toStoredEntry({ id: _id, formerDirectories, ...members }: CatalogEntry): StoredEntry & { format: number } {
  return { format: FORMAT, ...members, formerFolders: formerDirectories };
}

/** Undefined if the file is missing or corrupt. */
function readEntryFile(path: string, id: string): CatalogEntry | undefined {
  const stored = readStateFile(path, z.union([newerFormatSchema, storedEntrySchema]));
  if (!stored || 'kind' in stored) return stored && toEntry(stored, id);
  const reason = msg('This file is from a newer Slotkeeper. The saves beside it are untouched.');
  throw withLocation(path, new SlotkeeperError('too-new', reason));
}

/** What the game's directory shows when both files are corrupt. A linked game then asks where its saves are. */
function recoverEntry(directory: string, id: string): CatalogEntry {
  const getModifiedTime = (name: string) => statSync(join(directory, name)).mtimeMs;
  const historyNames = readdirSync(directory).filter((name) => HISTORY_NAME.test(name));
  const [historyName] = historyNames.sort((a, b) => getModifiedTime(b) - getModifiedTime(a));
  if (historyName) return toEntry({ kind: 'linked', name: id, added: 0, historyName }, id);
  if (existsSync(join(directory, 'store'))) return { id, kind: 'store', name: id, added: 0 };
  const reason = msg('This file is damaged. The saves that it named are untouched: add their folder again.');
  throw withLocation(join(directory, FILE_NAME), new SlotkeeperError('damaged', reason));
}

/** Hundreds of games are listed repeatedly, and few of them change. */
const entryCache = new Map<string, { fingerprint?: string; entry: CatalogEntry }>();

/** Undefined if the game is not listed. An unchanged entry is the same object, so never mutate it. */
export function readEntry(directory: string, id: string): CatalogEntry | undefined {
  const path = directory + sep + FILE_NAME;
  const now = Date.now();
  const stats = statIfPresent(path);
  if (!stats) return undefined;
  const cached = entryCache.get(path);
  if (cached?.fingerprint === getFingerprint(stats)) return cached.entry;
  const parsed = readEntryFile(path, id);
  if (!parsed) return readEntryFile(join(directory, COPY_NAME), id) ?? recoverEntry(directory, id);
  const entry = cached && JSON.stringify(cached.entry) === JSON.stringify(parsed) ? cached.entry : parsed;
  // A second write within the file system's time resolution can leave the fingerprint unchanged.
  entryCache.set(path, {
    entry,
    fingerprint: isFingerprintReliable(getChangeTime(stats), now) ? getFingerprint(stats) : undefined,
  });
  return entry;
}

export async function writeEntry(directory: string, entry: CatalogEntry): Promise<void> {
  for (const name of [COPY_NAME, FILE_NAME]) {
    // The parameters may contain the game's encryption key.
    await writeStateFile(join(directory, name), toStoredEntry(entry), { mode: 0o600 });
  }
}

export async function removeEntry(directory: string): Promise<void> {
  for (const name of [FILE_NAME, COPY_NAME]) await rm(join(directory, name), { force: true });
}
