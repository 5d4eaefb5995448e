import { BOOLEAN, float32Type, createLeaf, STRING } from '../../../shared/values/leaf.ts';
import { parseIndex, type Branch, type LeafType, type Node } from '../../../shared/values/node.ts';
import { FIELD, parseFields, type Role } from './lines.ts';

export const COORDINATE: LeafType = { ...float32Type('float'), finite: true };
export const AXES = ['x', 'y', 'z', 'w'];
const POSITION_AXES = AXES.slice(0, 3);
const PLAYER_KEYS = ['position', 'rotation'];
const BLOCK_KEYS = ['id', ...PLAYER_KEYS];
const SWITCH_KEYS = [...BLOCK_KEYS, 'on'];

class Members implements Branch {
  readonly kind = 'object';
  readonly flexible = false;

  constructor(
    readonly typeName: string,
    readonly keys: readonly string[],
    readonly at: (index: number) => Node,
  ) {}

  get size(): number {
    return this.keys.length;
  }

  keyAt(index: number): string {
    return this.keys[index] as string;
  }

  indexOf(key: string): number {
    return this.keys.indexOf(key);
  }

  blanks(): readonly Node[] {
    return [];
  }
}

/** The player or a block. */
export class LineNode extends Members {
  constructor(
    readonly line: string,
    readonly role: Role,
  ) {
    const fields = parseFields(line, role);
    const on = fields[FIELD.on];
    const keys = role === 'player' ? PLAYER_KEYS : on ? SWITCH_KEYS : BLOCK_KEYS;
    const vector = (typeName: string, axes: string[], first: number) =>
      new Members(typeName, axes, (axis) => createLeaf(COORDINATE, fields[first + axis] as string));
    super(role === 'player' ? 'Player' : on ? 'Switchable block' : 'Block', keys, (index) => {
      if (keys[index] === 'position') return vector('Vector3', POSITION_AXES, FIELD.position);
      if (keys[index] === 'rotation') return vector('Quaternion', AXES, FIELD.rotation);
      return keys[index] === 'id'
        ? createLeaf(STRING, fields[FIELD.id] as string)
        : createLeaf(BOOLEAN, String(on === 'True'));
    });
  }
}

/** A number with at least as many decimals as the one that it replaces, which tell the game's Unity version. */
export function formatLike(model: string, text: string): string {
  const decimals = /\.(\d+)$/.exec(model)?.[1]?.length;
  const [, whole, fraction = ''] = /^(-?\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  return whole && decimals ? `${whole}.${fraction.padEnd(decimals, '0')}` : text;
}

/** A block at the origin, spelt like the world's other lines. */
export function blankLine(playerLine: string, id: string, switchable: boolean): string {
  const fields = parseFields(playerLine, 'player');
  const vector = (first: number, parts: string[]) => parts.map((part) => formatLike(fields[first] as string, part));
  const position = vector(FIELD.position, ['0', '0', '0']).join(', ');
  const rotation = vector(FIELD.rotation, ['0', '0', '0', '1']).join(', ');
  return `${id}%(${position})%(${rotation})${switchable ? '%False' : ''}`;
}

class BlockList implements Branch {
  readonly kind = 'list';
  readonly typeName = 'blocks';
  readonly flexible = true;
  readonly size: number;
  readonly #lines: readonly string[];

  constructor(lines: readonly string[]) {
    this.#lines = lines;
    this.size = lines.length - 1;
  }

  keyAt(index: number): string {
    return String(index);
  }

  indexOf(key: string): number {
    return parseIndex(key, this.size);
  }

  at(index: number): Node {
    return new LineNode(this.#lines[index + 1] as string, 'block');
  }

  /** Their ids are taken from this world where it has such a block, since the game knows no others. */
  blanks(): readonly Node[] {
    return [false, true].map((switchable) => {
      const model = this.#lines.find((line, index) => index > 0 && /%(True|False)\s*$/.test(line) === switchable);
      const id = model?.slice(0, model.indexOf('%')) ?? 'Block';
      return new LineNode(blankLine(this.#lines[0] as string, id, switchable), 'block');
    });
  }

  equalEnds(other: Branch): { head: number; tail: number } {
    let [head, tail] = [0, 0];
    if (other instanceof BlockList) {
      const most = Math.min(this.size, other.size);
      while (head < most && this.#lines[head + 1] === other.#lines[head + 1]) head++;
      while (head + tail < most && this.#lines[this.size - tail] === other.#lines[other.size - tail]) tail++;
    }
    return { head, tail };
  }
}

export function worldNode(lines: readonly string[]): Branch {
  const children = [new LineNode(lines[0] as string, 'player'), new BlockList(lines)];
  return new Members('World', ['player', 'blocks'], (index) => children[index] as Node);
}
