// The values inside a node that has none in the tree: a text of unknown syntax, a game's own binary format, or a string
// or byte array that contains a document. They are addressed through the segment `(content)`. Nothing here runs when a
// save is captured or checked, and an edit is translated into one of the stored node.
import { isUtf8 } from 'node:buffer';
import { CONTENT_SEGMENT } from '../../../shared/slot-fields.ts';
import { bytesLeaf, createLeaf, parseLeaf, STRING } from '../../../shared/values/leaf.ts';
import {
  getChild,
  listKeys,
  type Branch,
  type Edit,
  type Leaf,
  type Node,
  type ObjectDocument,
  type Path,
} from '../../../shared/values/node.ts';
import { getNode } from '../../../shared/values/pointer.ts';
import { refuseRounding } from '../../../shared/values/rounding.ts';
import { cannotHold } from '../../formats/branch.ts';
import { bytesDocument, WHOLE_FILE_KEY } from '../../formats/bytes.ts';
import { openWithCheckLimits } from '../../formats/index.ts';
import { isSpace } from '../../formats/json/scan.ts';
import { formatSpanKey } from '../../formats/own-binary/numbers.ts';
import { REFERENCE, writeUntyped } from '../../formats/scalars.ts';
import { applySplices } from '../../formats/splice.ts';
import { asBuffer } from '../../wrappers/wrapper.ts';
import { outlineBinary } from './binary-outline.ts';
import { decodeString } from './encodings.ts';
import { findPayload } from './payload.ts';
import { readStructure } from './structures/index.ts';
import type { EntryLeaf } from './structures/named-entries.ts';
import type { BinaryLeaf } from './structures/nodes.ts';
import { outlineSpecialText } from './special-texts.ts';
import { outlineText, type TextLeaf } from './text-outline.ts';

type SetEdit = Edit & { op: 'set'; value: Leaf };

interface NodeContent {
  root: Branch;
  /** The node is longer than `maxLength`, so values are missing. */
  isTruncated?: boolean;
  /** Converts an edit within `root` to one within the node. */
  translateEdit(edit: SetEdit): SetEdit;
}

