import { Chain, type Firing, type Status, type Step, type Trigger } from './chain.ts';
import { checkDefinitions } from './check.ts';
import type { Definitions, Json, Scalar, StatusName, TriggerDefinition } from './definitions.ts';
import { followRenames } from './former-names.ts';
import { getSavedStatusName, getSavedTriggerName, getSavedValue } from './identity.ts';
import { explainTrigger, type ExplainedTrigger } from './inspect.ts';
import { Listeners, throwAny } from './listeners.ts';
import type {
  CallName,
  CallValue,
  CurrentValue,
  Declared,
  GroupKey,
  Named,
  StatusId,
  StatusValue,
  TriggerName,
} from './names.ts';
import { findStrays, idKey, getOwnValue, readSavedState, readStatus, writeStatus } from './saved.ts';
import type { SavedState, Stray } from './saved.ts';
import { unknownGroup, unknownStatus, unknownTrigger, unknownValue } from './unknown.ts';

interface AnyChange extends StatusName {
  from: Scalar | undefined;
  to: Scalar | undefined;
  cause: 'set' | 'trigger' | 'load';
  /** The trigger that led to it. */
  trigger?: string;
}

/** Testing `group` and `id` narrows `from` and `to`. */
export type Change<D extends Definitions = Definitions> = WithValues<Named<D['groups'][number], 'to'>>;
type WithValues<Name> = Name extends StatusName & { to: infer Value }
  ? Pick<Name, 'group' | 'id'> & Pick<AnyChange, 'cause' | 'trigger'> & Record<'from' | 'to', Value | undefined>
  : never;

export interface LoadReport {
  /** Statuses that the save lacked, which now have their first value. */
  added: StatusName[];
  /** What the save holds beyond the definitions. It is saved again as it is. */
  strays: Stray[];
}

/** The current values of a game's statuses, and the triggers that watch them. */
export class StoryState<const D extends Definitions = Definitions> {
  readonly definitions: Definitions;
  readonly #groups = new Map<string, Map<Scalar, Status>>();
  readonly #triggers = new Map<string, Trigger>();
  readonly #changeListeners = new Listeners<[AnyChange]>();
  readonly #handlers = new Map<string, Listeners<[Json | undefined, string]>>();
  /** The latest load, for what it holds beyond the definitions. */
  #loaded = readSavedState(undefined);
  /** Present while the game is being told of a chain's steps. */
  #telling?: { chain: Chain; steps: Step[]; next: number; cause?: Firing; afterwards: (() => void)[] };

  constructor(definitions: Declared<D>) {
    this.definitions = checkDefinitions(definitions);
    for (const { key: group, statuses } of this.definitions.groups) {
      const byId = new Map<Scalar, Status>();
      for (const definition of statuses) {
        const { id, values, first: value } = definition;
        byId.set(id, { group, id, definition, allowed: new Set(values), watchers: [], value, stray: undefined });
      }
      this.#groups.set(group, byId);
    }
    for (const definition of this.definitions.triggers ?? []) this.#addTrigger(definition);
  }

