// The demo game itself, as far as a save shows it.
import type { Translator } from '../../shared/messages/format.ts';
import { STATE } from '../../shared/state/definitions.ts';
import { StoryState } from '../../shared/state/index.ts';
import { ITEM, createStory } from './content.ts';
import type { SceneName } from './scenes.ts';

type Story = ReturnType<typeof createStory>;

export class Journey {
  readonly #names: Story;
  readonly story: StoryState;
  readonly player;
  readonly world;
  /** Seconds. */
  playTime = 0;

  constructor(t: Translator, started: Date) {
    this.#names = createStory(t);
    this.story = new StoryState(this.#names.definitions);
    this.story.onCall('give', (itemId) => this.wield(itemId as number));
    this.player = {
      name: t('Wren'),
      level: 1,
      health: 40,
      gold: 30,
      weapon: null as number | null,
      bag: [
        { itemId: ITEM.potion, count: 2 },
        { itemId: ITEM.lantern, count: 1 },
      ],
      position: { x: 12.5, y: 3.25 },
      lanternLit: false,
      mount: null,
      skills: new Map([[t('swordplay'), 1]]),
    };
    this.world = {
      place: 'harbour' as SceneName,
      day: 1,
      started,
      bestRaceTime: Infinity,
      weatherOverride: undefined,
      seed: 14_695_981_039_346_656_037n,
      visited: new Set<SceneName>(['harbour']),
      dangerByRegion: new Float32Array([0.25, 0.5, 0.5, 0.75, 1, 1.5]),
      explored: new Uint8Array(32),
    };
  }

  get objects() {
    return { player: this.player, world: this.world, [STATE]: this.story.save() };
  }

  set(status: keyof Story['statuses'], value: keyof Story['is']): void {
    const { group, id } = this.#names.statuses[status].name;
    this.story.set(group, id, this.#names.is[value]);
  }

  /** A negative count uses some up. */
  take(itemId: number, count = 1): void {
    const { bag } = this.player;
    const held = bag.find((item) => item.itemId === itemId);
    if (held) held.count += count;
    else bag.push({ itemId, count });
    this.player.bag = bag.filter((item) => item.count > 0);
  }

  wield(itemId: number): void {
    this.take(itemId);
    this.player.weapon = itemId;
  }

  light(beacon: 'harbour' | 'dunes' | 'lake'): void {
    this.set(beacon, 'lit');
    this.take(ITEM.shard);
    this.player.lanternLit = true;
  }

  travel(place: SceneName): void {
    const { world, player } = this;
    world.place = place;
    world.day += 3;
    world.visited.add(place);
    world.explored = world.explored.map((_, at) => (at < world.visited.size * 5 ? 0xff7e3c >> (at % 13) : 0));
    player.level += 3;
    player.health = 34 + player.level * 6;
  }

  /** Some minutes of walking, fighting and looting. */
  wander(minutes: number): void {
    const { player } = this;
    this.playTime += minutes * 60 + 7;
    player.gold += minutes * 3 + player.level;
    player.health = 34 + player.level * 6 - ((minutes * 7) % 23);
    player.position = { x: player.position.x + minutes * 1.25, y: player.position.y + (minutes % 5) * 0.75 };
  }
}
