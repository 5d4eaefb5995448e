// A pickle is a program that builds values. This follows it on paper: it notes which opcodes make up each object, and
// never looks up or calls anything that the pickle names.
import { msg } from '../../../shared/messages/text.ts';
import { IntList } from '../binary/int-list.ts';
import { Reader } from '../binary/reader.ts';
import { ADDS, IS_SCALAR, MAKES, memoIndex, nextOp, OP, TO_MARK } from './opcodes.ts';

/** The offset of a scalar's opcode, or the complement of the step that made an object. */
export type Ref = number;

/** An opcode that makes an object or adds to one, and its operands: `count` slots from `first`. */
export interface Step {
  op: number;
  at: number;
  first: number;
  count: number;
}

export class Pickle {
  readonly protocol: number;
  readonly root: Ref;
  readonly rootStart: number;
  readonly end: number;
  readonly shared = new Set<Ref>();
  /** From the start of opcodes whose result is popped, as a removal leaves them, to the end of the POP. */
  readonly discardedEnds = new Map<number, number>();
  readonly #memo: Ref[] = [];
  /** A slot is one operand: its value, and where the opcodes that push it start. */
  readonly refs = new IntList();
  readonly starts = new IntList();
  readonly #stepAt = new IntList();
  readonly #firstSlot = new IntList();
  /** From the step that made an object to its last, and from each back to the one before. */
  readonly #earlier = new IntList();

  constructor(
    readonly bytes: Buffer,
    readonly start: number,
  ) {
    const reader = new Reader(bytes, start);
    const [stack, pushedAt, marks, markedAt] = [new IntList(), new IntList(), new IntList(), new IntList()];
    const memo = this.#memo;
    const missing = () => reader.fail(msg('an opcode lacks its values'));
    const floor = () => (marks.length ? marks.get(marks.length - 1) : 0);
    const top = () => (stack.length > floor() ? stack.get(stack.length - 1) : missing());
    const popMark = () => (marks.length ? ((markedAt.length = --marks.length), marks.get(marks.length)) : missing());
    const push = (ref: Ref, at: number) => void (stack.push(ref), pushedAt.push(at));

    /** Moves an opcode's operands from the stack into slots. */
    const step = (at: number, takes: number): number => {
      const base = takes === TO_MARK ? popMark() : stack.length - takes;
      if (base < floor()) missing();
      const op = bytes[at];
      if ((op === OP.setItems || op === OP.dict) && (stack.length - base) % 2) missing();
      this.#firstSlot.push(this.refs.length);
      for (let index = base; index < stack.length; index++) {
        this.refs.push(stack.get(index));
        this.starts.push(pushedAt.get(index));
      }
      stack.length = pushedAt.length = base;
      this.#earlier.push(this.#stepAt.length);
      return this.#stepAt.push(at);
    };

    for (let at = start, op = nextOp(reader); op !== OP.stop; at = reader.at, op = nextOp(reader)) {
      const makes = MAKES[op] as number;
      if (IS_SCALAR[op]) push(at, at);
      else if (op === OP.memoize) memo.push(top());
      else if (op === OP.put1 || op === OP.put4) memo[Math.min(memoIndex(bytes, at), 2 ** 31)] = top();
      else if (op === OP.get1 || op === OP.get4) {
        const ref = memo[memoIndex(bytes, at)] ?? reader.danglingReference();
        if (ref < 0) this.shared.add(ref);
        push(ref, at);
      } else if (op === OP.mark) {
        marks.push(stack.length);
        markedAt.push(at);
      } else if (makes >= TO_MARK) {
        const made = step(at, makes);
        push(~made, makes === TO_MARK ? markedAt.get(marks.length) : makes ? pushedAt.get(stack.length) : at);
      } else if ((ADDS[op] as number) >= TO_MARK) {
        const added = step(at, ADDS[op] as number);
        const made = top() < 0 ? ~top() : missing();
        this.#earlier.set(added, this.#earlier.get(made));
        this.#earlier.set(made, added);
      } else if (op === OP.popMark) stack.length = pushedAt.length = popMark();
      else if (op === OP.pop) {
        top();
        this.discardedEnds.set(pushedAt.get(stack.length - 1), reader.at);
        pushedAt.length = --stack.length;
      } else if (op !== OP.protocol && op !== OP.frame) reader.unknownType(op);
    }
    this.protocol = bytes[start + 1] as number;
    this.root = top();
    this.rootStart = pushedAt.get(stack.length - 1);
    this.end = reader.at;
    this.#firstSlot.push(this.refs.length);
  }

  #step(index: number): Step {
    const [at, first] = [this.#stepAt.get(index), this.#firstSlot.get(index)];
    return { op: this.bytes[at] as number, at, first, count: this.#firstSlot.get(index + 1) - first };
  }

  /** The step that made an object, then those that filled it. */
  stepsOf(ref: Ref): [Step, ...Step[]] {
    const later: Step[] = [];
    for (let index = this.#earlier.get(~ref); index !== ~ref; index = this.#earlier.get(index))
      later.push(this.#step(index));
    return [this.#step(~ref), ...later.reverse()];
  }

  /** The memo index by which opcodes at `offset` can refer to an object. Undefined if it is made later. */
  findMemoIndex(ref: Ref, offset: number): number | undefined {
    if (this.#stepAt.get(~ref) >= offset) return undefined;
    // The memo may be very sparse, so it is not searched by index.
    const entry = Object.entries(this.#memo).find(([, other]) => other === ref);
    return entry && Number(entry[0]);
  }

  /** The opcode that pushed a scalar or made an object. */
  opOf(ref: Ref): number {
    return this.bytes[ref < 0 ? this.#stepAt.get(~ref) : ref] as number;
  }

  /** Where the opcodes of a step's operand end. */
  endOf({ at, first, count }: Step, slot: number): number {
    return slot + 1 < first + count ? this.starts.get(slot + 1) : at;
  }

  opEnd(at: number): number {
    const reader = new Reader(this.bytes, at);
    nextOp(reader);
    return reader.at;
  }
}
