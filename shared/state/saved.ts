// The object that a slot holds. JSON can carry it, so that a browser game may keep it anywhere.
import * as z from 'zod/mini';
import { msg } from '../messages/text.ts';
import { keyJson, stringKeySegment } from '../values/pointer.ts';
import { STATE, type Definitions, type Scalar, type StatusDefinition } from './definitions.ts';
import { findValueSavedAs, getSavedStatusName, getSavedTriggerName } from './identity.ts';
import { createValidationError, isNewer, findShapeErrors } from './shape.ts';
import { SlotkeeperError } from '../errors.ts';

const SAVED_FORMAT = 1;

/** Only what play has changed about a trigger. */
export interface TriggerMarks {
  spent?: boolean;
  enabled?: boolean;
}

export interface SavedState {
  format: number;
  /** By group key, then by `idKey`. */
  statuses: Record<string, Record<string, unknown>>;
  triggers: Record<string, TriggerMarks>;
}

/** Something saved that the definitions do not allow. `path` leads to it from the slot. */
export type Stray = { path: string[] } & (
  | { unknown: 'group' | 'status' | 'value'; group: string; id: Scalar; value: unknown }
  | { unknown: 'trigger'; trigger: string }
);

const flag = z.optional(z.boolean());
const schema = z.strictObject({
  format: z.literal(SAVED_FORMAT),
  statuses: z.record(z.string(), z.record(z.string(), z.unknown())),
  triggers: z.record(z.string(), z.strictObject({ spent: flag, enabled: flag })),
});

/** As in a pointer to a Map's key: `1` is the number, and `"1"` the string. */
export function idKey(id: Scalar): string {
  return typeof id === 'string' ? stringKeySegment(id) : String(id);
}

function idOf(key: string): Scalar {
  try {
    const id: unknown = JSON.parse(keyJson(key));
    return (typeof id === 'string' || typeof id === 'number') && idKey(id) === key ? id : key;
  } catch {
    return key;
  }
}

/** A name such as `constructor` must not find what every object inherits. */
export function getOwnValue<Value>(record: Record<string, Value> | undefined, key: string): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Checks a slot's `state` object. A slot without one has saved nothing yet. */
export function readSavedState(object: unknown): SavedState {
  if (object === undefined) return { format: SAVED_FORMAT, statuses: {}, triggers: {} };
  if (isNewer(object, SAVED_FORMAT))
    throw new SlotkeeperError(
      'too-new',
      msg("This slot's statuses come from a newer Slotkeeper, and were left untouched. Update to read them."),
    );
  const flaws = findShapeErrors(schema, object);
  if (flaws.length === 0) return object as SavedState;
  const title = msg('The object "{state}" does not hold story state:', { state: STATE });
  throw createValidationError('invalid-state', title, flaws);
}

/** What is saved for a status, and the value that the game goes by: the first one, unless an allowed one is saved. */
export function readStatus(saved: SavedState, group: string, status: StatusDefinition) {
  const name = getSavedStatusName(group, status);
  const stored = getOwnValue(getOwnValue(saved.statuses, name.group), idKey(name.id));
  const value = findValueSavedAs(status, stored);
  return {
    stored: value ?? stored,
    value: value ?? status.first,
    outside: value === undefined && stored !== undefined,
  };
}

/** `group` and `key` are the status's saved name. An undefined `value` removes it. */
export function writeStatus(saved: SavedState, group: string, key: string, value: unknown): void {
  const values = getOwnValue(saved.statuses, group);
  if (value === undefined) delete values?.[key];
  else if (values) values[key] = value;
  else saved.statuses[group] = { [key]: value };
}

/** Returns a function that finds the status which slots store under a group and an `idKey`. */
export function indexBySavedName({ groups }: Definitions) {
  const index = new Map<string, { group: string; status: StatusDefinition }>();
  for (const { key: group, statuses } of groups) {
    for (const status of statuses) {
      const name = getSavedStatusName(group, status);
      index.set(JSON.stringify([name.group, idKey(name.id)]), { group, status });
    }
  }
  return (savedGroup: string, savedKey: string) => index.get(JSON.stringify([savedGroup, savedKey]));
}

export function findStrays(definitions: Definitions, saved: SavedState): Stray[] {
  const strays: Stray[] = [];
  const findStatus = indexBySavedName(definitions);
  const groupKeys = new Set(definitions.groups.map(({ key }) => key));
  for (const [group, values] of Object.entries(saved.statuses)) {
    for (const [key, value] of Object.entries(values)) {
      const found = findStatus(group, key);
      const path = [STATE, 'statuses', group, key];
      if (!found)
        strays.push({ unknown: groupKeys.has(group) ? 'status' : 'group', group, id: idOf(key), value, path });
      else if (findValueSavedAs(found.status, value) === undefined) {
        strays.push({ unknown: 'value', group: found.group, id: found.status.id, value, path });
      }
    }
  }
  const names = new Set(definitions.triggers?.map(getSavedTriggerName));
  for (const trigger of Object.keys(saved.triggers)) {
    if (!names.has(trigger)) strays.push({ unknown: 'trigger', trigger, path: [STATE, 'triggers', trigger] });
  }
  return strays;
}
