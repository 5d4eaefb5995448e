import { msg } from '../../../shared/messages/text.ts';
import { invalidValue, createLeaf } from '../../../shared/values/leaf.ts';
import type { Branch, Node } from '../../../shared/values/node.ts';
import { checkNewMember, emptyBranch, keepingLarge } from '../binary/containers.ts';
import { toKeyNode, toSegment } from '../binary/graph.ts';
import { findSurvivors, type ObjectGraph } from '../binary/survivors.ts';
import { createBranch, cannotHold } from '../branch.ts';
import type { Splice } from '../splice.ts';
import { ADDS, MAKES, memoOp, OP, TO_MARK } from './opcodes.ts';
import type { Pickle, Ref, Step } from './pickle.ts';
import { EXISTING_MEMO_BASE, rewritePickle } from './rewrite.ts';
import { hashableOps, originOf, readScalar, TYPE, valueOps, withOrigin } from './values.ts';

const BLANKS = [
  createLeaf(TYPE.text, ''),
  createLeaf(TYPE.integer, '0'),
  createLeaf(TYPE.float, '0'),
  createLeaf(TYPE.boolean, 'false'),
  emptyBranch('list', 'list'),
  emptyBranch('map', 'dict'),
  createLeaf(TYPE.none, 'null'),
];

const TUPLES: number[] = [OP.emptyTuple, OP.tuple1, OP.tuple2, OP.tuple3, OP.tuple];
const ITEMS: number[] = [OP.emptyList, OP.list, OP.append, OP.appends];
const PAIRS: number[] = [OP.emptyDict, OP.dict, OP.setItem, OP.setItems];
const MEMBERS: number[] = [OP.emptySet, OP.frozenSet, OP.addItems];

function toObjectGraph(pickle: Pickle): ObjectGraph {
  const getId = (node: Node) => (originOf(node)?.pickle === pickle ? originOf(node)?.ref : undefined);
  return { root: toNode(pickle, pickle.root), getId };
}

/** The opcodes of `value` at `offset`. A value from an earlier version refers again to the objects that it shared. */
function createValueOps(pickle: Pickle, offset: number, value: Node, model?: Node): Buffer {
  const previous = originOf(value)?.pickle;
  if (!previous || previous.bytes === pickle.bytes) return valueOps(value, pickle.protocol, model);
  const survivors = findSurvivors(value, toObjectGraph(previous), toObjectGraph(pickle));
  return valueOps(value, pickle.protocol, model, (ref) => {
    const survivor = survivors.get(ref);
    if (survivor === undefined) return undefined;
    const index = pickle.findMemoIndex(survivor, offset);
    if (index !== undefined) return memoOp(OP.get4, EXISTING_MEMO_BASE + index);
    throw invalidValue(
      msg(
        'This value was shared with a later part of the file, and could come back only as a copy. Restore the whole version instead.',
      ),
    );
  });
}

/** Puts `value` in the place of the one that the opcodes from `start` to `end` push. */
export function replaceValue(pickle: Pickle, ref: Ref, start: number, end: number, value: Node): Splice[] {
  return rewritePickle(pickle, {
    start,
    end,
    pushes: 1,
    bytes: createValueOps(pickle, start, value, toNode(pickle, ref)),
  });
}

interface Shape {
  kind: Branch['kind'];
  typeName: string;
  sharedId?: string;
}

