// The app's own JSON files. Each has a `format` member, which its schema checks.
import { readFileSync } from 'node:fs';
import { writeFile, writeFileSync } from 'atomically';
import type { z } from 'zod';
import { hasCode } from '../../shared/errors.ts';

export interface StateFileOptions {
  /** 0o600 for a file that contains a secret. */
  mode?: number;
  /** False for a cache that is rebuilt when lost. */
  fsync?: boolean;
}

/**
 * Undefined if the file is missing, is not JSON or fails `schema`. Other errors, such as EBUSY, are thrown: a caller
 * that took a locked file for an absent one would overwrite it.
 */
export function readStateFile<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(readFileSync(path, 'utf8'))).data;
  } catch (error) {
    if (error instanceof SyntaxError || hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

const serializeState = (value: { format: number }) => `${JSON.stringify(value, null, 2)}\n`;

/** Replaces the file atomically, and creates its directory if necessary. */
export function writeStateFile<Value extends { format: number }>(
  path: string,
  value: Value,
  options: StateFileOptions = {},
): Promise<void> {
  return writeFile(path, serializeState(value), options);
}

export function writeStateFileSync<Value extends { format: number }>(
  path: string,
  value: Value,
  options: StateFileOptions = {},
): void {
  writeFileSync(path, serializeState(value), options);
}
