import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { createTempDirectory } from '../../../testing/directories.ts';

/** The bytes of a `shortcuts.vdf`. A number is written as an int32. */
export function encodeShortcuts(...shortcuts) {
  function encodeEntry([key, value]) {
    if (typeof value === 'string') return Buffer.from(`\x01${key}\0${value}\0`);
    if (typeof value === 'object') return Buffer.concat([Buffer.from(`\0${key}\0`), encodeMap(value)]);
    return Buffer.concat([Buffer.from(`\x02${key}\0`), Buffer.from(Uint32Array.of(value).buffer)]);
  }
  const encodeMap = (map) => Buffer.concat([...Object.entries(map).map(encodeEntry), Buffer.of(8)]);
  return encodeMap({ shortcuts });
}

/** The bytes of a SQLite database with one table. */
export function encodeTable(tableName, rows) {
  const file = join(createTempDirectory(), 'table.db');
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const database = new sqlite.Database(file);
  database.exec(`CREATE TABLE ${tableName} (id INTEGER PRIMARY KEY, ${columns})`);
  for (const row of rows) {
    const values = columns.map((column) => row[column] ?? null);
    database.run(`INSERT INTO ${tableName} (${columns}) VALUES (${columns.map(() => '?')})`, values);
  }
  database.close();
  return readFileSync(file);
}
