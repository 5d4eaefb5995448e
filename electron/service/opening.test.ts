import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSlot, startService } from './testing/service.ts';

const log = 'x'.repeat(9_000_000);

const largeSlots = {
  async store() {
    const { call, game } = await openSlot({ hero: { log } });
    return { call, args: { game, slot: '0', large: true } };
  },
  async linked() {
    const { call } = startService();
    const file = createTempDirectory();
    writeFileSync(join(file, 'a.json'), JSON.stringify({ log }));
    return { call, args: { game: await call('linkDirectory', { file, name: 'Game' }), slot: 'a.json', large: true } };
  },
};

describe.each(Object.keys(largeSlots))('a large object of a %s game', (kind) => {
  test('shows progress before all of it is read', async () => {
    const { call, args } = await largeSlots[kind]();
    const shares = [];
    await call('openSlot', args, { onProgress: ({ done, total }) => shares.push(done / total) });
    expect(shares).toEqual(shares.toSorted());
    expect(shares[0]).toBeLessThan(0.3);
    expect(shares.at(-1)).toBe(0.5);
  });

  test('is read no further after Cancel, and opens on the next try', async () => {
    const { call, args } = await largeSlots[kind]();
    const controller = new AbortController();
    let steps = 0;
    const job = { signal: controller.signal, onProgress: () => (steps++, controller.abort()) };
    await expect(call('openSlot', args, job)).rejects.toMatchObject({ code: 'cancelled' });
    expect(steps).toBe(1);
    expect(await call('openSlot', args)).toMatchObject({ objects: 1, stranded: undefined });
  });
});
