import { BOOLEAN, createLeaf, NULL, NUMBER, parseLeaf, STRING } from '../../../shared/values/leaf.ts';
import type { Leaf, LeafType, Node } from '../../../shared/values/node.ts';
import { toNode } from '../../../shared/values/plain.ts';
import { cannotHold } from '../branch.ts';
import { refuseLoss } from '../text.ts';
import type { Source } from './source.ts';
import type { Json, Span } from './span.ts';
import { quoteString } from './strings.ts';

/** Most games cannot read NaN or Infinity, so they are allowed only where the game wrote one. */
export const FINITE: LeafType = { ...NUMBER, finite: true };

const GODOT_NUMBERS = new Map([
  ['nan', 'NaN'],
  ['inf', 'Infinity'],
  ['-inf', '-Infinity'],
]);

/** One fresh value of each type that JSON has. */
export const jsonBlanks: readonly Node[] = [toNode(''), createLeaf(FINITE, '0'), ...[false, {}, [], null].map(toNode)];

/** Knows its bytes, to be put back exactly as it was written, but not its span, which would keep its parents alive. */
export class JsonLeaf implements Leaf {
  readonly kind = 'leaf';
  readonly type: LeafType;
  readonly text: string;
  readonly #source: Source;
  readonly #start: number;
  readonly #end: number;

  constructor(span: Span, type: LeafType, text: string) {
    this.type = type;
    this.text = text;
    this.#source = span.source;
    this.#start = span.start;
    this.#end = span.end;
  }

  /** Undefined where `place` is written in another syntax. */
  writtenFor(place: Span): Buffer | undefined {
    return this.#source.syntax === place.source.syntax ? this.#source.slice(this.#start, this.#end) : undefined;
  }
}

export function isFiniteText(number: string): boolean {
  return !/[a-df-z]/i.test(number);
}

export function readLeaf(span: Span, numberType = FINITE): JsonLeaf {
  const { text } = span;
  if (span.kind === 'string') return new JsonLeaf(span, STRING, text);
  if (text.charCodeAt(text.length - 1) <= 0x39) return new JsonLeaf(span, numberType, text);
  if (text === 'true' || text === 'false') return new JsonLeaf(span, BOOLEAN, text);
  if (text === 'null') return new JsonLeaf(span, NULL, text);
  return new JsonLeaf(span, NUMBER, GODOT_NUMBERS.get(text) ?? text);
}

function writeText(text: string, place: Span, old?: Span): string {
  if (old?.kind === 'string') refuseLoss(text, old.bytes);
  return quoteString(text, place.source.syntax);
}

function writeNumber(text: string, old?: Span): string {
  const replaced = old?.kind === 'scalar' ? readLeaf(old) : undefined;
  const number = parseLeaf(replaced?.type === NUMBER ? NUMBER : FINITE, text).text;
  if (!old || !GODOT_NUMBERS.has(old.text)) return number;
  return [...GODOT_NUMBERS].find(([, name]) => name === number)?.[0] ?? number;
}

/** The JSON for a leaf that goes into `place`, over `old` where it replaces a value. */
export function writeLeaf(value: Leaf, place: Span, old?: Span): Json {
  if (value.bytes) throw cannotHold(value);
  const { type, text } = value;
  const written = value instanceof JsonLeaf && value.writtenFor(place);
  if (written) return written;
  if (old && (old.kind === 'string' || old.kind === 'scalar')) {
    const replaced = readLeaf(old);
    if (replaced.type.input === type.input && replaced.text === text) return old.bytes;
  }
  if (type.input === 'text') return writeText(text, place, old);
  if (type.input === 'number' || type.input === 'integer') return writeNumber(text, old);
  if (type.input === 'boolean' || text === 'null') return parseLeaf(type, text).text;
  throw cannotHold(value);
}

/** Some readers tell a float from an integer by its point: 5 over 1.0 is written 5.0. */
export function preserveFloat(json: Json, old?: Span): Json {
  const wasFloat = old?.kind === 'scalar' && readLeaf(old).type.input === 'number' && !/^-?\d+$/.test(old.text);
  return wasFloat && typeof json === 'string' && /^-?\d+$/.test(json) ? `${json}.0` : json;
}
