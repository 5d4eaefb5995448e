import { StoryState } from '../shared/state/index.ts';
import { heading, race, report } from './measure.ts';

const SETS = 100_000;

/** Opens and shuts a gate, which one trigger watches. The others watch statuses in the same group. */
function gateAmong(unrelated) {
  const ids = Array.from({ length: unrelated }, (_, id) => id);
  const trigger = (id) => ({
    name: `when ${id}`,
    conditions: [{ group: 'world', id, is: 1 }],
    actions: [{ call: 'ring' }],
  });
  const story = new StoryState({
    groups: [{ key: 'world', statuses: [...ids, 'gate'].map((id) => ({ id, values: [0, 1], first: 0 })) }],
    triggers: [...ids, 'gate'].map(trigger),
  });
  let rings = 0;
  story.onCall('ring', () => rings++);
  return () => {
    rings = 0;
    for (let count = 1; count <= SETS; count++) story.set('world', 'gate', count % 2);
    if (rings !== SETS / 2) throw new Error(`The gate's trigger ran ${rings} times.`);
  };
}

heading('Story state');
const times = await race({ 100: gateAmong(100), 10_000: gateAmong(10_000), 100_000: gateAmong(100_000) });
const each = (unrelated) => (times[unrelated].median * 1000) / SETS;
const peer = { peer: each(100), peerName: 'among 100:', unit: 'µs' };
report('Set a status among 10,000 unrelated triggers', { ours: each(10_000), ...peer, atMost: 2 });
report('The same among 100,000', { ours: each(100_000), ...peer });
