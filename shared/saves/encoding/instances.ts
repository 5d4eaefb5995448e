// Creates the instance of a listed class that saved fields are loaded into.
import { SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import { isContainer, type Fields } from '../../values/graph.ts';
import { OVERRIDES, type ClassShape } from './class-shape.ts';
import { CONTENT, createClassShape, findBase, needsConstructor, type Base, type Listed } from './classes.ts';

export interface Blank {
  instance: object;
  /** To call once the instance has its fields. */
  finish?(): void;
}

const NO_KEYS: readonly string[] = [];

/** `newFields` are those for whose initial values the constructor runs. */
function construct({ class: constructor, name }: Listed, newFields: readonly string[]): object {
  try {
    const instance = new (constructor as new () => Fields)();
    const invalidField = newFields.find((key) => Number.isNaN(instance[key]) && constructor.length > 0);
    if (invalidField !== undefined) throw new Error(`"${invalidField}" is NaN`);
    return instance;
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    const text = newFields.length
      ? msg(
          'The save lacks {newFields}, so loading calls new {name}() without arguments, which failed: {reason}. Give its class "create", or add the fields in a migration. The save is intact.',
          { newFields, name, reason },
        )
      : msg(
          'Loading calls new {name}() without arguments, which threw: {reason}. Give its class "create". The save is intact.',
          { name, reason },
        );
    throw new SlotkeeperError('load-failed', text, { cause });
  }
}

class InstanceFactory {
  readonly #shape: ClassShape | undefined;
  readonly #needsConstructor: boolean;
  readonly #base: Base | undefined;

  constructor(readonly listed: Listed) {
    this.#shape = createClassShape(listed);
    this.#base = findBase(listed.class.prototype);
    this.#needsConstructor = listed.save !== undefined || needsConstructor(listed.class);
  }

  /** A constructor may need arguments or have side effects, so it runs only where nothing else suffices. */
  #createInstance(content: unknown, newFields: readonly string[]): object {
    const { listed } = this;
    if (listed.create) return listed.create();
    if (this.#needsConstructor || newFields.length) return construct(listed, newFields);
    if (!this.#base) return Object.create(listed.class.prototype) as object;
    return Reflect.construct(this.#base, isContainer(content) ? [] : [content], listed.class) as object;
  }

  /** Whether the instance would be a bare object of its class with exactly the fields of `saved`. */
  needsOnlyPrototype(saved: Fields): boolean {
    const shape = this.#shape;
    if (!shape || this.listed.create || this.listed.load || this.#needsConstructor || this.#base) return false;
    if (Object.hasOwn(saved, OVERRIDES)) return false;
    return shape.listNewFields(saved, NO_KEYS).length === 0 && shape.listNewAccessors(saved, NO_KEYS).length === 0;
  }

  /** Removes `OVERRIDES` from `saved`. */
  createBlank(saved: Fields): Blank {
    const shape = this.#shape;
    if (!shape) return { instance: this.#createInstance(saved[CONTENT], NO_KEYS) };
    const overrides = Array.isArray(saved[OVERRIDES]) ? (saved[OVERRIDES] as string[]) : NO_KEYS;
    if (overrides !== NO_KEYS) delete saved[OVERRIDES];
    const instance = this.#createInstance(saved[CONTENT], shape.listNewFields(saved, overrides));
    for (const key of overrides) if (!Object.hasOwn(saved, key)) Reflect.deleteProperty(instance, key);
    const accessors = shape.listNewAccessors(saved, overrides).filter((key) => !Object.hasOwn(instance, key));
    return { instance, finish: accessors.length ? () => shape.applyAccessors(instance, accessors) : undefined };
  }
}

const factories = new WeakMap<Listed, InstanceFactory>();

function getFactory(listed: Listed): InstanceFactory {
  let factory = factories.get(listed);
  if (!factory) factories.set(listed, (factory = new InstanceFactory(listed)));
  return factory;
}

export function createBlank(listed: Listed, saved: Fields): Blank {
  return getFactory(listed).createBlank(saved);
}

/** The prototype that makes `saved` itself the instance, if loading it takes none of the class's code. */
export function findInstancePrototype(listed: Listed | undefined, saved: Fields): object | undefined {
  return listed && getFactory(listed).needsOnlyPrototype(saved) ? (listed.class.prototype as object) : undefined;
}
