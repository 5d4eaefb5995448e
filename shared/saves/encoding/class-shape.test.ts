import { transformSync } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { CLASS } from '../../values/graph.ts';
import { toClasses } from '../library/class-list.ts';
import { Codec } from '../library/codec.ts';

const encodeOldHero = (fields) => new Codec(toClasses()).encode({ hero: { [CLASS]: 'Hero', ...fields } });
const loadOldHero = (fields, Hero) => new Codec(toClasses({ Hero })).decode(encodeOldHero(fields)).hero;

function roundTrip(hero, Hero) {
  const codec = new Codec(toClasses({ Hero }));
  return codec.decode(codec.encode({ hero })).hero;
}

const SOURCE = `
class Entity { constructor() { this.id = 0; onConstruct(); } }
class Hero extends Entity {
  static count = 1;
  hp = 5; // a comment with } and this.fake = 1
  motto = \`}\${'{'}\`;
  pattern = /["{]/.source;
  mana = 10;
  constructor(isBoss) {
    super();
    this.bag = [{ owner: this }];
    if (isBoss) this.crown = 1;
    if (isBoss) { this.title = 1; }
  }
  rest() { this.isResting = true; }
}
return Hero;`;

describe.each([
  ['as written', {}],
  ['minified', { minify: true }],
  ['compiled for older engines', { target: 'es2020' }],
  ['compiled and minified', { target: 'es2020', minify: true }],
])('a class %s', (_, options) => {
  let constructorCalls = 0;
  const { code } = transformSync(`export function define(onConstruct) {${SOURCE}}`, { ...options, format: 'cjs' });
  const module = {};
  // oxlint-disable-next-line no-new-func
  new Function('module', code)(module);
  const Hero = module.exports.define(() => constructorCalls++);

  test.each(['id', 'mana', 'bag'])('gives an old save the field %s that it has gained', (field) => {
    const { [field]: _gained, ...saved } = { id: 0, hp: 2, motto: '', pattern: '', mana: 10, bag: [] };
    const hero = loadOldHero(saved, Hero);
    expect([hero.id, hero.hp, hero.mana]).toEqual([0, 2, 10]);
    expect(hero.bag.map(({ owner }) => owner === hero)).toEqual(field === 'bag' ? [true] : []);
  });

  test('runs no constructor for a current save, and restores no deleted field', () => {
    const hero = new Hero();
    delete hero.mana;
    constructorCalls = 0;
    expect([Object.keys(roundTrip(hero, Hero)), constructorCalls]).toEqual([Object.keys(hero), 0]);
    expect(roundTrip(hero, { class: Hero, create: () => new Hero() })).not.toHaveProperty('mana');
  });
});

test('a gained field is refused by its path if the constructor needs arguments', () => {
  class Hero {
    constructor(stats) {
      this.hp = stats.hp;
      this.mana = 10;
    }
  }
  class Mage {
    constructor(level) {
      this.mana = level * 2;
    }
  }
  for (const listed of [Hero, Mage]) expect(() => loadOldHero({ hp: 2 }, listed)).toThrow(/^\/hero: .*lacks mana/);
  expect({ ...loadOldHero({ hp: 2 }, { class: Hero, create: () => new Hero({}) }) }).toEqual({ hp: 2, mana: 10 });
});

test('a field that has become an accessor is loaded through its setter', () => {
  class Hero {
    health = 100;
    get hp() {
      return this.health;
    }
    set hp(hp) {
      this.health = Math.min(hp, this.maxHp);
    }
  }
  const hero = loadOldHero({ hp: 7, maxHp: 50 }, Hero);
  expect({ ...hero }).toEqual({ health: 7, maxHp: 50 });
  hero.hp = 99;
  expect(hero.hp).toBe(50);
});

test('a field that has become a getter is refused if its value would change, unless it is omitted', () => {
  class Hero {
    get maxHp() {
      return this.level * 10;
    }
  }
  expect({ ...loadOldHero({ level: 2, maxHp: 20 }, Hero) }).toEqual({ level: 2 });
  expect(() => loadOldHero({ level: 2, maxHp: 25 }, Hero)).toThrow(/^\/hero: .*"maxHp".*getter/);
  expect(loadOldHero({ level: 2, maxHp: 25 }, { class: Hero, omit: ['maxHp'] }).maxHp).toBe(20);
  const blessed = Object.defineProperty(new Hero(), 'maxHp', { value: 99, enumerable: true });
  expect({ ...roundTrip(blessed, Hero) }).toEqual({ maxHp: 99 });
});

test('a misspelt omit is refused, and a field that is only absent is not', () => {
  class Hero {
    static saving = { omit: ['textrue'] };
    texture = 'large';
    draw() {
      this.textures ??= [];
    }
  }
  expect(() => roundTrip(new Hero(), Hero)).toThrow(/^\/hero: .*"textrue".*"texture"/);
  expect(roundTrip(new Hero(), { class: Hero, omit: ['textures', 'sprite'] }).texture).toBe('large');
});

test('instances that need only their prototype link up with those that need their class, in cycles and at depth', () => {
  class Room {
    next = null;
  }
  class Door {
    static saving = { load: (door) => void (door.isLoaded = door.room instanceof Room) };
  }
  const codec = new Codec(toClasses({ Room, Door }));
  const rooms = Array.from({ length: 300 }, () => new Room());
  for (const [index, room] of rooms.entries()) {
    room.next = rooms[(index + 1) % rooms.length];
    room.door = Object.assign(new Door(), { room });
    Object.defineProperty(room, '__proto__', { value: index, enumerable: true });
  }
  const { start } = codec.decode(codec.encode({ start: rooms[0] }));
  let room = start;
  for (let index = 0; index < rooms.length; index++, room = room.next) {
    expect(Object.getPrototypeOf(room)).toBe(Room.prototype);
    expect(Reflect.ownKeys(room)).toEqual(['next', 'door', '__proto__']);
    expect([room.__proto__, room.door.room === room, room.door.isLoaded]).toEqual([index, true, true]);
  }
  expect(room).toBe(start);
});
