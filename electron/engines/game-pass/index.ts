// Xbox Game Pass keeps an account's saves in `SystemAppData/wgs/<account>`, with a directory for each container.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { msg } from '../../../shared/messages/text.ts';
import type { Engine } from '../engine.ts';
import { createDatabaseLayout } from '../generic/database-directory.ts';
import type { Database } from '../layout.ts';

/** Records each container's current `container.N`, which every save renumbers. */
const INDEX = 'containers.index';
const CONTAINER_DIRECTORY = /^[\dA-F]{32}$/i;

/** An entry of the index has N in one byte, four bytes of flags, and then the GUID of the container's directory. */
const NUMBER_OFFSET = -5;

const database: Database = {
  marker: INDEX,
  isComplete: (paths) => paths.includes(INDEX) && paths.length > 1,
  getReferencedPath(indexBytes, directory) {
    if (!CONTAINER_DIRECTORY.test(directory)) return undefined;
    const guid = Buffer.from(directory, 'hex');
    // The first three fields of a GUID are little-endian.
    guid.subarray(0, 4).swap32();
    guid.subarray(4, 8).swap16();
    const containerNumber = indexBytes[Buffer.from(indexBytes).indexOf(guid) + NUMBER_OFFSET];
    return containerNumber === undefined ? undefined : `${directory}/container.${containerNumber}`;
  },
};

export const gamePass: Engine = {
  name: 'Game Pass',
  async locate({ folder }) {
    const isContainer = CONTAINER_DIRECTORY.test(basename(folder)) && existsSync(join(dirname(folder), INDEX));
    return isContainer ? { folder: dirname(folder) } : undefined;
  },
  layout: {
    ...createDatabaseLayout(database, 'Game Pass', () => true),
    name: 'game-pass',
    title: msg('Xbox Game Pass saves'),
  },
};
