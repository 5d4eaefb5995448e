// A checksum among a file's values. One that matches is hidden and kept right, and any other is a sign that the game checks.
import { createLeaf } from '../../shared/values/leaf.ts';
import type { Branch, Edit, Leaf, Node, Path } from '../../shared/values/node.ts';
import { findNode, getNode, locateEdit } from '../../shared/values/pointer.ts';
import { detectChecksum } from '../wrappers/checksums.ts';
import { hasDigest, createSignedError } from '../wrappers/margin.ts';
import { asBuffer } from '../wrappers/wrapper.ts';
import { withoutChild } from './branch.ts';
import type { Content } from './format.ts';
import { JsonBranch } from './json/branch.ts';
import { Embedded } from './json/embedded.ts';

const WORDS = 'check_?sum|hash|signature|hmac|crc(?:16|32)?|md5|sha(?:1|256|512)';
const MENTIONED = new RegExp(`(?:${WORDS})(?![a-z]{3})`, 'i');
const NAMED = new RegExp(`^[@:_]*(?:save_?|file_?|data_?)?(?:${WORDS})$|^\\(rest\\)$`, 'i');
/** A `hash` may as well be a build's or a mod's. */
const SURELY_NAMED = /check_?sum|signature|hmac/i;
/** A checksum stands at one end of a file: within so many members, and so many bytes. */
const NEAR = { members: 32, bytes: 4096 };
const MOST_TRIED = 4;

function keysNearEnds(node: Node): string[] {
  if (node.kind !== 'object' && node.kind !== 'map') return [];
  const near = Array.from({ length: Math.min(NEAR.members, node.size) }, (_, index) => [index, node.size - 1 - index]);
  return [...new Set(near.flat())].map((index) => node.keyAt(index));
}

const childPaths = (root: Node, path: Path) => keysNearEnds(getNode(root, path)).map((key) => [...path, key]);
const isNamed = (path: Path) => NAMED.test(path.at(-1) as string);

/** Among the outermost keys, or in XML's one outermost element or an INI file's only section. */
function outerChecksums(root: Node): Path[] {
  const paths = childPaths(root, []);
  return [...paths, ...(paths.length === 1 ? childPaths(root, paths[0] as Path) : [])].filter(isNamed);
}

function holdsChecksum(node: Node): boolean {
  if (node.kind !== 'leaf') return false;
  return node.bytes ? node.bytes.length >= 2 && node.bytes.length <= 128 : hasDigest(node.text.slice(-256));
}

export function showsChecksum(root: Node): boolean {
  if (root.kind !== 'list') return outerChecksums(root).length > 0;
  return root.size > 0 && [0, root.size - 1].some((index) => holdsChecksum(root.at(index)));
}

/** The bytes that a game may have summed. */
type Summed = (content: Content) => Uint8Array | undefined;

function bytesOf(node: Node | undefined): Uint8Array | undefined {
  if (node instanceof JsonBranch) return node.span.bytes;
  if (node instanceof Embedded) return Buffer.from(node.span.text);
  return node?.kind === 'leaf' && node.text ? Buffer.from(node.text) : undefined;
}

