import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatText } from '../../shared/messages/format.ts';
import { toNode, toValue } from '../../shared/values/plain.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { describeEdit } from '../games/editing/applied-edit.ts';
import { carryEdits } from '../games/editing/carry-edits.ts';
import { SlotDocument } from '../games/editing/slot-document.ts';
import { newDocument } from '../games/store-game/store-document.ts';
import { openSlot } from './testing/service.ts';

test.each([
  [
    'add',
    { op: 'insert', pointer: '/seen/1', type: 0, text: 'mill' },
    ['inn', 'mill', 'cave'],
    ['inn', 'mill', 'cave'],
  ],
  ['type', { op: 'set', pointer: '/seen/0', text: 'mill' }, ['inn', 'mill'], ['mill']],
  ['swap in', { op: 'set', pointer: '/seen/0', text: 'mill' }, ['cave', 'mill'], ['cave', 'mill']],
  ['remove', { op: 'remove', pointer: '/seen/0' }, ['cave'], ['cave']],
])('the user and the game %s the same member of a Set, and Save goes through', async (_, request, theirs, result) => {
  const { on, edit, set, saves } = await openSlot({ seen: new Set(['inn']), gold: 1 });
  await edit(request);
  await set('/gold', '9');
  await saves.saveObject(0, 'seen', new Set(theirs));
  expect(await on('save', { choices: {} })).toMatchObject({ conflicts: [], undoable: 0 });
  expect(await saves.loadObjects(0)).toEqual({ seen: new Set(result), gold: 9 });
});

test.each([
  ['mine', 'mine', ['c']],
  ['mine', 'theirs', ['B', 'c']],
  ['theirs', 'mine', ['A', 'c']],
  ['theirs', 'theirs', ['A', 'B', 'c']],
])('two removals of what the game changed are two conflicts: %s, %s', async (first, second, result) => {
  const { on, edit, saves } = await openSlot({ list: ['a', 'b', 'c'] });
  await edit({ op: 'remove', pointer: '/list/0' });
  await edit({ op: 'remove', pointer: '/list/0' });
  await saves.saveObject(0, 'list', ['A', 'B', 'c']);
  const { conflicts } = await on('save', { choices: {} });
  expect(conflicts).toMatchObject([
    { pointer: '/list/0', original: { text: 'a' }, theirs: { text: 'A' } },
    { pointer: '/list/1', original: { text: 'b' }, theirs: { text: 'B' } },
  ]);
  await on('save', { choices: { [conflicts[0].id]: first, [conflicts[1].id]: second } });
  expect(await saves.loadObject(0, 'list')).toEqual(result);
});

test('whatever is edited and chosen, each item ends as the side that was chosen for it', () => {
  const documentOf = (bag) => new SlotDocument(new Map([['bag', { open: () => newDocument(toNode(bag)) }]]));
  const step = fc.tuple(fc.constantFrom('remove', 'set', 'insert'), fc.nat());
  const some = fc.subarray([0, 1, 2, 3, 4]);
  fc.assert(
    fc.property(fc.array(step, { maxLength: 8 }), some, some, (steps, changed, yielded) => {
      const items = [0, 1, 2, 3, 4].map((id) => ({ id, count: 1 }));
      const theirs = items.map((item) => (changed.includes(item.id) ? { ...item, count: 2 } : item));
      const original = documentOf(items);
      let edited = original;
      const done = steps.flatMap(([op, pick], turn) => {
        const size = edited.root.at(0).size + Number(op === 'insert');
        if (!size) return [];
        const path = ['bag', String(pick % size), ...(op === 'set' ? ['count'] : [])];
        const edit = { op, path, value: toNode(op === 'set' ? 100 + turn : { id: 10 + turn, count: 1 }) };
        const applied = describeEdit(edited, edit);
        edited = edited.apply(edit);
        return [[applied]];
      });
      const mine = toValue(edited.root.at(0));
      const touched = (id) => mine.find((item) => item.id === id)?.count !== 1;
      const itemOf = ({ path }) => Number(path[1]);
      const carry = (choices) => carryEdits({ original, edited, done, undone: [] }, documentOf(theirs), choices);
      const { conflicts } = carry({});
      expect(new Set(conflicts.map(itemOf))).toEqual(new Set(changed.filter(touched)));
      const side = (conflict) => (yielded.includes(itemOf(conflict)) ? 'theirs' : 'mine');
      const chosen = carry(Object.fromEntries(conflicts.map((conflict) => [conflict.id, side(conflict)])));
      const isTheirs = ({ id }) => changed.includes(id) && (yielded.includes(id) || !touched(id));
      const byId = (list) => list.toSorted((a, b) => a.id - b.id);
      expect(chosen.conflicts).toEqual([]);
      expect(byId(toValue(chosen.edited.root.at(0)))).toEqual(
        byId([...mine.filter((item) => !isTheirs(item)), ...theirs.filter(isTheirs)]),
      );
    }),
    { seed: 12, numRuns: 1000 },
  );
});