  #addTrigger(definition: TriggerDefinition): void {
    const statusOf = ({ group, id }: StatusName) => this.#status(group, id);
    const trigger: Trigger = {
      definition,
      conditions: definition.conditions.map((condition) => ({ status: statusOf(condition), condition })),
      actions: definition.actions.map((act) => ('call' in act ? act : { status: statusOf(act), value: act.set })),
      marks: {},
    };
    for (const { status } of trigger.conditions) if (status.watchers.at(-1) !== trigger) status.watchers.push(trigger);
    this.#triggers.set(definition.name, trigger);
  }

  #statuses(group: string): Map<Scalar, Status> {
    const statuses = this.#groups.get(group);
    if (!statuses) throw unknownGroup(group, this.#groups.keys());
    return statuses;
  }

  #status(group: string, id: Scalar): Status {
    const statuses = this.#statuses(group);
    const status = statuses.get(id);
    if (!status) throw unknownStatus({ group, id }, statuses.keys());
    return status;
  }

  #statusAllowing(group: string, id: Scalar, value: Scalar): Status {
    const status = this.#status(group, id);
    if (!status.allowed.has(value)) throw unknownValue(status, value, status.allowed);
    return status;
  }

  #allStatuses(): Status[] {
    return [...this.#groups.values()].flatMap((statuses) => [...statuses.values()]);
  }

  #trigger(name: string): Trigger {
    const trigger = this.#triggers.get(name);
    if (!trigger) throw unknownTrigger(name, this.#triggers.keys());
    return trigger;
  }

  get<Key extends GroupKey<D>, Id extends StatusId<D, Key>>(group: Key, id: Id): CurrentValue<D, Key, Id> {
    return this.#status(group, id).value as CurrentValue<D, Key, Id>;
  }

  is<Key extends GroupKey<D>, Id extends StatusId<D, Key>>(
    group: Key,
    id: Id,
    value: StatusValue<D, Key, Id>,
  ): boolean {
    return this.#statusAllowing(group, id, value).value === value;
  }

  /** Sets a status and runs the triggers that follow. If they loop, it throws and changes nothing. */
  set<Key extends GroupKey<D>, Id extends StatusId<D, Key>>(group: Key, id: Id, value: StatusValue<D, Key, Id>): void {
    this.#assign(this.#statusAllowing(group, id, value), value);
  }

  /** Gives a status its first value again, or no value if it has none, and runs the triggers that follow. */
  reset<Key extends GroupKey<D>, Id extends StatusId<D, Key>>(group: Key, id: Id): void {
    const status = this.#status(group, id);
    this.#assign(status, status.definition.first);
  }

  #assign(status: Status, value: Scalar | undefined): void {
    const chain = this.#telling?.chain ?? this.#newChain();
    this.#tell(chain, chain.set(status, value, this.#telling?.cause));
  }

  /** Every status, or those of one group, in their declared order. */
  list(group?: GroupKey<D>): (StatusName & { value: Scalar | undefined })[] {
    const statuses = group === undefined ? this.#allStatuses() : [...this.#statuses(group).values()];
    return statuses.map((status) => ({ group: status.group, id: status.id, value: status.value }));
  }

  /** Switching a trigger on does not run it: its conditions have to become true after that. */
  setEnabled(name: TriggerName<D>, enabled: boolean): void {
    const trigger = this.#trigger(name);
    trigger.marks = { ...trigger.marks, enabled };
  }

  /** Which of a trigger's conditions hold, and why it is not running. */
  explain(name: TriggerName<D>): ExplainedTrigger {
    const { definition, marks } = this.#trigger(name);
    return explainTrigger(definition, marks, ({ group, id }) => this.#status(group, id).value);
  }

  /** Returns the way to stop listening. */
  onChange(listener: (change: Change<D>) => void): () => void {
    return this.#changeListeners.add(listener as (change: AnyChange) => void);
  }

  /** Handles the actions that call `name`. Returns the way to stop. */
  onCall<Name extends CallName<D>>(name: Name, handler: (value: CallValue<D, Name>, trigger: string) => void) {
    const handlers = this.#handlers.get(name) ?? new Listeners();
    this.#handlers.set(name, handlers);
    return handlers.add(handler as (value: Json | undefined, trigger: string) => void);
  }

  /** Runs `work` now or, from inside a listener or handler, as soon as every reward of the chain has been given. */
  whenSettled(work: () => void): void {
    if (this.#telling) this.#telling.afterwards.push(work);
    else work();
  }

  #newChain(): Chain {
    return new Chain((call) => Boolean(this.#handlers.get(call)?.size));
  }

  #tell(chain: Chain, steps: Step[]): void {
    if (this.#telling) {
      for (const step of steps) this.#telling.steps.push(step);
      return;
    }
    const errors: unknown[] = [];
    this.#telling = { chain, steps, next: 0, afterwards: [] };
    const telling = this.#telling;
    for (let step; (step = steps[telling.next++]);) {
      telling.cause = step.cause;
      if ('action' in step) {
        // A handler may keep and change what it is given, which must not alter the next run or the next slot.
        const value = structuredClone(step.action.with);
        this.#handlers.get(step.action.call)?.tell(errors, value, step.cause.trigger.definition.name);
      } else this.#changeListeners.tell(errors, toChange(step));
    }
    this.#telling = undefined;
    for (const work of telling.afterwards) work();
    throwAny(errors);
  }

  /** The current values as plain data. */
  save(): SavedState {
    const saved = structuredClone(this.#loaded);
    for (const { group, definition, value, stray } of this.#allStatuses()) {
      const name = getSavedStatusName(group, definition);
      const savedValue = value === undefined ? undefined : getSavedValue(definition, value);
      if (!getOwnValue(saved.statuses, name.group)) saved.statuses[name.group] = {};
      writeStatus(saved, name.group, idKey(name.id), stray === undefined ? savedValue : structuredClone(stray));
    }
    for (const { definition, marks } of this.#triggers.values()) {
      if (Object.keys(marks).length > 0) saved.triggers[getSavedTriggerName(definition)] = { ...marks };
    }
    return saved;
  }

  /** Replaces every value with those that `save` gave, or with the first ones. Listeners are told; no trigger runs. */
  load(object: unknown): LoadReport {
    const saved = followRenames(this.definitions, readSavedState(object));
    this.#loaded = structuredClone(saved);
    const steps: Step[] = [];
    const added: StatusName[] = [];
    for (const status of this.#allStatuses()) {
      const { stored, value, outside } = readStatus(this.#loaded, status.group, status.definition);
      if (stored === undefined && value !== undefined) added.push({ group: status.group, id: status.id });
      if (value !== status.value) steps.push({ status, from: status.value, to: value, loaded: true });
      status.value = value;
      status.stray = outside ? stored : undefined;
    }
    for (const trigger of this.#triggers.values()) {
      trigger.marks = { ...getOwnValue(saved.triggers, getSavedTriggerName(trigger.definition)) };
    }
    if (this.#telling) {
      // Calls that are still due belong to the state that has just been replaced.
      const { steps: queued, next } = this.#telling;
      for (const step of queued.splice(next)) if ('status' in step) queued.push(step);
    }
    this.#tell(this.#newChain(), steps);
    return { added, strays: findStrays(this.definitions, saved) };
  }
}

function toChange({ status: { group, id }, from, to, cause, loaded }: Extract<Step, { status: Status }>): AnyChange {
  if (cause) return { group, id, from, to, cause: 'trigger', trigger: cause.trigger.definition.name };
  return { group, id, from, to, cause: loaded ? 'load' : 'set' };
}
