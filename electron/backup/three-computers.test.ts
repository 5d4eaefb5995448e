// Each save holds the line of saves that it was made from, so the test knows what builds on what without asking Slotkeeper.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_RETENTION, Store } from '../store/index.ts';
import { intercepting, systemError } from '../store/testing/faults.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { edit, readFiles, readValue } from '../games/linked-game/testing/games.ts';
import { computer } from './testing/computers.ts';

DEBOUNCE_INTERVALS.debounce = 0;

const RUNS = Number(process.env.RUNS ?? 3);
const SLOTS = ['slot1.json', 'slot2.json'];
const who = fc.nat(2);
const slot = fc.constantFrom(...SLOTS);
const step = fc.oneof(
  { weight: 5, arbitrary: fc.record({ do: fc.constant('play'), who, slot }) },
  { weight: 4, arbitrary: fc.record({ do: fc.constantFrom('edit', 'delete', 'pin', 'thin'), who, slot }) },
  { weight: 6, arbitrary: fc.record({ do: fc.constant('sync'), who, apply: fc.boolean() }) },
  { weight: 2, arbitrary: fc.record({ do: fc.constant('kill'), who, after: fc.nat(60) }) },
  { weight: 2, arbitrary: fc.record({ do: fc.constant('answer'), who, choice: fc.constantFrom('mine', 'theirs') }) },
  { weight: 5, arbitrary: fc.record({ do: fc.constant('carry'), fates: fc.array(fc.nat(9), { minLength: 7 }) }) },
);

/** Gives each computer the others' files. A fate delays a file or its removal, cuts it, or repeats it once it is gone. */
function carrier(folders) {
  const files = new Map();
  return (fates = [9]) => {
    for (const from of folders) {
      for (const [path, text] of Object.entries(readFiles(from))) {
        if (!files.has(path) && !path.endsWith('.tmp')) files.set(path, { from, text });
        if (files.get(path)?.from === from) expect(text, 'a file is written once').toBe(files.get(path).text);
      }
    }
    let turn = 0;
    for (const [path, { from, text }] of files) {
      for (const target of folders.filter((to) => to !== from).map((to) => join(to, path))) {
        const fate = fates[turn++ % fates.length];
        if (fate < 2) continue;
        mkdirSync(dirname(target), { recursive: true });
        if (fate > 3 && !existsSync(join(from, path))) rmSync(target, { force: true });
        else writeFileSync(target, fate === 2 ? text.slice(0, text.length >> 1) : text, 'latin1');
      }
    }
  };
}

const lineIn = (text) => (text ? JSON.parse(text).line.split(' ') : []);
const lineOf = (pc, name) => lineIn(existsSync(join(pc.saves, name)) && readFileSync(join(pc.saves, name), 'utf8'));

async function pinsOf(pc) {
  const store = await Store.open(pc.catalog.getHistoryDirectory((await pc.entry()).id));
  const places = [
    ...(await store.listSlots()).map(({ id }) => [id, {}]),
    ...(await store.listTrash()).map(({ entry }) => [entry, { trashed: true }]),
  ];
  const histories = await Promise.all(places.map((place) => store.history(...place)));
  expect((await store.verify()).problems).toEqual([]);
  await store.close();
  return histories.flat().flatMap(({ pinned, versionId }) => (pinned ? versionId : []));
}

