// What the library promises wherever it runs. `open(options)` opens one store, which is empty at first, and
// `openOther` another.
import { assert } from 'chai';
import { SaveEvents } from '../../../state/index.ts';
import { CLASS, defineKey } from '../index.ts';

const same = assert.deepEqual;
const failure = (promise) =>
  promise.then(
    () => assert.fail('It was not refused.'),
    (error) => error,
  );
const codeOf = async (promise) => (await failure(promise)).code;
const names = async (saves) => (await saves.listSlots({ by: 'id' })).map(({ name }) => name);
const world = (seed) =>
  Array.from({ length: 9000 }, (_, id) => ({ id, kind: `kind ${id % 50}`, hp: id === 7 ? seed : id / 2 }));

class Item {
  constructor(owner) {
    this.owner = owner;
    this.uses = 3;
  }
}

class Hero {
  bag = [new Item(this)];
  hand = this.bag[0];

  strike() {
    this.hand.uses--;
  }
}

const classes = { Hero, Item };

export const libraryChecks = {
  async 'values, settings and history outlast the opening, and a version comes back'(open) {
    const first = await open();
    const slot = await first.createSlot({ name: '第一章', tags: ['a'] });
    const odd = {
      at: new Date(5),
      seen: new Set([1n]),
      heights: new Float32Array([0.5]),
      by: new Map([[1, undefined]]),
    };
    await first.saveObjects(slot, { world: world(1), odd });
    await first.saveObject(slot, 'world', world(2));
    await first.saveSetting('volume', 0.5);
    await first.close();
    const saves = await open();
    same(await saves.loadObjects(slot), { world: world(2), odd });
    await saves.restore(slot, 2);
    same([await saves.loadObject(slot, 'world'), await saves.loadSetting('volume')], [world(1), 0.5]);
    same(
      (await saves.history(slot)).map(({ reason }) => reason),
      ['restore', 'save', 'save', 'create'],
    );
    same((await saves.verify()).problems, []);
  },

  async 'every version can be read after history is packed'(open) {
    const saves = await open();
    for (let round = 1; round <= 5; round++) await saves.saveObject('long', 'world', world(round));
    await saves.pin('long', 2, 'kept');
    await saves.prune('long');
    const again = await open();
    for (const version of [1, 3, 5]) same(await again.loadObject('long', 'world', { version }), world(version));
    same([(await again.history('long')).at(-2).label, (await again.verify()).problems], ['kept', []]);
  },

  async 'a deleted slot comes back from the trash, and its id is not used again'(open) {
    const saves = await open();
    await saves.saveObject('one', 'gold', 1);
    await saves.deleteSlot('one');
    same([await names(saves), (await saves.listTrash()).length], [[], 1]);
    same(await saves.loadObject(await saves.undeleteSlot('one'), 'gold'), 1);
    await saves.deleteSlot(0);
    await saves.emptyTrash();
    same([await saves.listTrash(), (await saves.createSlot()).id], [[], 1]);
  },

  async 'instances come back as instances, and what objects share is one object'(open) {
    const hero = new Hero();
    await (await open({ classes })).saveObjects('game', { hero, level: { hero }, apart: [1] });
    const saves = await open({ classes });
    const loaded = await saves.loadObjects('game');
    loaded.hero.strike();
    same(
      [loaded.hero.bag[0].uses, loaded.level.hero === loaded.hero, loaded.hero.hand.owner === loaded.hero],
      [2, true, true],
    );
    await saves.saveObject('game', 'hero', 'gone');
    assert.instanceOf((await saves.loadObject('game', 'level')).hero.hand, Item);
  },

  async 'a migration sees the names of classes and shared objects, and may change them'(open) {
    await (await open({ classes })).saveObjects('game', { hero: new Hero() });
    const migrations = {
      1({ hero }) {
        same([hero[CLASS], hero.hand === hero.bag[0]], ['Hero', true]);
        Object.assign(hero.hand, { [CLASS]: 'Weapon', uses: 10 });
      },
    };
    same(await codeOf((await open({ classes: { Hero } })).loadObjects('game')), 'unknown-class');
    const saves = await open({ classes: { Hero, Weapon: Item }, migrations });
    await saves.saveObject('game', 'gold', 1);
    const { hero } = await saves.loadObjects('game');
    same([hero.bag[0].uses, hero.hand instanceof Item, (await saves.history('game'))[0].reason], [10, true, 'migrate']);
    same(await codeOf((await open()).saveObjects('game', {}, { replace: true })), 'too-new');
  },

  async 'saves by name and by id land in the order of their calls, and a Blob holds none out of turn'(open) {
    const saves = await open();
    const thumbnail = new Blob([Uint8Array.of(1, 2)]);
    const calls = [
      saves.saveObject('quicksave', 'n', 1),
      saves.saveObject(0, 'n', 2, { thumbnail }),
      saves.saveObject(0, 'n', 3),
    ];
    same(await saves.loadObject('quicksave', 'n'), 3);
    await Promise.all(calls);
    same([await names(saves), await saves.loadThumbnail(0)], [['quicksave'], Uint8Array.of(1, 2)]);
    await saves.duplicateSlot('quicksave');
    await saves.saveObject('quicksave', 'n', 4, { thumbnail: 'data:image/png;base64,Bwg=' });
    same([await saves.loadObject(0, 'n'), await saves.loadThumbnail(0)], [4, Uint8Array.of(7, 8)]);
  },

  async 'a name of digits is a name, and never the slot with that id'(open) {
    const saves = await open();
    for (const name of ['first', 'second']) await saves.saveObjects(name, { hero: name });
    same([await saves.getSlot('1'), await codeOf(saves.deleteSlot('1'))], [undefined, 'slot-missing']);
    await saves.saveObjects('1', { hero: 'typed' });
    same([await saves.loadObject(1, 'hero'), await saves.loadObject('1', 'hero')], ['second', 'typed']);
  },

  async 'a save that expects the version it loaded is refused after another tab has saved'(open) {
    const [tab, staleTab] = [await open(), await open()];
    same(await codeOf(tab.saveObjects('game', { gold: 0 }, { expectedVersion: 3 })), 'stale');
    const version = await tab.saveObjects('game', { gold: 1 }, { expectedVersion: 0 });
    same((await staleTab.getSlot('game')).version, version);
    same(await tab.saveObject('game', 'gold', 2, { expectedVersion: version }), version + 1);
    for (const [slot, expectedVersion] of [
      ['game', version],
      [0, version],
      ['game', 0],
    ]) {
      same(await codeOf(staleTab.saveObjects(slot, { gold: 9 }, { expectedVersion, replace: true })), 'stale');
    }
    same([await tab.loadObjects('game'), await names(tab)], [{ gold: 2 }, ['game']]);
  },

  async 'values that cbor-x alone would alter load exactly'(open) {
    const saves = await open();
    const tiles = Object.assign(new Uint16Array(100_000).fill(7), { width: 400 });
    const texts = ['\uFEFF'.padEnd(99, 'x'), 'cut \ud83d'];
    const bare = Object.assign(Object.create(null), { ['__proto__']: 1 });
    await saves.saveObjects('game', { tiles, texts, bare, speed: -0, bag: Array(3) });
    const loaded = await saves.loadObjects('game');
    same([loaded.tiles.width, loaded.tiles[99_999], loaded.texts, loaded.speed], [400, 7, texts, -0]);
    same([Object.getPrototypeOf(loaded.bare), Object.keys(loaded.bare)], [null, ['__proto__']]);
    same([loaded.bag.length, Object.keys(loaded.bag)], [3, []]);
    const cursed = [{ a: 1 }, { a: 1, [Symbol('curse')]: 2 }];
    assert.match((await failure(saves.saveObjects('game', { cursed }))).message, /^\/cursed\/1: .*curse/);
  },

  async 'autosaves take turns in a few slots, with facts for the menu and nothing in the trash'(open) {
    const saves = await open();
    await saves.autosave({ old: true }, { keep: 2 });
    await Promise.all([2, 3, 4, 5].map((level) => saves.autosave({ level }, { keep: 2, facts: { level } })));
    const menu = (await saves.listSlots()).map(({ name, facts }) => [name, facts.level]);
    same(menu, [
      ['autosave 1', 5],
      ['autosave 2', 4],
    ]);
    same([await saves.loadObjects('autosave 1'), await saves.listTrash()], [{ level: 5 }, []]);
  },

  async 'a default is a copy of its own, and stands in only where nothing was saved'(open) {
    const saves = await open({ classes });
    const key = defineKey('hero', { default: new Hero() });
    (await saves.loadObject('new game', key)).strike();
    same((await saves.loadObject('new game', key)).hand.uses, 3);
    same(await codeOf(saves.loadObject('new game', 'hero')), 'slot-missing');
    await saves.saveObjects('game', { gold: 0 });
    same(await saves.loadObjects('game', { default: { gold: 5, hp: 9 } }), { gold: 0, hp: 9 });
    same(await saves.loadSetting('volume', { default: 1 }), 1);
  },

  async 'SaveEvents saves to a chosen slot, without what that held, and keeps classes'(open) {
    const saves = await open({ classes });
    await saves.saveObjects('quicksave', { lastPlaythrough: true });
    const events = new SaveEvents(saves);
    let hero = new Hero();
    events.register('hero', { save: () => hero, load: (saved) => (hero = saved) });
    const own = await events.saveAsNew({ name: 'own' });
    hero.strike();
    await events.saveTo('quicksave');
    assert.include((await failure(events.save({ slot: 0 }))).message, 'saveTo');
    same([events.slot, Object.keys(await saves.loadObjects('quicksave'))], [own, ['hero']]);
    assert.instanceOf(await saves.loadObject(own, 'hero'), Hero);
    await events.newSlot();
    hero.strike();
    hero.strike();
    await events.load('quicksave');
    same(hero.hand.uses, 2);
  },

  async 'an unknown option is refused, and nothing is written'(open) {
    assert.include((await failure(open({ encryptionKey: 'secret' }))).message, '"encryptionKey"');
    const saves = await open();
    const refused = [
      open({ retention: { newest: 1 } }),
      saves.createSlot({ title: 'a' }),
      saves.saveObjects('a', {}, { overwrite: true }),
      saves.saveObjects('a', {}, { facts: { hero: { level: 1 } } }),
      saves.autosave({}, { slots: 2 }),
      saves.loadObject('a', 'b', { defaultValue: 1 }),
      saves.listSlots({ sort: 'id' }),
      saves.duplicateSlot(0, { playTime: 1 }),
      saves.exportBlob(undefined, { password: 'secret' }),
    ];
    same([...new Set(await Promise.all(refused.map(codeOf)))], ['invalid-value']);
    same(await names(saves), []);
  },

  async 'a password is set in place, and history stays'(open) {
    const plain = await open();
    await plain.saveObject('game', 'world', world(1));
    await plain.saveObject('game', 'world', world(2));
    await plain.setPassword('密码');
    same(await codeOf(open()), 'password-required');
    same(await (await open({ password: '密码' })).loadObject('game', 'world', { version: 1 }), world(1));
  },

  async "a whole game's export keeps its ids, times and order"(open, openOther) {
    const saves = await open();
    for (const name of ['gone', 'one', 'two', 'one']) await saves.saveObject(name, 'world', world(name));
    await saves.deleteSlot('gone');
    await saves.saveSetting('lastSlot', 1);
    const other = await openOther();
    await other.importFrom(await saves.exportBlob(undefined, { history: true }));
    const menu = async (of) =>
      (await of.listSlots()).map(({ id, name, created, updated }) => [id, name, created, updated]);
    same(await menu(other), await menu(saves));
    same(await other.loadObject(await other.loadSetting('lastSlot'), 'world', { version: 1 }), world('one'));
  },

  async 'JSON is imported with the numbers that JavaScript wrote, and with the integers that it would round'(open) {
    const saves = await open();
    const text = `{"gold": ${JSON.stringify(1.2345678901234567e19)}, "id": 76561198000000001}`;
    const [slot] = await saves.importFrom(new File([text], 'idle.json'));
    same(await saves.loadObjects(slot), { idle: { gold: 1.2345678901234567e19, id: 76561198000000001n } });
    assert.include((await failure(saves.importFrom(new File(['{"a": '], 'cut.json')))).message, 'cut.json');
  },
};
