// SQLite itself makes each edit, in a private copy, since indexes and constraints must follow it.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type * as Sqlite from 'node-sqlite3-wasm';
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import type { Value } from './records.ts';

/** In the app, which has no node_modules, the build puts the library beside the bundle. */
declare const BUNDLED_SQLITE: string | undefined;

export interface Statement {
  sql: string;
  values: Value[];
}

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** The library would bind a whole number as an INTEGER. */
export const placeholder = (value: Value): string => (typeof value === 'number' ? 'CAST(? AS REAL)' : '?');

function run(database: Sqlite.Database, { sql, values }: Statement): void {
  // The library has no shared memory, which SQLite needs for a write-ahead log unless it is alone.
  database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF');
  // No other row may change in cascade. So references are counted instead of enforced.
  database.exec('PRAGMA foreign_keys = OFF; PRAGMA trusted_schema = OFF');
  function dangling(): number {
    try {
      return database.all('PRAGMA foreign_key_check').length;
    } catch (error) {
      // SQLite takes a faulty foreign key in a schema, and the game then runs without them.
      if ((error as Error).message.includes('foreign key mismatch')) return 0;
      throw error;
    }
  }
  const before = dangling();
  if (database.run(sql, values).changes !== 1) {
    throw invalidValue(msg('The database did not take this change.'));
  }
  if (dangling() > before) {
    throw invalidValue(msg('After this change, a row would refer to one that does not exist.'));
  }
}

/** The database after a statement that changes one row. */
export function executeStatement(bytes: Buffer, statement: Statement): Buffer {
  const library = typeof BUNDLED_SQLITE === 'string' ? BUNDLED_SQLITE : 'node-sqlite3-wasm';
  const { Database, SQLite3Error } = createRequire(import.meta.url)(library) as typeof Sqlite;
  const folder = mkdtempSync(join(tmpdir(), 'slotkeeper-'));
  try {
    const file = join(folder, 'edit.db');
    writeFileSync(file, bytes);
    const database = new Database(file);
    try {
      run(database, statement);
    } finally {
      database.close();
    }
    return readFileSync(file);
  } catch (error) {
    if (!(error instanceof SQLite3Error)) throw error;
    throw invalidValue(msg('The database refuses this change: {message}.', { message: error.message }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
