// Easy Save's JSON. A value comes as {"__type": …, "value": …}, and is shown without that wrapper.
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import { isSequence, type Node } from '../../../shared/values/node.ts';
import { toMapKey, toNode } from '../../../shared/values/plain.ts';
import { stringKeySegment } from '../../../shared/values/pointer.ts';
import { keySegment } from '../../../shared/values/tagged-json.ts';
import { Trail } from '../../../shared/values/trail.ts';
import { JsonBranch, type Dialect } from '../json/branch.ts';
import { Embedded } from '../json/embedded.ts';
import { cannotHold } from '../branch.ts';
import { jsonBlanks } from '../json/leaf.ts';
import { BINARY_FORMATTER_MARK } from '../json/plain.ts';
import { memoizeNode } from '../json/remember.ts';
import type { Json, Span } from '../json/span.ts';
import { quoteString } from '../json/strings.ts';
import { writeMembers } from '../json/write-members.ts';
import {
  createBlank,
  checkLike,
  listChoices,
  getTypeFamily,
  keepsType,
  primitiveBlanks,
  readTypedLeaf,
  TYPE_KEY,
  wrapValue,
  writeTypedLeaf,
} from './leaves.ts';
import { declaredType, type DeclaredType } from './types.ts';

/** A value that was removed needs its wrapper to go back in. */
const wrappers = new WeakMap<Node, Span>();

function hasType(span: Span): boolean {
  return span.kind === 'object' && span.size > 0 && span.key(0).text === TYPE_KEY && span.value(0).kind === 'string';
}

function isWrapper(span: Span): boolean {
  return hasType(span) && span.size === 2 && span.key(1).text === 'value';
}

/** Every entry of the file has a wrapper. Further in, only a value in a field of type `object` has. */
function isEntry({ root, start }: Span): boolean {
  return root.value(root.memberAt(start)).start === start;
}

/** Easy Save puts spaces around a field's colon, and none around a dictionary's. */
function isDictionary(span: Span): boolean {
  if (span.size === 0 || span.key(0).kind !== 'string') return true;
  return span.colon(0) === ':' && span.root.usualColon !== ':';
}

function readBranch(span: Span, type?: DeclaredType): Node {
  if (span.kind === 'array') return new TypedBranch(span, 'list', type?.name ?? 'array', type);
  if (hasType(span)) return new TypedBranch(span, 'object', declaredType(span.value(0).text).name, undefined, [0]);
  const isMap = type ? type.key !== undefined || (span.size > 0 && isDictionary(span)) : isDictionary(span);
  return new TypedBranch(span, isMap ? 'map' : 'object', type?.name ?? (isMap ? 'Dictionary' : 'object'), type);
}

function read(span: Span, type?: DeclaredType): Node {
  if (span.kind === 'string' || span.kind === 'scalar') return readTypedLeaf(span, type);
  if (!isWrapper(span)) return memoizeNode(span, () => readBranch(span, type));
  const inner = span.value(1);
  const declared = declaredType(span.value(0).text);
  const node = inner.kind === 'object' ? memoizeNode(inner, () => readBranch(inner, declared)) : read(inner, declared);
  wrappers.set(node, span);
  return node;
}

function writeKey(segment: string, place: Span, type?: DeclaredType, sample?: Node): Json {
  const key = toNode(/^-?\d{16,}$/.test(segment) ? BigInt(segment) : toMapKey(segment));
  const expected = type?.leaf ? createBlank(type.leaf) : sample;
  if (expected && getTypeFamily(expected) === 'text' && getTypeFamily(key) !== 'text') {
    throw invalidValue(msg('The keys here are text. Put {segment} in double quotes to use it as one.', { segment }));
  }
  return write(key, place, type, expected);
}

