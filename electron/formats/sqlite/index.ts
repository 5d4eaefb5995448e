// A SQLite database, as tables of rows.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import type { Node } from '../../../shared/values/node.ts';
import { asBuffer } from '../../wrappers/wrapper.ts';
import { createBranch } from '../branch.ts';
import type { Format } from '../format.ts';
import { splicedDocument } from '../splice.ts';
import { executeStatement } from './execute.ts';
import { Pages } from './pages.ts';
import { Records } from './records.ts';
import { readTable, setsOff } from './schema.ts';
import { TableBranch, type Run } from './tables.ts';

const HOT_JOURNAL = Buffer.from('d9d505f920a163d7', 'hex');

function inUse(name: string): SlotkeeperError {
  return new SlotkeeperError(
    'read-only',
    msg(
      '{name}-wal lies beside this database, and would undo an edit. Quit the game, which removes it. If it stays, open and close the database once in any SQLite program.',
      { name },
    ),
  );
}

function halfWritten(name: string): SlotkeeperError {
  return new SlotkeeperError(
    'damaged',
    msg(
      'The game stopped in the middle of saving, and {name}-journal holds what it overwrote. The game puts that back when it next starts.',
      { name },
    ),
  );
}

function read(name: string, bytes: Buffer, log?: Buffer): Node {
  const pages = new Pages(bytes, log);
  const used = new Set<number>();
  const catalog = new Records(pages, 1, true, used);
  const entries = Array.from({ length: catalog.size }, (_, index) => {
    const [type, own, table, root, sql] = catalog.valuesAt(index);
    return { type, name: String(own), table: String(table).toUpperCase(), root: Number(root), sql: String(sql) };
  });
  const run: Run = (table, change) => {
    if (log) throw inUse(name);
    // The library is built without UTF-16.
    if (pages.encoding > 1) {
      throw new SlotkeeperError('read-only', msg('A database whose text is UTF-16 can be read, but not edited.'));
    }
    const owner = entries.find(
      ({ type, root, name: own }) => type === 'table' && !root && table.name.startsWith(`${own}_`),
    );
    if (owner) {
      throw invalidValue(
        msg('This table is the inner workings of "{name}", which a change here would break.', { name: owner.name }),
      );
    }
    const trigger = entries.find(
      (entry) =>
        entry.type === 'trigger' &&
        entry.table === table.name.toUpperCase() &&
        setsOff(entry.sql, change.verb, change.columns),
    );
    if (!trigger) return [{ start: 0, end: bytes.length, bytes: executeStatement(bytes, change) }];
    throw invalidValue(
      msg('This change would set off the database\'s trigger "{name}". Slotkeeper runs no code from a save.', {
        name: trigger.name,
      }),
    );
  };
  // A virtual table has no pages. It keeps its data in ordinary ones.
  const tables = entries
    .filter(({ type, root }) => type === 'table' && root > 0)
    .map((entry) => {
      const table = readTable(entry.name, entry.sql);
      return new TableBranch(table, new Records(pages, entry.root, table.hasRowIds, used), run);
    });
  const at = (index: number) => tables[index] as TableBranch;
  return createBranch({
    kind: 'object',
    typeName: 'database',
    size: tables.length,
    key: (index) => at(index).table.name,
    at,
  });
}

export const sqlite: Format = {
  id: 'sqlite',
  label: 'SQLite',
  probe: ({ head }) => (head.startsWith('SQLite format 3\0') ? 'sure' : undefined),
  open({ name, bytes, options: { beside } }) {
    const [log, journal] = [beside?.('-wal'), beside?.('-journal')];
    if (journal && HOT_JOURNAL.equals(journal.subarray(0, HOT_JOURNAL.length))) throw halfWritten(name);
    return splicedDocument(bytes, (source) => read(name, source, log && asBuffer(log)));
  },
};
