// A migration that copies objects can drop their classes, or split one shared object into two. Either is refused.
import { withLocation, SlotkeeperError } from '../../errors.ts';
import { msg, type Text } from '../../messages/text.ts';
import { CLASS, getClassName, collectContainers, findPath, isContainer, listMembers } from '../../values/graph.ts';
import { isPlainObject } from '../../values/plain-object.ts';
import { toPointer } from '../../values/pointer.ts';

/** Marks each shared record during a migration. Spread and `Object.assign` copy the mark, and encoding skips a function. */
const ORIGIN = Symbol('slotkeeper.origin');

function countReferences(root: object): Map<object, number> {
  const counts = new Map<object, number>([[root, 1]]);
  for (const container of collectContainers(root)) {
    for (const member of listMembers(container))
      if (isContainer(member)) counts.set(member, (counts.get(member) ?? 0) + 1);
  }
  return counts;
}

/** By key, index or Map key. */
function getMembers(container: object): Map<unknown, unknown> {
  if (container instanceof Map) return new Map(container);
  return new Map(Object.entries(container instanceof Set ? [...container] : container));
}

/** The state of a slot's objects before one migration, which may change them in place. */
export class MigrationCheck {
  readonly #root: object;
  readonly #referenceCounts: Map<object, number>;
  readonly #members = new Map<unknown, Map<unknown, unknown>>();
  /** Instances of classes that the game still lists. Those of any other class must become something else. */
  readonly #classNames = new Map<unknown, string>();

  constructor(root: object, isListed: (className: string) => boolean) {
    this.#root = root;
    this.#referenceCounts = countReferences(root);
    for (const [container, count] of this.#referenceCounts) {
      const className = getClassName(container);
      if (className !== undefined && isListed(className)) this.#classNames.set(container, className);
      if (count > 1 && isPlainObject(container)) Reflect.set(container, ORIGIN, () => container);
    }
    if (this.#classNames.size === 0) return;
    for (const container of this.#referenceCounts.keys()) this.#members.set(container, getMembers(container));
  }

  /** A copy that has replaced a shared record in some of its holders, but not in all. */
  #findSplitCopy(counts: Map<object, number>): object | undefined {
    const copies = new Map<object, object>();
    for (const container of counts.keys()) {
      const original = (container as { [ORIGIN]?: () => object })[ORIGIN]?.();
      if (!original || original === container) continue;
      const wasReplaced = (counts.get(original) ?? 0) < (this.#referenceCounts.get(original) ?? 0);
      if (wasReplaced && (counts.has(original) || copies.has(original))) return container;
      copies.set(original, container);
    }
    return undefined;
  }

  #isNewPlainRecord(value: unknown): value is object {
    return isPlainObject(value) && !this.#referenceCounts.has(value) && !(CLASS in value);
  }

  /** A plain record at the path of a dropped instance, with most of its keys. */
  #findByPath(result: object, counts: Map<object, number>): [object, string] | undefined {
    const predecessors = new Map<object, unknown>([[result, this.#root]]);
    for (const [container, predecessor] of predecessors) {
      const previousMembers = this.#members.get(predecessor);
      if (!previousMembers) continue;
      const members = getMembers(container);
      const className = this.#classNames.get(predecessor);
      if (className !== undefined && this.#isNewPlainRecord(container) && !counts.has(predecessor as object)) {
        const commonKeys = [...previousMembers.keys()].filter((key) => members.has(key));
        if (commonKeys.length * 2 >= previousMembers.size) return [container, className];
      }
      for (const [key, member] of members) {
        if (isContainer(member) && !predecessors.has(member)) predecessors.set(member, previousMembers.get(key));
      }
    }
    return undefined;
  }

  /** A plain record anywhere, with all keys of an instance whose class no longer occurs. */
  #findByKeys(counts: Map<object, number>): [object, string] | undefined {
    const checkedNames = new Set(Array.from(counts.keys(), getClassName));
    const records = [...counts.keys()].filter((container) => this.#isNewPlainRecord(container));
    for (const [instance, className] of this.#classNames) {
      if (checkedNames.has(className) || counts.has(instance as object)) continue;
      checkedNames.add(className);
      const keys = [...(this.#members.get(instance)?.keys() ?? [])] as string[];
      const copy = records.find((record) => keys.length > 0 && keys.every((key) => Object.hasOwn(record, key)));
      if (copy) return [copy, className];
    }
    return undefined;
  }

  /** Throws with the path in `result` of the first faulty copy. */
  assertPreserved(result: object): void {
    const counts = countReferences(result);
    function refuse(copy: object, text: Text): never {
      const path = findPath(result, (value) => value === copy) ?? [];
      throw withLocation(toPointer(path), new SlotkeeperError('migration-failed', text));
    }
    const splitCopy = this.#findSplitCopy(counts);
    if (splitCopy) {
      refuse(
        splitCopy,
        msg(
          'It is a copy of a shared object, and other values still refer to another one. Change the object in place, as with Object.assign',
        ),
      );
    }
    const [plainCopy, className] = this.#findByPath(result, counts) ?? this.#findByKeys(counts) ?? [];
    if (plainCopy) {
      refuse(
        plainCopy,
        msg(
          'It has lost its class {className}, as a copy by structuredClone or JSON does. Change the object in place, or set its [CLASS] to a name, or to undefined for plain data',
          { className },
        ),
      );
    }
    for (const container of counts.keys()) Reflect.deleteProperty(container, ORIGIN);
  }
}
