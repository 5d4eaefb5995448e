import { EventEmitter } from 'node:events';
import { transformSync } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openTable, packCsv } from '../../tables/index.ts';
import { toClasses } from '../library/class-list.ts';
import { Codec } from '../library/codec.ts';

function roundTrip(save, classes) {
  const codec = new Codec(toClasses(classes));
  return codec.decode(codec.encode({ save })).save;
}

test('any graph comes back with the same objects shared', () => {
  class Node {}
  const makers = [
    () => ({}),
    () => [],
    () => new Map(),
    () => new Set(),
    () => new Node(),
    () => new Date(1),
    () => new Int8Array(1),
  ];
  const inside = (value) =>
    value instanceof Map ? [...value].flat() : value instanceof Set ? [...value] : Object.values(value);
  function shape(root) {
    const found = new Set([root]);
    for (const value of found) for (const member of inside(value)) found.add(member);
    const all = [...found];
    return all.map((value) => [value.constructor.name, inside(value).map((member) => all.indexOf(member))]);
  }
  const links = fc.array(fc.tuple(fc.nat(11), fc.nat(11), fc.nat(11)), { maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...makers), { minLength: 12, maxLength: 12 }),
      links,
      fc.constantFrom(0, 197, 199),
      (kinds, edges, depth) => {
        const nodes = kinds.map((make) => make());
        edges.forEach(([from, to, key], index) => {
          const [holder, member] = [nodes[from], nodes[to]];
          if (holder instanceof Map) holder.set(nodes[key], member);
          else if (holder instanceof Set) holder.add(member);
          else if (Array.isArray(holder)) holder.push(member);
          else if (holder instanceof Node || holder.constructor === Object) holder[`k${index}`] = member;
        });
        const root = Array.from({ length: depth }).reduce((inner) => [inner], nodes.slice(0, 2));
        expect(shape(roundTrip(root, { Node }))).toEqual(shape(root));
      },
    ),
    { numRuns: 200 },
  );
});

test('a map of cells that know their neighbours is not too deep', () => {
  class Cell {}
  const cells = Array.from({ length: 20_000 }, () => new Cell());
  cells.forEach((cell, index) => Object.assign(cell, { west: cells[index - 1], east: cells[index + 1] }));
  const loaded = roundTrip(cells, { Cell });
  expect(loaded.every((cell, index) => cell instanceof Cell && cell.east === loaded[index + 1])).toBe(true);
});

