import fc from 'fast-check';
import { expect, test } from 'vitest';
import { guessRenamedValues } from './assign-identity.ts';
import { checkDefinitions, findDefinitionErrors } from './check.ts';
import { withGroup, removePart, withStatus, withTrigger } from './revise.ts';
import { StoryState } from './story-state.ts';

const createStatus = (id) => ({ id, values: ['up', 'down', 'gone'], first: 'up' });
const createTrigger = (name, id) => ({
  name,
  once: true,
  conditions: [{ group: 'town', id, is: 'down' }],
  actions: [],
});
const town = { groups: [{ key: 'town', statuses: [createStatus('bridge'), createStatus('bridge2')] }] };
const findStatus = (definitions, id) => definitions.groups[0].statuses.find((status) => status.id === id);

function reviseStatus(definitions, id, changes, replaced) {
  const status = { ...findStatus(definitions, id), ...changes };
  return checkDefinitions(withStatus(definitions, 'town', status, { group: 'town', id }, new Map(replaced)));
}

function loadStory(definitions, saved) {
  const story = new StoryState(JSON.parse(JSON.stringify(definitions)));
  story.load(saved);
  return story;
}

function play(definitions, values, saved) {
  const story = loadStory(definitions, saved);
  for (const [id, value] of Object.entries(values)) story.set('town', id, value);
  return story.save();
}

test("a status that takes a removed one's name keeps its own value, and the removed value stays stored", () => {
  const saved = play(town, { bridge: 'gone', bridge2: 'down' });
  const revised = reviseStatus(removePart(town, { group: 'town', id: 'bridge' }), 'bridge2', { id: 'bridge' });
  expect(loadStory(revised, saved).get('town', 'bridge')).toBe('down');
  expect(loadStory(revised, saved).save()).toEqual(saved);
});

test('a former name that a game declares wins over the removed status that had the new name', () => {
  const declared = { groups: [{ key: 'town', statuses: [{ ...createStatus('bridge'), formerly: ['bridge2'] }] }] };
  const story = loadStory(declared, play(town, { bridge: 'gone', bridge2: 'down' }));
  expect(story.save().statuses).toEqual({ town: { bridge: 'down', 'bridge~2': 'gone' } });
});

test("a trigger that takes a removed one's name is not spent", () => {
  const before = { ...town, triggers: [createTrigger('Toll', 'bridge'), createTrigger('Toll 2', 'bridge2')] };
  const saved = play(before, { bridge: 'down' });
  const removed = removePart(before, { trigger: 'Toll' });
  for (const oldName of ['Toll 2', undefined]) {
    const revised = withTrigger(removed, createTrigger('Toll', 'bridge2'), oldName);
    expect(loadStory(revised, saved).explain('Toll').spent).toBe(false);
  }
});

test("a new value with a renamed value's old name changes no slot", () => {
  const saved = play(town, { bridge: 'down' });
  const renamed = reviseStatus(town, 'bridge', { values: ['up', 'lowered', 'gone'] }, [['down', 'lowered']]);
  const reused = reviseStatus(renamed, 'bridge', { values: ['up', 'lowered', 'gone', 'down'] });
  expect(loadStory(reused, saved).get('town', 'bridge')).toBe('lowered');
  expect(loadStory(reused, play(reused, { bridge: 'down' })).get('town', 'bridge')).toBe('down');
});

test('a value that is merged into another loads as that one, and one that is removed as the first', () => {
  const revised = reviseStatus(town, 'bridge', { values: ['up'], first: 'up' }, [['down', 'up']]);
  const story = new StoryState(revised);
  expect(story.load(play(town, { bridge: 'down' })).strays).toEqual([]);
  expect(story.load(play(town, { bridge: 'gone' })).strays).toMatchObject([{ unknown: 'value', value: 'gone' }]);
});

test('definitions stay in format 1 until they need a saved name', () => {
  expect(checkDefinitions(town).format).toBe(1);
  expect(reviseStatus(town, 'bridge', { id: 'ford' }).format).toBe(2);
});

test('two parts cannot be saved under one name', () => {
  const clashing = { ...createStatus('ford'), savedAs: { group: 'town', id: 'bridge' } };
  const definitions = { groups: [{ key: 'town', statuses: [createStatus('bridge'), clashing] }] };
  expect(() => checkDefinitions(definitions)).toThrow(/both saved as/);
});

test('only a value that was overtyped on its line is taken for a renaming', () => {
  expect([...guessRenamedValues([1, 2, 3], [2, 3, 4])]).toEqual([]);
  expect([...guessRenamedValues([1, 2, 3], [1, 5, 3])]).toEqual([[2, 5]]);
});

// The note stands for a status's true identity, and a value's index for the value's.
test('after any revisions, a slot saved under any of them gives each status its own value under every other', () => {
  const name = fc.constantFrom('a', 'b', 'c', 'd');
  const kind = fc.constantFrom('add', 'remove', 'rename', 'move', 'renameGroup', 'renameValue');
  const listStatuses = ({ groups }) =>
    groups.flatMap(({ key, statuses }) => statuses.map((status) => ({ key, status })));
  function revise(definitions, [operation, index, newName], step) {
    const statuses = listStatuses(definitions);
    const { key: groupKey } = definitions.groups[index % 2];
    if (operation === 'renameGroup') return withGroup(definitions, { key: newName }, groupKey);
    if (operation === 'add' || statuses.length === 0) {
      return withStatus(definitions, groupKey, { id: newName, values: ['a', 'b'], note: `${step}` });
    }
    const { key, status } = statuses[index % statuses.length];
    const old = { group: key, id: status.id };
    if (operation === 'remove') return removePart(definitions, old);
    if (operation === 'rename') return withStatus(definitions, key, { ...status, id: newName }, old);
    if (operation === 'move') return withStatus(definitions, groupKey, status, old);
    const values = status.values.with(index % 2, newName);
    return withStatus(definitions, key, { ...status, values }, old, guessRenamedValues(status.values, values));
  }

  fc.assert(
    fc.property(fc.array(fc.tuple(kind, fc.nat(9), name), { minLength: 8, maxLength: 16 }), (operations) => {
      const revisions = [{ groups: ['a', 'b'].map((key) => ({ key, statuses: [] })) }];
      for (const [step, operation] of operations.entries()) {
        const revised = revise(revisions.at(-1), operation, step);
        if (findDefinitionErrors(revised).length === 0) revisions.push(revised);
      }
      for (const writer of revisions) {
        const story = loadStory(writer);
        const savedIndexes = new Map(listStatuses(writer).map(({ status }) => [status.note, status.note % 2]));
        for (const { key, status } of listStatuses(writer)) story.set(key, status.id, status.values[status.note % 2]);
        for (const reader of revisions) {
          const loaded = loadStory(reader, story.save());
          const actual = listStatuses(reader).map(({ key, status }) => loaded.get(key, status.id));
          expect(actual).toEqual(
            listStatuses(reader).map(({ status }) => status.values[savedIndexes.get(status.note)]),
          );
        }
      }
    }),
    { numRuns: 40 },
  );
});
