import { deepStrictEqual } from 'node:assert';
import { createDraft, enableMapSet } from 'immer';
import { observable } from 'mobx';
import { expect, test } from 'vitest';
import { editGraph } from '../../values/graph-edit.ts';
import { Graph } from '../../values/graph-nodes.ts';
import { editValue } from '../../values/plain-edit.ts';
import { toNode } from '../../values/plain.ts';
import { toClasses } from '../library/class-list.ts';
import { Codec } from '../library/codec.ts';
import { defineKey } from '../library/key.ts';

function roundTrip(save, classes) {
  const codec = new Codec(toClasses(classes));
  return codec.decode(codec.encode({ save })).save;
}

const createSparse = () => Object.assign(Array(4), { 1: undefined, 2: 'rope' });
const createBare = (fields) => Object.assign(Object.create(null), fields);

test.each([
  ['-0', [-0, { x: -0 }, new Map([[1, -0]]), 0]],
  ['a sparse array', createSparse()],
  ['a sparse array with a field', Object.assign(createSparse(), { width: 2 })],
  ['an array with a timestamp as a key', Object.assign([1], { width: 2, 4294967295: 3, 1700000000000: 4 })],
  ['a null prototype', createBare({ gold: 1, ['__proto__']: 2 })],
  ['lone surrogates', ['\ud83d', 'x'.repeat(100) + '\ude00', { '\ud83d': 1 }, new Set(['\ud83d', '\ude00'])]],
])('%s loads exactly: alone, in a cycle and deferred', (_, value) => {
  deepStrictEqual(roundTrip(value), value);
  const nest = (inner) => Array.from({ length: 200 }).reduce((nested) => [nested], inner);
  deepStrictEqual(roundTrip(nest(value)), nest(value));
  value[0] = value;
  deepStrictEqual(roundTrip(value), value);
});

test('an edit beside holes, -0 and a null prototype preserves them', () => {
  const create = (item, gold) => createBare({ bag: Object.assign(createSparse(), { 2: item }), speed: -0, gold });
  const edits = [
    { op: 'set', path: ['bag', '2'], value: toNode('lamp') },
    { op: 'set', path: ['gold'], value: toNode(2) },
  ];
  deepStrictEqual(edits.reduce(editValue, create('rope', 1)), create('lamp', 2));
  const editAsGraph = (root, edit) => editGraph(new Graph(root), edit);
  deepStrictEqual(edits.reduce(editAsGraph, create('rope', 1)), create('lamp', 2));
});

const createState = (gold) => ({ bag: new Map([['purse', { gold }]]), seen: new Set(['cave']), path: [{ x: 1 }] });

test.each([undefined, {}])("an Immer draft's Map and Set load with their content, with classes %o", (classes) => {
  enableMapSet();
  const draft = createDraft(createState(1));
  deepStrictEqual(roundTrip(draft, classes), createState(1));
  draft.bag.get('purse').gold = 2;
  deepStrictEqual(roundTrip(draft, classes), createState(2));
});

test.each([undefined, {}])('MobX observables load as plain collections, with classes %o', (classes) => {
  deepStrictEqual(roundTrip(observable(createState(1)), classes), createState(1));
});

test('any other imitation of a collection is refused by its path', () => {
  class Overlay extends Map {
    inner = new Map([[1, 2]]);
    get size() {
      return this.inner.size;
    }
  }
  expect(() => roundTrip({ bag: new Overlay() })).toThrow(/^\/save\/bag: .*Overlay.*not in the built-in/);
  expect(roundTrip(new Overlay(), { Overlay }).size).toBe(1);
  expect(() => roundTrip({ bag: new Proxy(new Map(), {}) })).toThrow(/^\/save\/bag: .*Proxy/);
});

test('an inherited value is refused by its path, unless it belongs to a class', () => {
  const goblin = Object.assign(Object.create({ hp: 7, name: 'goblin' }), { name: 'Grik' });
  expect(() => roundTrip({ foes: [goblin] })).toThrow(/^\/save\/foes\/0: .*inherits "hp"/);
  class Orc {
    name = 'Uzg';
  }
  Orc.prototype.hp = 9;
  expect(roundTrip(new Orc())).toStrictEqual({ name: 'Uzg', hp: 9 });
  const codec = new Codec(toClasses());
  const key = defineKey('orc', { revive: (data) => Object.assign(new Orc(), data) });
  expect(Object.keys(codec.decodeAs(key, codec.encode([[key, new Orc()]])))).toEqual(['name']);
});

test('a symbol key or a non-enumerable field is refused on any object, not only the first of its shape', () => {
  const curse = Symbol('curse');
  class Ring {
    power = 1;
  }
  const makers = [() => ({ a: 1 }), () => [1], () => new Set(), () => new Ring(), () => createBare({})];
  for (const make of makers) {
    const save = [make(), Object.assign(make(), { [curse]: 2 })];
    for (const classes of [undefined, { Ring }]) {
      expect(() => roundTrip(save, classes)).toThrow(/^\/save\/1: .*Symbol\(curse\)/);
    }
  }
  const rings = [new Ring(), Object.defineProperty(new Ring(), 'charge', { value: 3 })];
  expect(() => roundTrip(rings, { Ring })).toThrow(/^\/save\/1: .*"charge" is not enumerable/);
});

test('one error names every unlisted class of a save', () => {
  class Hero {}
  class Item {}
  class Pet {}
  const codec = new Codec(toClasses({}));
  const objects = { hero: Object.assign(new Hero(), { bag: [new Item(), new Item()] }), pets: [new Pet()] };
  expect(() => codec.encode(objects)).toThrow(/^\/hero: .*Hero.*not listed either: Item, Pet\.$/);
});

test('a getter that returns a new object each time is saved, with what it shares', () => {
  const hero = { hp: 1 };
  const save = {
    get party() {
      return [hero, -0];
    },
    hero,
  };
  const loaded = roundTrip(save);
  expect([loaded.party[0] === loaded.hero, loaded.party[1]]).toEqual([true, -0]);
});

test('a getter is read once, and that value is saved', () => {
  const values = [1, -0, () => {}];
  const save = {
    get next() {
      return values.shift();
    },
    zero: -0,
  };
  expect([roundTrip(save).next, roundTrip({ save }).save.next, values.length]).toEqual([1, -0, 1]);
});
