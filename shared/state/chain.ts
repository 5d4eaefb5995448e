// Works out all that follows from setting a status, before the game hears of any of it.
import { SlotkeeperError } from '../errors.ts';
import { msg } from '../messages/text.ts';
import {
  conditionHolds,
  type CallAction,
  type Condition,
  type Scalar,
  type StatusDefinition,
  type StatusName,
  type TriggerDefinition,
} from './definitions.ts';
import { isEnabled, isSpent } from './inspect.ts';
import type { TriggerMarks } from './saved.ts';
import { quoteName, statusLabel } from './unknown.ts';

export interface Status extends StatusName {
  readonly definition: StatusDefinition;
  readonly allowed: ReadonlySet<Scalar>;
  /** The triggers with a condition on this status, in their declared order. No other is looked at when it changes. */
  readonly watchers: Trigger[];
  value: Scalar | undefined;
  /** A loaded value that is not allowed. It is saved again until the status is set. */
  stray: unknown;
}

export interface Trigger {
  readonly definition: TriggerDefinition;
  readonly conditions: { status: Status; condition: Condition }[];
  readonly actions: ({ status: Status; value: Scalar } | CallAction)[];
  marks: TriggerMarks;
}

/** One run of a trigger, and the run that set it off. */
export interface Firing {
  trigger: Trigger;
  cause: Firing | undefined;
}

export type Step =
  | { status: Status; from: Scalar | undefined; to: Scalar | undefined; cause?: Firing; loaded?: true }
  | { action: CallAction; cause: Firing };

/** A trigger may set itself off again, as a retry does. After this many runs from one change, that is a loop. */
const MOST_RUNS = 100;
/** The same for a status that the game's own listeners keep setting. */
const MOST_SETS = 10_000;

export class LoopError extends SlotkeeperError {
  /** The triggers in the loop, in the order that they run. Empty for a loop among listeners alone. */
  readonly triggers: string[];

  constructor(triggers: string[], status: StatusName) {
    const round = [...triggers, triggers[0]].map(quoteName).join(' → ');
    const label = statusLabel(status);
    super(
      'loop',
      triggers.length
        ? msg('Triggers set each other off without end: {round}. {label} was not set.', { round, label })
        : msg('Listeners set {label} without end.', { label }),
    );
    this.triggers = triggers;
  }
}

function holds({ conditions }: Trigger): boolean {
  return conditions.every(({ status, condition }) => conditionHolds(condition, status.value));
}

function isLive({ definition, marks }: Trigger): boolean {
  return isEnabled(definition, marks) && !isSpent(definition, marks);
}

/** The triggers from this one's previous run up to it, if that run led to this one. */
function loopOf(firing: Firing): string[] | undefined {
  const between: string[] = [];
  for (let earlier = firing.cause; earlier; earlier = earlier.cause) {
    between.push(earlier.trigger.definition.name);
    if (earlier.trigger === firing.trigger) return between.reverse();
  }
  return undefined;
}

/** All that one call from the game sets off, including what its listeners and handlers set in turn. */
export class Chain {
  readonly #counts = new Map<Trigger | Status, number>();

  constructor(private readonly isHandled: (call: string) => boolean) {}

  #count(counted: Trigger | Status): number {
    const count = (this.#counts.get(counted) ?? 0) + 1;
    this.#counts.set(counted, count);
    return count;
  }

  /** Sets the status and runs triggers until none is due. Returns what to tell the game, or throws and changes nothing. */
  set(origin: Status, newValue: Scalar | undefined, originCause: Firing | undefined): Step[] {
    const steps: Step[] = [];
    const due: Firing[] = [];
    const undo: (() => void)[] = [];

    function assign(status: Status, to: Scalar | undefined, cause: Firing | undefined): void {
      const { value: from, stray } = status;
      undo.push(() => Object.assign(status, { value: from, stray }));
      status.stray = undefined;
      if (from === to) return;
      const waiting = status.watchers.filter((trigger) => isLive(trigger) && !holds(trigger));
      status.value = to;
      steps.push({ status, from, to, cause });
      for (const trigger of waiting) if (holds(trigger)) due.push({ trigger, cause });
    }

    if (origin.value !== newValue && this.#count(origin) > MOST_SETS) throw new LoopError([], origin);
    try {
      assign(origin, newValue, originCause);
      for (const firing of due) {
        const { trigger } = firing;
        if (!isLive(trigger)) continue;
        const loop = this.#count(trigger) > MOST_RUNS && loopOf(firing);
        if (loop) throw new LoopError(loop, origin);
        if (trigger.definition.once) {
          const { marks } = trigger;
          undo.push(() => (trigger.marks = marks));
          trigger.marks = { ...marks, spent: true };
        }
        for (const action of trigger.actions) {
          if ('status' in action) assign(action.status, action.value, firing);
          else if (this.isHandled(action.call)) steps.push({ action, cause: firing });
          else throw unhandled(trigger, action, origin);
        }
      }
    } catch (error) {
      for (const takeBack of undo.reverse()) takeBack();
      throw error;
    }
    return steps;
  }
}

/** Going on would spend the trigger and lose its reward. */
function unhandled({ definition: { name } }: Trigger, { call }: CallAction, origin: Status): SlotkeeperError {
  return new SlotkeeperError(
    'unhandled-call',
    msg('The trigger {name} calls {call}, which has no handler. Add one with onCall. {origin} was not set.', {
      name: quoteName(name),
      call: quoteName(call),
      origin: statusLabel(origin),
    }),
  );
}