/** The children that `steps` give the object that `made` made. */
function collection(pickle: Pickle, made: Step, steps: readonly Step[], shape: Shape): Branch {
  const { kind } = shape;
  const { protocol, refs, starts } = pickle;
  const stride = kind === 'list' || kind === 'set' ? 1 : 2;
  const filling = steps.filter(({ count }) => count > 0);
  let size = 0;
  const firstChild = filling.map(({ count }) => (size += count / stride) - count / stride);

  function find(index: number) {
    let low = 0;
    for (let high = filling.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if ((firstChild[middle] as number) <= index) low = middle;
      else high = middle - 1;
    }
    const step = filling[low] as Step;
    const slot = step.first + (index - (firstChild[low] as number)) * stride;
    const value = slot + stride - 1;
    // APPEND and SETITEM take one child each, where the other opcodes take all since a mark.
    const alone = ADDS[step.op] === stride;
    return {
      slot,
      value,
      alone,
      start: starts.get(slot),
      valueStart: starts.get(value),
      end: pickle.endOf(step, value),
    };
  }

  const keyOps = (key: string) =>
    hashableOps(kind === 'object' ? createLeaf(TYPE.text, key) : toKeyNode(key), protocol);
  function memberOps(value: Node, replaced?: number): Buffer {
    checkNewMember(self, value, replaced);
    return hashableOps(value, protocol);
  }

  /** Where the first child goes: after all that the opcodes have done to the object, and what a removal left there. */
  function findEmptyEnd(): number {
    const lastStep = steps.at(-1) ?? made;
    const isMemoized = ([OP.memoize, OP.put1, OP.put4] as number[]).includes(pickle.bytes[lastStep.at + 1] as number);
    let offset = isMemoized ? pickle.opEnd(lastStep.at + 1) : lastStep.at + 1;
    while (pickle.discardedEnds.has(offset)) offset = pickle.discardedEnds.get(offset) as number;
    return offset;
  }

  function insert(index: number, key: string, value: Node): Splice[] {
    function put(at: number, opening: number[], closing: number[]): Splice[] {
      const keyParts = stride === 2 ? [keyOps(key)] : [];
      const ops = kind === 'set' ? [memberOps(value)] : [...keyParts, createValueOps(pickle, at, value)];
      const bytes = Buffer.concat([Buffer.from(opening), ...ops, Buffer.from(closing)]);
      return rewritePickle(pickle, { start: at, end: at, pushes: 0, bytes });
    }
    const adder = stride === 2 ? OP.setItem : OP.append;
    if (size > 0) {
      const { alone, start, end } = find(Math.min(index, size - 1));
      return put(index < size ? start : end + Number(alone), [], alone ? [adder] : []);
    }
    if (MAKES[made.op] === TO_MARK) return put(made.at, [], []);
    return made.op === OP.emptySet ? put(findEmptyEnd(), [OP.mark], [OP.addItems]) : put(findEmptyEnd(), [], [adder]);
  }

  const flexible = {
    insert,
    remove(index: number) {
      const { start, end, alone } = find(index);
      return rewritePickle(pickle, { start, end, pushes: stride, bytes: Buffer.alloc(0), alsoDrop: Number(alone) });
    },
    rename(index: number, to: string) {
      const { start, valueStart } = find(index);
      return rewritePickle(pickle, { start, end: valueStart, pushes: 1, bytes: keyOps(to) });
    },
  };
  function key(index: number): string {
    const node = toNode(pickle, refs.get(find(index).slot));
    return kind === 'object' && node.kind === 'leaf' ? node.text : toSegment(node);
  }
  const self = createBranch({
    ...shape,
    size,
    key: stride === 2 ? key : undefined,
    at: keepingLarge(
      (index) => toNode(pickle, refs.get(find(index).value)),
      (index) => find(index).end - find(index).valueStart,
    ),
    blanks: () => (kind === 'set' ? BLANKS.filter((blank) => blank.kind === 'leaf') : BLANKS),
    set(index, value) {
      const { value: slot, valueStart: start, end } = find(index);
      if (kind === 'set') return rewritePickle(pickle, { start, end, pushes: 1, bytes: memberOps(value, index) });
      return replaceValue(pickle, refs.get(slot), start, end, value);
    },
    ...(!TUPLES.includes(made.op) && flexible),
  });
  return self;
}

/** `module.name`, for a class or a function. */
function globalName(pickle: Pickle, ref: Ref): string | undefined {
  const op = pickle.opOf(ref);
  if (op === OP.global) return pickle.bytes.toString('utf8', ref + 1, pickle.opEnd(ref) - 1).replace('\n', '.');
  if (op !== OP.stackGlobal) return undefined;
  const parts = operandsOf(pickle, pickle.stepsOf(ref)[0]);
  return parts.map((part) => (part >= 0 ? readScalar(pickle, part).text : '?')).join('.');
}

function operandsOf(pickle: Pickle, { first, count }: Step): Ref[] {
  return Array.from({ length: count }, (_, index) => pickle.refs.get(first + index));
}

function contentOf(pickle: Pickle, ref: Ref, ops: readonly number[], shape: Shape): Branch {
  const steps = pickle.stepsOf(ref);
  return collection(
    pickle,
    steps[0],
    steps.filter(({ op }) => ops.includes(op)),
    shape,
  );
}

