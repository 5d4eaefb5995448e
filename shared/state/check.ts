import * as z from 'zod/mini';
import { withLocation, SlotkeeperError } from '../errors.ts';
import { msg, type Text } from '../messages/text.ts';
import {
  DEFINITIONS_FORMAT,
  valueField,
  valueUsed,
  type Action,
  type Condition,
  type Definitions,
  type Scalar,
  type StatusDefinition,
} from './definitions.ts';
import { findSavedNameErrors } from './former-names.ts';
import type { ValidationError } from './validation-error.ts';
import { createValidationError, isNewer, findShapeErrors, withExpectation } from './shape.ts';
import { quoteName, unknownGroup, unknownStatus, unknownValue } from './unknown.ts';

const scalar = withExpectation(msg('Expected a string or a number.'), z.union([z.string(), z.number()]));
const note = z.optional(z.string());
const flag = z.optional(z.boolean());
const statusName = { group: z.string(), id: scalar };

const formerly = z.optional(z.array(z.string()));

const status = z.strictObject({
  id: scalar,
  values: z.array(scalar),
  first: z.optional(scalar),
  note,
  savedAs: z.optional(z.strictObject(statusName)),
  savedValues: z.optional(z.array(z.strictObject({ value: scalar, savedAs: scalar }))),
  removedValues: z.optional(z.array(scalar)),
  formerly: z.optional(z.array(z.union([scalar, z.strictObject(statusName)]))),
  formerValues: z.optional(z.array(z.strictObject({ was: scalar, now: scalar }))),
});

const condition = withExpectation(
  msg("A condition is '{' group, id, is '}' or '{' group, id, isNot '}'."),
  z.union([z.strictObject({ ...statusName, is: scalar }), z.strictObject({ ...statusName, isNot: scalar })]),
);

const action = withExpectation(
  msg("An action is '{' group, id, set '}', or '{' call '}' with an optional \"with\" that JSON can hold."),
  z.union([
    z.strictObject({ ...statusName, set: scalar }),
    z.strictObject({ call: z.string(), with: z.optional(z.json()) }),
  ]),
);

const schema = z.strictObject({
  format: z.optional(z.literal([1, DEFINITIONS_FORMAT])),
  published: flag,
  groups: z.array(
    z.strictObject({
      key: z.string(),
      note,
      statuses: z.array(status),
      formerly,
    }),
  ),
  triggers: z.optional(
    z.array(
      z.strictObject({
        name: z.string(),
        note,
        conditions: z.array(condition),
        actions: z.array(action),
        once: flag,
        enabled: flag,
        savedAs: z.optional(z.string()),
        formerly,
      }),
    ),
  ),
  removed: z.optional(z.strictObject({ statuses: z.array(z.strictObject(statusName)), triggers: z.array(z.string()) })),
});

const EMPTY_NAME = msg('A name cannot be empty.');
const RESERVED_NAME = msg('The name "__proto__" is reserved.');
const NO_VALUES = msg('A status needs at least one value.');
const NO_CONDITIONS = msg('A trigger needs at least one condition.');

