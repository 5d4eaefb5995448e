import { expect, test } from 'vitest';
import { parseJson } from '../../../shared/saves/encoding/json.ts';
import { decodeGraph, encodeValues } from '../../../shared/saves/encoding/values.ts';
import { untagGraph } from '../../../shared/values/graph-json.ts';
import { selfContained } from '../../../shared/values/graph-nodes.ts';
import { CLASS } from '../../../shared/values/graph.ts';
import { toNode, toValue } from '../../../shared/values/plain.ts';
import { getNode, toPath, toPointer } from '../../../shared/values/pointer.ts';
import { toTaggedJson } from '../../../shared/values/tagged-json.ts';
import { SlotDocument } from '../editing/slot-document.ts';
import { newDocument, toSlotObjects, toStored } from './store-document.ts';

function party() {
  const hero = { [CLASS]: 'Hero', name: 'Ada', hand: null, bag: [], seen: new Map() };
  for (const name of ['sword', 'axe']) hero.bag.push({ [CLASS]: 'Item', name, uses: 3, owner: hero });
  hero.hand = hero.bag[0];
  const level = { hero, marks: new Int16Array([1]) };
  hero.seen.set(hero.bag[1], level.marks);
  return { hero, level };
}

function open(objects) {
  const stored = [...encodeValues(Object.entries(objects))];
  const loaded = stored.map(([name, one]) => [name, { ...one, digest: Buffer.from(one.bytes).toString('hex') }]);
  return new SlotDocument(toSlotObjects(new Map(loaded)), newDocument);
}

const saved = (document, name = 'hero') => decodeGraph(toStored(name, document.object(name))).values;
const at = (document, pointer) => getNode(document.root, toPath(pointer));
const set = (document, pointer, value) => document.apply({ op: 'set', path: toPath(pointer), value: toNode(value) });
const pointers = (found) => found.map(({ path }) => toPointer(path));

test('an edit through any path reaches the one object, in every object that holds it, and is one change', () => {
  const before = open(party());
  expect([at(before, '/hero').typeName, at(before, '/hero/hand').typeName]).toEqual(['Hero', 'Item']);
  const after = set(set(before, '/level/hero/hand/uses', 9), '/level/marks/0', 5);
  const [hero, level] = saved(after);
  expect([hero.bag[0].uses, hero.bag[0][CLASS]]).toEqual([9, 'Item']);
  expect([hero.hand === hero.bag[0], level.hero === hero, hero.seen.get(hero.bag[1]) === level.marks]).toEqual([
    true,
    true,
    true,
  ]);
  expect(level.marks[0]).toBe(5);
  expect(pointers(before.diff(set(before, '/hero/hand/uses', 9)))).toEqual(['/hero/bag/0/uses']);
  expect(pointers(after.search('sword'))).toEqual(['/hero/bag/0/name']);
  expect(at(before, '/hero/hand/uses').text).toBe('3');
});

test('taking back a change of weapon puts the old one in hand, and changes neither', () => {
  const changed = party();
  changed.hero.hand = changed.hero.bag[1];
  changed.hero.seen.clear();
  const after = open(changed);
  const changes = open(party()).diff(after);
  expect(pointers(changes)).toEqual(['/hero/hand', '/hero/seen/{"$same":"~1hero~1bag~11"}']);
  const [hero] = saved(changes.reduce((document, { undo }) => document.apply(undo), after));
  expect([hero.hand === hero.bag[0], hero.seen.has(hero.bag[1])]).toEqual([true, true]);
  expect(hero.bag.map(({ name }) => name)).toEqual(['sword', 'axe']);
});

test('a duplicate is an object of its own, with the same owner', () => {
  const duplicate = (document, from, to) =>
    document.apply({ op: 'insert', path: toPath(to), value: at(document, from) });
  const [hero] = saved(duplicate(open(party()), '/hero/bag/0', '/hero/bag/2'));
  expect([hero.bag[2] === hero.bag[0], hero.bag[2].owner === hero, hero.bag[2][CLASS]]).toEqual([false, true, 'Item']);
  const tree = duplicate(open({ hero: [{ bytes: Uint8Array.of(1) }] }), '/hero/0', '/hero/1');
  expect(decodeGraph(toStored('hero', tree.object('hero'))).hasShared).toBe(false);
  const twin = set(duplicate(open(party()), '/hero', '/twin'), '/hero/name', 'Bo');
  expect([at(twin, '/twin/name').text, at(twin, '/level/hero/name').text]).toEqual(['Ada', 'Bo']);
});

test('a value that holds one constant many times is still plain data to those who read it', () => {
  const none = [];
  expect(toValue(at(open({ state: Array(40).fill(none) }), '/state'))).toEqual(Array.from({ length: 40 }, () => []));
});

test('JSON shows classes and references, and reads back as the same graph', () => {
  const document = open({ ...party(), odd: [{ $same: '/hero' }, { $instanceOf: 'x', a: 1 }] });
  const json = parseJson(toTaggedJson(selfContained(document.root), 2));
  expect(json.hero).toMatchObject({ $instanceOf: 'Hero', hand: { $same: '/hero/bag/0' } });
  const { hero, level, odd } = untagGraph(json);
  expect([hero[CLASS], hero.hand === hero.bag[0], level.hero === hero]).toEqual(['Hero', true, true]);
  expect([hero.seen.has(hero.bag[1]), odd]).toStrictEqual([true, [{ $same: '/hero' }, { $instanceOf: 'x', a: 1 }]]);
  const sword = untagGraph(parseJson(toTaggedJson(selfContained(at(document, '/hero/hand')))));
  expect(sword.owner.bag[0]).toBe(sword);
  expect(() => untagGraph({ a: { $same: '/b' } })).toThrow('names /b');
});

test('a grid of neighbours is searched, compared and spelt, however long its chains are', () => {
  const cells = Array.from({ length: 3000 }, (_, id) => ({ id, kind: 'floor' }));
  cells.forEach((cell, id) => Object.assign(cell, { next: cells[id + 1] ?? null, near: [cells[id - 1] ?? null] }));
  const before = open({ hero: { start: cells[0], cells } });
  const after = set(before, '/hero/cells/2998/next/kind', 'lava');
  expect(pointers(before.diff(after))).toEqual(['/hero/cells/2999/kind']);
  expect(pointers(after.search('lava'))).toEqual(['/hero/cells/2999/kind']);
  expect(untagGraph(parseJson(toTaggedJson(selfContained(after.root)))).hero.cells[2998].next.kind).toBe('lava');
});
