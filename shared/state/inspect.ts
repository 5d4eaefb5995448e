// A slot's saved state as a tester sees it, with no game running.
import {
  conditionHolds,
  type Condition,
  type Definitions,
  type GroupDefinition,
  type Scalar,
  type StatusDefinition,
  type TriggerDefinition,
} from './definitions.ts';
import { followRenames } from './former-names.ts';
import { getSavedTriggerName } from './identity.ts';
import { findStrays, getOwnValue, readSavedState, readStatus, type Stray, type TriggerMarks } from './saved.ts';

export interface InspectedStatus extends StatusDefinition {
  /** What the slot holds; undefined for a status that it has never saved. */
  stored: unknown;
  /** What the game goes by after loading the slot. */
  value: Scalar | undefined;
  /** `stored` is not one of `values`. */
  outside: boolean;
}

export interface ExplainedTrigger extends TriggerDefinition {
  conditions: (Condition & { value: Scalar | undefined; holds: boolean })[];
  enabled: boolean;
  /** `enabled` in a slot that never switched it. */
  startsEnabled: boolean;
  spent: boolean;
  /**
   * Why it is not running: it has had its one run, is switched `off`, is `waiting` for a condition, or its conditions
   * are `holding` already, and must turn false before they can become true.
   */
  reason: 'spent' | 'off' | 'waiting' | 'holding';
}

export interface Inspection {
  groups: (Omit<GroupDefinition, 'statuses'> & { statuses: InspectedStatus[] })[];
  triggers: ExplainedTrigger[];
  strays: Stray[];
}

export function explainTrigger(
  trigger: TriggerDefinition,
  marks: TriggerMarks | undefined,
  valueOf: (condition: Condition) => Scalar | undefined,
): ExplainedTrigger {
  const conditions = trigger.conditions.map((condition) => {
    const value = valueOf(condition);
    return { ...condition, value, holds: conditionHolds(condition, value) };
  });
  const spent = isSpent(trigger, marks);
  const enabled = isEnabled(trigger, marks);
  const reason = spent ? 'spent' : !enabled ? 'off' : conditions.every(({ holds }) => holds) ? 'holding' : 'waiting';
  return { ...trigger, conditions, enabled, startsEnabled: isEnabled(trigger, undefined), spent, reason };
}

export function isSpent(trigger: TriggerDefinition, marks: TriggerMarks | undefined): boolean {
  return trigger.once === true && marks?.spent === true;
}

export function isEnabled(trigger: TriggerDefinition, marks: TriggerMarks | undefined): boolean {
  return marks?.enabled ?? trigger.enabled ?? true;
}

/** `object` is a slot's `state` object, or undefined where it has none. */
export function inspectState(definitions: Definitions, object: unknown): Inspection {
  const saved = followRenames(definitions, readSavedState(object));
  const groups = definitions.groups.map((group) => ({
    ...group,
    statuses: group.statuses.map((status) => ({ ...status, ...readStatus(saved, group.key, status) })),
  }));
  const values = new Map(groups.map(({ key, statuses }) => [key, new Map(statuses.map((s) => [s.id, s.value]))]));
  const triggers = (definitions.triggers ?? []).map((trigger) =>
    explainTrigger(trigger, getOwnValue(saved.triggers, getSavedTriggerName(trigger)), ({ group, id }) =>
      values.get(group)?.get(id),
    ),
  );
  return { groups, triggers, strays: findStrays(definitions, saved) };
}
