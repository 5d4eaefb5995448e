// INI has no standard. This is what Windows, GameMaker and Unreal have in common: no escapes, and quotes that only wrap.
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import type { Node } from '../../../shared/values/node.ts';
import type { Format } from '../format.ts';
import { hasControlBytes } from '../lines/index.ts';
import { readUntyped, untypedBlanks, SCALAR_BLANKS, writeUntyped } from '../scalars.ts';
import { splicedDocument } from '../splice.ts';
import type { Tape } from '../tape.ts';
import { BrokenText, lineEnd, toStorableText } from '../text.ts';
import { scanSections, sectionMembers, trimmedEnd, type Dialect } from './sections.ts';

/** Only after a number, a boolean or quotes is `;` sure to start a comment. In text it may be text. */
const BEFORE_COMMENT = /^(?:-?[\d.]+|true|false|"[^"]*")(?=[ \t]+[;#])/i;
const QUOTED = /^"([^"]*)"$/;

const unquoted = (written: string) => QUOTED.exec(written)?.[1] ?? written;

function write(tape: Tape, value: Node, row?: number): string | Buffer {
  const copy = value.kind === 'leaf' ? tape.copyOf(value) : undefined;
  if (copy) return copy;
  // A new value is quoted if the file's last one is, since GameMaker quotes them all.
  const old = tape.text(row ?? tape.size - 1);
  const text = toStorableText(
    writeUntyped(value, row === undefined ? '' : unquoted(old)),
    row ? tape.valueBytes(row) : undefined,
  );
  const isQuoted = QUOTED.test(old);
  const changes = isQuoted
    ? text.includes('"')
    : /^\s|\s$/.test(text) || QUOTED.test(text) || BEFORE_COMMENT.test(text);
  if (!changes && !/[^\t -\uffff]/.test(text)) return isQuoted ? `"${text}"` : text;
  throw invalidValue(
    msg(
      'The game would not read this text back as it is. An INI value cannot hold a line break, quotes inside quotes, or spaces at its ends.',
    ),
  );
}

const dialect: Dialect = {
  language: 'INI',
  scanValue(tape, from, keyEnd, start) {
    const { bytes } = tape;
    let end = trimmedEnd(bytes, start, lineEnd(bytes, start));
    let mark = start;
    while (mark < end && bytes[mark] !== 0x3b && bytes[mark] !== 0x23) mark++;
    const value = mark < end ? BEFORE_COMMENT.exec(bytes.toString('latin1', start, end)) : null;
    if (value) end = start + value[0].length;
    tape.add(from, keyEnd, start, end);
    return end;
  },
  // INI's usual readers take a fraction wherever they take a number, as XML's do not.
  read: (tape, row) => tape.leaf(row, ...readUntyped(unquoted(tape.text(row)), tape.keyText(row), 'number')),
  write,
  blanks: (old) => (old ? untypedBlanks(old) : SCALAR_BLANKS),
  readKey: (written) => written,
  writeKey(key) {
    if (/^[^\s[;#"=/](?:[^=\p{Cc}]*[^\s=])?$/u.test(key)) return toStorableText(key);
    throw invalidValue(
      msg('An INI key cannot be empty, hold "=" or a line break, or start with a space, "[", ";" or "#".'),
    );
  },
};

function readIni(bytes: Buffer): Node {
  const tape = scanSections(bytes, dialect);
  return tape.branch(0, sectionMembers(tape, 0, dialect));
}

/** The start of a file, without its empty lines and comments. */
export function firstLines(head: string): string {
  return head.replace(/^[ \t]*(?:[;#]|\/\/).*/gm, '').trimStart();
}

/** A file of Godot's that is cut inside a string or a list would otherwise pass for INI. */
function endsInValue(bytes: Buffer): boolean {
  const line = bytes.toString('latin1', bytes.lastIndexOf('\n') + 1);
  const count = (pattern: RegExp) => line.match(pattern)?.length ?? 0;
  return /^[^=]*=(?:"[^"]*$|\w*[[{(])/.test(line) && (count(/"/g) % 2 === 1 || count(/[[{(]/g) > count(/[\]})]/g));
}

export const ini: Format = {
  id: 'ini',
  label: 'INI',
  probe({ head }) {
    if (!/^\s*[[;#/\w\x80-\xff]/.test(head)) return undefined;
    const start = firstLines(head);
    if (start.startsWith('[gd_')) return undefined;
    if (/^\[[^\]\r\n]+\][ \t]*(?:[\r\n]\s*(?:\[|[^\r\n=]+=)|[;#])/.test(start)) return 'likely';
    return /^(?:\[[^\]\r\n",]+\]\s*$|[\w.\x80-\xff-]+[ \t]*=(?![=\s]*$))/.test(start) ? 'maybe' : undefined;
  },
  open({ bytes }) {
    try {
      return hasControlBytes(bytes) || endsInValue(bytes) ? undefined : splicedDocument(bytes, readIni);
    } catch (error) {
      // Nothing tells a broken INI file from other text with some lines like it.
      if (error instanceof BrokenText) return undefined;
      throw error;
    }
  },
};
