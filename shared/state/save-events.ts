import { SlotkeeperError } from '../errors.ts';
import { msg } from '../messages/text.ts';
import { checkOptions, wrongArgument } from '../options.ts';
import { SLOT_OPTIONS, type AutosaveOptions, type SlotOptions } from '../saves/library/arguments.ts';
import type { Saves } from '../saves/library/saves.ts';
import { throwMissing, type Slot, type SlotOrId } from '../saves/library/slot.ts';
import { STATE } from './definitions.ts';
import { Listeners, throwAny } from './listeners.ts';
import { publishDefinitions, type ConfigStore } from './publish.ts';
import { readSavedState } from './saved.ts';
import type { LoadReport, StoryState } from './story-state.ts';
import { Systems, type Objects, type System } from './systems.ts';

export type SaveOptions = SlotOptions;

/** What `openSaves` gives. Anything else with these methods will do, but for slots by name and autosaves. */
export interface SlotStore extends ConfigStore, Partial<Pick<Saves, 'getSlot' | 'autosave' | 'copyObjects'>> {
  createSlot(details: { name?: string }): Promise<{ id: number }>;
  /** Takes the values as they are at the call, and writes all of them or none. */
  saveObjects(slot: number, objects: Objects, options?: { playTime?: number }): Promise<unknown>;
  loadObjects(slot: number): Promise<Objects>;
  saveTemplate(objects: Objects): Promise<unknown>;
  resetSlot(slot: number): Promise<unknown>;
  deleteSlot(slot: number): Promise<unknown>;
}

const OTHER_SLOT = msg('To save to another slot, call saveTo.');

export interface Loaded extends LoadReport {
  slot: number;
}

type State = Pick<StoryState, 'definitions' | 'save' | 'load' | 'whenSettled'>;

/** One save event and one load event for a whole game. Calls take effect in the order that they are made. */
export class SaveEvents {
  readonly #store: SlotStore;
  readonly #state: State | undefined;
  readonly #copy = (objects: Objects): Objects => this.#store.copyObjects?.(objects) ?? structuredClone(objects);
  readonly #systems = new Systems(this.#copy);
  readonly #loadListeners = new Listeners<[Loaded]>();
  #slot: number | undefined;
  #published?: Promise<void>;
  /** Settles after every call so far. */
  #last: Promise<unknown> = Promise.resolve();
  /** The calls that a new save may not overtake. */
  #waiting = 0;

  constructor(store: SlotStore, state?: State) {
    this.#store = store;
    this.#state = state;
  }

  /** The current slot's id. */
  get slot(): number | undefined {
    return this.#slot;
  }

  /**
   * Saves and loads a system as the object `key`. With a current slot, it is loaded at once. Returns the way to leave,
   * after which what the system last held is still saved.
   */
  register<Value>(key: string, system: System<Value>): () => void {
    return this.#systems.register(key, system);
  }

  /** Called when the statuses and every system have loaded. Returns the way to stop listening. */
  onLoad(listener: (loaded: Loaded) => void): () => void {
    return this.#loadListeners.add(listener);
  }

  /** Writes the statuses and every system to the current slot as one version, or writes nothing. */
  save(options: SaveOptions = {}): Promise<void> {
    return this.#schedule(false, async () => {
      checkOptions(options, SLOT_OPTIONS, OTHER_SLOT);
      await Promise.all([this.#store.saveObjects(this.#current(), this.#gather(false), options), this.#publishOnce()]);
    });
  }

  /** Saves the game as it is over this slot, of which only its history stays. The current slot stays current. */
  saveTo(slot: SlotOrId, options: SaveOptions = {}): Promise<void> {
    return this.#schedule(false, async () => {
      const whole = { ...checkOptions(options, SLOT_OPTIONS), replace: true };
      await Promise.all([this.#library().saveObjects(slot, this.#gather(true), whole), this.#publishOnce()]);
    });
  }

  /** Saves the game as it is over the oldest of a few slots that take turns. The current slot stays current. */
  autosave(options?: AutosaveOptions): Promise<Slot> {
    return this.#schedule(false, async () => {
      const [slot] = await Promise.all([this.#library().autosave(this.#gather(true), options), this.#publishOnce()]);
      return slot;
    });
  }