test("an edit that the game's save cannot take is a conflict, and blocks no other", async () => {
  const { on, edit, set, saves } = await openSlot({ hero: { list: [1], gold: 1 } });
  await edit({ op: 'insert', pointer: '/hero/list/1', type: 0, text: 'word' });
  await set('/hero/gold', '9');
  await saves.saveObject(0, 'hero', { list: Int8Array.of(1), gold: 1 });
  const [{ id, refused }] = (await on('save', { choices: {} })).conflicts;
  expect(formatText(refused)).toContain('whole number');
  await on('save', { choices: { [id]: 'theirs' } });
  expect(await saves.loadObject(0, 'hero')).toEqual({ list: Int8Array.of(1), gold: 9 });
});

const [key, rope, map] = ['key', 'rope', 'map'].map((id) => ({ id, count: 1 }));

test("Redo outlasts the game's saves, and finds its item", async () => {
  const { on, set, saves } = await openSlot({ bag: [rope, map], gold: 1 });
  await set('/bag/1/count', '9');
  await set('/gold', '50');
  await on('discard');
  await saves.saveObjects(0, { bag: [key, rope, map], gold: 2 });
  expect(await on('followSlot')).toMatchObject({ undoable: 0, redoable: 2 });
  await on('redo');
  await on('save', { choices: {} });
  expect(await saves.loadObjects(0)).toEqual({ bag: [key, rope, { ...map, count: 9 }], gold: 2 });
});

test.each([
  ['adds to', [key, rope, map], '2'],
  ['sorts', [map, rope], '0'],
])('the edited item stays unfolded and selected when the game %s its list', async (_, bag, position) => {
  const { on, set, rows, saves } = await openSlot({ bag: [rope, map] });
  await on('setExpanded', { path: [], expanded: false });
  await on('setExpanded', { path: ['bag', '1'], expanded: true });
  const { version: base } = await set('/bag/1/count', '9');
  await saves.saveObject(0, 'bag', bag);
  await on('followSlot');
  const shown = await rows();
  expect(shown.filter((row) => row.expanded).map((row) => toPointer(row.path))).toEqual(['/bag', `/bag/${position}`]);
  const { index, path } = await on('findRow', { base, path: ['bag', '1', 'count'] });
  expect([path, shown[index].path]).toEqual(Array(2).fill(['bag', position, 'count']));
});

test('a store says that the game saved over an edit, also after saves of other objects', async () => {
  const { on, set, saves } = await openSlot({ hero: { gold: 1, steps: 0 }, clock: 0 });
  await set('/hero/gold', '900');
  await on('save', { choices: {} });
  await saves.saveObject(0, 'clock', 1);
  await on('followSlot');
  expect(await on('overwrittenEdit')).toBeNull();
  await saves.saveObject(0, 'hero', { gold: 3, steps: 40 });
  await on('followSlot');
  const { version, changes } = await on('overwrittenEdit');
  expect(changes).toMatchObject([{ before: { text: '900' }, after: { text: '3' } }]);
  await on('reapplyEdit', { version });
  await on('save', { choices: {} });
  expect(await saves.loadObject(0, 'hero')).toEqual({ gold: 900, steps: 40 });
});