/** A game that indents its JSON may sum it without the indentation. */
function compact(bytes: Uint8Array | undefined): Uint8Array | undefined {
  const text = bytes && asBuffer(bytes).toString('latin1');
  if (!text || !/^(?:\xef\xbb\xbf)?\s*[{[]/.test(text)) return undefined;
  return Buffer.from(text.replace(/^\xef\xbb\xbf|("[^"\\]*(?:\\.[^"\\]*)*")|[ \t\r\n]+/g, '$1'), 'latin1');
}

/** The file without the checksum or with a blank one, and each value beside it. */
function candidates(root: Node, path: Path, { type }: Leaf): Summed[] {
  const after =
    (edit: Edit): Summed =>
    (content) => {
      try {
        return content.apply(edit).bytes();
      } catch {
        return undefined;
      }
    };
  const beside = [...childPaths(root, path.slice(0, -1)), ...(path.length > 1 ? childPaths(root, []) : [])];
  return [
    after({ op: 'remove', path }),
    after({ op: 'set', path, value: createLeaf(type, type.input === 'text' ? '' : '0') }),
    ...beside
      .filter((other) => other.some((key, depth) => key !== path[depth]))
      .map(
        (other): Summed =>
          (content) =>
            bytesOf(findNode(content.root, other)),
      ),
  ].flatMap((summed) => [summed, (content) => compact(summed(content))]);
}

function rootWithout(parent: Branch, [key = '', ...deeper]: Path): Branch {
  const index = parent.indexOf(key);
  if (deeper.length === 0) return withoutChild(parent, index);
  const inner = rootWithout(parent.at(index) as Branch, deeper);
  return { ...withoutChild(parent, Infinity), at: (at) => (at === index ? inner : parent.at(at)) };
}

function viewOf(content: Content): Omit<Content, 'apply'> {
  const { root, label, caution } = content;
  return { root, label, caution, sieve: content.sieve?.bind(content), bytes: () => content.bytes() };
}

/** `sum` gives the right checksum of some content, or undefined where what it was of is gone. */
function keptRight(content: Content, path: Path, sum: (content: Content) => string | undefined): Content {
  const root = rootWithout(content.root as Branch, path);
  const checksum = getNode(content.root, path) as Leaf;
  const { index } = locateEdit(content.root, { op: 'set', path, value: checksum });
  const kept: Content = {
    ...viewOf(content),
    root,
    apply(edit) {
      if (edit.op !== 'insert') getNode(root, edit.path);
      const isBeside = edit.path.length === path.length && path.slice(0, -1).every((key, at) => key === edit.path[at]);
      const isAfter = edit.op === 'insert' && isBeside && (edit.at ?? Infinity) > index;
      // A checksum that comes last stays last.
      const parent = getNode(content.root, path.slice(0, -1)) as Branch;
      const at = isAfter ? (index === parent.size - 1 ? index : (edit.at ?? parent.size - 1) + 1) : undefined;
      let edited = content.apply(isAfter ? { ...edit, at } : edit);
      if (edited === content) return kept;
      if (!findNode(edited.root, path)) {
        const { size } = getNode(edited.root, path.slice(0, -1)) as Branch;
        edited = edited.apply({ op: 'insert', path, value: checksum, at: Math.min(index, size) });
      }
      const text = sum(edited);
      if (text === undefined) throw createSignedError();
      return keptRight(edited.apply({ op: 'set', path, value: createLeaf(checksum.type, text) }), path, sum);
    },
  };
  return kept;
}

/** A digest that matches nothing was made with a secret. One who knows that can change the digest, and then the rest. */
function signedBy(content: Content, path: Path): Content {
  return {
    ...viewOf(content),
    apply(edit) {
      if (edit.path.length !== path.length || edit.path.some((key, depth) => key !== path[depth]))
        throw createSignedError();
      return content.apply(edit);
    },
  };
}

/** Hides a checksum that matches what stands beside it, since it is no value of the save, and follows each edit with it. */
export function withChecksumKept(content: Content, bytes: Buffer): Content {
  const ends = [bytes.subarray(0, NEAR.bytes), bytes.subarray(-NEAR.bytes)];
  if (!ends.some((end) => MENTIONED.test(end.toString('latin1')))) return content;
  const { root } = content;
  const outer = childPaths(root, []);
  const named = [...outer, ...outer.flatMap((path) => childPaths(root, path))].filter(isNamed);
  for (const path of named.slice(0, MOST_TRIED)) {
    const value = getNode(root, path);
    if (value.kind !== 'leaf' || value.bytes || !/^[\w+/=-]{1,128}$/.test(value.text)) continue;
    for (const summed of candidates(root, path, value)) {
      const before = summed(content);
      const summing = before && detectChecksum(Buffer.from(value.text), 'inText', before);
      if (!summing) continue;
      return keptRight(content, path, (edited) => {
        const after = summed(edited);
        return after && summing(after).toString();
      });
    }
  }
  const digest = outerChecksums(root).find((path) => {
    const value = getNode(root, path);
    return SURELY_NAMED.test(path.at(-1) as string) && value.kind === 'leaf' && !value.bytes && holdsChecksum(value);
  });
  return digest ? signedBy(content, digest) : content;
}