class Dice {
  #seed;
  static saving = { save: (dice) => dice.#seed, revive: (seed) => new Dice(seed) };

  constructor(seed) {
    this.#seed = seed;
  }

  roll() {
    return ++this.#seed;
  }
}

class Guard {
  #post;
  static saving = {
    save: (guard) => ({ post: guard.#post }),
    load(guard, { post }) {
      guard.#post = post;
      guard.place = post.name;
    },
  };

  constructor(post) {
    this.#post = post;
  }

  get post() {
    return this.#post;
  }
}

test('a class gives its own saved form for private state, also inside a cycle', () => {
  const post = { guards: [], name: 'gate', dice: new Dice(4) };
  post.guards.push(new Guard(post), post.dice);
  const loaded = roundTrip(post, { Dice, Guard });
  expect([loaded.guards[0].post === loaded, loaded.guards[0].place]).toEqual([true, 'gate']);
  expect([loaded.dice.roll(), loaded.guards[1].roll()]).toEqual([5, 6]);
});

test('a cycle that could not be loaded is refused when it is saved', () => {
  const post = {};
  post.dice = new Dice(post);
  expect(() => roundTrip({ dice: post.dice }, { Dice })).toThrow(/^\/save\/dice: .*leads back/);
});

test('fields are left out, and made again; no constructor runs unasked', () => {
  let made = 0;
  class Sprite {
    x = ++made;
    draw = () => this.x;
  }
  const sprite = new Sprite();
  expect([{ ...roundTrip(sprite, { Sprite: { class: Sprite, omit: ['draw'] } }) }, made]).toEqual([{ x: 1 }, 1]);
  const remade = roundTrip(sprite, { Sprite: { class: Sprite, omit: ['draw'], create: () => new Sprite() } });
  expect([remade.draw(), made]).toEqual([1, 2]);
  expect(() => roundTrip([sprite], { Sprite })).toThrow('/save/0/draw: A value of type function');
});

test('private methods work after loading, and a private cache can be left out', () => {
  class Path {
    steps = 2;
    #cache = [];
    #twice() {
      return this.steps * 2 + this.#cache.length;
    }
    length() {
      return this.#twice();
    }
  }
  expect(roundTrip(new Path(), { Path: { class: Path, omit: ['#cache'] } }).length()).toBe(4);
});

test('a subclass of a collection keeps its fields and its content', () => {
  class Bag extends Map {
    limit = 9;
    set(key, count) {
      return super.set(key, count + 1);
    }
  }
  class Deck extends Array {
    drawn = 1;
  }
  class Day extends Date {}
  const save = [new Bag().set('a', 1), Deck.of(4, 5), new Day(7), Object.assign([1], { note: 'kept' })];
  const loaded = roundTrip(save, { Bag, Deck, Day });
  expect(loaded).toStrictEqual(save);
  expect([loaded[0].limit, loaded[1].drawn, loaded[3].note]).toEqual([9, 1, 'kept']);
  const [bag, deck] = roundTrip(save);
  expect([bag.constructor, bag.limit, [...bag], deck.drawn, [...deck]]).toEqual([Map, 9, [['a', 2]], 1, [4, 5]]);
});

test('a subclass of Date or of a typed array keeps its content where its constructor runs', () => {
  class Day extends Date {}
  class Tiles extends Uint16Array {}
  const classes = { Day: { class: Day, create: () => new Day() }, Tiles: { class: Tiles, create: () => new Tiles(2) } };
  const save = [new Day(7), Tiles.of(300, 4)];
  expect(roundTrip(save, classes)).toStrictEqual(save);
});

test('a field of an ordinary instance may be called $content', () => {
  class Panel {
    $content = 'text';
  }
  expect(roundTrip(new Panel(), { Panel })).toStrictEqual(new Panel());
});

test('an array with as many holes as fields keeps its fields', () => {
  const row = Object.assign([], { 1: 'wall', y: 4 });
  expect({ ...roundTrip(row) }).toStrictEqual({ 1: 'wall', y: 4 });
});

test('a subclass leaves out and rebuilds what its parents do, whether they say so in the list or themselves', () => {
  class Entity {
    sprite = () => 'live';
  }
  class Actor extends Entity {
    static saving = { omit: ['path'] };
    path = [1];
  }
  class Orc extends Actor {
    static saving = { omit: ['target'] };
    target = {};
    hp = 3;
  }
  const entity = { class: Entity, omit: ['sprite'], load: (loaded) => (loaded.sprite = 'rebuilt') };
  expect({ ...roundTrip(new Orc(), { Orc, Entity: entity }) }).toEqual({ hp: 3, sprite: 'rebuilt' });
});

test("a parent's saved form does not stand for a subclass unasked, which would lose its class or its fields", () => {
  class Loaded extends Dice {
    bias = 6;
  }
  expect(() => toClasses({ Dice, Loaded })).toThrow(/classes.Loaded must be given its own "save"/);
  class Captain extends Guard {
    static saving = Guard.saving;
  }
  expect(roundTrip(new Captain({ name: 'gate' }), { Captain })).toStrictEqual(
    Object.assign(new Captain(), { place: 'gate' }),
  );
});

test('a renamed class loads under its old name as it does under its new one', () => {
  class Coins {}
  const saving = { class: Coins, save: ({ count }) => count, revive: (count) => Object.assign(new Coins(), { count }) };
  const saved = new Codec(toClasses({ Gold: saving })).encode({ purse: saving.revive(5) });
  expect(new Codec(toClasses({ Coins: saving, Gold: Coins })).decode(saved).purse).toStrictEqual(saving.revive(5));
});

const purse = 'class Purse { name = "a"; #gold = 5; get gold() { return this.#gold; } }; made(new Purse());';
function compiled(options, source = purse) {
  let instance;
  // oxlint-disable-next-line no-new-func
  new Function('made', transformSync(source, options).code)((made) => (instance = made));
  return instance;
}

test.each([
  ['private fields', () => compiled({}), 'private fields'],
  ['private fields, minified', () => compiled({ minify: true }), 'private fields'],
  ['private fields, compiled for older engines', () => compiled({ target: 'es2020' }), 'private fields'],
  [
    'private fields, compiled and minified',
    () => compiled({ target: 'es2020', minify: true, format: 'iife' }),
    'private fields',
  ],
  ['a private field that no method reads', () => compiled({}, 'made(new (class { #gold = 5; })());'), 'private fields'],
  ['only toJSON', () => Object.create({ toJSON: () => 1 }), 'None of its state'],
  ['only inherited values', () => Object.create({ hp: 1 }), 'None of its state'],
  ["a table's row", () => openTable(packCsv('id,name\n1,Rope\n')).get(1), 'None of its state'],
])('an instance with %s is refused by its path, and not saved as {}', (_, make, why) => {
  const instance = make();
  for (const classes of [undefined, { Known: instance.constructor }]) {
    if (instance.constructor === Object && classes) continue;
    expect(() => roundTrip({ bag: [instance] }, classes)).toThrow(new RegExp(`^/save/bag/0: .*${why}`));
  }
});

test("a colour in a class's source is no private field, nor is a static one the instance's", () => {
  class Lamp {
    static #count = 0;
    colour = '#fff';
    id = Lamp.#count++;
  }
  expect(roundTrip(new Lamp())).toEqual({ colour: '#fff', id: 0 });
});

test('with classes, an instance of another one is refused; without, the names outlast a load and a save', () => {
  class Hero {
    hp = 1;
  }
  expect(() => roundTrip([new (class Boss extends Hero {})()], { Hero })).toThrow(
    /^\/save\/0: .*Boss.*not in "classes"/,
  );
  const [game, tool] = [new Codec(toClasses({ Hero })), new Codec(toClasses())];
  const plain = tool.decode(game.encode({ hero: new Hero() }));
  expect(plain).toStrictEqual({ hero: { hp: 1 } });
  expect(game.decode(tool.encode(plain)).hero).toBeInstanceOf(Hero);
});

test.each([
  [[Dice]],
  [{ Dice: 5 }],
  [{ Map: Dice }],
  [{ A: { class: class {}, save() {} } }],
  [{ A: { class: Dice, exclude: [] } }],
])('a mistaken list of classes is refused: %#', (classes) =>
  expect(() => toClasses(classes)).toThrow(expect.objectContaining({ code: 'invalid-value' })),
);

test('what an object inherits is not saved, from a prototype in the old style or from Object.prototype', () => {
  function Actor() {
    this.hp = 1;
  }
  Object.assign(Actor.prototype, { hp: 0, heal() {} });
  expect({ ...roundTrip(new Actor(), { Actor }) }).toEqual({ hp: 1 });
  Object.assign(Object.prototype, { clamp() {} });
  let loaded;
  try {
    loaded = roundTrip({ gold: { coins: 2 } });
  } finally {
    delete Object.prototype.clamp;
  }
  expect(loaded).toStrictEqual({ gold: { coins: 2 } });
});

test.each([3, 5000])('a typed array or a Buffer of %i items keeps its fields', (length) => {
  const save = [new Float32Array(length).fill(0.5), Buffer.alloc(length, 7)];
  for (const tiles of save) tiles.width = 3;
  for (const loaded of [roundTrip(save), roundTrip(save, {})]) {
    expect(loaded.map((tiles) => [tiles.constructor, tiles.length, tiles[2], tiles.width])).toEqual([
      [Float32Array, length, 0.5, 3],
      [Buffer, length, 7, 3],
    ]);
  }
});

test('a value under a symbol is refused by its path, and marks and methods are not', () => {
  const curse = Symbol('curse');
  class Ring {
    [curse] = 3;
  }
  for (const item of [{ [curse]: 3 }, new Ring(), Object.assign(new Map(), { [curse]: 3 })]) {
    expect(() => roundTrip({ bag: [item] }, { Ring })).toThrow(/^\/save\/bag\/0: .*Symbol\(curse\)/);
  }
  expect(roundTrip(new Ring(), { Ring: { class: Ring, omit: [curse] } })).toBeInstanceOf(Ring);
  class Player extends EventEmitter {
    gold = 1;
  }
  for (const classes of [undefined, { Player }]) expect(roundTrip(new Player(), classes).gold).toBe(1);
  const marked = { gold: 1, [Symbol.for('immer-draftable')]: true, *[Symbol.iterator]() {} };
  expect(roundTrip(Object.defineProperty(marked, curse, { value: 3 }))).toEqual({ gold: 1 });
});

test('a field that is not enumerable is refused where the instance would come back without it', () => {
  class Chest {
    open = false;
    constructor() {
      const gold = 5;
      Object.defineProperty(this, 'gold', { get: () => gold });
    }
  }
  const save = [{ open: true }, new Chest()];
  expect(() => roundTrip(save, { Chest })).toThrow(/^\/save\/1: .*"gold" is not enumerable/);
  expect(roundTrip(save, { Chest: { class: Chest, create: () => new Chest() } })[1].gold).toBe(5);
  expect(roundTrip(save, { Chest: { class: Chest, omit: ['gold'] } })[1].gold).toBeUndefined();
  expect(roundTrip(save)).toEqual([{ open: true }, { open: false }]);
});

test('a constructor that needs its arguments is named, with the way out', () => {
  class Pet {
    #name;
    constructor({ name }) {
      this.#name = name;
    }
    static nameOf = (pet) => pet.#name;
    static rename = (pet, name) => (pet.#name = name);
  }
  const [pet, saving] = [new Pet({ name: 'Rex' }), { class: Pet, save: Pet.nameOf, load: Pet.rename }];
  expect(() => roundTrip(pet, { Pet: saving })).toThrow(/\/save: .*new Pet\(\) without arguments.*"create"/);
  expect(Pet.nameOf(roundTrip(pet, { Pet: { ...saving, create: () => new Pet({}) } }))).toBe('Rex');
});

test('an instance with a field of the reserved name is refused, not loaded without it', () => {
  class Hero {
    $classOverrides = 1;
  }
  expect(() => roundTrip(new Hero(), { Hero })).toThrow('reserved');
});
