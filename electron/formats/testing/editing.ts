import fc from 'fast-check';
import { parseLeaf } from '../../../shared/values/leaf.ts';
import { toNode } from '../../../shared/values/plain.ts';
import { getNode, toPath, toPointer } from '../../../shared/values/pointer.ts';

export const at = (document, pointer) => getNode(document.root, toPath(pointer));
export const getDocumentText = (document) => Buffer.from(document.bytes()).toString();

const asNode = (value) => (value?.kind ? value : toNode(value));

/** Sets a leaf from text, read by the type that is there, as the window and the command line do. */
export function type(document, pointer, text) {
  return set(document, pointer, parseLeaf(at(document, pointer).type, text));
}

export const set = (document, pointer, value) =>
  document.apply({ op: 'set', path: toPath(pointer), value: asNode(value) });
export const insert = (document, pointer, value) =>
  document.apply({ op: 'insert', path: toPath(pointer), value: asNode(value) });
export const remove = (document, pointer) => document.apply({ op: 'remove', path: toPath(pointer) });
export const rename = (document, pointer, to) => document.apply({ op: 'rename', path: toPath(pointer), to });

export function listBranchKeys(branch) {
  return Array.from({ length: branch.size }, (_, index) => branch.keyAt(index));
}

/** Every leaf by its pointer, without the shortcuts that diff and search take. A shared value is listed once. */
export function listLeaves(root) {
  const leaves = new Map();
  const seen = new Set();
  const visit = (node, path) => {
    if (node.kind === 'leaf') leaves.set(toPointer(path), node);
    else if (node.sharedId === undefined || !seen.has(node.sharedId)) {
      seen.add(node.sharedId);
      for (let index = 0; index < node.size; index++) visit(node.at(index), [...path, node.keyAt(index)]);
    }
  };
  visit(root, []);
  return leaves;
}

/** What a user might type for a leaf, spelt as it should read back. Undefined for null. */
export function createInputText({ type, bytes }) {
  if (type.name === 'TimeSpan') return fc.integer({ min: 10, max: 59 }).map((minutes) => `02:${minutes}:30`);
  const between = (min, max) => fc.bigInt({ min: BigInt(type.min ?? min), max: BigInt(type.max ?? max) });
  const char = fc.constantFrom(...'aZ7 "\\/“”é勇');
  return {
    text: type.length ? char : fc.string({ unit: fc.oneof(char, fc.constant('😀')) }).map((text) => `x${text}x`),
    integer: type.input === 'integer' && between(-1e15, 1e15).map(String),
    number: fc.integer({ min: -999, max: 999 }).map((whole) => String(whole + 0.5)),
    boolean: fc.boolean().map(String),
    date: fc.integer({ min: 1990, max: 2040 }).map((year) => `${year}-03-09T20:15:07`),
    bytes: fc
      .uint8Array({ minLength: bytes?.length, maxLength: bytes?.length })
      .map((random) => Buffer.from(random).toString('hex')),
  }[type.input];
}