async function live(steps) {
  const pcs = [];
  for (let index = 0; index < 3; index++)
    pcs.push(await computer(createTempDirectory(), { 'slot1.json': '{"line":"0"}' }));
  const carry = carrier(pcs.map(({ backup }) => backup));
  const [made, givenUp, pins] = [['0'], new Set(), []];
  /** The saves that lost a conflict. Their computer follows that decision without being asked again. */
  const overruled = new Set();
  const giveUp = (line) => line.forEach((id) => givenUp.add(id));
  const next = (pc, name) => [...lineOf(pc, name), String(made.push(String(made.length)) - 1)].join(' ');

  async function watched(pc, apply, work) {
    const before = SLOTS.map((name) => lineOf(pc, name));
    await work();
    for (const [index, line] of before.entries()) {
      const [last, now] = [line.at(-1), lineOf(pc, SLOTS[index])];
      if (last === undefined || last === now.at(-1)) continue;
      expect({
        line,
        now,
        allowed: overruled.has(last) || (apply && (now.includes(last) || givenUp.has(last))),
      }).toMatchObject({
        allowed: true,
      });
    }
  }
  const sync = (pc, apply) => watched(pc, apply, () => pc.sync({ apply }));

  async function answer(pc, choice) {
    await sync(pc, false);
    const change = (await pc.listChanges()).find(({ kind }) => kind !== 'new');
    if (!change) return false;
    const { version } = change[choice === 'mine' ? 'theirs' : 'mine'];
    const line = (await pc.with((game) => readValue(game, change.slot, `/${change.slot}/line`, version))).split(' ');
    giveUp(line);
    if (change.kind === 'conflict') overruled.add(line.at(-1));
    await pc.answer(choice, change);
    await sync(pc, false);
    return true;
  }

  const actions = {
    play: (pc, { slot: name }) => pc.play({ [name]: JSON.stringify({ line: next(pc, name) }) }),
    edit: (pc, { slot: name }) => pc.with((game) => edit(game, name, `/${name}/line`, next(pc, name))),
    delete: (pc, { slot: name }) => (giveUp(lineOf(pc, name)), pc.with((game) => game.deleteSlot(name))),
    pin: (pc, { slot: name }) =>
      pc.with(async (game) => {
        const [{ version, versionId }] = await game.history(name);
        await game.pin(name, version, { pinned: true, label: 'kept' });
        pins.push(versionId);
      }),
    thin: (pc) =>
      pc.with(async (game) => {
        await game.storage.setRetention({ ...DEFAULT_RETENTION, budget: 1 });
        await game.storage.fitBudget({ milestones: false });
      }),
    sync: (pc, { apply }) => sync(pc, apply),
    answer: (pc, { choice }) => answer(pc, choice),
    carry: (_, { fates }) => carry(fates),
    // From one write on nothing reaches the disk, so nothing is tidied up either.
    kill: (pc, { after }) =>
      watched(pc, true, async () => {
        let left = after;
        const dying = (name) => {
          if (/^(write|rename|rm|unlink|mkdir)/.test(name) && left-- <= 0) throw systemError('EIO', name);
        };
        await intercepting(dying, () => pc.sync({ apply: true }).catch(() => {}));
        await pc.with((game) => game.files?.snapshot());
      }),
  };
  for (const one of steps) {
    const pc = pcs[one.who];
    if (['edit', 'delete', 'pin'].includes(one.do) && lineOf(pc, one.slot).length === 0) continue;
    await actions[one.do](pc, one);
  }

  for (let [round, still] = [0, 0]; still < 6; round++) {
    expect(round, 'the computers come to rest').toBeLessThan(90);
    const pc = pcs[round % 3];
    let done;
    await watched(pc, true, async () => (done = await pc.sync({ apply: true })));
    still = done.sent + done.received + done.applied === 0 ? still + 1 : 0;
    // The user chooses on one computer, once all has arrived there.
    if (still > 2)
      while ((await pc.listChanges()).length > 0 && (await answer(pc, round % 2 ? 'mine' : 'theirs'))) still = 0;
    carry();
  }
  const ends = SLOTS.flatMap((name) => lineOf(pcs[0], name));
  expect(made.filter((id) => !ends.includes(id) && !givenUp.has(id))).toEqual([]);
  for (const pc of pcs) {
    expect([pc.files(), (await pc.status()).games]).toEqual([pcs[0].files(), []]);
    expect(await pinsOf(pc)).toEqual(expect.arrayContaining(pins));
  }
}

test('three computers lose no save, replace none unasked, and end alike', { timeout: 100_000 * RUNS }, () =>
  fc.assert(fc.asyncProperty(fc.array(step, { minLength: 45, maxLength: 60 }), live), {
    numRuns: RUNS,
    endOnFailure: true,
  }),
);
