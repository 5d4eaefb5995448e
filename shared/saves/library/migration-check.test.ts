import { produce } from 'immer';
import { expect, test } from 'vitest';
import { CLASS } from '../../values/graph.ts';
import { toClasses } from './class-list.ts';
import { Codec, decodePlain } from './codec.ts';
import { runMigrations } from './migrations.ts';

class Hero {
  hp = 5;
  bag = [{ owner: this }];
}

class Point {
  x = 1;
  y = 2;
}

async function runMigration(migration, classes = { Hero, Point }) {
  const hero = new Hero();
  const saved = new Codec(toClasses({ Hero, Point })).encode({ hero, party: { leader: hero }, camp: new Point() });
  const codec = new Codec(toClasses(classes));
  return codec.decode(
    codec.encode(await runMigrations({ 1: migration }, [1], decodePlain(saved).data, codec.isListed)),
  );
}

function cloneAndRename(objects) {
  const { camp, ...others } = objects;
  return { ...others, home: structuredClone(camp) };
}

test.each([
  ['returns a structuredClone', (objects) => structuredClone(objects), /\/hero: .*lost its class Hero/],
  ['clones one object in place', (all) => void (all.camp = structuredClone(all.camp)), /\/camp: .*class Point/],
  ['clones and renames an object', cloneAndRename, /\/home: .*class Point/],
  ['spreads a shared object', (all) => ({ ...all, hero: { ...all.hero, hp: 9 } }), /\/hero: .*copy of a shared/],
  ['spreads it in place', (all) => void (all.party.leader = { ...all.hero }), /\/party\/leader: .*copy of a shared/],
  ['edits it through Immer', (all) => produce(all, ({ hero }) => void hero.hp++), /\/hero: .*copy of a shared/],
])('a migration that %s is refused by its path', async (_, migration, message) => {
  await expect(runMigration(migration)).rejects.toMatchObject({
    code: 'migration-failed',
    message: expect.stringMatching(message),
  });
});

test('a migration may spread what is not shared, add a copy, rename and remove', async () => {
  const loaded = await runMigration(({ hero, party, camp }) => ({
    player: Object.assign(hero, { hp: 9 }),
    party: { ...party, size: 1 },
    twin: { ...hero, bag: [] },
    camp: { ...camp, x: 7 },
  }));
  expect([loaded.party.leader === loaded.player, loaded.player.hp, loaded.twin.hp]).toEqual([true, 9, 9]);
  expect([loaded.camp.constructor, Object.getOwnPropertySymbols(loaded.twin)]).toEqual([Point, []]);
});

test('a migration may replace a shared object in all of its holders', async () => {
  const { hero, party } = await runMigration((objects) => {
    objects.hero = objects.party.leader = { ...objects.hero, bag: [] };
  });
  expect([hero === party.leader, hero.constructor]).toEqual([true, Hero]);
});

test('a migration may make an instance plain data on purpose, or replace it with a real one', async () => {
  const setCamp = (camp) => (objects) => void (objects.camp = camp);
  expect((await runMigration(setCamp({ x: 1, y: 2, [CLASS]: undefined }))).camp).toStrictEqual({ x: 1, y: 2 });
  expect((await runMigration(setCamp({ x: 1, y: 2 }), { Hero })).camp).toStrictEqual({ x: 1, y: 2 });
  expect((await runMigration(setCamp(new Point()))).camp).toStrictEqual(new Point());
});
