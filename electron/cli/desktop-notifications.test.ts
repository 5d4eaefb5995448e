import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { notifyOfEvent } from './desktop-notifications.ts';

test.skipIf(process.platform === 'win32')('notifies once for each game with a conflict or a loss', async () => {
  const directory = createTempDirectory();
  const logFile = join(directory, 'bodies');
  writeFileSync(join(directory, 'busctl'), `#!/bin/sh\necho "\${13}" >> '${logFile}'\n`, { mode: 0o755 });
  vi.stubEnv('PATH', directory);
  onTestFinished(() => void vi.unstubAllEnvs());
  const createChange = (name, kind) => ({ name, change: { kind } });
  const changes = [createChange('<A>', 'conflict'), createChange('<A>', 'conflict'), createChange('B', 'newer')];
  await notifyOfEvent({ type: 'backup', changes });
  await notifyOfEvent({ type: 'findings', name: 'C', findings: [{ kind: 'saved', slot: '1.sav' }] });
  await notifyOfEvent({ type: 'findings', name: 'D', findings: [{ kind: 'damaged', slot: '1.sav' }] });
  expect(readFileSync(logFile, 'utf8').split('\n')).toEqual([
    '‹A›: a save from another computer needs your choice. Open Slotkeeper before you play.',
    'D: “1.sav” is damaged.',
    '',
  ]);
});
