// LevelDB, in which Chromium keeps the localStorage and IndexedDB of NW.js and Electron games.
import { msg } from '../../../shared/messages/text.ts';
import type { Engine } from '../engine.ts';
import { createDatabaseLayout } from '../generic/database-directory.ts';
import type { Database } from '../layout.ts';

const REQUIRED_FILES = [/^CURRENT$/, /^MANIFEST-\d+$/, /^\d{6,}\.log$/];
const database: Database = {
  marker: 'CURRENT',
  isComplete: (paths) => REQUIRED_FILES.every((pattern) => paths.some((path) => pattern.test(path))),
};

/** `CURRENT` names the live manifest, which lists the tables. The newest writes are only in `NNNNNN.log`. */
const layout = createDatabaseLayout(database, 'LevelDB', ({ names }, prefix) =>
  /(^|\/)(MANIFEST-\d+|\d{6,}\.(log|ldb|sst))(\/|$)/.test(names.get(prefix.replace(/\/$/, '')) ?? ''),
);

export const levelDb: Engine = {
  name: 'LevelDB',
  layout: { ...layout, name: 'leveldb', title: msg('A LevelDB database') },
};
