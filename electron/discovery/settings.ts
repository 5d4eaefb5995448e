// `discovery.json`: what the user chose about finding games, and what they have been shown.
import { join } from 'node:path';
import { z } from 'zod';
import { readStateFile, writeStateFileSync } from '../filesystem/state-file.ts';

const pathExclusionsSchema = z.object({
  ignoredPaths: z.array(z.string()),
  /** By game and path, whether the path is included. */
  toggledPaths: z.record(z.string(), z.record(z.string(), z.boolean())),
});
const schema = z.looseObject({
  format: z.literal(1).default(1),
  download: z.boolean().default(false),
  /** When the download was last compared with the server's. */
  checked: z.number().default(0),
  roots: z.array(z.string()).default([]),
  /** Directories of emulated titles that the user linked. */
  emulatorDirectories: z.array(z.string()).default([]),
  newGames: z.enum(['offer', 'protect', 'ignore']).default('offer'),
  /** The folders that have been found, by game. Absent until the user's first search. */
  seen: z.array(z.string()).optional(),
  /** The titles of games that are not protected unless the user asks. */
  excluded: z.array(z.string()).default([]),
  /** As Ludusavi spells them. They apply to each source that a search adds. */
  pathExclusions: pathExclusionsSchema.optional(),
  /** The user has imported from Ludusavi, or declined to. */
  isLudusaviAnswered: z.boolean().default(false),
  offered: z.array(z.string()).default([]),
});

export type PathExclusions = z.infer<typeof pathExclusionsSchema>;
export type Settings = z.infer<typeof schema>;

const getPath = (home: string) => join(home, 'discovery.json');

/** A corrupt file agrees to nothing. */
export function readSettings(home: string): Settings {
  return readStateFile(getPath(home), schema) ?? schema.parse({});
}

export function updateSettings(home: string, change: (settings: Settings) => Partial<Settings>): void {
  const settings = readSettings(home);
  writeStateFileSync(getPath(home), { ...settings, ...change(settings) });
}
