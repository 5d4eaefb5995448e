// JSON as Unity and Godot write it.
import { SlotkeeperError } from '../../../shared/errors.ts';
import type { Node } from '../../../shared/values/node.ts';
import { Trail } from '../../../shared/values/trail.ts';
import { cannotHold } from '../branch.ts';
import { readNrbf } from '../nrbf/index.ts';
import { JsonBranch, type Dialect } from './branch.ts';
import { JsonDocument } from './document.ts';
import { Embedded } from './embedded.ts';
import { jsonBlanks, preserveFloat, readLeaf, writeLeaf } from './leaf.ts';
import { memoizeNode } from './remember.ts';
import { readJson, type Json, type Span } from './span.ts';
import { writeMembers } from './write-members.ts';

/** How every BinaryFormatter stream starts in base64. */
export const BINARY_FORMATTER_MARK = 'AAEAAAD';

/** Tells an array from a line such as `[section]`. */
export const STARTS_LIKE_ARRAY =
  /^\s*(?:\[\s*)+(?:[\]"]|\{\s*(?:["}]|$)|(?:-?\d[\d.e+-]*|true|false|null|NaN|-?Inf(?:inity)?)\s*[,\]]|$)/i;

function openInString(text: string, span: Span): Embedded | undefined {
  if (text.startsWith(BINARY_FORMATTER_MARK)) {
    const bytes = Buffer.from(text, 'base64');
    const document = bytes.toString('base64') === text ? readNrbf(bytes) : undefined;
    return document && document.root.kind !== 'leaf' ? new Embedded(document, 'base64', span) : undefined;
  }
  const document = jsonInText(text);
  return document && new Embedded(document, 'utf8', span);
}

/** The object or the array that a text holds, if it is JSON and would come back from UTF-8 as it is. */
export function jsonInText(text: string): JsonDocument | undefined {
  if (!(/^\{\s*["}]/.test(text) || (text[0] === '[' && STARTS_LIKE_ARRAY.test(text))) || /[\p{Cs}\ufffd]/u.test(text)) {
    return undefined;
  }
  try {
    return new JsonDocument(readJson(Buffer.from(text), 'json'), plainJson);
  } catch (error) {
    if (error instanceof SlotkeeperError) return undefined;
    throw error;
  }
}

function readString(span: Span): Node {
  const string = readLeaf(span);
  try {
    return openInString(string.text, span) ?? string;
  } catch (error) {
    if (error instanceof SlotkeeperError) return string;
    throw error;
  }
}

/** A leaf, or the values in a string that holds JSON or a BinaryFormatter stream. */
export function readExpanded(span: Span): Node {
  return span.kind === 'string' ? memoizeNode(span, readString) : readLeaf(span);
}

function read(span: Span): Node {
  const { kind } = span;
  if (kind === 'string' || kind === 'scalar') return readExpanded(span);
  return memoizeNode(span, readBranch);
}

function readBranch(span: Span): Node {
  return new PlainBranch(span, span.kind === 'array' ? 'list' : 'object', span.kind);
}

function write(value: Node, place: Span, old?: Span, trail = new Trail()): Json {
  if (value.kind === 'leaf') return preserveFloat(writeLeaf(value, place, old), old);
  if (value instanceof Embedded) return value.copiedTo(place);
  if (value instanceof PlainBranch && value.span.isLines === (old?.isLines ?? false)) return value.span.bytes;
  if (value.kind === 'map' || value.kind === 'set' || old?.isLines) throw cannotHold(value);
  return writeMembers(value, trail, JSON.stringify, (child) => write(child, place, undefined, trail));
}

class PlainBranch extends JsonBranch {
  at(index: number): Node {
    return read(this.valueSpan(index));
  }

  blanks(): readonly Node[] {
    return jsonBlanks;
  }

  protected write(value: Node, index?: number): Json {
    return write(value, this.span, index === undefined ? undefined : this.valueSpan(index));
  }
}

export const plainJson: Dialect = {
  read,
  opaque: [BINARY_FORMATTER_MARK],
  writeRoot(value, old) {
    if (value.kind === 'leaf' || value instanceof Embedded) throw cannotHold(value);
    return write(value, old, old);
  },
};
