import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toPath, toPointer } from '../../../shared/values/pointer.ts';
import { tempCopy } from '../../../testing/directories.ts';
import { startService } from '../../service/testing/service.ts';

test.each([
  ['xp', 'Save1.rxdata', { switches: '/2', variables: '/3', party: '/5' }],
  ['vx-ace', 'Save01.rvdata2', { switches: '/1/:switches', variables: '/1/:variables', party: '/1/:party' }],
])('%s names its ids from Data, and sets what the save does not hold yet', async (name, slot, parts) => {
  const { call } = startService();
  const game = await call('linkDirectory', { file: tempCopy(join(import.meta.dirname, 'fixtures', name)), name });
  expect(await call('listSlots', { game })).toMatchObject([{ id: slot, playTime: 100 }]);
  const address = { game, slot };
  const { version: base } = await call('openSlot', { ...address, large: false });
  const search = (text) => call('search', { ...address, text });
  const found = async (text) =>
    (await search(text)).map(({ path, value }) => `${toPointer(path.slice(1))} ${value.text}`);
  const set = (pointer, text) =>
    call('edit', { ...address, base, request: { op: 'set', path: [slot, ...toPath(pointer)], text } });

  expect(await found('金币')).toEqual([`${parts.party}/@gold 5`]);
  expect((await search('Club')).map(({ value }) => value.name)).toContain('Club');
  await call('addNamed', { ...address, base, path: [slot, ...toPath(parts.party), '@items'], id: '2', text: '4' });
  await set(`${parts.switches}/@data/3`, 'true');
  await set(`${parts.variables}/@data/1`, '-7');
  await call('save', { ...address, choices: {} });
  expect([await found('高级药水'), await found('Chest'), await found('Trust')].flat()).toEqual([
    `${parts.party}/@items/2 4`,
    `${parts.switches}/@data/3 true`,
    `${parts.variables}/@data/1 -7`,
  ]);
  expect((await search('Trust'))[0].value.type).toBe('Integer');
});
