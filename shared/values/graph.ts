// Plain data as a graph: several places may hold one object, and an object may bear the name of a class.
import { MAX_DEPTH, tooDeep } from '../limits.ts';

/** On plain data, the name of the class that it is an instance of. */
export const CLASS: unique symbol = Symbol.for('slotkeeper.class');

declare const CONTAINER: unique symbol;

/** Not every object is one. */
type Container = object & { readonly [CONTAINER]: true };

export type Fields = Record<string, unknown> & { [CLASS]?: string };

export function getClassName(value: object): string | undefined {
  return (value as Fields)[CLASS];
}

/** An object, array, Map or Set. */
export function isContainer(value: unknown): value is Container {
  return typeof value === 'object' && value !== null && !(value instanceof Date) && !ArrayBuffer.isView(value);
}

/** A Map's keys count too. */
export function listMembers(container: object): readonly unknown[] {
  if (Array.isArray(container)) return container;
  if (container instanceof Map) return [...container.keys(), ...container.values()];
  return container instanceof Set ? [...container] : Object.values(container);
}

/** Unlike an assignment, this runs no inherited setter, such as that of `__proto__`. */
export function setField(target: object, key: string, value: unknown): void {
  if (!(key in target) || Object.hasOwn(target, key)) (target as Fields)[key] = value;
  else Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
}

export function emptyLike(container: object): object {
  if (Array.isArray(container)) return [];
  if (container instanceof Map) return new Map();
  if (container instanceof Set) return new Set();
  return Object.getPrototypeOf(container) === null ? Object.create(null) : {};
}

/**
 * Gives `target`, which may be `source` itself, what `swap` makes of each member of `source`. A subclass's own `set`
 * or `add` is not run, since it has been for these members.
 */
export function fillMembers(target: object, source: object, swap = (member: unknown) => member): void {
  if (Array.isArray(source)) {
    const items = target as unknown[];
    for (let index = 0; index < source.length; index++) {
      if (index in source) items[index] = swap(source[index]);
      else delete items[index];
    }
    items.length = source.length;
  } else if (source instanceof Map) {
    const entries = [...source];
    Map.prototype.clear.call(target);
    for (const [key, value] of entries) Map.prototype.set.call(target, swap(key), swap(value));
  } else if (source instanceof Set) {
    const members = [...source];
    Set.prototype.clear.call(target);
    for (const member of members) Set.prototype.add.call(target, swap(member));
  } else {
    for (const key of Object.keys(source)) setField(target, key, swap((source as Fields)[key]));
  }
}

export function copyClass<Target extends object>(target: Target, source: object): Target {
  const name = getClassName(source);
  return name === undefined ? target : Object.assign(target, { [CLASS]: name });
}

/**
 * A copy that shares no object with `root`, and shares within itself as `root` does. `swap` gives what stands for an
 * object in place of its copy, and `content` what a container's copy is filled from.
 */
export function copyGraph(
  root: unknown,
  swap: (object: object) => unknown = () => undefined,
  content = (container: object) => container,
): unknown {
  const copies = new Map<object, unknown>();
  const unfilled: [copy: object, source: object][] = [];
  function copyOf(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    let copy = copies.get(value) ?? swap(value);
    if (!copy && isContainer(value)) unfilled.push([(copy = copyClass(emptyLike(value), value)), content(value)]);
    copy ??= value instanceof Date ? new Date(value) : Uint8Array.prototype.slice.call(value);
    copies.set(value, copy);
    return copy;
  }
  const whole = copyOf(root);
  for (const [copy, source] of unfilled) fillMembers(copy, source, copyOf);
  return whole;
}

/** Every container once, nearest first. Depth counts along the shortest way, so a grid of neighbours is shallow. */
export function collectContainers(root: unknown): Set<object> {
  const found = new Set(isContainer(root) ? [root] : []);
  let [depth, visited, levelEnd] = [0, 0, 0];
  for (const container of found) {
    if (visited++ === levelEnd) {
      if (++depth > MAX_DEPTH) throw tooDeep();
      levelEnd = found.size;
    }
    for (const member of listMembers(container)) if (isContainer(member)) found.add(member);
  }
  return found;
}

/** The shortest path to a value that `wanted` accepts. `open` gives what to look into in place of an object. */
export function findPath(
  root: unknown,
  wanted: (value: unknown) => boolean,
  open = (value: object): unknown => value,
): string[] | undefined {
  type Step = { from: unknown; key: unknown } | undefined;
  const steps = new Map<unknown, Step>([[root, undefined]]);
  const reach = (from: unknown, key: unknown, value: unknown) => steps.has(value) || steps.set(value, { from, key });
  for (const value of steps.keys()) {
    if (wanted(value)) {
      const path: string[] = [];
      for (let step = steps.get(value); step; step = steps.get(step.from)) {
        path.push(typeof step.key === 'object' && step.key ? '…' : String(step.key));
      }
      return path.reverse();
    }
    const inside = typeof value === 'object' && value ? open(value) : undefined;
    if (!isContainer(inside)) continue;
    const entries = inside instanceof Map ? inside : Object.entries(inside instanceof Set ? [...inside] : inside);
    for (const [key, member] of entries) {
      reach(value, key, key);
      reach(value, key, member);
    }
  }
  return undefined;
}
