// Any text, as a list of its lines.
import { isUtf8 } from 'node:buffer';
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue, createLeaf, STRING } from '../../../shared/values/leaf.ts';
import type { Node } from '../../../shared/values/node.ts';
import { isHighEntropy } from '../../wrappers/ciphers.ts';
import { bomLength } from '../../wrappers/wrapper.ts';
import { createBranch, listChildren, type MemberBranch } from '../branch.ts';
import type { Content, Format } from '../format.ts';
import { splicedDocument, type Splice } from '../splice.ts';
import { CR, growOffsets, LF, detectLineEnding, nextLine, toStorableText } from '../text.ts';
import { preallocateIndex } from '../memory-budget.ts';

/** How a line's text is written in the file. */
export interface Coding {
  decode(line: string): string;
  encode(text: string): string;
}

/** Tabs, form feeds, and the escape that starts a colour, occur in text. */
// oxlint-disable-next-line no-control-regex
const CONTROL = /[\0-\x08\x0b\x0e-\x19\x1c-\x1f]/;

/** Where each line starts, and then where the text ends. */
function lineStarts(bytes: Buffer): Int32Array {
  let starts = preallocateIndex(bytes.length >> 5);
  let count = 1;
  starts[0] = bomLength(bytes);
  for (let at = starts[0]; at < bytes.length; count++) {
    if (count === starts.length) starts = growOffsets(starts);
    starts[count] = at = nextLine(bytes, at);
  }
  return starts.subarray(0, count);
}

/** Where the line that runs from `start` to `next` ends, before its line end. */
function bodyEnd(bytes: Buffer, start: number, next: number): number {
  if (next > start && bytes[next - 1] === LF) next--;
  return next > start && bytes[next - 1] === CR ? next - 1 : next;
}

export function hasControlBytes(bytes: Buffer): boolean {
  for (let at = 0; at < bytes.length; at += 1 << 20) {
    if (CONTROL.test(bytes.toString('latin1', at, at + (1 << 20)))) return true;
  }
  return false;
}

function textOf(value: Node): string {
  if (value.kind === 'leaf' && value.type.input !== 'none' && !value.bytes) return value.text;
  throw invalidValue(msg('This file holds only lines of text.'));
}

function readLines(bytes: Buffer, coding: Coding): MemberBranch {
  const starts = lineStarts(bytes);
  const size = starts.length - 1;
  const startOf = (index: number) => starts[index] as number;
  const endOf = (index: number) => bodyEnd(bytes, startOf(index), startOf(index + 1));
  const isOpen = size > 0 && endOf(size - 1) === bytes.length;
  const lineEnd = () => detectLineEnding(bytes, '\r\n');
  const at = (index: number) => createLeaf(STRING, coding.decode(bytes.toString('utf8', startOf(index), endOf(index))));
  // The file keeps its way of ending, unless an empty last line would be lost without a line end.
  const asLast = (line: string) => line || lineEnd();
  return createBranch({
    kind: 'list',
    typeName: 'lines',
    size,
    source: bytes,
    range: (index) => [startOf(index), endOf(index)],
    at,
    blanks: (index) => (index === undefined ? [createLeaf(STRING, '')] : []),
    set(index, value) {
      const [start, end] = [startOf(index), endOf(index)];
      if (textOf(value) === at(index).text) return [];
      const line = coding.encode(toStorableText(textOf(value), bytes.subarray(start, end)));
      return [{ start, end, bytes: end === bytes.length ? asLast(line) : line }];
    },
    insert(index, _, value) {
      const [start, line] = [startOf(index), coding.encode(toStorableText(textOf(value)))];
      return [{ start, end: start, bytes: isOpen && index === size ? lineEnd() + asLast(line) : line + lineEnd() }];
    },
    remove(index) {
      if (size === 1) throw invalidValue(msg('A text keeps at least one line.'));
      const takesEndBefore = isOpen && index === size - 1 && index > 0 && endOf(index - 1) > startOf(index - 1);
      return [{ start: takesEndBefore ? endOf(index - 1) : startOf(index), end: startOf(index + 1), bytes: '' }];
    },
  });
}

export function linesDocument(content: Buffer, coding: Coding): Content {
  function setRoot(value: Node, _: Node, bytes: Buffer): Splice[] {
    const values = value.kind === 'list' ? listChildren(value).map(([, line]) => line) : [value];
    const lineEnd = detectLineEnding(bytes, '\r\n');
    const written = values.map((line) => coding.encode(toStorableText(textOf(line))));
    const isOpen = bodyEnd(bytes, 0, bytes.length) === bytes.length && written.at(-1) !== '';
    const text = written.join(lineEnd) + (isOpen || written.length === 0 ? '' : lineEnd);
    return [{ start: bomLength(bytes), end: bytes.length, bytes: text }];
  }
  return splicedDocument(content, (bytes) => readLines(bytes, coding), { setRoot });
}

const plain: Coding = {
  decode: (line) => line,
  encode(text) {
    if (!/[\r\n]/.test(text) && !CONTROL.test(text)) return text;
    throw invalidValue(msg('A line cannot hold a line break or a control character. Add a line instead.'));
  },
};

export const lines: Format = {
  id: 'lines',
  label: msg('Lines'),
  probe: ({ head }) => (head && !CONTROL.test(head) ? 'last' : undefined),
  open({ bytes }) {
    // A few bytes of anything may lack control bytes. Text in a code page has lines too.
    const isText = !hasControlBytes(bytes) && (isUtf8(bytes) || bytes.includes(LF));
    return isText && !isHighEntropy(bytes) ? linesDocument(bytes, plain) : undefined;
  },
};
