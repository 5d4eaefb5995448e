import { SlotkeeperError } from '../errors.ts';
import { msg } from '../messages/text.ts';
import {
  getChild,
  getInnerNode,
  isSequence,
  parseIndex,
  type Branch,
  type Edit,
  type Node,
  type Path,
} from './node.ts';
import { getTypeLabel } from './type-names.ts';

export function toPointer(path: Path): string {
  return path.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

export function toPath(pointer: string): string[] {
  if (pointer !== '' && !pointer.startsWith('/')) {
    throw new SlotkeeperError('bad-pointer', msg('The pointer "{pointer}" must start with "/".', { pointer }));
  }
  return pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function findNode(root: Node, path: Path): Node | undefined {
  return path.reduce<Node | undefined>(getChild, root);
}

/** Like `findNode`, but says where the path ends and what is there. */
export function getNode(root: Node, path: Path): Node {
  return path.reduce((node, key, depth) => {
    const child = getChild(node, key);
    if (!child) throw noValue(node, path.slice(0, depth + 1));
    return child;
  }, root);
}

function noValue(parent: Node, path: Path): SlotkeeperError {
  const size = parent.kind === 'leaf' ? 0 : parent.size;
  const keys = Array.from({ length: Math.min(size, 12) }, (_, index) => (parent as Branch).keyAt(index));
  const known = isSequence(parent) ? `0…${size - 1}` : keys.join(', ') + (size > keys.length ? ', …' : '');
  return new SlotkeeperError(
    'no-value',
    size
      ? msg('There is no value at {path}. Its parent has: {known}.', { path: toPointer(path), known })
      : msg('There is no value at {path}.', { path: toPointer(path) }),
  );
}

/**
 * The branch and the position that an edit acts on, after the checks that every format shares.
 * The edit's path is not empty.
 */
export function locateEdit(root: Node, edit: Edit): { parent: Branch; index: number; key: string } {
  const key = edit.path.at(-1) ?? '';
  const parent = getInnerNode(getNode(root, edit.path.slice(0, -1)));
  if (parent.kind === 'leaf') throw noValue(parent, edit.path);
  if ((edit.op !== 'set' && !parent.flexible) || (edit.op === 'rename' && isSequence(parent))) {
    throw new SlotkeeperError(
      'fixed-shape',
      msg('The game fixes which members {type} has; only their values can change.', {
        type: getTypeLabel(parent.typeName),
      }),
    );
  }
  const newKey = edit.op === 'rename' ? edit.to : edit.op === 'insert' && !isSequence(parent) ? key : undefined;
  if (newKey !== undefined && parent.indexOf(newKey) >= 0) {
    throw new SlotkeeperError('key-taken', msg('There is already a key "{newKey}" here.', { newKey }));
  }
  let index: number;
  if (edit.op !== 'insert') index = parent.indexOf(key);
  else if (isSequence(parent)) index = parseIndex(key, parent.size + 1);
  else index = Math.min(edit.at ?? Infinity, parent.size);
  if (index < 0) throw noValue(parent, edit.path);
  return { parent, index, key };
}

const LOOKS_TYPED = /^(?:["[{]|(?:-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)$)/;

/**
 * The segment for a map's string key. Keys of other types are spelt as JSON, so a string that looks like
 * JSON is quoted: `1` is the number and `"1"` the string.
 */
export function stringKeySegment(key: string): string {
  return LOOKS_TYPED.test(key) ? JSON.stringify(key) : key;
}

/** The JSON spelling of the map key that a segment stands for. */
export function keyJson(segment: string): string {
  return LOOKS_TYPED.test(segment) ? segment : JSON.stringify(segment);
}

/** Tells repeated keys apart as `key`, `key#2`, `key#3`. Returns each segment with its position, in order. */
export function uniqueSegments(keys: readonly string[]): Map<string, number> {
  const taken = new Set(keys);
  const repeats = new Map<string, number>();
  const segments = new Map<string, number>();
  keys.forEach((key, index) => {
    let segment = key;
    if (segments.has(key)) {
      let count = repeats.get(key) ?? 1;
      do segment = `${key}#${++count}`;
      while (taken.has(segment));
      repeats.set(key, count);
    }
    segments.set(segment, index);
  });
  return segments;
}
