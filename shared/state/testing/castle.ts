import { StoryState } from '../index.ts';

export const groups = [
  {
    key: 'castle',
    note: 'The keep and its gate',
    statuses: [
      { id: 'gate', values: ['locked', 'open'], first: 'locked' },
      { id: 'guard', values: ['awake', 'asleep', 'gone'], first: 'awake' },
      { id: 'banner', values: ['red', 'blue'] },
    ],
  },
  {
    key: 'quests',
    statuses: [
      { id: 1, values: [0, 1, 2], first: 0 },
      { id: '1', values: ['unseen', 'done'], first: 'unseen' },
    ],
  },
];

export const gateOpen = { group: 'castle', id: 'gate', is: 'open' };
export const reward = { name: 'reward', once: true, conditions: [gateOpen], actions: [{ call: 'pay', with: 50 }] };

export function castle(...triggers) {
  return new StoryState({ groups, triggers });
}
