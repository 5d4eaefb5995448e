// The names in a slot's `v/` and `old/`. Any other name is a stray, such as a sync tool's conflict copy.
import type { Kind, VersionFile } from '../../../shared/saves/backend.ts';

const NUMBER = '(0|[1-9]\\d{0,14})';
const KEY = '([\\da-f]{16}-\\d{1,15}|manifest|mark)';
const IS_KEY = new RegExp(`^${KEY}$`);
const OLD_FILE = new RegExp(`^${NUMBER}\\.${KEY}$`);
const WITNESS = new RegExp(`^${NUMBER}(?:\\.${KEY})?\\.newest$`);
const SYSTEM_FILE = /^(\..*|thumbs\.db|desktop\.ini)$/i;

export const isKey = (name: string): boolean => IS_KEY.test(name);
export const isSystemFile = (name: string): boolean => SYSTEM_FILE.test(name);

export const oldName = ({ number, key }: VersionFile): string => `${number}.${key}`;

/** The names of files in a slot's `parity/`. */
export const getParityName = (kind: Kind, name: string): string => `${kind}-${name}`;
export const getVersionParityName = ({ number, key }: VersionFile): string => `v-${number}-${key}`;

export function parseOldName(name: string): VersionFile | undefined {
  const [, number, key] = OLD_FILE.exec(name) ?? [];
  return key ? { number: Number(number), key } : undefined;
}

/**
 * An empty file that says which version was saved last. It outlives that version's folder, so that the one before cannot
 * pass for the current one, and a merged copy of the slot brings a second. It is not synced: it may lag, but never leads.
 */
export const witnessName = (version: VersionFile): string => `${oldName(version)}.newest`;

export function parseWitness(name: string): VersionFile | undefined {
  const [, number, key = 'manifest'] = WITNESS.exec(name) ?? [];
  return number ? { number: Number(number), key } : undefined;
}
