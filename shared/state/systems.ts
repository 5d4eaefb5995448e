import { withLocation, SlotkeeperError } from '../errors.ts';
import { msg } from '../messages/text.ts';
import { wrongArgument } from '../options.ts';
import { STATE } from './definitions.ts';
import { quoteName } from './unknown.ts';

/** A part of the game with something to save. */
export interface System<Value = unknown> {
  save(): Value;
  /** Replaces all that the system holds. */
  load(value: Value): unknown;
  /** What to load from a slot that has nothing under this key. By default, what `save` gave on first registering. */
  first?(): Value;
}

export type Objects = Record<string, unknown>;

/** The registered systems, and the current slot's objects that have no system at the moment. */
export class Systems {
  readonly #registered = new Map<string, System>();
  readonly #firsts = new Map<string, unknown>();
  /** Waiting for a system, such as that of a scene which is not open. */
  #unclaimed = new Map<string, unknown>();
  /** Those of them that a leaving system handed in, and that the slot may not have yet. */
  readonly #handedIn = new Set<string>();
  /** The systems that have not loaded the current slot, and so have nothing of it to save. */
  #behind = new Set<string>();
  readonly #loading = new Map<string, Promise<void>>();
  readonly #copy: (key: string, value: unknown) => unknown;
  #inSlot = false;

  constructor(copy: (objects: Objects) => Objects) {
    this.#copy = (key, value) => copy({ [key]: value })[key];
  }

  /** Present while a system is loading. It never rejects. */
  get loading(): Promise<unknown> | undefined {
    return this.#loading.size ? Promise.allSettled(this.#loading.values()) : undefined;
  }

  register(key: string, system: System): () => void {
    checkSystem(key, system);
    if (key === STATE || this.#registered.has(key)) {
      throw new SlotkeeperError(
        'key-taken',
        msg('The key {key} is taken. Each system needs one of its own, and story state has {state}.', {
          key: quoteName(key),
          state: quoteName(STATE),
        }),
      );
    }
    if (!system.first && !this.#firsts.has(key)) this.#firsts.set(key, valueOf(key, system, this.#copy));
    // Were a latecomer not loaded, the next save would put its first values over the slot's.
    if (this.#inSlot || this.#unclaimed.has(key)) this.#start(key, system);
    this.#registered.set(key, system);
    return () => {
      if (this.#registered.get(key) !== system) return;
      if (!this.#behind.has(key)) {
        this.#unclaimed.set(key, valueOf(key, system, this.#copy));
        this.#handedIn.add(key);
      }
      this.#registered.delete(key);
      this.#loading.delete(key);
    };
  }

  #start(key: string, system: System): void {
    this.#behind.add(key);
    const first = () => (system.first ? system.first() : this.#copy(key, this.#firsts.get(key)));
    const result = system.load(this.#unclaimed.has(key) ? this.#unclaimed.get(key) : first());
    const claim = () => {
      this.#behind.delete(key);
      this.#unclaimed.delete(key);
    };
    if (!isPromise(result)) return claim();
    const loading: Promise<void> = Promise.resolve(result)
      .then(() => (this.#loading.get(key) === loading ? claim() : undefined))
      .finally(() => this.#loading.get(key) === loading && this.#loading.delete(key));
    this.#loading.set(key, loading);
  }

  /** Drops all that belongs to the slot before. Until `load`, no system holds anything of this one. */
  enter(objects: Objects): void {
    this.#unclaimed = new Map(Object.entries(objects).filter(([key]) => key !== STATE));
    this.#handedIn.clear();
    this.#inSlot = true;
    this.#behind = new Set(this.#registered.keys());
  }

  /** Loads the systems one after another, in the order that they registered. */
  async load(): Promise<void> {
    for (const [key, system] of this.#registered) {
      try {
        if (this.#behind.has(key) && !this.#loading.has(key)) this.#start(key, system);
        await this.#loading.get(key);
      } catch (error) {
        throw withLocation(key, error);
      }
    }
  }

  /** What the systems have to save. `whole` adds the slot's other objects, for writing to another place. */
  gather(whole: boolean): Objects {
    const objects = [...this.#unclaimed].filter(([key]) => whole || this.#handedIn.has(key));
    for (const [key, system] of this.#registered) {
      if (this.#behind.has(key)) {
        throw new SlotkeeperError(
          'not-loaded',
          msg('{key} failed to load, so nothing was saved. Load a slot first.', { key: quoteName(key) }),
        );
      }
      objects.push([key, valueOf(key, system)]);
    }
    return Object.fromEntries(objects);
  }
}

/** `first` in other letter cases, with two letters swapped, or with one more, fewer or wrong. */
function resemblesFirst(name: string): boolean {
  return /^(frist|fisrt|firts|ifrst|.?irst|f.?rst|fi.?st|fir.?t|firs.?|f.irst|fi.rst|fir.st|firs.t|first.)$/i.test(
    name,
  );
}

/** A system may be any of the game's objects, with members of its own, so only a slip for `first` can be refused. */
function checkSystem(key: string, system: System): void {
  if (typeof system?.save !== 'function' || typeof system.load !== 'function') {
    throw wrongArgument(msg('{name} must be given the functions save and load.', { name: quoteName(key) }));
  }
  if (system.first || Object.getPrototypeOf(system) !== Object.prototype) return;
  const slip = Object.keys(system).find(
    (name) => resemblesFirst(name) && typeof Reflect.get(system, name) === 'function',
  );
  if (slip === undefined) return;
  throw new SlotkeeperError(
    'invalid-value',
    msg('{key} has no option {slip}, so it was not registered. Did you mean "first"? If not, give "first" beside it.', {
      key: quoteName(key),
      slip: quoteName(slip),
    }),
  );
}

function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | null | undefined)?.then === 'function';
}

function valueOf(key: string, system: System, take = (_key: string, value: unknown) => value): unknown {
  try {
    const value = system.save();
    if (!isPromise(value)) return take(key, value);
    throw new SlotkeeperError(
      'invalid-value',
      msg('save() must return the value itself, not a promise, so that every system is saved at the same moment.'),
    );
  } catch (error) {
    throw withLocation(key, error);
  }
}