  /** Saves the game as it is to a new slot, which becomes the current one. */
  saveAsNew(given: SaveOptions = {}): Promise<number> {
    return this.#schedule(true, async () => {
      const { name, ...options } = checkOptions(given, SLOT_OPTIONS, OTHER_SLOT);
      const objects = this.#copy(this.#gather(true));
      const { id } = await this.#store.createSlot({ name });
      try {
        await Promise.all([this.#store.saveObjects(id, objects, options), this.#publishOnce()]);
      } catch (error) {
        // An empty slot in the player's list would pass for their game.
        await Promise.allSettled([this.#store.deleteSlot(id)]);
        throw error;
      }
      return (this.#slot = id);
    });
  }

  /** Makes this slot the current one. Nothing of the one before stays, and what was not saved is dropped. */
  load(slot: SlotOrId): Promise<Loaded> {
    return this.#schedule(true, async (earlier) => {
      await earlier;
      const found = typeof slot === 'string' ? ((await this.#library().getSlot(slot)) ?? throwMissing(slot)) : slot;
      return this.#load(typeof found === 'object' ? found.id : found);
    });
  }

  /** Makes a slot, from the template if the game has one, and loads it. */
  newSlot(details: SaveOptions = {}): Promise<Loaded> {
    return this.#schedule(true, async (earlier) => {
      await earlier;
      return this.#load((await this.#store.createSlot(details)).id);
    });
  }

  /** Makes the game as it is the template for new slots. */
  saveTemplate(): Promise<void> {
    return this.#schedule(false, async () => {
      await Promise.all([this.#store.saveTemplate(this.#gather(true)), this.#publishOnce()]);
    });
  }

  /** Gives the current slot the template's objects as a new version, and loads it. */
  reset(): Promise<Loaded> {
    return this.#schedule(true, async (earlier) => {
      const slot = this.#current();
      await earlier;
      await this.#store.resetSlot(slot);
      return this.#load(slot);
    });
  }

  /** The first save or load does this too, but succeeds even if it fails. */
  async publish(): Promise<void> {
    if (this.#state) await publishDefinitions(this.#store, this.#state.definitions);
  }

  /** Only the app needs the definitions, so a player's save or load never fails over them. The next one tries again. */
  #publishOnce(): Promise<void> {
    return (this.#published ??= this.publish().catch(() => (this.#published = undefined)));
  }

  async #load(slot: number): Promise<Loaded> {
    const [objects] = await Promise.all([this.#store.loadObjects(slot), this.#publishOnce()]);
    // Up to here, a failure leaves the game in its slot as it was.
    const saved = this.#state && readSavedState(objects[STATE]);
    await this.#systems.loading;
    this.#slot = undefined;
    this.#systems.enter(objects);
    const loaded = { slot, ...(this.#state?.load(saved) ?? { added: [], strays: [] }) };
    await this.#systems.load();
    this.#slot = slot;
    const errors: unknown[] = [];
    this.#loadListeners.tell(errors, loaded);
    throwAny(errors);
    return loaded;
  }

  #library(): Saves {
    if (this.#store.autosave) return this.#store as Saves;
    throw wrongArgument(msg('The store must be what openSaves gives, for this call.'));
  }

  #current(): number {
    if (this.#slot !== undefined) return this.#slot;
    throw new SlotkeeperError(
      'no-slot',
      msg('There is no current slot, so nothing was written. Call load, newSlot or saveAsNew first.'),
    );
  }

  #gather(whole: boolean): Objects {
    const objects = this.#systems.gather(whole);
    return this.#state ? { ...objects, [STATE]: this.#state.save() } : objects;
  }

  /**
   * Starts `work` at the call, so that a save takes the game as it is then, unless it must wait for a slot to load.
   * Later calls wait for work that `switches` slots.
   */
  #schedule<Result>(switches: boolean, work: (earlier: Promise<unknown>) => Promise<Result>): Promise<Result> {
    const start = () => {
      const earlier = this.#last;
      const waits = this.#waiting > 0 || this.#systems.loading !== undefined;
      const holdsUp = waits || switches;
      if (holdsUp) this.#waiting++;
      const started = waits ? earlier.then(() => this.#systems.loading).then(() => work(earlier)) : work(earlier);
      const result = holdsUp ? started.finally(() => this.#waiting--) : started;
      this.#last = Promise.allSettled([earlier, result]).then(() => undefined);
      return result;
    };
    // A save from the middle of a chain would hold a spent trigger without its reward.
    const state = this.#state;
    return new Promise((resolve) => (state ? state.whenSettled(() => resolve(start())) : resolve(start())));
  }
}
