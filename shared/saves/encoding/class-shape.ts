// What a listed class expects of its instances today, so that a save from before it changed loads correctly.
import { SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import type { Fields } from '../../values/graph.ts';
import { mentionsName, readDeclarations } from './class-source.ts';
import { createUnstorableError } from './refusals.ts';

/**
 * A reserved field. It lists the declared fields that an instance lacked when it was saved, and the accessors that it
 * shadowed. Loading would otherwise take either for a later change of the class.
 */
export const OVERRIDES = '$classOverrides';

function getEditDistance(left: string, right: string): number {
  let row = Array.from({ length: right.length + 1 }, (_, index) => index);
  for (let leftIndex = 0; leftIndex < left.length; leftIndex++) {
    const previous = row;
    row = [leftIndex + 1];
    for (let index = 0; index < right.length; index++) {
      const substitution = (previous[index] as number) + Number(left[leftIndex] !== right[index]);
      row.push(Math.min(substitution, (previous[index + 1] as number) + 1, (row[index] as number) + 1));
    }
  }
  return row[right.length] as number;
}

function isMisspelling(name: string, field: string): boolean {
  const [left, right] = [name.toLowerCase(), field.toLowerCase()];
  const sortLetters = (word: string) => [...word].sort().join('');
  const maxDistance = left.length > 5 || sortLetters(left) === sortLetters(right) ? 2 : left.length > 2 ? 1 : 0;
  return getEditDistance(left, right) <= maxDistance;
}

export class ClassShape {
  /** The fields that every new instance has, without the omitted ones. */
  readonly #fields: string[];
  readonly #accessors = new Map<string, PropertyDescriptor>();

  /** `prototypes` starts with the class's own. */
  constructor(
    readonly name: string,
    readonly prototypes: readonly object[],
    readonly omit: readonly PropertyKey[] = [],
  ) {
    for (const prototype of prototypes.toReversed()) {
      for (const [key, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
        if ('value' in descriptor) this.#accessors.delete(key);
        else this.#accessors.set(key, descriptor);
      }
    }
    const declarations = prototypes.map(readDeclarations);
    for (const { classFields } of declarations) for (const key of classFields) this.#accessors.delete(key);
    const declared = new Set(
      declarations.flatMap(({ classFields, assignedFields }) => [classFields, assignedFields].flat()),
    );
    this.#fields = [...declared].filter((key) => !this.#accessors.has(key) && !omit.includes(key));
  }

  /** An omitted name may be that of a field which other code adds later, so only a near miss is refused. */
  findMisspeltOmit(instance: object): Error | undefined {
    const fields = Object.keys(instance).filter((key) => !this.omit.includes(key));
    for (const name of this.omit) {
      if (typeof name !== 'string' || name.startsWith('#') || name in instance) continue;
      const field = fields.find((key) => isMisspelling(name, key));
      if (field === undefined || this.prototypes.some((prototype) => mentionsName(prototype, name))) continue;
      const reason = msg(
        'Its "omit" names "{name}", which the class does not declare. Write "{field}" to omit that field, or declare "{name}".',
        { name, field },
      );
      return createUnstorableError(this.name, reason);
    }
    return undefined;
  }

  /** The value of `OVERRIDES` for an instance that is being saved. */
  listOverrides(instance: object): string[] | undefined {
    let overrides: string[] | undefined;
    for (const key of this.#fields) if (!Object.hasOwn(instance, key)) (overrides ??= []).push(key);
    for (const key of this.#accessors.keys()) {
      const isSaved = Object.prototype.propertyIsEnumerable.call(instance, key) && !this.omit.includes(key);
      if (isSaved) (overrides ??= []).push(key);
    }
    return overrides;
  }

  /** The fields that the class has gained since `saved` was written. */
  listNewFields(saved: Fields, overrides: readonly string[]): string[] {
    return this.#fields.filter((key) => !Object.hasOwn(saved, key) && !overrides.includes(key));
  }

  /** The keys of `saved` that have become accessors since it was written. */
  listNewAccessors(saved: Fields, overrides: readonly string[]): string[] {
    if (this.#accessors.size === 0) return [];
    return [...this.#accessors.keys()].filter((key) => Object.hasOwn(saved, key) && !overrides.includes(key));
  }

  /** Passes the own properties `keys` of a loaded instance to the accessors that they shadow. */
  applyAccessors(instance: object, keys: readonly string[]): void {
    const fields = instance as Fields;
    const entries = keys.map((key) => [key, fields[key]] as const);
    for (const key of keys) delete fields[key];
    for (const [key, value] of entries) if (this.#accessors.get(key)?.set) fields[key] = value;
    for (const [key, value] of entries) {
      if (this.#accessors.get(key)?.set || this.omit.includes(key) || Object.is(fields[key], value)) continue;
      const text = msg(
        'The save has another value for "{key}" than the getter of {name} returns. Add a setter, list "{key}" in "omit", or remove it in a migration. The save is intact.',
        { key, name: this.name },
      );
      throw new SlotkeeperError('load-failed', text);
    }
  }
}
