// History keeps the version that someone will ask for.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Ancestry } from '../../shared/saves/history/ancestry.ts';
import { advanceClock, DAY, DEFAULT_RETENTION, classifyVersions } from '../../shared/saves/history/retention.ts';
import { MemoryBackend } from '../../shared/saves/memory-backend.ts';
import { openStore } from '../../shared/saves/store.ts';
import { nodePlatform } from './index.ts';
import { save, readObjectText } from './testing/stores.ts';

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const TIGHT = { latest: 1, hourly: 0, daily: 0 };

async function player(retention) {
  const store = await openStore(new MemoryBackend(), nodePlatform, { create: true });
  if (retention) await store.setRetention(retention);
  let time = Date.UTC(2030, 0, 1);
  await store.createSlot({ reason: 'create', time });
  const saves = (text, after, more) => store.commit('0', save({ hero: text }, { time: (time += after), ...more }));
  async function autosaves(count, after, text = (round) => `autosave ${round}`) {
    for (let round = 0; round < count; round++) await saves(text(round), after);
  }
  async function kept() {
    await store.prune('0');
    const versions = (await store.history('0')).filter(({ size }) => size);
    return Promise.all(versions.map(({ version }) => readObjectText(store, '0', 'hero', version)));
  }
  return { store, saves, autosaves, kept };
}

test('a burst of autosaves evicts no good save', async () => {
  const { saves, autosaves, kept } = await player();
  await saves('gold 1', SECOND);
  await saves('gold 99999', SECOND);
  await autosaves(32, SECOND);
  expect(await kept()).toContain('gold 99999');
});

describe.each([undefined, TIGHT, { ...TIGHT, latest: 5 }])('with retention %o', (retention) => {
  test('a save that changes nothing evicts nothing', async () => {
    const { saves, autosaves, kept } = await player(retention);
    for (let chapter = 1; chapter <= 5; chapter++) await saves(`chapter ${chapter}`, SECOND);
    const before = new Set(await kept());
    await autosaves(45, MINUTE, () => 'chapter 5');
    expect(new Set(await kept())).toEqual(before);
    expect((await kept()).length).toBeLessThan(20);
  });

  test.each([
    ['a new game', 'new', {}],
    ['a file that is cut short', 'hundred hours'.padEnd(500), {}],
    ['a damaged file', 'x'.repeat(1000), { flaw: { code: 'damaged', text: { en: 'Cut.', zh: '不完整。' } } }],
  ])('the save before %s stays for good', async (_, text, more) => {
    const { store, saves, autosaves, kept } = await player(retention);
    await autosaves(3, SECOND, (round) => `early ${round}`.padEnd(1000));
    const version = await saves('hundred hours'.padEnd(1000), SECOND);
    await saves(text, SECOND, more);
    await autosaves(60, 20 * MINUTE, (round) => `${text}${round}`);
    expect(await kept()).toEqual(expect.arrayContaining(['hundred hours'.padEnd(1000), 'early 0'.padEnd(1000)]));
    expect((await store.history('0')).find((one) => one.version === version).milestones).toEqual(['break']);
  });

  test('a sitting with the clock five years ahead takes no day, and ends no undo', async () => {
    const { saves, autosaves, kept } = await player(retention);
    for (let day = 1; day <= 8; day++) {
      await saves(`morning ${day}`, DAY);
      await saves(`before edit ${day}`, SECOND);
      await saves(`edit ${day}`, SECOND, { reason: 'edit' });
      await saves(`evening ${day}`, SECOND);
    }
    await saves('ahead', 5 * 365 * DAY);
    await autosaves(40, MINUTE);
    const days = (name) => Array.from({ length: 8 }, (_, index) => `${name} ${index + 1}`);
    expect(await kept()).toEqual(expect.arrayContaining([...days('evening'), ...days('before edit')]));
  });
});

