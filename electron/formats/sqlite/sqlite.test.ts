import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import { diffNodes } from '../../../shared/values/diff.ts';
import { toValue } from '../../../shared/values/plain.ts';
import { createTempDirectory } from '../../../testing/directories.ts';
import { lacks, written } from '../binary/testing/oracle.ts';
import { openDocument } from '../index.ts';
import { at, insert, remove, set, type } from '../testing/editing.ts';

const open = (bytes, files = {}) => openDocument('save.db', bytes, { beside: (ending) => files[ending] });
const save = open(readFileSync(join(import.meta.dirname, 'fixtures/save.db')));
const sqlite3 = (file, input) => execFileSync('sqlite3', ['-bail', file], { input, encoding: 'utf8' });

function made(sql) {
  const file = join(createTempDirectory(), 'save.db');
  sqlite3(file, sql);
  return open(readFileSync(file));
}

test('tables are rows, with every value as SQLite has it', () => {
  expect(toValue(at(save, '/player/1'))).toEqual({
    id: 2,
    name: 'Bo',
    gold: 9007199254740993n,
    'luck, in %': 0.25,
    portrait: null,
    title: "it's new",
  });
  expect(at(save, '/player/0/luck, in %').type.name).toBe('REAL');
  expect(at(save, '/item bag/1/note').text).toBe('x'.repeat(700));
});

test('a removed row goes back to its place', () => {
  for (const pointer of ['/player/0', '/item bag/0']) {
    const without = remove(save, pointer);
    expect(diffNodes(save.root, without.apply(diffNodes(save.root, without.root)[0].undo).root)).toEqual([]);
  }
});

test('a database that is cut short is damaged', () => {
  expect(open(save.bytes().subarray(0, 1500)).unreadable.code).toBe('damaged');
});

