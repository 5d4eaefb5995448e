import { expect, test } from 'vitest';
import { toPath } from '../../shared/values/pointer.ts';
import { proposeColumn, proposeLink } from './propose.ts';

test.each([
  ['/player/bag/3/itemId', 'leaf', 'object', 'value', '/player/bag/*/itemId'],
  ['/save1.json/held', 'leaf', 'object', 'value', '/*/held'],
  ['/player/seen', 'list', 'object', 'value', '/player/seen/*'],
  ['/player/counts', 'map', 'object', 'key', '/player/counts'],
  ['/player/counts/sword', 'leaf', 'map', 'key', '/player/counts'],
  ['/player/quests/1001', 'object', 'object', 'key', '/player/quests'],
])('proposes a link for %s', (pointer, kind, parentKind, by, pattern) => {
  const proposal = proposeLink({ path: toPath(pointer), value: { kind }, parent: { kind: parentKind } }, [
    'save1.json',
  ]);
  expect([proposal.by, proposal.patterns[proposal.by]]).toEqual([by, pattern]);
});

test('proposes a column that is called a name, and otherwise the first text beside the key', () => {
  const texts = (...names) => names.map((name) => ({ name, type: 'string' }));
  expect(proposeColumn(texts('id', 'iconName', 'Name'), 'id')).toBe('Name');
  expect(proposeColumn([...texts('name'), { name: 'hp', type: 'int' }, ...texts('label')], 'name')).toBe('label');
});
