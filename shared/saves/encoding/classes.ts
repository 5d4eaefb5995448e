// What is saved of an object that is not plain data. Whatever would load as something less is refused.
import { joinSentences, msg } from '../../messages/text.ts';
import { getClassName, type Fields } from '../../values/graph.ts';
import { isPlainObject } from '../../values/plain-object.ts';
import { ClassShape, OVERRIDES } from './class-shape.ts';
import { findPrivateMembers } from './class-source.ts';
import { findNonEnumerableKey, findSymbolKey, getBuiltInSize, isLibraryCollection } from './hidden-state.ts';
import { listInheritedKeys, viewHasFields } from './hidden-state.ts';
import { createUnsavedKeyError, createUnstorableError, UnlistedClassError } from './refusals.ts';
import { NodeBuffer, TYPED_ARRAY_TAGS } from './tags.ts';

/** How a class is saved. It stands in `classes`, or in the class as `static saving`, where it can reach private fields. */
export interface Saving<Instance = never, Saved = never> {
  /** Fields that are not saved. */
  omit?: readonly (string | symbol)[];
  /** What is saved in place of the fields. It needs `revive` or `load`. */
  save?(instance: Instance): unknown;
  /** Makes the instance from what was saved, which cannot lead back to the instance. */
  revive?(saved: Saved): object;
  /** Makes the instance that is then given its fields, or `load`ed. */
  create?(): object;
  /** Takes what `save` gave, which may lead back to the instance. Without `save` it runs once the fields are set. */
  load?(instance: Instance, saved: Saved): void;
}

export type Class<Instance = object> = abstract new (...args: never[]) => Instance;

/** Classes under the names that saves know them by. `Instances` is inferred, and types the argument of `save`. */
export type ClassList<Instances = Record<string, object>> = {
  readonly [Name in keyof Instances]:
    Class<Instances[Name]> | ({ class: Class<Instances[Name]> } & Saving<NoInfer<Instances[Name]>>);
};

/** Contains the content of a collection that also has fields, or a saved form that is no object. */
export const CONTENT = '$content';

export interface SavedForm {
  /** Plain data, or the object whose own fields are saved. */
  data: object;
  /** Of its class. */
  name?: string;
  omit?: ReadonlySet<PropertyKey>;
  /** The value of the field `OVERRIDES`. */
  overrides?: string[];
  /** `revive` makes it from its saved form, so that must be complete first. */
  isRevived?: boolean;
}

export type Base = new (content?: unknown) => object;

/** The built-in classes that can be saved, which their subclasses extend. */
const BASES = [Array, Map, Set, Date, ...TYPED_ARRAY_TAGS.keys()] as unknown as Base[];

/** Built-in objects whose content is not in their properties. */
const OPAQUE =
  /^(RegExp|Error|Promise|Weak\w+|(Shared)?ArrayBuffer|DataView|Number|String|Boolean|BigInt|Symbol|(Async)?Generator|.*Iterator.*|URL\w*|Blob|File|Float16Array|Intl\..*|Temporal\..*)$/;

export function findBaseByName(name: string): Base | undefined {
  return BASES.find((base) => base.name === name);
}

export function findBase(object: object): Base | undefined {
  return BASES.find((base) => object instanceof base);
}

/** The prototype chain below Object's prototype, or below that of the built-in class `base`. */
function listPrototypes(prototype: object | null, base?: Base): object[] {
  const parent = prototype && (Object.getPrototypeOf(prototype) as object | null);
  if (!prototype || (!parent && Object.hasOwn(prototype, 'isPrototypeOf'))) return [];
  return base && prototype.constructor.name === base.name ? [] : [prototype, ...listPrototypes(parent, base)];
}

/** Only a constructor can give an object its private members. */
export function needsConstructor(constructor: Class): boolean {
  return findPrivateMembers(listPrototypes(constructor.prototype)).hasAny;
}

/** Undefined for a class whose own hook decides what an instance contains. */
export function createClassShape({ name, class: { prototype }, omit, save, revive }: Listed): ClassShape | undefined {
  return save || revive ? undefined : new ClassShape(name, listPrototypes(prototype, findBase(prototype)), omit);
}

function exposesState(prototype: object): boolean {
  return Object.entries(Object.getOwnPropertyDescriptors(prototype)).some(
    ([key, { value }]) => key === 'toJSON' || typeof value !== 'function',
  );
}

function createHiddenStateError(label: string, reason = msg('None of its state is in fields of its own.')): Error {
  return createUnstorableError(label, joinSentences(reason, msg('List its class in "classes", with "save".')));
}

