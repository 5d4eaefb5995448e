import { expect, test } from 'vitest';
import { getCandidateName } from './candidate-name.ts';

test.each([
  [['save.json', 'player', 'gold'], 'gold'],
  [['save.dat', '(content)', 'PlayerMoney', '+9:float32'], 'PlayerMoney'],
  [['save.yaml', '(content)', 'funds', '0'], 'funds'],
  [['save.dat', '(content)', '+5:int32'], 'save.dat'],
  [['save.dat', '0x1A4:int32'], 'save.dat'],
  [['0', '3'], '0 › 3'],
])('%j is named %s', (path, expected) => {
  expect(getCandidateName({ path, value: '1' })).toBe(expected);
});

test("a name from the save takes precedence over the path's keys", () => {
  expect(getCandidateName({ path: ['save.json', 'items', '3', 'count'], value: '1', name: 'Coin' })).toBe('Coin');
});
