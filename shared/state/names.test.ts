import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { typeErrors } from '../../testing/typescript.ts';

const prelude = `
import { parseDefinitions, SaveEvents, StoryState, type SlotStore } from ${JSON.stringify(join(import.meta.dirname, 'index.ts'))};
const groups = [
  { key: 'castle', statuses: [{ id: 'gate', values: ['locked', 'open'], first: 'locked' }, { id: 'banner', values: ['red'] }] },
  { key: 'quests', statuses: [{ id: 7, values: [0, 1], first: 0 }] },
] as const;
const open = { group: 'castle', id: 'gate', is: 'open' } as const;
const story = new StoryState({ groups, triggers: [{ name: 'reward', conditions: [open], actions: [{ call: 'pay', with: 50 }] }] });
declare const store: SlotStore;`.split('\n');

const trigger = (condition, action) =>
  `new StoryState({ groups, triggers: [{ name: 't', conditions: [${condition}], actions: [${action}] }] });`;
const status = (first) =>
  `new StoryState({ groups: [{ key: 'k', note: 'n', statuses: [{ id: 1, values: ['a'], first: '${first}' }, { id: 2, values: ['b'] }] }] })`;

const right = [
  `story.set('castle', 'gate', 'open');`,
  `story.is('quests', 7, 1);`,
  `story.get('castle', 'gate') satisfies 'locked' | 'open';`,
  `story.setEnabled('reward', false);`,
  `story.onCall('pay', (gold) => gold.toFixed());`,
  `story.onChange((change) => change.id === 7 && change.to?.toFixed());`,
  `${status('a')}.set('k', 2, 'b');`,
  trigger(`open, { group: 'quests', id: 7, isNot: 1 }`, `{ group: 'quests', id: 7, set: 1 }, { call: 'x' }`),
  `new StoryState(parseDefinitions('')).set('any', 'id', 3);`,
  `new StoryState(parseDefinitions('')).onCall('any', (value) => value === 3);`,
  `new StoryState(parseDefinitions('')).onChange(({ group, to }) => group + String(to));`,
  `new SaveEvents(store, story).register('hero', { save: () => ({ hp: 1 }), load: (hero) => hero.hp.toFixed() });`,
];

const wrong = [
  `story.set('castel', 'gate', 'open');`,
  `story.set('castle', 'gaet', 'open');`,
  `story.set('castle', 'gate', 'opne');`,
  `story.set('castle', 'gate', 'red');`,
  `story.is('castle', 'gate', 'opne');`,
  `story.get('quests', 'gate');`,
  `story.get('quests', '7');`,
  `story.get('castle', 'banner') satisfies 'red';`,
  `story.list('castel');`,
  `story.setEnabled('rewrad', false);`,
  `story.onCall('pya', () => {});`,
  `story.onCall('pay', (gold: string) => gold);`,
  `story.onChange((change) => change.id === 'gaet');`,
  `${status('b')};`,
  trigger(`{ group: 'castle', id: 'gaet', is: 'open' }`, ''),
  trigger(`{ group: 'castle', id: 'gate', isNot: 'red' }`, ''),
  trigger('open', `{ group: 'quests', id: 7, set: 2 }`),
];

test('a misspelt group, id, value, trigger or call fails to compile, and right ones compile', () => {
  const folder = createTempDirectory();
  const lines = [...prelude, ...right, ...wrong];
  writeFileSync(join(folder, 'game.mts'), lines.join('\n'));
  const output = typeErrors(folder, ['game.mts'], { allowImportingTsExtensions: true, skipLibCheck: true });
  const refused = [...output.matchAll(/^(\S.*)\((\d+),\d+\): error/gm)].map(([all, file, line]) =>
    file === 'game.mts' ? lines[line - 1] : all,
  );
  expect([...new Set(refused)], output).toEqual(wrong);
});
