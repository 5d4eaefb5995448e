// Reads the named values of a text in an unknown syntax. Brackets and indentation give the nesting, and any other
// punctuation is skipped. A branch is parsed when it is first accessed.
import { createLeaf, STRING } from '../../../shared/values/leaf.ts';
import type { Leaf, Node } from '../../../shared/values/node.ts';
import { createBranch } from '../../formats/branch.ts';
import { readUntyped } from '../../formats/scalars.ts';

export interface TextLeaf extends Leaf {
  /** The offset of `text` in the outlined text. */
  start: number;
  /** It is the only entry of its line, and at most one level deep, as in `Gold: 5`. */
  isStandalone: boolean;
}

/** `start` and `end` are of the value, without its quotes or brackets. */
interface Entry {
  name?: string;
  kind: 'number' | 'string' | 'block';
  start: number;
  end: number;
  /** The offset at which parsing continues. */
  next: number;
}

const WORD = String.raw`[\p{L}_][\p{L}\d_.-]{0,79}`;
/** A quoted name, as in `"gold"` or `["gold"]`, up to four words, or a numeric key. Quotes may be escaped. */
const NAME = new RegExp(
  [
    String.raw`\[ ?\\*["']([^"'\\\n]{1,120})\\*["'] ?\](?=[ \t]?=)`,
    String.raw`\\*"([^"\\\n]{1,120})\\*"`,
    String.raw`(?<!\p{L})'([^'\n]{1,120})'`,
    String.raw`(${WORD}(?:\[\w{1,20}\])?(?: \p{L}[\p{L}_]{0,30}){0,3})`,
    String.raw`\[?(\d{1,20})\]?(?= ?=|:\s)`,
  ].join('|'),
  'uy',
);
/** It may include the value's type, as `i:` of PHP's `serialize` is. */
const SEPARATOR =
  /;[id]:|[ \t]{0,80}(?:[-=]>|[:=|,>~#*^%@&]{1,4}|;(?=\d)|- )?[ \t]{0,80}(?:(?:System\.)?(?:u?int\d*|integer|long|float|single|double|number) ?[:=|,] ?)?/iy;
const ASSIGNMENT = /[:=]/;
/** Not the start of a word, a version, `1,200`, `1 200`, `3/10` or `12:30`. C-like languages append the type's letter. */
const NUMBER =
  /(\\*["'])?[$€£¥]?(-?\d{1,40}(?:\.\d{1,40})?(?:[eE][+-]?\d{1,9})?)(?=[fLm]?(?![\p{L}\d_.]))(?![:/-]\d)(?:\1|(?<=\d))/duy;
const DIGIT_GROUP = /(?:(?:,\d\d)*,|[ '\u00a0\u202f])\d{3}(?![\d.])/y;
const BARE_VALUE = /[\p{L}\d_][\p{L}\d_.:/-]*(?:(?: [\p{L}\d']+){1,6}(?=[ \t]*$))?/muy;
/** Base64, hex or URL encoding, which may have a content of its own. */
const ENCODED = /%[57]B[\w%+/.*@!'()~-]{40,}|[\w+/%-]{60}[\w+/%.-]*={0,2}/y;
/** The bracket in `save["gold"] = 5` starts a name. */
const BLOCK_OPENING = /\s{0,200}\{|\(|\[(?! ?["'][^"'\n]{1,120}["'] ?\][ \t]?=)/y;
/** A string of PHP's `serialize` that contains another serialization. An edit in it would leave its length stale. */
const PHP_NESTED_STRING = /s:(\d{1,9}):"(?=[aO]:\d)/y;
const LINE_BREAK = /[ \t]*\n[ \t]*/y;
const LINE_END = /[ \t,;]*(?:\n|$)/y;
const LINE_START = /(?<=(?:^|\n)[ \t]{0,80})/y;
const INDENTATION = /[ \t]*/y;
const LIST_ITEM = /(?<=(?:^|\n)[ \t]{0,80})- (?=[\p{L}"'_])/uy;
const SKIPPED_TOKEN = /[\p{L}\d_.]+|\s+|\\.|<\/[^>\n]{1,80}>|[^]/uy;
const OPENING_BRACKETS = '{[(';
const CLOSING_BRACKETS = '}])';
/** A string with these has entries of its own. */
const NESTED_ENTRY = /[\p{L}"'\]][:=]/u;

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

const getMatchLength = (pattern: RegExp, text: string, offset: number) =>
  matchAt(pattern, text, offset)?.[0].length ?? 0;

/** The offset of the quote that closes the one at `start`, or of the line's end. */
function findStringEnd(text: string, start: number): number {
  let offset = start + 1;
  while (offset < text.length && text[offset] !== text[start] && text[offset] !== '\n') {
    offset += text[offset] === '\\' ? 2 : 1;
  }
  return offset;
}

/** Parses the entries of one block. `text` ends where the block does. */
class BlockParser {
  constructor(private readonly text: string) {}

  #readBrackets(start: number): Entry {
    const { text } = this;
    let end = start + 1;
    for (let depth = 1; end < text.length; end++) {
      const character = text.charAt(end);
      if (character === '\\') end++;
      else if (character === '"') end = findStringEnd(text, end);
      else if (OPENING_BRACKETS.includes(character)) depth++;
      else if (CLOSING_BRACKETS.includes(character) && --depth === 0) break;
    }
    return { kind: 'block', start: start + 1, end, next: end + 1 };
  }

  /** The rest of the line at `start`, and the following lines that are indented more than it. */
  #readIndentedBlock(start: number, lineStart: number): Entry | undefined {
    const { text } = this;
    const indentation = getMatchLength(INDENTATION, text, lineStart);
    // YAML allows a key's list items at the key's own indentation.
    const allowsListItems = text[lineStart + indentation] !== '-';
    let end = text.indexOf('\n', start);
    while (end >= 0) {
      const width = getMatchLength(INDENTATION, text, end + 1);
      const isListItem = allowsListItems && width === indentation && text.startsWith('- ', end + 1 + width);
      if (width <= indentation && !isListItem && text[end + 1 + width] !== '\n') break;
      end = text.indexOf('\n', end + 1);
    }
    if (end < 0) end = text.length;
    return /\S/.test(text.slice(start, end)) ? { kind: 'block', start, end, next: end } : undefined;
  }

  #readNumber(offset: number): Entry | undefined {
    const match = matchAt(NUMBER, this.text, offset);
    const [start, end] = match?.indices?.[2] ?? [];
    if (!match || start === undefined || end === undefined) return undefined;
    if (match[1] && !this.text.startsWith(match[1], end)) return undefined;
    return { kind: 'number', start, end, next: offset + match[0].length };
  }

  #readEncoded(start: number): Entry | undefined {
    const end = start + getMatchLength(ENCODED, this.text, start);
    return end > start ? { kind: 'string', start, end, next: end } : undefined;
  }

  #readString(start: number): Entry {
    const end = findStringEnd(this.text, start);
    const kind = NESTED_ENTRY.test(this.text.slice(start, end)) ? 'block' : 'string';
    return { kind, start: start + 1, end, next: end + 1 };
  }

  /** The value that follows the name from `nameStart` to `nameEnd`. */
  #readValue(nameStart: number, nameEnd: number): Entry | undefined {
    const { text } = this;
    const separator = matchAt(SEPARATOR, text, nameEnd)?.[0] ?? '';
    const start = nameEnd + separator.length;
    const encoded = separator ? this.#readEncoded(start) : undefined;
    if (encoded) return encoded;
    const number = this.#readNumber(start);
    if (number && !separator.includes(',') && matchAt(DIGIT_GROUP, text, number.next)) return undefined;
    if (number) return number;
    if (separator.includes(',')) return undefined;
    const openingLength = getMatchLength(BLOCK_OPENING, text, start);
    if (openingLength > 0) return this.#readBrackets(start + openingLength - 1);
    const lineBreakLength = getMatchLength(LINE_BREAK, text, start);
    if (lineBreakLength > 0) {
      const nextLine = this.#readNumber(start + lineBreakLength);
      if (nextLine && matchAt(LINE_END, text, nextLine.next)) return nextLine;
      return this.#readIndentedBlock(start, text.lastIndexOf('\n', nameStart) + 1);
    }
    if (text[start] === '"' || text[start] === "'") return this.#readString(start);
    const end = start + (ASSIGNMENT.test(separator) ? getMatchLength(BARE_VALUE, text, start) : 0);
    if (end === start || text[end] === '=') return undefined;
    // The word is a block's id or type, as in `bank : main {` and `wallet = Wallet(`.
    const blockLength = getMatchLength(/ ?[{(]/y, text, end);
    return blockLength > 0 ? this.#readBrackets(end + blockLength - 1) : { kind: 'string', start, end, next: end };
  }

  /** In `(coins 5)` and `(hero (coins 5))`, the first word names the rest. */
  #readExpression(block: Entry): Entry {
    const match = matchAt(NAME, this.text, block.start);
    const start = block.start + (match?.[0].length ?? 0);
    const spaceLength = getMatchLength(/\s+(?![\s:=])/y, this.text, start);
    if (!match || spaceLength === 0) return block;
    const number = this.#readNumber(start + spaceLength);
    const value = number?.next === block.end ? number : { ...block, start };
    return { ...value, name: getName(match), next: block.next };
  }

  #readUnnamed(offset: number): Entry | undefined {
    const { text } = this;
    if (text[offset] === '(') return this.#readExpression(this.#readBrackets(offset));
    if (OPENING_BRACKETS.includes(text.charAt(offset))) return this.#readBrackets(offset);
    if (matchAt(LIST_ITEM, text, offset))
      return this.#readIndentedBlock(offset + 2, text.lastIndexOf('\n', offset) + 1);
    return this.#readNumber(offset) ?? (text[offset] === '"' ? this.#readString(offset) : undefined);
  }

  *listEntries(start: number): Generator<Entry & { offset: number }> {
    const { text } = this;
    for (let offset = start; offset < text.length;) {
      const nested = matchAt(PHP_NESTED_STRING, text, offset);
      if (nested) {
        offset += nested[0].length + Number(nested[1]) + 1;
        continue;
      }
      const encoded = this.#readEncoded(offset);
      const match = encoded ? null : matchAt(NAME, text, offset);
      const nameEnd = offset + (match?.[0].length ?? 0);
      const value = match && this.#readValue(offset, nameEnd);
      const entry = value ? { ...value, name: getName(match) } : (encoded ?? this.#readUnnamed(offset));
      if (entry) yield { ...entry, offset };
      offset = entry?.next ?? (match ? nameEnd : offset + getMatchLength(SKIPPED_TOKEN, text, offset));
    }
  }
}

const getName = (match: RegExpExecArray) => match.slice(1).find((group) => group !== undefined);

function createOutline(text: string, blockStart: number, depth: number) {
  const entries = [...new BlockParser(text).listEntries(blockStart)];
  const nodes: Node[] = [];
  let unnamedCount = 0;
  const keys = entries.map(({ name }) => name ?? String(unnamedCount++));

  function createNode({ name, kind, offset, start, end, next }: (typeof entries)[number]): Node | TextLeaf {
    if (kind === 'block') return createOutline(text.slice(0, end), start, depth + 1);
    const written = text.slice(start, end);
    const leaf = kind === 'number' ? createLeaf(...readUntyped(written, '', 'number')) : createLeaf(STRING, written);
    const isAlone = matchAt(LINE_START, text, offset) !== null && matchAt(LINE_END, text, next) !== null;
    return { ...leaf, start, isStandalone: name !== undefined && depth <= 1 && isAlone };
  }
  const isList = unnamedCount === entries.length;
  return createBranch({
    kind: isList ? 'list' : 'object',
    typeName: 'outline',
    size: entries.length,
    key: isList ? undefined : (index) => keys[index] as string,
    at: (index) => (nodes[index] ??= createNode(entries[index] as (typeof entries)[number])),
  });
}

/** `text` has `\n` as its line ending. Every leaf is a `TextLeaf`. An entry without a name has its ordinal as its key. */
export const outlineText = (text: string) => createOutline(text, 0, 0);
