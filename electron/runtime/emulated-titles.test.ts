import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createComputer } from '../backup/testing/library.ts';
import { homeEnv, put } from '../discovery/testing/computer.ts';
import { startRuntime } from './testing/runtime.ts';

const countWatchers = () => process.getActiveResourcesInfo().filter((name) => name === 'FSEventWrap').length;

test.runIf(process.platform === 'linux')(
  'titles share one watch, and a new one is protected while guarding',
  async () => {
    const pc = await createComputer();
    for (const [name, value] of Object.entries(homeEnv(pc.home))) vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    const saves = join(pc.home, '.config/retroarch/saves');
    put(saves, { '../retroarch.cfg': '', 'A.srm': 'a', 'B.srm': 'b', 'C.srm': 'c' });
    // Enough names for the directory's listing to be shared.
    for (let index = 0; index < 40; index++) put(saves, { [`.other-${index}`]: '' });
    await pc.search();
    const watcherCount = countWatchers();
    const { runtime, events, waitForFinding, listFindings } = await startRuntime(pc.catalog, {
      debounce: 20,
      suspect: 50,
    });
    // The other one is the catalog's.
    expect(countWatchers() - watcherCount).toBe(2);

    put(saves, { 'B.srm': 'b2', 'C.sav': 'new file', 'New.srm': 'n' });
    await waitForFinding({ game: 'B', slot: 'B.srm' });
    await waitForFinding({ game: 'C', slot: 'C.sav' });
    await expect
      .poll(() => events, { timeout: 30_000 })
      .toContainEqual({ type: 'new-games', offered: [], protected: ['New'] });
    await runtime.refresh();
    put(saves, { 'New.srm': 'n2' });
    await waitForFinding({ game: 'New', slot: 'New.srm' });
    expect(listFindings().filter(({ game }) => game === 'A')).toEqual([]);
  },
);
