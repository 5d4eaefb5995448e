// Changes to definitions that are made in the app. Triggers follow what is renamed, and slots do not change.
import { conditionHolds, valueField, valueUsed, type Action, type Condition, type Definitions } from './definitions.ts';
import type { GroupDefinition, Scalar, StatusDefinition, StatusName, TriggerDefinition, Use } from './definitions.ts';
import {
  addRemoved,
  identifyNewStatus,
  identifyNewTrigger,
  preserveStatusIdentity,
  preserveValueIdentities,
} from './assign-identity.ts';
import { getSavedTriggerName } from './identity.ts';

/** A group, a status or a trigger. */
export type Part = { group: string; id?: Scalar } | { trigger: string };

export function withValue<Kind extends Use>(use: Kind, value: Scalar): Kind {
  return { ...use, [valueField(use)]: value };
}

function isUseOf({ group, id }: { group: string; id?: Scalar }, step: Condition | Action): step is Use {
  return 'group' in step && step.group === group && (id === undefined || step.id === id);
}

/** The triggers that name a group, a status, or one value of it. */
export function triggersUsing({ triggers = [] }: Definitions, part: { group: string; id?: Scalar }, value?: Scalar) {
  const uses = (step: Condition | Action) => isUseOf(part, step) && (value === undefined || valueUsed(step) === value);
  return triggers.filter(({ conditions, actions }) => conditions.some(uses) || actions.some(uses));
}

function followed(definitions: Definitions, part: { group: string; id?: Scalar }, change: (use: Use) => Use) {
  const follow = <Step extends Condition | Action>(step: Step) => (isUseOf(part, step) ? change(step) : step) as Step;
  return definitions.triggers?.map((trigger) => ({
    ...trigger,
    conditions: trigger.conditions.map(follow),
    actions: trigger.actions.map(follow),
  }));
}

/** Adds a group or, with `old`, changes the one with that key. */
export function withGroup(definitions: Definitions, details: Omit<GroupDefinition, 'statuses'>, old?: string) {
  const { groups } = definitions;
  if (old === undefined) return { ...definitions, groups: [...groups, { ...details, statuses: [] }] };
  function rename(group: GroupDefinition): GroupDefinition {
    if (details.key === old) return { ...details, statuses: group.statuses };
    const previous = { ...group, formerly: details.formerly };
    const statuses = group.statuses.map((status) => preserveStatusIdentity(previous, status, details.key, status.id));
    return { ...details, formerly: undefined, statuses };
  }
  return {
    ...definitions,
    groups: groups.map((group) => (group.key === old ? rename(group) : group)),
    triggers: followed(definitions, { group: old }, (use) => ({ ...use, group: details.key })),
  };
}

/** Adds a status to a group, in place of `old` if given. `replaced` says what triggers and saves use for values that went. */
export function withStatus(
  definitions: Definitions,
  key: string,
  details: StatusDefinition,
  old?: StatusName,
  replaced: ReadonlyMap<Scalar, Scalar> = new Map(),
): Definitions {
  const oldGroup = definitions.groups.find((group) => group.key === old?.group);
  const oldStatus = oldGroup?.statuses.find(({ id }) => id === old?.id);
  let status: StatusDefinition;
  if (oldGroup && oldStatus) {
    const previous = { ...oldStatus, formerly: details.formerly, formerValues: details.formerValues };
    const { savedAs, formerly } = preserveStatusIdentity(oldGroup, previous, key, details.id);
    status = { ...details, savedAs, formerly, ...preserveValueIdentities(previous, details.values, replaced) };
  } else status = identifyNewStatus(definitions, key, details);
  const groups = definitions.groups.map((group) => {
    const at = group.key === old?.group ? group.statuses.findIndex(({ id }) => id === old.id) : -1;
    if (group.key !== key) return at < 0 ? group : { ...group, statuses: group.statuses.toSpliced(at, 1) };
    return { ...group, statuses: at < 0 ? [...group.statuses, status] : group.statuses.with(at, status) };
  });
  const follow = (use: Use) =>
    withValue({ ...use, group: key, id: status.id }, replaced.get(valueUsed(use)) ?? valueUsed(use));
  return { ...definitions, groups, triggers: old ? followed(definitions, old, follow) : definitions.triggers };
}

/** Adds a trigger, in place of the one named `old` if given. */
export function withTrigger(definitions: Definitions, trigger: TriggerDefinition, old?: string): Definitions {
  const { triggers = [] } = definitions;
  const previous = triggers.find(({ name }) => name === old);
  if (!previous) return { ...definitions, triggers: [...triggers, identifyNewTrigger(definitions, trigger)] };
  const savedAs = getSavedTriggerName(previous);
  const renamed = { ...trigger, savedAs: savedAs === trigger.name ? undefined : savedAs };
  return { ...definitions, triggers: triggers.map((other) => (other.name === old ? renamed : other)) };
}

/** Changes the list that holds a part. */
function rearranged(
  definitions: Definitions,
  part: Part,
  change: <Item>(list: readonly Item[], at: number) => readonly Item[],
): Definitions {
  const { groups, triggers = [] } = definitions;
  const where = <Item>(list: readonly Item[], is: (item: Item) => boolean) =>
    list.some(is) ? change(list, list.findIndex(is)) : list;
  if ('trigger' in part) return { ...definitions, triggers: where(triggers, ({ name }) => name === part.trigger) };
  if (part.id === undefined) return { ...definitions, groups: where(groups, ({ key }) => key === part.group) };
  const inGroup = (group: GroupDefinition) => ({ ...group, statuses: where(group.statuses, (s) => s.id === part.id) });
  return { ...definitions, groups: groups.map((group) => (group.key === part.group ? inGroup(group) : group)) };
}

/** The triggers that use the part go whole: with a condition less, one would run where it never should. */
export function removePart(definitions: Definitions, part: Part): Definitions {
  const users = new Set('group' in part ? triggersUsing(definitions, part) : []);
  const triggers = definitions.triggers?.filter((trigger) => !users.has(trigger));
  const revised = rearranged({ ...definitions, triggers }, part, (list, at) => list.toSpliced(at, 1));
  return addRemoved(definitions, revised);
}

export function shiftItem<Item>(list: readonly Item[], at: number, by: -1 | 1): readonly Item[] {
  const neighbour = list[at + by];
  return neighbour === undefined ? list : list.with(at + by, list[at] as Item).with(at, neighbour);
}

export function movePart(definitions: Definitions, part: Part, by: -1 | 1): Definitions {
  return rearranged(definitions, part, (list, at) => shiftItem(list, at, by));
}

/** Whether no value of some status meets all of the conditions about it. */
export function hasContradiction({ groups }: Definitions, conditions: readonly Condition[]): boolean {
  return conditions.some((name) => {
    const status = groups.find(({ key }) => key === name.group)?.statuses.find(({ id }) => id === name.id);
    const about = conditions.filter((other) => isUseOf(name, other));
    return !status?.values.some((value) => about.every((condition) => conditionHolds(condition, value)));
  });
}
