import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createTempDirectory } from '../../../testing/directories.ts';
import { TableWatch } from './watch.ts';

test('a replaced, deleted and recreated file is reported only to the game that has it as a table', async () => {
  const directory = createTempDirectory();
  const eventCounts = { items: 0, sibling: 0 };
  const watch = new TableWatch(({ game }) => eventCounts[game]++);
  onTestFinished(() => watch.close());
  for (const name of Object.keys(eventCounts)) {
    writeFileSync(join(directory, name), 'id\n');
    await watch.follow(name, [join(directory, name)]);
  }
  const waitForCounts = (expected) => expect.poll(() => eventCounts, { timeout: 20_000 }).toEqual(expected);
  // Each watcher reports once when it is ready.
  await waitForCounts({ items: 1, sibling: 1 });

  const file = join(directory, 'items');
  writeFileSync(`${file}.new`, 'id\n1\n');
  renameSync(`${file}.new`, file);
  await waitForCounts({ items: 2, sibling: 1 });
  rmSync(file);
  await waitForCounts({ items: 3, sibling: 1 });
  writeFileSync(file, 'id\n22\n');
  await waitForCounts({ items: 4, sibling: 1 });
});