export interface Listed extends Saving<object, unknown> {
  name: string;
  class: Class;
}

/** What all objects with one prototype have in common. */
interface Kind {
  label: string;
  listed?: Listed;
  base?: Base;
  omit?: ReadonlySet<PropertyKey>;
  shape?: ClassShape;
  /** Thrown for every instance. */
  refusal?: Error;
  /** An instance without own fields has its state elsewhere. */
  mayHideState?: boolean;
  /** Loading runs none of the class's code, so nothing would restore a non-enumerable field. */
  isLoadedBlank?: boolean;
  /** The keys of prototype data that plain data would lack. */
  inheritedKeys?: string[];
}

/** What becomes of an instance of an unlisted class. With `delegate`, a typed key's `revive` restores it. */
export type UnlistedPolicy = 'refuse' | 'flatten' | 'delegate';

/** A game's classes. */
export class Classes {
  readonly byName = new Map<string, Listed>();
  readonly #byPrototype = new Map<unknown, Listed>();
  readonly #kinds = new WeakMap<object, Kind>();

  constructor(
    readonly listed?: readonly Listed[],
    readonly unlistedPolicy: UnlistedPolicy = listed ? 'refuse' : 'flatten',
  ) {
    for (const entry of listed ?? []) {
      this.byName.set(entry.name, entry);
      if (!this.#byPrototype.has(entry.class.prototype)) this.#byPrototype.set(entry.class.prototype, entry);
    }
  }

  #createKind(object: object, prototype: object): Kind {
    const tag = Object.prototype.toString.call(object).slice(8, -1);
    const base = findBase(object) ?? findBaseByName(tag);
    const listed = this.#byPrototype.get(prototype);
    const prototypes = listPrototypes(prototype, base);
    const label = listed?.name ?? (OPAQUE.test(tag) ? tag : prototype.constructor?.name || tag);
    const omit = listed?.omit && new Set(listed.omit);
    const kind: Kind = { label, listed, base, omit, shape: listed && createClassShape(listed) };
    if (listed?.save || prototype === NodeBuffer?.prototype) return kind;
    // A minifier renames private fields, so the omitted ones can only be counted.
    const omittedCount = listed?.omit?.filter((key) => String(key).startsWith('#')).length ?? 0;
    const { hasAny: hasPrivateMembers, fieldCount } = findPrivateMembers(prototypes);
    if (OPAQUE.test(tag)) kind.refusal = createUnstorableError(label);
    else if (fieldCount > omittedCount) kind.refusal = createHiddenStateError(label, msg('It has private fields.'));
    else if (listed) kind.refusal = kind.shape?.findMisspeltOmit(object);
    else if (this.unlistedPolicy === 'refuse' && prototypes.length) kind.refusal = new UnlistedClassError(label);
    else if (this.unlistedPolicy === 'flatten') kind.inheritedKeys = listInheritedKeys(prototypes);
    kind.mayHideState = !base && !omit && !listed?.create && prototypes.some(exposesState);
    kind.isLoadedBlank = listed && !base && !hasPrivateMembers && !(listed.create ?? listed.revive ?? listed.load);
    return kind;
  }

  /** Throws `unstorable` for an object that would not load as it is. Its members are not checked. */
  getSavedForm(object: object): SavedForm {
    const prototype = Object.getPrototypeOf(object) as object | null;
    if (!prototype || prototype === Object.prototype) {
      assertNoSymbolKey(object, 'object');
      return { data: object, name: getClassName(object) };
    }
    let kind = this.#kinds.get(prototype);
    if (!kind) this.#kinds.set(prototype, (kind = this.#createKind(object, prototype)));
    const { label, listed, base, omit, refusal } = kind;
    const [name, isRevived] = [listed?.name, listed?.revive !== undefined];
    if (listed?.save) {
      const data = toFields(listed.save(object));
      assertNoSymbolKey(data, label);
      return { data, name, isRevived };
    }
    if (base && isFacade(object, base, listed)) return { data: copyFacade(object, base, label) };
    if (refusal) throw refusal;
    if (kind.mayHideState && Object.keys(object).length === 0) throw createHiddenStateError(label);
    // Entity systems mark typed arrays with symbols.
    const isExempt = !listed && (ArrayBuffer.isView(object) || (!base && this.unlistedPolicy === 'delegate'));
    if (!isExempt) assertNoSymbolKey(object, label, omit);
    const hiddenKey = kind.isLoadedBlank ? findNonEnumerableKey(object, omit) : undefined;
    if (hiddenKey !== undefined) throw createUnsavedKeyError(label, hiddenKey);
    if (kind.shape && Object.hasOwn(object, OVERRIDES)) {
      throw createUnstorableError(label, msg('The field name "{name}" is reserved.', { name: OVERRIDES }));
    }
    const overrides = kind.shape?.listOverrides(object);
    const inherited = kind.inheritedKeys?.length ? listInheritedEntries(object, kind) : [];
    if (base) return { omit, overrides, isRevived, ...getCollectionForm(object, base, name, inherited) };
    const data = inherited.length ? { ...object, ...Object.fromEntries(inherited) } : object;
    return { data, name, omit, overrides, isRevived };
  }
}

