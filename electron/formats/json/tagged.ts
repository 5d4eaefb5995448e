// JSON in a store, where tags such as {"$date": …} stand for the types that JSON lacks.

import { msg } from '../../../shared/messages/text.ts';
import { BIGINT, invalidValue, createLeaf, NUMBER, numberText, parseLeaf } from '../../../shared/values/leaf.ts';
import { getChild, type Branch, type Edit, type Leaf, type Node } from '../../../shared/values/node.ts';
import { plainBlanks, toMapKey, toNode, toValue } from '../../../shared/values/plain.ts';
import { keySegment, toTaggedJson } from '../../../shared/values/tagged-json.ts';
import { isTag, removeTags } from '../../../shared/values/tags.ts';
import { Trail } from '../../../shared/values/trail.ts';
import { isTypedArrayName, typedArrays, type TypedArrayName } from '../../../shared/values/typed-arrays.ts';
import { JsonBranch, type Dialect } from './branch.ts';
import { isFiniteText, JsonLeaf, preserveFloat, readLeaf, writeLeaf } from './leaf.ts';
import { memoizeNode } from './remember.ts';
import { joinJson, type Json, type Span } from './span.ts';
import { writeMembers } from './write-members.ts';

/** What `JSON.parse` would give, but with a bigint for an integer that it would round. */
function parse(span: Span): unknown {
  const { kind } = span;
  if (kind === 'string' || kind === 'scalar') return toValue(readLeaf(span));
  const values: unknown[] = [];
  for (let index = 0; index < span.size; index++) values.push(parse(span.value(index)));
  return kind === 'array' ? values : Object.fromEntries(values.map((value, index) => [span.key(index).text, value]));
}

function isPair(span: Span): boolean {
  return span.kind === 'array' && span.size === 2;
}

/** Undefined where the object is no tag, or another program's `$date` with content of its own. */
function readTag(span: Span): Node | undefined {
  if (span.size !== 1 || !isTag(span.key(0).text)) return undefined;
  const tag = span.key(0).text.slice(1);
  const body = span.value(0);
  if (tag === 'object') return body.kind === 'object' ? new TaggedBranch(body, 'object', 'object', span) : undefined;
  if (tag === 'set' || tag === 'map') {
    if (body.kind !== 'array') return undefined;
    if (tag === 'set') return new TaggedBranch(body, 'set', 'Set', span);
    for (let index = 0; index < body.size; index++) if (!isPair(body.value(index))) return undefined;
    return new TaggedMap(body, 'map', 'Map', span);
  }
  const node = toNode(removeTags(parse(span)));
  if (node.kind === 'leaf') return node;
  return isTypedArrayName(node.typeName) ? new TaggedElements(body, 'list', node.typeName, span) : undefined;
}

function readBranch(span: Span): Node {
  if (span.kind === 'array') return new TaggedBranch(span, 'list', 'array');
  return readTag(span) ?? new TaggedBranch(span, 'object', 'object');
}

function read(span: Span): Node {
  const { kind } = span;
  if (kind !== 'string' && kind !== 'scalar') return memoizeNode(span, readBranch);
  // An integer that loads as a bigint keeps all its digits, also through an edit.
  const exact = kind === 'scalar' && span.end - span.start > 15 && typeof parse(span) === 'bigint';
  return exact ? readLeaf(span) : readLeaf(span, NUMBER);
}

function needsTag({ type, text }: Leaf, old?: Span): boolean {
  if (type.input === 'number') return !isFiniteText(text) && !(old?.kind === 'scalar' && readLeaf(old).type === NUMBER);
  return type.name === BIGINT.name || type.input === 'date' || text === 'undefined';
}

function wouldLoadAsBigint(value: Leaf): boolean {
  return value.type === NUMBER && /^-?\d{16,}$/.test(value.text) && !(value instanceof JsonLeaf);
}