describe.skipIf(lacks('sqlite3'))('with sqlite3', () => {
  test.each(
    Object.entries({
      'UPDATE player SET gold = -9223372036854775807 WHERE id = 1': () =>
        type(save, '/player/0/gold', '-9223372036854775807'),
      [`UPDATE player SET name = '''); --${'é'.repeat(900)}' WHERE id = 2`]: () =>
        type(save, '/player/1/name', `'); --${'é'.repeat(900)}`),
      'UPDATE player SET portrait = NULL WHERE id = 1': () => set(save, '/player/0/portrait', null),
      "UPDATE [item bag] SET note = 2.0 WHERE item = 'rope'": () =>
        type(set(save, '/item bag/0/note', 0.5), '/item bag/0/note', '2'),
      "DELETE FROM [item bag] WHERE item = 'map'": () => remove(save, '/item bag/1'),
      'INSERT INTO player SELECT NULL, name, gold, "luck, in %", portrait, title FROM player WHERE id = 1': () =>
        insert(save, '/player/2', at(save, '/player/0')),
    }).map(([sql, edit]) => [sql.slice(0, 40), sql, edit]),
  )('it sees %s and no other change', (_, sql, edit) => {
    const [expected, edited] = written([save, edit()]);
    expect(sqlite3(edited, 'PRAGMA integrity_check;\n.dump')).toBe(
      sqlite3(expected, `${sql}; PRAGMA integrity_check;\n.dump`),
    );
  });

  test.each(['UTF-8', 'UTF-16le', 'UTF-16be'])(
    'deep trees and every kind of table read as it reads them, in %s',
    (encoding) => {
      const document = made(`PRAGMA page_size = 512; PRAGMA encoding = '${encoding}';
      CREATE TABLE a (x TEXT, y INT, twice AS (y * 2), half INT AS (y / 2) STORED, id INTEGER, PRIMARY KEY (id DESC));
      CREATE TABLE b (v, "k""2" INT, k1 TEXT, CONSTRAINT key PRIMARY KEY (k1, "k""2")) WITHOUT ROWID;
      CREATE TABLE c (id INTEGER PRIMARY KEY DESC, d DEFAULT (1 + 1) CHECK (d IN (1, 2)));
      INSERT INTO a (x, y, id) SELECT printf('%.*c勇', value % 700, 'x'), value * value * value * -999, value - 9 FROM generate_series(1, 1500);
      INSERT INTO b SELECT y * 0.5, id, x FROM a; INSERT INTO c (id) VALUES (7);`);
      const [file] = written([document]);
      for (const [table, columns] of [
        ['a', 'x, y, half, id'],
        ['b', '*'],
        ['c', '*'],
      ]) {
        const rows = execFileSync('sqlite3', ['-json', file, `SELECT ${columns} FROM ${table}`], {
          maxBuffer: 2 ** 24,
        });
        expect(toValue(at(document, `/${table}`))).toEqual(JSON.parse(rows));
      }
      const edit = () => type(document, '/b/700/v', '1.5');
      if (encoding !== 'UTF-8') expect(edit).toThrow('UTF-16');
      else expect(diffNodes(document.root, edit().root).map(({ path }) => path.join())).toEqual(['b,700,v']);
    },
  );

  test('a change that would reach other rows is refused', () => {
    const document =
      made(`CREATE TABLE hero (id INTEGER PRIMARY KEY, name TEXT UNIQUE ON CONFLICT REPLACE, hp INT CHECK (hp < 100), xp);
      CREATE TABLE pet (owner REFERENCES hero ON DELETE CASCADE);
      INSERT INTO hero VALUES (1, 'a', 1, 1), (2, 'b', 1, 1); INSERT INTO pet VALUES (1);
      CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('a');
      CREATE TRIGGER level AFTER UPDATE OF xp ON hero BEGIN DELETE FROM pet; END;`);
    expect(() => type(document, '/hero/0/name', 'b')).toThrow('UNIQUE');
    expect(() => type(document, '/hero/0/hp', '100')).toThrow('CHECK');
    expect(() => type(document, '/hero/0/xp', '2')).toThrow('trigger "level"');
    expect(() => type(document, '/notes_content/0/c0', 'b')).toThrow('inner workings');
    expect(() => type(document, '/hero/0/id', '3')).toThrow('to 1');
    expect(() => remove(document, '/hero/0')).toThrow('refer to one that does not exist');
    expect(at(remove(type(document, '/hero/0/hp', '99'), '/hero/1'), '/hero').size).toBe(1);
  });

  /** A database and the file beside it, as they are while the game has them open. */
  function inUse(ending, sql) {
    const file = join(createTempDirectory(), 'save.db');
    const copies = `SELECT writefile('${file}.1', readfile('${file}')), writefile('${file}.2', readfile('${file}${ending}'));`;
    sqlite3(file, `CREATE TABLE hero (gold); INSERT INTO hero VALUES (1); ${sql} ${copies}`);
    return { bytes: readFileSync(`${file}.1`), beside: readFileSync(`${file}.2`), closed: readFileSync(file) };
  }

  test('rows in a -wal are the current ones, and no edit is made under it', () => {
    const { bytes, beside, closed } = inUse(
      '-wal',
      'PRAGMA journal_mode = WAL; CREATE TABLE later (x); UPDATE hero SET gold = 2; UPDATE hero SET gold = 3;',
    );
    const current = open(bytes, { '-wal': beside });
    expect(toValue(current.root)).toEqual({ hero: [{ gold: 3 }], later: [] });
    expect(() => type(current, '/hero/0/gold', '9')).toThrow('save.db-wal');
    expect(at(open(bytes, { '-wal': beside.with(-1, 77) }), '/hero/0/gold').text).toBe('2');
    const [edited] = written([type(open(closed), '/hero/0/gold', '9')]);
    expect(sqlite3(edited, 'SELECT gold FROM hero; PRAGMA journal_mode;').split(/\s+/, 2)).toEqual(['9', 'wal']);
  });

  test('a database in the middle of a transaction shows no rows', () => {
    const { bytes, beside } = inUse('-journal', 'PRAGMA synchronous = OFF; BEGIN; UPDATE hero SET gold = 2;');
    expect(formatText(open(bytes, { '-journal': beside }).unreadable.text)).toContain('save.db-journal');
    expect(open(bytes, { '-journal': Buffer.alloc(512) }).unreadable).toBeUndefined();
  });
});
