// Checks what may come from a stranger. Each shape gives the path of the first thing that is wrong, or undefined.
import { SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import { VERSION_ID } from '../manifest.ts';

export type Shape = (value: unknown) => string | undefined;

export const is =
  (test: (value: never) => boolean): Shape =>
  (value) =>
    test(value as never) ? undefined : '';

export const optional =
  (shape: Shape): Shape =>
  (value) =>
    value === undefined ? undefined : shape(value);

function firstFault(members: Iterable<[string | number, unknown, Shape]>): string | undefined {
  for (const [key, value, shape] of members) {
    const fault = shape(value);
    if (fault !== undefined) return `/${key}${fault}`;
  }
  return undefined;
}

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

export const createListShape =
  (item: Shape): Shape =>
  (value) =>
    Array.isArray(value) ? firstFault(value.map((one, index) => [index, one, item])) : '';

export const createRecordShape =
  (member: Shape): Shape =>
  (value) =>
    isRecord(value) ? firstFault(Object.entries(value).map(([key, one]) => [key, one, member])) : '';

export function createObjectShape(shapes: Record<string, Shape>): Shape {
  const all = Object.entries(shapes);
  return (value) => (isRecord(value) ? firstFault(all.map(([key, shape]) => [key, value[key], shape])) : '');
}

/** Nesting is bounded before anything walks it. */
function isShallow(value: unknown): boolean {
  let level = [value];
  for (let depth = 0; depth < 32 && level.length; depth++) {
    level = level.flatMap((item) => (isRecord(item) ? Object.values(item) : []));
  }
  return level.length === 0;
}

const REASONS = ['create', 'save', 'edit', 'restore', 'import', 'migrate', 'duplicate', 'reset', 'details'];

export const text = is((value) => typeof value === 'string');
export const count = is((value) => Number.isSafeInteger(value) && value >= 0);
const matching = (pattern: RegExp) => is((value) => typeof value === 'string' && pattern.test(value));
const time = is((value) => typeof value === 'number' && Math.abs(value) <= 8.64e15);
const absent = is((value) => value === undefined);
const shallow = is(isShallow);
const digested = { size: count, digest: matching(/^[\da-f]{64}$/), blob: absent, data: optional(text) };
const encoding = is((value) => ['cbor', 'json', 'bytes'].includes(value));
const entry = createObjectShape({ name: text, encoding, ...digested, meta: shallow });

export const versionIds = createListShape(matching(VERSION_ID));
export const pageList = createListShape(createObjectShape(digested));
export const entries: Shape = (value) =>
  createListShape(entry)(value) ??
  is((all: { name: string }[]) => new Set(all.map(({ name }) => name)).size === all.length)(value);

/** What both formats say of a slot. */
export const slotMembers = {
  name: text,
  note: text,
  tags: createListShape(text),
  created: time,
  updated: time,
  playTime: optional(is((value) => Number.isFinite(value) && value >= 0)),
  dataVersion: optional(count),
  meta: shallow,
  objects: entries,
  thumbnail: optional(entry),
};

export const manifestShape = createObjectShape({
  ...slotMembers,
  version: is((value) => Number.isInteger(value) && value > 0 && value < 1e12),
  versionId: matching(VERSION_ID),
  parents: versionIds,
  from: versionIds,
  uid: text,
  computer: optional(createObjectShape({ id: text, name: text })),
  time,
  reason: is((value) => REASONS.includes(value)),
  restoredFrom: optional(count),
  changed: createListShape(text),
  size: count,
  facts: optional(createRecordShape(is((value) => !isRecord(value)))),
  flaw: optional(createObjectShape({ code: text, text: createObjectShape({ en: text, zh: text }) })),
  clock: optional(createObjectShape({ played: time, sitting: count, breaks: count })),
  pages: optional(createObjectShape(digested)),
});

export function validateShape<Value>(file: string, shape: Shape, value: unknown): Value {
  const place = shape(value);
  if (place === undefined) return value as Value;
  throw new SlotkeeperError(
    'damaged',
    msg('{file} is not valid: its index is wrong at {place}.', { file, place: place || '/' }),
  );
}
