// A game may declare what its parts used to be called. A load moves what a slot stores under those names.
import { msg } from '../messages/text.ts';
import type { Definitions, GroupDefinition, Scalar, StatusDefinition, StatusName } from './definitions.ts';
import type { ValidationError } from './validation-error.ts';
import { findFreeName, getSavedStatusName, getSavedTriggerName, getSavedValue } from './identity.ts';
import { idKey, getOwnValue, writeStatus, type SavedState } from './saved.ts';
import { quoteName, statusLabel, unknownValue } from './unknown.ts';

/** Every former name under which a slot may store `status`, newest first. */
export function listFormerNames(group: Omit<GroupDefinition, 'statuses'>, status: StatusDefinition): StatusName[] {
  const { id, savedAs, formerly = [] } = status;
  const keys = savedAs ? [savedAs.group] : [group.key, ...(group.formerly ?? [])];
  const inGroup = (formerId: Scalar): StatusName[] => keys.map((key) => ({ group: key, id: formerId }));
  return [...inGroup(id).slice(1), ...formerly.flatMap((name) => (typeof name === 'object' ? name : inGroup(name)))];
}

/** Removes what `saved` stores under `name`, and returns it. */
function takeStatus({ statuses }: SavedState, { group, id }: StatusName): unknown {
  const values = getOwnValue(statuses, group);
  const value = getOwnValue(values, idKey(id));
  if (!values || value === undefined) return undefined;
  delete values[idKey(id)];
  if (Object.keys(values).length === 0) delete statuses[group];
  return value;
}

function followStatus(saved: SavedState, group: GroupDefinition, status: StatusDefinition): void {
  const name = getSavedStatusName(group.key, status);
  const getStored = (id: Scalar) => getOwnValue(getOwnValue(saved.statuses, name.group), idKey(id));
  const stored = getStored(name.id);
  const formerValues = listFormerNames(group, status).map((formerName) => takeStatus(saved, formerName));
  // A slot with a former name predates the renaming, so what it has under the new name is another status's.
  const found = formerValues.find((value) => value !== undefined) ?? stored;
  const isDefault =
    stored === undefined || (status.first !== undefined && stored === getSavedValue(status, status.first));
  if (found !== stored && !isDefault) {
    const strayId = findFreeName(name.id, (id) => getStored(id) !== undefined);
    writeStatus(saved, name.group, idKey(strayId), stored);
  }
  const replacement = status.formerValues?.find(({ was }) => was === found)?.now;
  const value = replacement === undefined ? found : getSavedValue(status, replacement);
  if (value !== stored) writeStatus(saved, name.group, idKey(name.id), value);
}

/** A copy of `saved` that uses no former name. */
export function followRenames({ groups, triggers = [] }: Definitions, saved: SavedState): SavedState {
  const followed = structuredClone(saved);

  // A status that moved out of a group has the better claim to its former name than one that joined that group later.
  const all = groups.flatMap((group) => group.statuses.map((status) => ({ group, status })));
  const hasMoved = ({ status }: (typeof all)[number]) =>
    Number(status.formerly?.some((name) => typeof name === 'object') ?? false);
  for (const { group, status } of all.sort((a, b) => hasMoved(b) - hasMoved(a))) followStatus(followed, group, status);

  for (const trigger of triggers) {
    for (const formerName of trigger.formerly?.toReversed() ?? []) {
      const marks = getOwnValue(followed.triggers, formerName);
      if (!marks) continue;
      followed.triggers[getSavedTriggerName(trigger)] = marks;
      delete followed.triggers[formerName];
    }
  }
  return followed;
}

interface SavedNames {
  label: string;
  /** Where a clash with this part is shown. */
  path: ValidationError['path'];
  /** The name that slots store the part under, and then its former names. Each is quoted. */
  names: string[];
}

function findClashes(parts: SavedNames[]): ValidationError[] {
  const flaws: ValidationError[] = [];
  const owners = new Map<string, SavedNames>();
  for (const part of parts) {
    const name = part.names[0] as string;
    const owner = owners.get(name);
    if (owner) {
      const text = msg('{label} and {otherLabel} are both saved as {name}.', {
        label: owner.label,
        otherLabel: part.label,
        name,
      });
      flaws.push({ path: part.path, text });
    } else if (name.includes('"__proto__"')) {
      flaws.push({ path: part.path, text: msg('The name "__proto__" is reserved.') });
    }
    owners.set(name, part);
  }
  for (const part of parts) {
    for (const formerLabel of part.names.slice(1)) {
      const owner = owners.get(formerLabel);
      const text = msg('{formerLabel} is a former name of {label}, so old saves would mix the two up.', {
        formerLabel,
        label: part.label,
      });
      if (owner) flaws.push({ path: owner.path, text });
      else owners.set(formerLabel, part);
    }
  }
  return flaws;
}

function findValueFlaws(group: string, status: StatusDefinition, path: ValidationError['path']): ValidationError[] {
  const { id, values, savedValues = [], formerValues = [] } = status;
  const parts = values.map((value) => ({
    label: quoteName(value),
    path: [...path, 'savedValues'],
    names: [quoteName(getSavedValue(status, value))],
  }));
  const flaws = savedValues.length > 0 ? findClashes(parts) : [];
  const checkValue = (value: Scalar, field: string) => {
    if (!values.includes(value))
      flaws.push({ path: [...path, field], text: unknownValue({ group, id }, value, values).text });
  };
  for (const { value } of savedValues) checkValue(value, 'savedValues');
  for (const { was, now } of formerValues) {
    checkValue(now, 'formerValues');
    if (!values.some((value) => getSavedValue(status, value) === was)) continue;
    flaws.push({
      path: [...path, 'formerValues'],
      text: msg('{was} is both a value and a former one.', { was: quoteName(was) }),
    });
  }
  return flaws;
}

/** A saved or former name that two parts share would give one part the other's saved value. */
export function findSavedNameErrors({ groups, triggers = [] }: Definitions): ValidationError[] {
  const statuses = groups.flatMap(({ key, statuses: inGroup }, groupIndex) =>
    inGroup.map((status, index) => ({ key, status, path: ['groups', groupIndex, 'statuses', index] })),
  );
  const groupNames = groups.map(({ key, formerly = [] }, index) => ({
    label: quoteName(key),
    path: ['groups', index, 'key'],
    names: [key, ...formerly].map(quoteName),
  }));
  const triggerNames = triggers.map((trigger, index) => ({
    label: quoteName(trigger.name),
    path: ['triggers', index, 'name'],
    names: [getSavedTriggerName(trigger), ...(trigger.formerly ?? [])].map(quoteName),
  }));
  const statusNames = statuses.map(({ key, status, path }) => ({
    label: statusLabel({ group: key, id: status.id }),
    path: [...path, 'id'],
    names: [getSavedStatusName(key, status), ...listFormerNames({ key }, status)].map(
      ({ group, id }) => `${JSON.stringify(group)}/${JSON.stringify(id)}`,
    ),
  }));
  return [
    ...[groupNames, triggerNames, statusNames].flatMap(findClashes),
    ...statuses.flatMap(({ key, status, path }) => findValueFlaws(key, status, path)),
  ];
}
