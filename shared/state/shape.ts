import * as z from 'zod/mini';
import { SlotkeeperError } from '../errors.ts';
import { joinTexts, listAlternatives, msg, prefixText, verbatim, type Text } from '../messages/text.ts';
import { getTypeLabel } from '../values/type-names.ts';
import type { ValidationError } from './validation-error.ts';
import { toPointer } from '../values/pointer.ts';

const MOST_REPORTED = 20;

/** What a schema takes, in place of a general description, which for a union is only "Invalid input". */
const expectations = new WeakMap<object, Text>();

export function withExpectation<Schema extends z.ZodMiniType>(text: Text, schema: Schema): Schema {
  expectations.set(schema, text);
  return schema;
}

function describeIssue(issue: z.core.$ZodRawIssue): Text {
  const expectation = expectations.get(issue.inst as z.ZodMiniType);
  if (expectation) return expectation;
  switch (issue.code) {
    case 'invalid_type': {
      const received = Array.isArray(issue.input) ? 'array' : issue.input === null ? 'null' : typeof issue.input;
      return msg('Invalid input: expected {expected}, received {received}.', {
        expected: getTypeLabel(issue.expected),
        received: getTypeLabel(received),
      });
    }
    case 'unrecognized_keys':
      return msg('{keyCount, plural, one {Unrecognized key} other {Unrecognized keys}}: {keys}.', {
        keyCount: issue.keys.length,
        keys: issue.keys.map((key) => JSON.stringify(key)),
      });
    case 'invalid_value':
      return msg('Invalid input: expected {values}.', {
        values: listAlternatives(issue.values.map((value) => JSON.stringify(value))),
      });
    case 'too_small':
      return issue.origin === 'number'
        ? msg('Too small: expected at least {minimum}.', { minimum: Number(issue.minimum) })
        : msg('Too small: expected a length of at least {minimum}.', { minimum: Number(issue.minimum) });
    default:
      return msg('Invalid input.');
  }
}

export function findShapeErrors(schema: z.ZodMiniType, value: unknown): ValidationError[] {
  const texts: Text[] = [];
  // zod's messages are strings, so each issue carries the index of its text.
  const result = schema.safeParse(value, { error: (issue) => String(texts.push(describeIssue(issue)) - 1) });
  return (result.error?.issues ?? []).map(({ path, message }) => ({
    path: path as ValidationError['path'],
    text: texts[Number(message)] ?? verbatim(message),
  }));
}

export function createValidationError(code: string, title: Text, flaws: ValidationError[]): SlotkeeperError {
  const lines = flaws
    .slice(0, MOST_REPORTED)
    .map(({ path, text }) => prefixText(toPointer(path.map(String)) || '/', text));
  if (flaws.length > MOST_REPORTED) lines.push(verbatim(`… (${flaws.length})`));
  return new SlotkeeperError(code, joinTexts([title, ...lines], '\n  '));
}

export function isNewer(value: unknown, known: number): boolean {
  const format = (value as { format?: unknown } | null | undefined)?.format;
  return typeof format === 'number' && format > known;
}