function write(value: Node, place: Span, old?: Span, trail = new Trail()): Json {
  if (value.kind === 'leaf') {
    if (wouldLoadAsBigint(value)) return numberText(Number(value.text));
    const tagged = value.bytes || (value.type.input !== 'text' && !(value instanceof JsonLeaf) && needsTag(value, old));
    return tagged ? toTaggedJson(toNode(toValue(value))) : preserveFloat(writeLeaf(value, place, old), old);
  }
  if (value instanceof TaggedBranch && (!value.span.isLines || old?.isLines)) return value.whole.bytes;
  if (value.kind === 'map' || isTypedArrayName(value.typeName)) return toTaggedJson(toNode(toValue(value)));
  const members = writeMembers(value, trail, JSON.stringify, (child) => write(child, place, undefined, trail));
  if (value.kind === 'set') return joinJson('{"$set":', members, '}');
  return value.kind === 'object' && value.size === 1 && isTag(value.keyAt(0)) ? escaped(members) : members;
}

function escaped(object: Json): Json {
  return joinJson('{"$object":', object, '}');
}

function repeated(): Error {
  return invalidValue(msg('A Set holds each value once and a Map each key once, and this one is already there.'));
}

class TaggedBranch extends JsonBranch {
  /** `span` with the tag around it, if there is one. */
  readonly whole: Span;

  constructor(span: Span, kind: Branch['kind'], typeName: string, whole = span) {
    super(span, kind, typeName);
    this.whole = whole;
  }

  at(index: number): Node {
    return read(this.valueSpan(index));
  }

  blanks(_index?: number): readonly Node[] {
    return plainBlanks();
  }

  protected write(value: Node, index?: number): Json {
    if (this.kind === 'set' && value.kind === 'leaf') {
      const added = new Set([toValue(value)]);
      for (let other = 0; other < this.size; other++) {
        const member = this.at(other);
        if (other !== index && member.kind === 'leaf' && added.has(toValue(member))) throw repeated();
      }
    }
    return write(value, this.span, index === undefined ? undefined : this.valueSpan(index));
  }
}

/** Each member is a pair: [key, value]. */
class TaggedMap extends TaggedBranch {
  override valueSpan(index: number): Span {
    return this.span.value(index).value(1);
  }

  protected override keySpan(index: number): Span {
    return this.span.value(index).value(0);
  }

  protected override readKey(key: Span): string {
    return keySegment(toNode(removeTags(parse(key))));
  }

  protected override writeKey(segment: string): Json {
    const key = toMapKey(segment);
    if (typeof key !== 'object' && this.indexOf(keySegment(toNode(key))) >= 0) throw repeated();
    return toTaggedJson(toNode(key));
  }

  override insert(index: number, key: string, value: Node): Span {
    return this.span.insert(index, joinJson('[', this.writeKey(key), ',', this.write(value), ']'));
  }

  /** A key lies inside a member here, so the list of keys must be made again. */
  override rename(index: number, key: string): Span {
    return this.span
      .value(index)
      .replace(joinJson('[', this.writeKey(key), ',', this.valueSpan(index).bytes, ']'), true);
  }
}

class TaggedElements extends TaggedBranch {
  readonly #type = typedArrays[this.typeName as TypedArrayName].type;

  override at(index: number): Node {
    return createLeaf(this.#type, (super.at(index) as Leaf).text);
  }

  override blanks(index?: number): readonly Node[] {
    return index === undefined ? [createLeaf(this.#type, '0')] : [];
  }

  protected override write(value: Node): Json {
    return toTaggedJson(parseLeaf(this.#type, value.kind === 'leaf' ? value.text : value.typeName));
  }
}

/** An edit may leave an ordinary object looking like a tag. It is then marked as an object. */
function settle(before: Span, after: Span, edit: Edit): Span {
  let was: Node | undefined = read(before);
  let span = after;
  for (const key of edit.path) {
    const now = read(span);
    const wasBare = was instanceof TaggedBranch && was.kind === 'object' && was.whole === was.span;
    if (wasBare && !(now instanceof TaggedBranch && now.whole === now.span)) return span.replace(escaped(span.bytes));
    const index = (now as TaggedBranch).indexOf(key);
    if (index < 0) break;
    span = (now as TaggedBranch).valueSpan(index);
    was = getChild(was, key);
  }
  return after;
}

export const taggedJson: Dialect = {
  read,
  settle,
  opaque: ['"$'],
  writeRoot: (value, old) => write(value, old, old),
};