test.each(['edit', 'restore', 'import', 'reset'])(
  'the version before a manual %s stays for 30 days',
  async (reason) => {
    const { saves, autosaves, kept } = await player(TIGHT);
    for (const text of ['first', 'before']) await saves(text, SECOND);
    await saves('manual', SECOND, { reason });
    await saves('after', SECOND);
    await autosaves(29, DAY);
    expect(await kept()).toContain('before');
    await autosaves(3, DAY);
    expect(await kept()).not.toContain('before');
  },
);

test("the save before a sitting's last, which a crash may have corrupted unnoticed, stays for 30 days", async () => {
  const { saves, autosaves, kept } = await player(DEFAULT_RETENTION);
  for (const text of ['first', 'last good', 'noise']) await saves(text, SECOND);
  await saves('new game', HOUR);
  await autosaves(30, 20 * MINUTE);
  expect(await kept()).toContain('last good');
  await autosaves(2, 31 * DAY);
  expect(await kept()).not.toContain('last good');
});

const sitting = fc.record({
  pause: fc.oneof(fc.integer({ min: HOUR, max: 90 * DAY }), fc.constantFrom(5 * 365 * DAY, -5 * 365 * DAY, -HOUR)),
  saves: fc.integer({ min: 1, max: 150 }),
  every: fc.constantFrom(SECOND, 7 * SECOND, MINUTE, 5 * MINUTE, 25 * MINUTE),
  breakAt: fc.nat(400),
});

test('over years of play, going back loses at most a minute or a tenth of the age, and history stays small', () => {
  const property = fc.property(fc.array(sitting, { minLength: 30, maxLength: 60 }), (sittings) => {
    const [all, lasting] = [[], []];
    let [kept, time, played] = [[], Date.UTC(2030, 0, 1), 0];
    function thin() {
      const verdicts = classifyVersions(kept, new Ancestry(kept), DEFAULT_RETENTION);
      kept = kept.filter(({ versionId }) => verdicts.get(versionId).stays || verdicts.get(versionId).milestones.length);
    }
    for (const { pause, saves, every, breakAt } of sittings) {
      for (let round = 0; round < saves; round++) {
        [time, played] = round ? [time + every, played + every] : [time + pause, played];
        if (all.length && (round === 0 || round === breakAt)) lasting.push(all.at(-1));
        const clock = advanceClock(all.at(-1) ?? {}, { time }, round === breakAt);
        const version = {
          versionId: `${'a'.repeat(16)}-${all.length}`,
          from: [],
          time,
          clock,
          played,
          reason: 'save',
          changed: ['a'],
          size: 1,
        };
        all.push(version);
        if (kept.unshift(version) && all.length % 64 === 0) thin();
      }
    }
    thin();
    const stays = new Set(kept);
    expect([all[0], ...lasting].filter((version) => !stays.has(version))).toEqual([]);
    let last;
    for (const [index, version] of all.entries()) {
      if (stays.has(version)) last = version;
      else {
        // The last moment at which this version was the current one.
        const moment = all[index + 1].played;
        const isFine =
          played - moment > 10 * MINUTE && moment - last.played <= Math.max(MINUTE, (played - moment) / 10);
        if (!isFine) expect.unreachable(`Going back to version ${index} loses too much.`);
      }
    }
    const recent = all.filter((version) => played - version.played <= 10 * MINUTE);
    expect(kept.length - recent.length - lasting.length).toBeLessThan(300);
  });
  fc.assert(property, { numRuns: 10 });
});

test('a break in a history of format 1 outlasts thinning', () => {
  let kept = [1000, 1000, 1000, 100, 900, 900]
    .map((size, index) => ({
      versionId: `${'a'.repeat(16)}-${index}`,
      from: [],
      time: Date.UTC(2030, 0, 1) + index * SECOND,
      reason: 'save',
      changed: ['a'],
      size,
    }))
    .toReversed();
  const before = kept[3];
  for (let round = 0; round < 2; round++) {
    const verdicts = classifyVersions(kept, new Ancestry(kept), TIGHT);
    kept = kept.filter(({ versionId }) => verdicts.get(versionId).stays || verdicts.get(versionId).milestones.length);
  }
  expect(kept).toContain(before);
});
