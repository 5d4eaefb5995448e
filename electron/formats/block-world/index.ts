import { isUtf8 } from 'node:buffer';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { BOOLEAN, invalidValue, parseLeaf } from '../../../shared/values/leaf.ts';
import {
  getChild,
  listKeys,
  getTypeName,
  type Branch,
  type Edit,
  type Node,
  type Path,
} from '../../../shared/values/node.ts';
import { getNode, locateEdit } from '../../../shared/values/pointer.ts';
import { getTypeLabel } from '../../../shared/values/type-names.ts';
import type { Content, Format } from '../format.ts';
import { FIELD, splitLines, startsLikeWorld, withField, type Role } from './lines.ts';
import { AXES, blankLine, COORDINATE, LineNode, formatLike, worldNode } from './nodes.ts';

function misfit(value: Node, wanted: string): SlotkeeperError {
  return invalidValue(
    msg('This place in a block world takes {expected}, not {actual}.', {
      expected: getTypeLabel(wanted),
      actual: getTypeLabel(getTypeName(value)),
    }),
  );
}

function membersOf(model: Branch, value: Node): [key: string, value: Node][] {
  const keys = listKeys(model);
  if (value.kind !== 'object' || value.size !== keys.length || keys.some((key) => value.indexOf(key) < 0)) {
    throw misfit(value, `{ ${keys.join(', ')} }`);
  }
  return keys.map((key) => [key, getChild(value, key) as Node]);
}

function checkedId(id: string): string {
  if (/^[^%\s][^%\r\n]*$/.test(id) && !/\p{Surrogate}/u.test(id)) return id;
  throw invalidValue(
    msg("A block's id cannot be empty, start with a space, or hold % or a line break, since the game splits on those."),
  );
}

function withValue(line: string, role: Role, path: Path, value: Node): string {
  const old = getNode(new LineNode(line, role), path);
  if (old.kind !== 'leaf') {
    return membersOf(old, value).reduce(
      (edited, [key, member]) => withValue(edited, role, [...path, key], member),
      line,
    );
  }
  if (value.kind !== 'leaf' || value.type.input === 'none') throw misfit(value, old.type.name);
  if (value.text === old.text) return line;
  const [key, axis] = path as [keyof typeof FIELD, string];
  if (key === 'id') return withField(line, role, FIELD.id, checkedId(value.text));
  if (key === 'on')
    return withField(line, role, FIELD.on, parseLeaf(BOOLEAN, value.text).text === 'true' ? 'True' : 'False');
  const text = formatLike(old.text, parseLeaf(COORDINATE, value.text).text);
  return withField(line, role, FIELD[key] + AXES.indexOf(axis), text);
}

function endOf(line: string): string {
  return line.slice(line.trimEnd().length);
}

class WorldDocument implements Content {
  readonly root: Branch;
  readonly #lines: readonly string[];
  #bytes?: Uint8Array;

  constructor(lines: readonly string[], bytes?: Uint8Array) {
    this.#lines = lines;
    this.#bytes = bytes;
    this.root = worldNode(lines);
  }

  bytes(): Uint8Array {
    return (this.#bytes ??= Buffer.from(this.#lines.join('')));
  }

  apply(edit: Edit): this {
    if (edit.path.length === 0 && edit.op === 'set') {
      const members = membersOf(this.root, edit.value);
      return members.reduce((world, [key, value]) => world.apply({ op: 'set', path: [key], value }), this);
    }
    return new WorldDocument(this.#edited(edit, locateEdit(this.root, edit).index)) as this;
  }

  #edited(edit: Edit, index: number): string[] {
    const [part, position, ...inside] = edit.path;
    if (!('value' in edit)) return this.#spliced(index, 1, []);
    const { value } = edit;
    if (part === 'player') return this.#withValue(0, edit.path.slice(1), value);
    if (inside.length > 0) return this.#withValue(Number(position) + 1, inside, value);
    if (position !== undefined) return this.#spliced(index, edit.op === 'set' ? 1 : 0, [value]);
    if (value.kind !== 'list') throw misfit(value, 'blocks');
    return this.#spliced(
      0,
      Infinity,
      Array.from({ length: value.size }, (_, at) => value.at(at)),
    );
  }

  #withValue(index: number, path: Path, value: Node): string[] {
    return this.#lines.with(
      index,
      withValue(this.#lines[index] as string, index === 0 ? 'player' : 'block', path, value),
    );
  }

  /** The file keeps its way of ending, with or without a line end. */
  #spliced(block: number, removed: number, added: readonly Node[]): string[] {
    const old = this.#lines;
    const player = old[0] as string;
    const lineEnd = /\r\n?|\n/.exec(endOf(player))?.[0] ?? '\n';
    const lineOf = (value: Node) =>
      value instanceof LineNode && value.role === 'block'
        ? value.line.trimEnd()
        : withValue(blankLine(player, 'Block', getChild(value, 'on') !== undefined), 'block', [], value);
    const [before, after] = [old.slice(0, block + 1), old.slice(block + 1 + removed)];
    if (before.length === old.length) before.push(`${before.pop()?.trimEnd()}${lineEnd}`);
    const lines = before.concat(
      added.map((value) => lineOf(value) + lineEnd),
      after,
    );
    if (after.length === 0) lines.push(`${lines.pop()?.trimEnd()}${endOf(old.at(-1) as string)}`);
    return lines;
  }
}

/** A line for the player and one for each block: `ID%(x, y, z)%(x, y, z, w)%True`. */
export const blockWorld: Format = {
  id: 'block-world',
  label: msg('Block world'),
  // A BOM counts as white space before the first line, and so is kept.
  probe: ({ bytes }) => (startsLikeWorld(bytes.toString('utf8', 0, 256)) ? 'sure' : undefined),
  open({ bytes }) {
    if (!isUtf8(bytes)) {
      throw new SlotkeeperError(
        'malformed',
        msg('This block world is not UTF-8 text, which the game needs. Save it again as UTF-8.'),
      );
    }
    return new WorldDocument(splitLines(bytes.toString()), bytes);
  },
};
