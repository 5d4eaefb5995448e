import { basename } from 'node:path';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { getChild, type Node } from '../../../shared/values/node.ts';
import { openDocument } from '../../formats/index.ts';
import type { DirectoryCache } from '../directory-cache.ts';

/** The non-empty text and number columns, by name. */
export type Row = Partial<Record<string, string>>;

function listChildren(node: Node | undefined): [string, Node][] {
  if (!node || node.kind === 'leaf') return [];
  return Array.from({ length: node.size }, (_, index) => [node.keyAt(index), node.at(index)]);
}

function toRow(node: Node): Row {
  const columns = listChildren(node).flatMap(([name, value]) =>
    value.kind === 'leaf' && value.type.input !== 'none' && value.text ? [[name, value.text]] : [],
  );
  return Object.fromEntries(columns);
}

/** Parses a copy in memory, so the launcher's database is never locked. Empty where `file` does not exist. */
export function readSqliteRows(file: string, tableName: string, folders: DirectoryCache): Row[] {
  const beside = (suffix: string) => folders.readBytes(file + suffix, (bytes) => bytes);
  function parseRows(bytes: Buffer): Row[] {
    const { root, unreadable } = openDocument(basename(file), bytes, { beside });
    if (unreadable) throw new SlotkeeperError(unreadable.code, unreadable.text);
    return listChildren(getChild(root, tableName)).map(([, row]) => toRow(row));
  }
  return folders.readBytes(file, parseRows) ?? [];
}
