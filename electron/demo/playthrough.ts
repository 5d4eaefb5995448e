// A week of playing the demo game. It writes to the store directly, since the library dates every save now.
import type { Translator } from '../../shared/messages/format.ts';
import type { SlotDetails, SlotId } from '../../shared/model.ts';
import { encodeValues } from '../../shared/saves/encoding/values.ts';
import type { Store } from '../store/index.ts';
import type { VersionChange } from '../store/types.ts';
import { ITEM } from './content.ts';
import type { Journey } from './journey.ts';
import { drawThumbnail } from './scenes.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** How long ago the playthrough began. */
export const BEGAN = 6 * DAY + 2 * HOUR;

export async function playThrough(store: Store, journey: Journey, t: Translator, now: number): Promise<void> {
  let slot: SlotId = '';
  let time = now;
  const change = (reason: VersionChange['reason']): VersionChange => {
    return { reason, time, objects: encodeValues(Object.entries(journey.objects)), playTime: journey.playTime };
  };
  function play(minutes: number): void {
    journey.wander(minutes);
    time += minutes * MINUTE + 7000;
  }
  async function begin(ago: number, details: SlotDetails): Promise<void> {
    time = now - ago;
    slot = (await store.createSlot({ ...change('create'), details, thumbnail: drawThumbnail(journey.world.place) })).id;
  }
  function saveAfter(minutes: number): Promise<number> {
    play(minutes);
    return store.commit(slot, change('save'));
  }
  const pin = (version: number, label: string) => store.pin(slot, version, { pinned: true, label });
  const [main, boss, bug] = [t('main'), t('boss'), t('bug')];

  await begin(BEGAN, {
    name: t('Saltwind Harbour'),
    note: t('The first beacon, straight after the tutorial.'),
    tags: [t('tutorial')],
  });
  journey.set('relight', 'active');
  journey.wield(ITEM.sword);
  journey.light('harbour');
  await saveAfter(38);

  journey.travel('woods');
  play(55);
  await begin(5 * DAY + HOUR, {
    name: t('Whispering Woods'),
    note: t('The ranger lends her bow if you share your bread.'),
    tags: [main],
  });
  journey.set('ranger', 'friend');
  journey.wield(ITEM.bow);
  journey.player.skills.set(t('archery'), 2);
  await saveAfter(47);

  journey.travel('dunes');
  journey.take(ITEM.oil, 3);
  play(84);
  await begin(3 * DAY + 2 * HOUR, {
    name: t('Amber Dunes'),
    note: t('The winch key is in the buried caravan.'),
    tags: [main],
  });
  journey.take(ITEM.key);
  journey.light('dunes');
  await saveAfter(66);

  journey.travel('gorge');
  journey.set('winch', 'oiled');
  journey.take(ITEM.oil, -1);
  play(72);
  await begin(2 * DAY + HOUR, {
    name: t('The bridge stays up'),
    note: t('I turned the winch and nothing happened. The State tab shows why.'),
    tags: [bug],
  });
  journey.set('winch', 'turned');
  journey.take(ITEM.key, -1);
  await saveAfter(9);

  journey.set('ranger', 'companion');
  journey.travel('lake');
  journey.take(ITEM.cloak);
  play(93);
  await begin(DAY + HOUR, {
    name: t('Frostmere by night'),
    note: t('The warden wakes as soon as the beacon burns.'),
    tags: [main, boss],
  });
  await pin(await saveAfter(21), t('Before the warden'));
  journey.light('lake');
  await saveAfter(6);

  journey.set('warden', 'beaten');
  journey.travel('peak');
  play(41);
  await begin(2 * HOUR + 4 * MINUTE, {
    name: t('Ashen Peak'),
    note: t('All three beacons burn. Change anything you like: the history can undo it.'),
    tags: [main],
  });
  for (const minutes of [11, 9, 12, 8, 13]) await saveAfter(minutes);
  journey.take(ITEM.elixir);
  await pin(await saveAfter(7), t('Before the last climb'));
  journey.take(ITEM.potion, 10);
  time += 4 * MINUTE;
  await store.commit(slot, change('edit'));
  for (const minutes of [12, 9, 14, 11]) {
    journey.take(ITEM.potion, -1);
    await saveAfter(minutes);
  }
}
