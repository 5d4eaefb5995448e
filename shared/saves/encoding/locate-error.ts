// The pass before cbor-x tracks no path, so after it refuses a value, a second traversal finds the nearest such value.
import { withLocation, hasCode } from '../../errors.ts';
import { findPath } from '../../values/graph.ts';
import { toPointer } from '../../values/pointer.ts';
import { Classes } from './classes.ts';
import { copyFields } from './prepare.ts';
import { createUnstorableError, UnlistedClassError } from './refusals.ts';

export interface NamedValue {
  name: string;
  value: unknown;
  classes: Classes;
}

function getSavedMembers(object: object, classes: Classes): object {
  const form = classes.getSavedForm(object);
  return form.omit ? copyFields(form) : form.data;
}

function findRefusal(value: unknown, classes: Classes): unknown {
  if (typeof value === 'function' || typeof value === 'symbol') return createUnstorableError(typeof value);
  try {
    if (typeof value === 'object' && value !== null) classes.getSavedForm(value);
    return undefined;
  } catch (refusal) {
    return refusal;
  }
}

/** Also those inside instances of unlisted classes. */
function listUnlistedClasses({ value: root, classes }: NamedValue): string[] {
  const names: string[] = [];
  const lenient = new Classes(classes.listed, 'delegate');
  function collectName(value: unknown): boolean {
    const refusal = findRefusal(value, classes);
    if (refusal instanceof UnlistedClassError) names.push(refusal.className);
    return false;
  }
  findPath(root, collectName, (object) =>
    findRefusal(object, lenient) ? undefined : getSavedMembers(object, lenient),
  );
  return names;
}

/** `error`, which preparing `failed` threw, with its path. `values` are all values of the save. */
export function locateError(error: unknown, failed: NamedValue, values: readonly NamedValue[]): Error {
  const { name, value: root, classes } = failed;
  if (!hasCode(error, 'unstorable')) return withLocation(name, error);
  let refusal: unknown;
  const isRefused = (value: unknown) => (refusal = findRefusal(value, classes)) !== undefined;
  const path = findPath(root, isRefused, (object) => getSavedMembers(object, classes)) ?? [];
  if (refusal instanceof UnlistedClassError) {
    const otherNames = new Set(values.flatMap(listUnlistedClasses));
    otherNames.delete(refusal.className);
    refusal = new UnlistedClassError(refusal.className, [...otherNames]);
  }
  return withLocation(toPointer([name, ...path]), refusal ?? error);
}
