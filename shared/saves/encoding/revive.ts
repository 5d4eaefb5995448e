// Turns plain data that bears the names of classes into instances.
import { withLocation, SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import {
  CLASS,
  getClassName,
  fillMembers,
  findPath,
  isContainer,
  listMembers,
  type Fields,
} from '../../values/graph.ts';
import { toPointer } from '../../values/pointer.ts';
import { CONTENT, findBase, findBaseByName, type Base, type Classes, type Listed } from './classes.ts';
import { createBlank } from './instances.ts';
import { createUnstorableError } from './refusals.ts';

/** Containers, each after its members as far as cycles allow, with whether it leads to one that comes later. */
type Order = Map<object, boolean>;

/** Names its place, given the root's. */
type Fault = (container: object, error: unknown) => Error;

function faultsIn(root: unknown, base: readonly string[]): Fault {
  return (container, error) => {
    const path = findPath(root, (value) => value === container) ?? [];
    return withLocation(toPointer([...base, ...path]), error);
  };
}

function listedFor(container: object, classes: Classes): Listed | undefined {
  const name = getClassName(container);
  return name === undefined ? undefined : classes.byName.get(name);
}

function membersFirst(root: unknown, classes: Classes, fault: Fault): Order {
  const order: Order = new Map();
  const open = new Set<object>();
  const stack = [{ container: {}, members: [root] as readonly unknown[], next: 0, entangled: false }];
  for (let top; (top = stack.at(-1));) {
    if (top.next === top.members.length) {
      stack.pop();
      open.delete(top.container);
      const holder = stack.at(-1);
      if (!holder) break;
      order.set(top.container, top.entangled);
      holder.entangled ||= top.entangled;
      continue;
    }
    const member = top.members[top.next++];
    if (!isContainer(member)) continue;
    if (order.has(member)) top.entangled ||= order.get(member) as boolean;
    else if (!open.has(member)) {
      open.add(member);
      stack.push({ container: member, members: listMembers(member), next: 0, entangled: false });
    } else if (listedFor(member, classes)?.revive) {
      const why = msg('What it saves leads back to it, so "revive" cannot make it. Give its class "load" instead.');
      throw fault(member, createUnstorableError(getClassName(member) as string, why));
    } else top.entangled = true;
  }
  return order;
}

/** Throws where `revive` would fail for the shape of the graph, without running any of the game's code. */
export function checkRevivable(root: unknown, classes: Classes, base: readonly string[]): void {
  membersFirst(root, classes, faultsIn(root, base));
}

/** A built-in collection that was saved with fields. */
function createBuiltIn(fields: Fields, base: Base): object {
  const content = fields[CONTENT];
  return isContainer(content) ? new base() : (content as object);
}

function giveFields(instance: object, fields: Fields): void {
  if (!Object.hasOwn(fields, CONTENT) || !findBase(instance)) return fillMembers(instance, fields);
  const { [CONTENT]: content, ...others } = fields;
  if (isContainer(content)) fillMembers(instance, content);
  else if (content instanceof Date) Date.prototype.setTime.call(instance, content.getTime());
  else Uint8Array.prototype.set.call(instance, content as Uint8Array);
  fillMembers(instance, others);
}

function savedIn(fields: Fields): unknown {
  delete fields[CLASS];
  return Object.hasOwn(fields, CONTENT) ? fields[CONTENT] : fields;
}

function unknownClass(name: string): SlotkeeperError {
  return new SlotkeeperError(
    'unknown-class',
    msg(
      'This was saved as an instance of {name}, which is not in "classes". List a class under that name, or rename it in a migration.',
      { name },
    ),
  );
}

/** Works in place. Without a list of classes the data stays plain, and its names last until it is saved again. */
export function reviveInstances(root: unknown, classes: Classes, base: readonly string[]): unknown {
  const fault = faultsIn(root, base);
  const order = membersFirst(root, classes, fault);
  const instances = new Map<unknown, object>();
  const finishers = new Map<object, () => void>();
  const swap = (member: unknown) => (typeof member === 'object' && instances.get(member)) || member;
  const loads: [Fields, () => void][] = [];
  let current: object = {};
  try {
    for (current of order.keys()) {
      const name = getClassName(current);
      if (name === undefined) continue;
      const listed = classes.byName.get(name);
      const builtIn = Object.hasOwn(current, CONTENT) ? findBaseByName(name) : undefined;
      if (listed?.revive) continue;
      if (listed) {
        const { instance, finish } = createBlank(listed, current as Fields);
        instances.set(current, instance);
        if (finish) finishers.set(current, finish);
      } else if (builtIn) instances.set(current, createBuiltIn(current as Fields, builtIn));
      else if (classes.listed) throw unknownClass(name);
      else Object.defineProperty(current, CLASS, { enumerable: false });
    }
    for (const [container, entangled] of order) {
      const fields = (current = container) as Fields;
      const [listed, instance] = [listedFor(fields, classes), instances.get(fields)];
      const finish = finishers.get(fields);
      if (instance && !finish && !listed?.save && !listed?.load && !Object.hasOwn(fields, CONTENT)) {
        fillMembers(instance, fields, swap);
        continue;
      }
      fillMembers(fields, fields, swap);
      if (listed?.revive) instances.set(fields, listed.revive(savedIn(fields)));
      if (!instance) continue;
      if (!listed?.save) giveFields(instance, fields);
      const load = () => {
        finish?.();
        listed?.load?.(instance, savedIn(fields));
      };
      // What leads back to its holders waits until they have their fields.
      if (entangled) loads.push([fields, load]);
      else load();
    }
    for (const [fields, load] of loads) {
      current = fields;
      load();
    }
  } catch (error) {
    if (error instanceof SlotkeeperError) throw fault(current, error);
    const why = error instanceof Error ? error.message : String(error);
    const text = msg('Its class could not load it: {why}', { why });
    throw fault(current, new SlotkeeperError('load-failed', text, { cause: error }));
  }
  return swap(root);
}