/** All that is wrong with well-shaped definitions, each with its place, for showing beside the fields of a form. */
export function findSemanticErrors({ groups, triggers = [] }: Definitions): ValidationError[] {
  const flaws: ValidationError[] = [];
  const flag = (text: Text, ...path: ValidationError['path']) => flaws.push({ path, text });
  const statusesOf = new Map<string, Map<Scalar, StatusDefinition>>();

  function checkUnique(name: Scalar, taken: { has(name: never): boolean }, ...path: ValidationError['path']): void {
    if (!taken.has(name as never)) return;
    flag(msg('{name} is used twice.', { name: quoteName(name) }), ...path);
  }

  function checkName(name: Scalar, taken: { has(name: never): boolean }, ...path: ValidationError['path']): void {
    if (name === '') flag(EMPTY_NAME, ...path);
    else if (name === '__proto__') flag(RESERVED_NAME, ...path);
    else checkUnique(name, taken, ...path);
  }

  function checkUse(use: Condition | Action, ...path: ValidationError['path']): void {
    if ('call' in use) return checkName(use.call, new Set(), ...path, 'call');
    const [field, value] = [valueField(use), valueUsed(use)];
    const statuses = statusesOf.get(use.group);
    const status = statuses?.get(use.id);
    if (!statuses) flag(unknownGroup(use.group, statusesOf.keys()).text, ...path, 'group');
    else if (!status) flag(unknownStatus(use, statuses.keys()).text, ...path, 'id');
    else if (!status.values.includes(value)) flag(unknownValue(use, value, status.values).text, ...path, field);
  }

  for (const [groupAt, group] of groups.entries()) {
    checkName(group.key, statusesOf, 'groups', groupAt, 'key');
    const statuses = new Map<Scalar, StatusDefinition>();
    if (!statusesOf.has(group.key)) statusesOf.set(group.key, statuses);
    for (const [statusAt, status] of group.statuses.entries()) {
      const path = ['groups', groupAt, 'statuses', statusAt];
      checkName(status.id, statuses, ...path, 'id');
      statuses.set(status.id, status);
      const values = new Set<Scalar>();
      for (const [valueAt, value] of status.values.entries()) {
        checkUnique(value, values, ...path, 'values', valueAt);
        values.add(value);
      }
      if (values.size === 0) flag(NO_VALUES, ...path, 'values');
      else if (status.first !== undefined && !values.has(status.first)) {
        flag(unknownValue({ group: group.key, id: status.id }, status.first, values).text, ...path, 'first');
      }
    }
  }

  const names = new Set<string>();
  for (const [at, { name, conditions, actions }] of triggers.entries()) {
    checkName(name, names, 'triggers', at, 'name');
    names.add(name);
    if (conditions.length === 0) flag(NO_CONDITIONS, 'triggers', at, 'conditions');
    conditions.forEach((use, index) => checkUse(use, 'triggers', at, 'conditions', index));
    actions.forEach((use, index) => checkUse(use, 'triggers', at, 'actions', index));
  }
  // A name that is used twice would be reported again as a saved name.
  return flaws.length > 0 ? flaws : findSavedNameErrors({ groups, triggers });
}

export function findDefinitionErrors(data: unknown): ValidationError[] {
  const flaws = findShapeErrors(schema, data);
  return flaws.length ? flaws : findSemanticErrors(data as Definitions);
}

/** The oldest format that holds `definitions`, so that a game on an older library can still read them. */
function getRequiredFormat({ groups, triggers = [], removed }: Definitions): number {
  const hasSavedNames = ({ savedAs, savedValues, removedValues }: StatusDefinition) =>
    savedAs ?? savedValues ?? removedValues;
  const isFormat2 =
    removed ||
    triggers.some(({ savedAs }) => savedAs !== undefined) ||
    groups.some(({ statuses }) => statuses.some(hasSavedNames));
  return isFormat2 ? 2 : 1;
}

/** A checked copy of definitions, with their format version. Throws an error that lists their flaws. */
export function checkDefinitions(data: unknown): Definitions {
  if (isNewer(data, DEFINITIONS_FORMAT))
    throw new SlotkeeperError(
      'too-new',
      msg('These state definitions come from a newer Slotkeeper, and were left untouched. Update to read them.'),
    );
  const flaws = findDefinitionErrors(data);
  if (flaws.length === 0) {
    const definitions = schema.parse(data);
    return { ...definitions, format: getRequiredFormat(definitions) };
  }
  const title = msg('The state definitions are not valid:');
  throw createValidationError('invalid-definitions', title, flaws);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (cause) {
    const { message } = cause as Error;
    const words = msg('This is not valid JSON: {message}', { message });
    throw new SlotkeeperError('invalid-definitions', words, { cause });
  }
}

/** Definitions from the text of a JSON file. `file` is its name in errors. */
export function parseDefinitions(text: string, file?: string): Definitions {
  try {
    return checkDefinitions(parseJson(text));
  } catch (error) {
    throw file === undefined ? error : withLocation(file, error);
  }
}