/** In characters or bytes. */
export const MAX_CONTENT_LENGTH = 64 * 1024 * 1024;
const MAX_LINE_OUTLINE_DEPTH = 32;
/** Of payloads inside payloads. */
const MAX_NESTING = 3;
const MIN_BYTES_LENGTH = 16;
const MAX_CONTROL_SHARE = 0.01;
/** A word that is assigned a number or starts a block, markup, or a long run of base64, hex or URL encoding. */
const HAS_CONTENT = /\p{L}["'\\\] ]{0,4}[:=|>]["'\\ ]{0,3}[-\d{[]|^<\w|^%[57]B|^[\w+/=-]{44}/u;

const contentCache = new WeakMap<Node, { maxLength: number; content?: NodeContent }>();

function spliceText(text: string, offset: number, leaf: TextLeaf, value: Leaf): string {
  const start = leaf.start - offset;
  // The syntax for quoting and escaping other characters is unknown.
  if (leaf.type.input === 'text' && !/^(?:[\w+/=.-]+|%[57]B[\w%+/.*@!'()~-]+)$/.test(value.text))
    throw cannotHold(value);
  return text.slice(0, start) + writeUntyped(value, leaf.text) + text.slice(start + leaf.text.length);
}

function openLines(lines: Branch, maxLength: number): NodeContent {
  const texts: string[] = [];
  let length = 0;
  while (texts.length < lines.size && length < maxLength) {
    const { text } = lines.at(texts.length) as Leaf;
    texts.push(text);
    length += text.length + 1;
  }
  const joined = texts.join('\n');
  // The cut is after a comma or a line, so that it does not shorten a number.
  const cut = Math.max(joined.lastIndexOf(',', maxLength), joined.lastIndexOf('\n', maxLength), 0);
  const included = joined.length > maxLength ? joined.slice(0, cut) : joined;
  const root = outlineSpecialText(included) ?? outlineText(included);
  return {
    root,
    isTruncated: length >= maxLength,
    translateEdit({ path, value }) {
      const leaf = getNode(root, path) as TextLeaf;
      let offset = 0;
      const index = texts.findIndex((text) => (offset += text.length + 1) > leaf.start);
      const line = lines.at(index) as Leaf;
      const text = spliceText(line.text, offset - line.text.length - 1, leaf, value);
      return { op: 'set', path: [String(index)], value: createLeaf(line.type, text) };
    },
  };
}

/** A payload that decodes is intact, so a reader that fails on it has met a game's own variant of its format. */
function openPayloadDocument(bytes: Uint8Array) {
  const document = openWithCheckLimits('', bytes, {});
  const { unreadable, chain } = document;
  const isVariant = unreadable?.code === 'damaged' && chain.length === 1 && bytes.includes(0);
  return isVariant ? bytesDocument(bytes, { ...unreadable, code: 'unknown-format' }) : document;
}

/** `toEdit` stores the bytes of the edited `document`. */
function openInnerDocument(
  document: ObjectDocument,
  maxLength: number,
  toEdit: (edited: Uint8Array) => SetEdit,
  depth: number,
): NodeContent | undefined {
  const outline = openOutline(document.root, maxLength, depth + 1);
  const root = outline?.root ?? document.root;
  if (root.kind === 'leaf') return undefined;
  return {
    root,
    isTruncated: outline?.isTruncated,
    translateEdit(edit) {
      const innerEdit = outline?.translateEdit(edit) ?? edit;
      refuseRounding(document, innerEdit);
      return toEdit(document.apply(innerEdit).bytes());
    },
  };
}

const replaceFile = (bytes: Uint8Array): SetEdit => ({ op: 'set', path: [WHOLE_FILE_KEY], value: bytesLeaf(bytes) });

/** Paradox's saves mark colours and icons in their strings with control characters. */
function isTextWithControlBytes(bytes: Buffer): boolean {
  if (bytes.includes(0) || !isUtf8(bytes)) return false;
  let controlCount = 0;
  for (const byte of bytes) if (byte < 0x20 && !isSpace(byte)) controlCount++;
  return controlCount <= MAX_CONTROL_SHARE * bytes.length;
}

function openWholeText(bytes: Buffer): NodeContent {
  const { root, translateEdit } = openString(createLeaf(STRING, bytes.toString()));
  return { root, translateEdit: (edit) => replaceFile(Buffer.from(translateEdit(edit).value.text)) };
}

function openOwnBinary(bytes: Buffer, maxLength: number, depth: number): NodeContent {
  // Its start alone does not tell how the file is read, and a path must mean the same under any `maxLength`.
  if (bytes.length > maxLength) return { root: outlineText(''), isTruncated: true, translateEdit: (edit) => edit };
  const structure = readStructure(bytes);
  const payload = structure || depth >= MAX_NESTING ? undefined : findPayload(bytes, MAX_CONTENT_LENGTH);
  const inner =
    payload &&
    openInnerDocument(
      openPayloadDocument(payload.content),
      maxLength,
      (edited) => replaceFile(payload.wrap(edited)),
      depth,
    );
  if (inner) return inner;
  if (!structure && isTextWithControlBytes(bytes)) return openWholeText(bytes);
  const root = structure?.root ?? outlineBinary(bytes);
  return {
    root,
    translateEdit({ path, value }) {
      const { span, type, encode, createSplices } = getNode(root, path) as Leaf & Partial<BinaryLeaf & EntryLeaf>;
      if (createSplices && value.bytes) return replaceFile(applySplices(bytes, createSplices(value.bytes)));
      if (!span) throw cannotHold(value);
      if (!encode) return { op: 'set', path: [formatSpanKey(span)], value };
      const encoded = encode(BigInt(parseLeaf(type, value.text).text));
      if (encoded.length === span.length) return { op: 'set', path: [formatSpanKey(span)], value: bytesLeaf(encoded) };
      const edited = applySplices(bytes, [{ start: span.start, end: span.start + span.length, bytes: encoded }]);
      structure?.updateLength?.(edited);
      return replaceFile(edited);
    },
  };
}

function openString(string: Leaf): NodeContent {
  const root = outlineText(string.text);
  return {
    root,
    translateEdit({ path, value }) {
      const text = spliceText(string.text, 0, getNode(root, path) as TextLeaf, value);
      return { op: 'set', path: [], value: createLeaf(string.type, text) };
    },
  };
}

function openLeaf(leaf: Leaf, maxLength: number, depth: number): NodeContent | undefined {
  const toEdit = (value: Leaf): SetEdit => ({ op: 'set', path: [], value });
  const storeBytes = (edited: Uint8Array) => toEdit(bytesLeaf(edited, leaf.type));
  if (leaf.bytes) return openInnerDocument(openWithCheckLimits('', leaf.bytes, {}), maxLength, storeBytes, depth);
  if (leaf.type.input !== 'text') return undefined;
  const decoded = decodeString(leaf.text);
  const encode = decoded?.encode ?? ((bytes: Buffer) => bytes.toString());
  const storeText = (edited: Uint8Array) => toEdit(createLeaf(leaf.type, encode(asBuffer(edited))));
  const document = openWithCheckLimits('', decoded?.bytes ?? Buffer.from(leaf.text), {});
  const opened = openInnerDocument(document, maxLength, storeText, depth);
  // INI takes any `a=1;b=2` for one value, and lines would lose the string's own line breaks.
  const isPlainText = !decoded && (!opened || /^(?:lines|ini)$/.test(document.chain.join()));
  return isPlainText ? openString(leaf) : opened;
}

function openOutline(node: Node, maxLength: number, depth: number): NodeContent | undefined {
  if (node.kind !== 'leaf') return node.typeName === 'lines' ? openLines(node, maxLength) : undefined;
  return node.places && node.bytes && openOwnBinary(asBuffer(node.bytes), maxLength, depth);
}

/** Whether `node` is a binary file whose bytes are a header and an encoded payload, which change only together. */
export function hasPayload(node: Node | undefined): boolean {
  if (node?.kind !== 'leaf' || !node.places || !node.bytes) return false;
  const bytes = asBuffer(node.bytes);
  return readStructure(bytes)?.hasPayloads ?? findPayload(bytes, MAX_CONTENT_LENGTH) !== undefined;
}

/** A cheap test of whether a leaf's content is worth opening. */
export function mayHaveContent(leaf: Leaf): boolean {
  if (leaf.bytes) return leaf.bytes.length >= MIN_BYTES_LENGTH;
  return (
    leaf.type.input === 'text' &&
    leaf.type !== REFERENCE &&
    leaf.text.length >= 6 &&
    HAS_CONTENT.test(leaf.text.slice(0, 1000))
  );
}

export function openContent(node: Node, maxLength = MAX_CONTENT_LENGTH): NodeContent | undefined {
  const cached = contentCache.get(node);
  if (cached && (cached.maxLength === maxLength || (cached.maxLength < maxLength && !cached.content?.isTruncated))) {
    return cached.content;
  }
  const isPlainLeaf = node.kind === 'leaf' && !node.places;
  const content = isPlainLeaf ? openLeaf(node, maxLength, 0) : openOutline(node, maxLength, 0);
  if (maxLength > (cached?.maxLength ?? 0)) contentCache.set(node, { maxLength, content });
  return content;
}

/** Like `getChild`, and also follows `CONTENT_SEGMENT`. */
export function getChildOrContent(node: Node | undefined, key: string): Node | undefined {
  return getChild(node, key) ?? (node && key === CONTENT_SEGMENT ? openContent(node)?.root : undefined);
}

/** Splits `path` at its first `CONTENT_SEGMENT`. Undefined for a path that stays in the tree. */
function splitPath(root: Node, path: Path) {
  const index = path.indexOf(CONTENT_SEGMENT);
  const outerPath = path.slice(0, index);
  const content = index < 0 ? undefined : openContent(getNode(root, outerPath));
  return content && { content, outerPath, innerPath: path.slice(index + 1) };
}

/** Like `getNode`, for a path that may have `CONTENT_SEGMENT`. */
export function getContentNode(root: Node, path: Path): Node {
  const parts = splitPath(root, path);
  return parts ? getContentNode(parts.content.root, parts.innerPath) : getNode(root, path);
}

/** The edit of a stored node that has the effect of `edit`, whose path may have `CONTENT_SEGMENT`. */
export function toStoredEdit(root: Node, edit: SetEdit): SetEdit {
  const parts = splitPath(root, edit.path);
  if (!parts) return edit;
  const { content, outerPath, innerPath } = parts;
  const stored = content.translateEdit(toStoredEdit(content.root, { ...edit, path: innerPath }));
  return { ...stored, path: [...outerPath, ...stored.path] };
}

/** The paths within `lines` of the named numbers on the line `lineIndex`. */
export function listLineNumbers(lines: Branch, lineIndex: number): Path[] {
  const getLength = (index: number) => (lines.at(index) as Leaf).text.length + 1;
  let start = 0;
  for (let index = 0; index < lineIndex; index++) start += getLength(index);
  const end = start + getLength(lineIndex);

  function listPaths(node: Node | undefined, path: Path): Path[] {
    if (!node || path.length > MAX_LINE_OUTLINE_DEPTH) return [];
    if (node.kind !== 'leaf') return listKeys(node).flatMap((key, index) => listPaths(node.at(index), [...path, key]));
    const { start: offset, type } = node as TextLeaf;
    return offset >= start && offset < end && type.input === 'number' && /\D/.test(path.at(-1) ?? '') ? [path] : [];
  }
  return listPaths(openContent(lines, end + 1)?.root, [CONTENT_SEGMENT]);
}