export const NO_CLASSES = new Classes();

function assertNoSymbolKey(object: object, label: string, omit?: ReadonlySet<PropertyKey>): void {
  const key = findSymbolKey(object, omit);
  if (key) throw createUnsavedKeyError(label, key);
}

/** An instance that is saved as plain data keeps its class's values as fields. Any other prototype would be lost. */
function listInheritedEntries(object: object, { label, inheritedKeys = [] }: Kind): [string, unknown][] {
  const keys = inheritedKeys.filter((key) => !Object.hasOwn(object, key));
  const [key] = keys;
  if (key !== undefined && !Object.hasOwn(Object.getPrototypeOf(object), 'constructor')) {
    const reason = msg('It inherits "{key}", which would be missing after a load. Copy the value into the object.', {
      key,
    });
    throw createUnstorableError(label, reason);
  }
  return keys.map((inheritedKey) => [inheritedKey, (object as Fields)[inheritedKey]]);
}

/** Whether a Map or a Set has its content outside the built-in storage. A listed class may have it in its fields. */
function isFacade(object: object, base: Base, listed?: Listed): boolean {
  if (!('size' in base.prototype)) return false;
  const size = getBuiltInSize(object, base.prototype);
  return size === undefined || (!listed && size !== (object as Set<unknown>).size);
}

/** The content of a Map or a Set that Immer, MobX or a proxy such as Vue's stands in for. */
function copyFacade(collection: object, base: Base, label: string): object {
  const isProxy = Object.getPrototypeOf(collection) === base.prototype;
  if (!isProxy && !isLibraryCollection(collection)) {
    throw createHiddenStateError(label, msg('Its content is not in the built-in collection.'));
  }
  try {
    return new base(collection);
  } catch {
    throw createUnstorableError('Proxy');
  }
}

/** A larger integer, such as a timestamp, is an ordinary key. */
function isArrayIndex(key: string): boolean {
  return /^(0|[1-9]\d*)$/.test(key) && Number(key) < 2 ** 32 - 1;
}

function getCollectionForm(
  object: object,
  base: Base,
  name: string | undefined,
  inherited: [string, unknown][],
): Pick<SavedForm, 'data' | 'name'> {
  const prototype: unknown = Object.getPrototypeOf(object);
  const isBuiltIn = prototype === base.prototype || prototype === NodeBuffer?.prototype;
  const isView = ArrayBuffer.isView(object);
  const keys = isView && !viewHasFields(object as Uint8Array) ? [] : Object.keys(object);
  const indexCount = isView || Array.isArray(object) ? keys.findLastIndex(isArrayIndex) + 1 : 0;
  const fields = [...keys.slice(indexCount).map((key) => [key, (object as Fields)[key]]), ...inherited];
  if (isBuiltIn && fields.length === 0) return { data: object };
  // A Buffer stays one.
  const content = isBuiltIn && isView ? (object as Uint8Array).subarray() : copyContent(object, base);
  if (name === undefined && fields.length === 0) return { data: content };
  return { data: Object.fromEntries([[CONTENT, content], ...fields]), name: name ?? base.name };
}

/** Ignores the subclass's own iterator, which may yield something else. */
function copyContent(object: object, base: Base): object {
  if (Array.isArray(object)) return ([] as unknown[]).concat(object);
  const iterate = (base.prototype as Partial<Iterable<unknown>>)[Symbol.iterator];
  return new base(iterate && !ArrayBuffer.isView(object) ? iterate.call(object) : object);
}

function toFields(saved: unknown): object {
  const isPlain = isPlainObject(saved);
  return isPlain && !Object.hasOwn(saved, CONTENT) ? saved : { [CONTENT]: saved };
}
