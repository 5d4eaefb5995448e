// A status, value or trigger is identified by the name that slots store it under, which a renaming leaves as it is.
import type { Scalar, StatusDefinition, StatusName, TriggerDefinition } from './definitions.ts';

export function getSavedStatusName(group: string, { id, savedAs }: StatusDefinition): StatusName {
  return savedAs ?? { group, id };
}

export function getSavedValue({ savedValues }: StatusDefinition, value: Scalar): Scalar {
  return savedValues?.find((entry) => entry.value === value)?.savedAs ?? value;
}

/** The allowed value that slots store as `savedValue`. */
export function findValueSavedAs(status: StatusDefinition, savedValue: unknown): Scalar | undefined {
  return status.values.find((value) => getSavedValue(status, value) === savedValue);
}

export function getSavedTriggerName({ name, savedAs }: Pick<TriggerDefinition, 'name' | 'savedAs'>): string {
  return savedAs ?? name;
}

export function isSameStatusName(left: StatusName, right: StatusName): boolean {
  return left.group === right.group && left.id === right.id;
}

/** `name` if it is free, or else the first free one of `name~2`, `name~3` and so on. */
export function findFreeName<Name extends Scalar>(
  name: Name,
  isTaken: (name: Name | string) => boolean,
): Name | string {
  let candidate: Name | string = name;
  for (let suffix = 2; isTaken(candidate); suffix++) candidate = `${name}~${suffix}`;
  return candidate;
}
