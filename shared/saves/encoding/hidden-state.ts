// Finds state that a traversal of an object's items or own enumerable fields would miss.
import { CLASS } from '../../values/graph.ts';

/** Whether an array may have holes, or properties besides its items. A hole could offset a field in the count. */
export function mayHaveFields(array: unknown[]): boolean {
  return (
    Object.values(array).length !== array.length ||
    array.includes(undefined) ||
    Object.getOwnPropertySymbols(array).length > 0
  );
}

type View = Pick<Uint8Array, 'length' | 'subarray'>;
type NodeUtil = { isDeepStrictEqual(a: unknown, b: unknown): boolean };

const { process: node } = globalThis as { process?: { getBuiltinModule?(name: string): NodeUtil } };
const nodeUtil = node?.getBuiltinModule?.('node:util');

/** Listing a typed array's properties lists its items too. Above this length, Node.js's comparison is faster. */
const MAX_LISTED_LENGTH = 128;

export function viewHasFields(view: View): boolean {
  if (!nodeUtil || view.length <= MAX_LISTED_LENGTH) return Object.values(view).length > view.length;
  const bare = view.subarray();
  // Entity systems mark their arrays with symbols.
  for (const mark of Object.getOwnPropertySymbols(view)) Reflect.set(bare, mark, Reflect.get(view, mark));
  return !nodeUtil.isDeepStrictEqual(view, bare);
}

/** Ours, the language's, Immer's, EventEmitter's and Vue's, which contain nothing of the game's. */
const MARK = /^(Symbol\((slotkeeper\.\w+|Symbol\.\w+|immer-draftable|kCapture|shapeMode)\)|__ob__|__v_skip)$/;

/** An enumerable symbol key whose value is data. */
export function findSymbolKey(object: object, omit?: ReadonlySet<PropertyKey>): symbol | undefined {
  for (const key of Object.getOwnPropertySymbols(object)) {
    if (key === CLASS || omit?.has(key)) continue;
    const { enumerable, value } = Object.getOwnPropertyDescriptor(object, key) as PropertyDescriptor;
    if (enumerable && typeof value !== 'function' && !MARK.test(String(key))) return key;
  }
  return undefined;
}

export function findNonEnumerableKey(object: object, omit?: ReadonlySet<PropertyKey>): string | undefined {
  const keys = Object.getOwnPropertyNames(object);
  if (keys.length === Object.keys(object).length) return undefined;
  return keys.find(
    (key) => !Object.prototype.propertyIsEnumerable.call(object, key) && !omit?.has(key) && !MARK.test(key),
  );
}

/** The keys of the enumerable data on `prototypes`. */
export function listInheritedKeys(prototypes: readonly object[]): string[] {
  return prototypes.flatMap((prototype) =>
    Object.keys(prototype).filter((key) => {
      const { value } = Object.getOwnPropertyDescriptor(prototype, key) as PropertyDescriptor;
      return value !== undefined && typeof value !== 'function';
    }),
  );
}

/** An Immer draft or a MobX observable of a Map or a Set, whose content only its own iterator gives. */
export function isLibraryCollection(object: object): boolean {
  return ['isMobXObservableMap', 'isMobXObservableSet', Symbol.for('immer-state')].some((mark) => mark in object);
}

/** The size of a Map's or a Set's built-in storage. Undefined for a proxy or an imitation, which has none. */
export function getBuiltInSize(collection: object, builtInPrototype: object): number | undefined {
  try {
    return Reflect.get(builtInPrototype, 'size', collection) as number;
  } catch {
    return undefined;
  }
}