/**
 * An instance is shown as what it holds: its items, its pairs or its attributes. One that has several of these, or a
 * state of its own making, lists its parts.
 */
function instance(pickle: Pickle, ref: Ref, sharedId?: string): Branch {
  const steps = pickle.stepsOf(ref);
  const [made] = steps;
  const [maker = 0, args] = operandsOf(pickle, made);
  const typeName = globalName(pickle, maker)?.replace(/^.*\./, '') ?? 'object';
  const has = (ops: number[]) => steps.some(({ op }) => ops.includes(op));
  const given = args !== undefined && TUPLES.includes(pickle.opOf(args)) ? pickle.stepsOf(args)[0] : undefined;
  const built = steps.findLast(({ op }) => op === OP.build);
  const state = built && pickle.refs.get(built.first);
  const inner = (of: Ref) => sharedId ?? (pickle.shared.has(of) ? `${pickle.start}${of}` : undefined);

  const members = given?.count === 1 ? pickle.refs.get(given.first) : 0;
  if (/^(frozen)?set$/.test(typeName) && members < 0 && ITEMS.includes(pickle.opOf(members))) {
    return contentOf(pickle, members, ITEMS, { kind: 'set', typeName, sharedId: inner(members) });
  }
  const bare = given?.count === 0;
  const items = has(ITEMS) || (!built && bare && /(List|deque)$/.test(typeName));
  const pairs = has(PAIRS) || (!built && (typeName === 'defaultdict' || (bare && typeName.endsWith('Dict'))));
  const content = (id?: string) =>
    contentOf(pickle, ref, items ? ITEMS : PAIRS, { kind: items ? 'list' : 'map', typeName, sharedId: id });
  if ((items || pairs) && !built) return content(sharedId);
  if (!items && !pairs && bare && state !== undefined && state < 0 && PAIRS.includes(pickle.opOf(state))) {
    return contentOf(pickle, state, PAIRS, { kind: 'object', typeName, sharedId: inner(state) });
  }
  const parts: { key: string; step?: Step; slot?: number }[] = [
    ...(bare ? [] : [{ key: 'args', step: made, slot: made.first + Math.min(1, made.count - 1) }]),
    ...(items || pairs ? [{ key: 'items' }] : []),
    ...(built ? [{ key: 'state', step: built, slot: built.first }] : []),
  ];
  const part = (index: number) => parts[index] as (typeof parts)[number];
  return createBranch({
    kind: 'object',
    typeName,
    sharedId,
    size: parts.length,
    key: (index) => part(index).key,
    at(index) {
      const { slot } = part(index);
      return slot === undefined ? content() : toNode(pickle, pickle.refs.get(slot));
    },
    set(index, value) {
      const { step, slot } = part(index);
      if (!step || slot === undefined) throw cannotHold(value);
      return replaceValue(pickle, pickle.refs.get(slot), pickle.starts.get(slot), pickle.endOf(step, slot), value);
    },
  });
}

function bareNode(pickle: Pickle, ref: Ref): Node {
  const op = pickle.opOf(ref);
  const name = globalName(pickle, ref);
  if (name !== undefined) return emptyBranch('object', `class ${name}`);
  if (ref >= 0) return readScalar(pickle, ref);
  const sharedId = pickle.shared.has(ref) ? `${pickle.start}${ref}` : undefined;
  if (TUPLES.includes(op)) return contentOf(pickle, ref, TUPLES, { kind: 'list', typeName: 'tuple', sharedId });
  if (ITEMS.includes(op)) return contentOf(pickle, ref, ITEMS, { kind: 'list', typeName: 'list', sharedId });
  if (PAIRS.includes(op)) return contentOf(pickle, ref, PAIRS, { kind: 'map', typeName: 'dict', sharedId });
  if (!MEMBERS.includes(op)) return instance(pickle, ref, sharedId);
  return contentOf(pickle, ref, MEMBERS, {
    kind: 'set',
    typeName: op === OP.frozenSet ? 'frozenset' : 'set',
    sharedId,
  });
}

export function toNode(pickle: Pickle, ref: Ref): Node {
  const node = bareNode(pickle, ref);
  return withOrigin({ node, pickle, ref });
}
