import { StoryState } from 'slotkeeper/state';

export const OIL = 1001;
export const STEW = 1002;
export const KEY = 1003;
const COMPASS = 1004;

export const story = new StoryState({
  groups: [
    {
      key: 'lighthouse',
      note: 'The tower on the cliff',
      statuses: [
        { id: 'door', values: ['locked', 'open'], first: 'locked' },
        { id: 'lamp', values: ['dark', 'lit'], first: 'dark' },
      ],
    },
    {
      key: 'harbour',
      note: 'The town below, and the ship that it waits for',
      statuses: [
        { id: 'keeper', values: ['hungry', 'fed'], first: 'hungry' },
        { id: 'ship', values: ['at sea', 'home'], first: 'at sea' },
      ],
    },
    {
      key: 'quests',
      note: 'By quest number',
      statuses: [{ id: 1, note: 'Light the lamp', values: ['unseen', 'active', 'done'], first: 'unseen' }],
    },
  ],
  triggers: [
    {
      name: 'The keeper lends her key',
      once: true,
      conditions: [
        { group: 'harbour', id: 'keeper', is: 'fed' },
        { group: 'quests', id: 1, isNot: 'unseen' },
      ],
      actions: [
        { call: 'say', with: '"Bless you. Take my key, and mind the stairs."' },
        { call: 'give', with: KEY },
      ],
    },
    {
      name: 'The ship sees the light',
      conditions: [
        { group: 'lighthouse', id: 'lamp', is: 'lit' },
        { group: 'harbour', id: 'ship', isNot: 'home' },
      ],
      actions: [
        { call: 'say', with: 'Far out, a ship turns towards the light.' },
        { group: 'harbour', id: 'ship', set: 'home' },
      ],
    },
    {
      name: 'The town gives thanks',
      once: true,
      conditions: [{ group: 'harbour', id: 'ship', is: 'home' }],
      actions: [
        { group: 'quests', id: 1, set: 'done' },
        { call: 'give', with: COMPASS },
      ],
    },
  ],
});
