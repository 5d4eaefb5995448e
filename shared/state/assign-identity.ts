// Chooses saved names as the app revises definitions: a renamed part keeps its own, and a new part gets an unused one.
import type {
  Definitions,
  GroupDefinition,
  Scalar,
  StatusDefinition,
  StatusName,
  TriggerDefinition,
} from './definitions.ts';
import { listFormerNames } from './former-names.ts';
import { findFreeName, getSavedStatusName, getSavedTriggerName, getSavedValue, isSameStatusName } from './identity.ts';

const unlessEmpty = <Item>(list: Item[]) => (list.length > 0 ? list : undefined);

/** Every name under which a slot may store one of the statuses. */
function listStatusNames({ groups }: Definitions): StatusName[] {
  return groups.flatMap((group) =>
    group.statuses.flatMap((status) => [getSavedStatusName(group.key, status), ...listFormerNames(group, status)]),
  );
}

function listTriggerNames({ triggers = [] }: Definitions): string[] {
  return triggers.flatMap((trigger) => [getSavedTriggerName(trigger), ...(trigger.formerly ?? [])]);
}

export function identifyNewStatus(definitions: Definitions, group: string, status: StatusDefinition): StatusDefinition {
  const usedNames = [...listStatusNames(definitions), ...(definitions.removed?.statuses ?? [])];
  const isUsed = (name: StatusName) => usedNames.some((used) => isSameStatusName(used, name));
  const id = findFreeName(status.id, (candidate) => isUsed({ group, id: candidate }));
  // Without `savedAs`, a status also inherits its group's former keys.
  const formerKeys = definitions.groups.find(({ key }) => key === group)?.formerly;
  return id === status.id && !formerKeys ? status : { ...status, savedAs: { group, id } };
}

export function identifyNewTrigger(definitions: Definitions, trigger: TriggerDefinition): TriggerDefinition {
  const usedNames = new Set([...listTriggerNames(definitions), ...(definitions.removed?.triggers ?? [])]);
  const savedAs = findFreeName(trigger.name, (candidate) => usedNames.has(candidate));
  return savedAs === trigger.name ? trigger : { ...trigger, savedAs };
}

/** `status` of `oldGroup`, under `newKey` and `newId`, with the saved and former names that it had. */
export function preserveStatusIdentity(
  oldGroup: GroupDefinition,
  status: StatusDefinition,
  newKey: string,
  newId: Scalar,
): StatusDefinition {
  if (newKey === oldGroup.key && newId === status.id) return status;
  const savedAs = getSavedStatusName(oldGroup.key, status);
  const formerly = unlessEmpty(listFormerNames(oldGroup, status));
  const isDefault = !formerly && isSameStatusName(savedAs, { group: newKey, id: newId });
  return { ...status, id: newId, savedAs: isDefault ? undefined : savedAs, formerly };
}

/**
 * The saved forms of `values`, which replace those of `previous`. An entry of `replaced` that leads to a new value
 * renames the old one; any other merges it into a value that stays.
 */
export function preserveValueIdentities(
  previous: StatusDefinition,
  values: readonly Scalar[],
  replaced: ReadonlyMap<Scalar, Scalar>,
): Pick<StatusDefinition, 'savedValues' | 'formerValues' | 'removedValues'> {
  const savedForms = new Map<Scalar, Scalar>();
  const formerValues: { was: Scalar; now: Scalar }[] = [];
  const removedValues = [...(previous.removedValues ?? [])];
  function redirect(was: Scalar, value: Scalar): void {
    const now = replaced.get(value) ?? value;
    if (values.includes(now)) formerValues.push({ was, now });
    else removedValues.push(was);
  }

  for (const { was, now } of previous.formerValues ?? []) redirect(was, now);
  for (const value of previous.values) {
    const savedAs = getSavedValue(previous, value);
    const newName = values.includes(value) ? value : replaced.get(value);
    const isRenamed = newName !== undefined && !previous.values.includes(newName) && !savedForms.has(newName);
    if (newName === value || isRenamed) savedForms.set(newName, savedAs);
    else redirect(savedAs, value);
  }
  const usedForms = new Set([...savedForms.values(), ...removedValues, ...formerValues.map(({ was }) => was)]);
  const savedValues = values.map((value) => {
    const savedAs = savedForms.get(value) ?? findFreeName(value, (candidate) => usedForms.has(candidate));
    usedForms.add(savedAs);
    return { value, savedAs };
  });
  return {
    savedValues: unlessEmpty(savedValues.filter(({ value, savedAs }) => value !== savedAs)),
    formerValues: unlessEmpty(formerValues),
    removedValues: unlessEmpty(removedValues),
  };
}

/** `revised`, with the saved names of the parts that only `previous` has listed as removed. */
export function addRemoved(previous: Definitions, revised: Definitions): Definitions {
  const toKey = ({ group, id }: StatusName) => JSON.stringify([group, id]);
  const statusKeys = new Set(listStatusNames(revised).map(toKey));
  const triggerNames = new Set(listTriggerNames(revised));
  const statuses = listStatusNames(previous).filter((name) => !statusKeys.has(toKey(name)));
  const triggers = listTriggerNames(previous).filter((name) => !triggerNames.has(name));
  if (statuses.length + triggers.length === 0) return revised;
  const { removed = { statuses: [], triggers: [] } } = previous;
  return {
    ...revised,
    removed: { statuses: [...removed.statuses, ...statuses], triggers: [...removed.triggers, ...triggers] },
  };
}

/** Pairs each value that was overtyped with the new value on its line. */
export function guessRenamedValues(oldValues: readonly Scalar[], values: readonly Scalar[]): Map<Scalar, Scalar> {
  const renamed = new Map<Scalar, Scalar>();
  if (oldValues.length !== values.length) return renamed;
  for (const [index, oldValue] of oldValues.entries()) {
    const value = values[index] as Scalar;
    if (!values.includes(oldValue) && !oldValues.includes(value)) renamed.set(oldValue, value);
  }
  return renamed;
}