/** `sample` is the value that is replaced, at `old`, or a neighbour of one that is inserted. */
function write(value: Node, place: Span, type?: DeclaredType, sample?: Node, old?: Span, trail = new Trail()): Json {
  const model = type?.leaf ? createBlank(type.leaf) : sample;
  checkLike(value, model);
  if (value instanceof Embedded) return value.copiedTo(place);
  if (value.kind === 'leaf') return writeTypedLeaf(value, place, model, old);
  if (value instanceof TypedBranch && (!type || type.name === value.typeName)) return value.span.bytes;
  if (type?.item && isSequence(value) === (type.key !== undefined)) throw keepsType(value, type.name);
  const keyOf = (key: string) =>
    value.kind === 'map' ? writeKey(key, place, type?.key) : quoteString(key, 'easy-save');
  if (value.kind === 'object' && type?.key && type.key.leaf?.input !== 'text' && value.size)
    throw keepsType(value, type.name);
  const writeChild = (child: Node) => write(child, place, type?.item, undefined, undefined, trail);
  return writeMembers(value, trail, keyOf, writeChild, value.kind === 'map' ? ':' : place.root.usualColon);
}

class TypedBranch extends JsonBranch {
  readonly #type: DeclaredType | undefined;

  constructor(span: Span, kind: JsonBranch['kind'], typeName: string, type?: DeclaredType, hidden?: number[]) {
    super(span, kind, typeName, hidden);
    this.#type = type;
  }

  at(index: number): Node {
    return read(super.valueSpan(index), this.#type?.item);
  }

  override valueSpan(index: number): Span {
    const span = super.valueSpan(index);
    return isWrapper(span) ? span.value(1) : span;
  }

  /** The last item of a collection, which shows what the game expects of a new one. */
  get #sample(): Node | undefined {
    return this.kind !== 'object' && this.size > 0 ? this.at(this.size - 1) : undefined;
  }

  get #wraps(): boolean {
    const sample = this.#sample;
    return this.span === this.span.root || (sample !== undefined && wrappers.has(sample));
  }

  #typeAt(index: number): DeclaredType | undefined {
    const span = super.valueSpan(index);
    return isWrapper(span) ? declaredType(span.value(0).text) : this.#type?.item;
  }

  blanks(index?: number): readonly Node[] {
    const type = index === undefined ? this.#type?.item : this.#typeAt(index);
    const model = index === undefined ? this.#sample : this.at(index);
    const isNull = model === undefined || getTypeFamily(model) === 'none';
    if (index !== undefined && !isNull) return model.kind === 'leaf' ? listChoices(model) : [];
    if (type?.leaf) return [createBlank(type.leaf)];
    if (model && model.kind !== 'leaf') return [model];
    if (index === undefined && this.#wraps) return primitiveBlanks('string', 'int', 'float', 'bool');
    if (isNull) return jsonBlanks;
    return listChoices(model).length ? listChoices(model) : [model.bytes ? model : createBlank(model.type)];
  }

  protected override readKey(key: Span): string {
    if (this.kind === 'object' || key.kind === 'scalar') return key.text;
    return key.kind === 'string' ? stringKeySegment(key.text) : keySegment(read(key));
  }

  protected override writeKey(segment: string): Json {
    if (segment === TYPE_KEY) {
      throw invalidValue(msg('Easy Save keeps the key "{typeKey}" for itself.', { typeKey: TYPE_KEY }));
    }
    if (this.kind === 'object') return super.writeKey(segment);
    const sample = this.size ? read(this.keySpan(0)) : undefined;
    return writeKey(segment, this.span, this.#type?.key, sample);
  }

  protected write(value: Node, index?: number): Json {
    if (index !== undefined) return write(value, this.span, this.#typeAt(index), this.at(index), this.valueSpan(index));
    const wrapper = wrappers.get(value);
    if (this.#wraps) return wrapper?.bytes ?? wrapValue(value, this.span);
    const written = write(value, this.span, this.#type?.item, this.#sample);
    return wrapper && !isEntry(wrapper) && !this.#type?.item?.leaf && !this.#sample ? wrapper.bytes : written;
  }
}

export const typedJson: Dialect = {
  read: (span) => new TypedBranch(span, 'object', 'object'),
  opaque: [BINARY_FORMATTER_MARK, 'System.Byte[]'],
  writeRoot(value) {
    if (value instanceof TypedBranch && value.span === value.span.root) return value.span.bytes;
    throw cannotHold(value);
  },
};
