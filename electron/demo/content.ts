// What the makers of the demo game would have written: its items and its story.
import type { Translator } from '../../shared/messages/format.ts';
import type { Definitions } from '../../shared/state/index.ts';

export const ITEM = {
  potion: 1001,
  elixir: 1002,
  bread: 1003,
  oil: 1004,
  sword: 2001,
  bow: 2002,
  blade: 2003,
  cloak: 3001,
  mail: 3002,
  lantern: 4001,
  key: 4002,
  shard: 4003,
};

export function itemsCsv(t: Translator): string {
  const [supply, weapon, armour, quest] = [t('supply'), t('weapon'), t('armour'), t('quest')];
  const rows = [
    ['id', 'name', 'kind', 'price', 'weight', 'stacks', 'description'],
    [ITEM.potion, t('Healing potion'), supply, 25, 0.3, true, t('Restores 40 health')],
    [ITEM.elixir, t('Moonleaf elixir'), supply, 120, 0.2, true, t('Restores all health')],
    [ITEM.bread, t('Rye bread'), supply, 4, 0.4, true, t('Better than it looks')],
    [ITEM.oil, t('Lamp oil'), supply, 12, 0.5, true, t('Burns for one night')],
    [ITEM.sword, t('Harbour sword'), weapon, 60, 1.8, false, t('Notched but honest')],
    [ITEM.bow, t('Yew bow'), weapon, 180, 1.1, false, t("The ranger's spare")],
    [ITEM.blade, t('Ember blade'), weapon, 950, 2.4, false, t('Warm to the touch')],
    [ITEM.cloak, t('Wool cloak'), armour, 45, 1.5, false, t('Keeps the frost out')],
    [ITEM.mail, t('Scale mail'), armour, 420, 7.5, false, t('Heavy in the dunes')],
    [ITEM.lantern, t("Keeper's lantern"), quest, 0, 0.9, false, t('Carries the flame')],
    [ITEM.key, t('Winch key'), quest, 0, 0.1, false, t('Frees the old bridge')],
    [ITEM.shard, t('Ember shard'), quest, 0, 0.2, true, t('One from each beacon')],
  ];
  // The byte order mark is what makes Excel read the file as UTF-8.
  return `\uFEFF${rows.map((row) => row.join(',')).join('\r\n')}\r\n`;
}

export function createStory(t: Translator) {
  const [beacons, gorge, people, quests] = [t('beacons'), t('gorge'), t('people'), t('quests')];
  const is = {
    dark: t('dark'),
    lit: t('lit'),
    rusted: t('rusted'),
    oiled: t('oiled'),
    turned: t('turned'),
    raised: t('raised'),
    lowered: t('lowered'),
    stranger: t('stranger'),
    friend: t('friend'),
    companion: t('companion'),
    asleep: t('asleep'),
    awake: t('awake'),
    beaten: t('beaten'),
    unseen: t('unseen'),
    active: t('active'),
    done: t('done'),
  };
  const status = (group: string, id: string | number, values: string[], note?: string) => ({
    name: { group, id },
    definition: { id, values, first: values[0], ...(note && { note }) },
  });
  const progress = [is.unseen, is.active, is.done];
  const all = {
    harbour: status(beacons, t('harbour'), [is.dark, is.lit]),
    dunes: status(beacons, t('dunes'), [is.dark, is.lit]),
    lake: status(beacons, t('lake'), [is.dark, is.lit]),
    winch: status(gorge, t('winch'), [is.rusted, is.oiled, is.turned]),
    bridge: status(gorge, t('bridge'), [is.raised, is.lowered]),
    ranger: status(people, t('ranger'), [is.stranger, is.friend, is.companion], t('Knows the old bridge')),
    warden: status(people, t('warden'), [is.asleep, is.awake, is.beaten], t('Under the ice')),
    relight: status(quests, 101, progress, t('Relight the coast')),
    climb: status(quests, 102, progress, t('The last climb')),
  };
  const group = (key: string, note: string) => ({
    key,
    note,
    statuses: Object.values(all).flatMap(({ name, definition }) => (name.group === key ? [definition] : [])),
  });
  const definitions: Definitions = {
    groups: [
      group(beacons, t('All three must burn before the peak opens')),
      group(gorge, t('The only way north')),
      group(people, t('Met along the road')),
      group(quests, t('By quest number')),
    ],
    triggers: [
      {
        name: t('The bridge comes down'),
        conditions: [
          { ...all.winch.name, is: is.turned },
          { ...all.ranger.name, is: is.companion },
        ],
        actions: [{ ...all.bridge.name, set: is.lowered }],
      },
      {
        name: t('The warden wakes'),
        conditions: [
          { ...all.lake.name, is: is.lit },
          { ...all.warden.name, isNot: is.beaten },
        ],
        actions: [{ ...all.warden.name, set: is.awake }],
      },
      {
        name: t('The coast is alight'),
        once: true,
        conditions: [
          ...[all.harbour, all.dunes, all.lake].map(({ name }) => ({ ...name, is: is.lit })),
          { ...all.warden.name, is: is.beaten },
        ],
        actions: [
          { ...all.relight.name, set: is.done },
          { ...all.climb.name, set: is.active },
          { call: 'give', with: ITEM.blade },
        ],
      },
    ],
  };
  return { definitions, statuses: all, is };
}
