// Godot's ConfigFile (.cfg) and text resources (.tres): INI, with Godot's own values.
import { createLeaf } from '../../../shared/values/leaf.ts';
import type { Node } from '../../../shared/values/node.ts';
import type { Members } from '../branch.ts';
import type { Format } from '../format.ts';
import { firstLines } from '../ini/index.ts';
import { isSection, scanSections, sectionMembers, type Dialect } from '../ini/sections.ts';
import { EXPECTED } from '../json/syntax-error.ts';
import { fixedReference, REFERENCE } from '../scalars.ts';
import { splicedDocument } from '../splice.ts';
import type { Tape } from '../tape.ts';
import { BrokenText, SPACE, TAB, unlessOtherText } from '../text.ts';
import { GODOT, scanValue } from './scan.ts';
import { BLANKS, readString, readValue, writeString, writeValue } from './values.ts';

const dialect: Dialect = {
  language: GODOT,
  scanValue(tape, from, keyEnd, start) {
    const { bytes } = tape;
    let end = scanValue(tape, from, keyEnd, start);
    while (bytes[end] === SPACE || bytes[end] === TAB) end++;
    if (end === bytes.length || [0x0a, 0x0d, 0x3b].includes(bytes[end] as number)) return end;
    throw new BrokenText(GODOT, bytes, end, EXPECTED.end);
  },
  read: (tape, row) => readValue(tape, row),
  write: writeValue,
  blanks: () => BLANKS,
  readKey: (written) => (written[0] === '"' ? readString(written) : written),
  writeKey: (key) => (/^\w[\w/.:-]*$/.test(key) ? key : writeString(key)),
};

const RESOURCE = /^\[gd_(?:resource|scene) /;
const HEADER_KEY = '@header';

/** A resource's sections refer to each other by their headers, which are shown and fixed. */
function readResourceSection(tape: Tape, row: number): Node {
  const members = sectionMembers(tape, row, dialect) as Required<Members>;
  const header = tape.keyText(row).slice(1, -1);
  if (!header.includes(' ')) return tape.branch(row, members);
  function shifted<Rest extends unknown[], Result>(edit: (index: number, ...rest: Rest) => Result) {
    return (index: number, ...rest: Rest) => {
      if (index === 0) throw fixedReference();
      return edit(index - 1, ...rest);
    };
  }
  return tape.branch(row, {
    kind: 'object',
    typeName: members.typeName,
    size: members.size + 1,
    key: (index) => (index ? members.key(index - 1) : HEADER_KEY),
    at: (index) => (index ? members.at(index - 1) : createLeaf(REFERENCE, header)),
    blanks: (index) => (index === 0 ? [] : BLANKS),
    insert: (index, key, value) => members.insert(Math.max(0, index - 1), key, value),
    set: shifted(members.set),
    remove: shifted(members.remove),
    rename: shifted(members.rename),
  });
}

/** `sub_resource type="Resource" id=7` is called `sub_resource 7`. */
function sectionName(header: string): string {
  const id = (/ name="([^"]*)"/.exec(header) ?? / id="?([^"\s\]]*)/.exec(header))?.[1];
  return [/\w*/.exec(header)?.[0], id].filter(Boolean).join(' ');
}

function readGodot(bytes: Buffer): Node {
  const tape = scanSections(bytes, dialect);
  const members = sectionMembers(tape, 0, dialect) as Required<Members>;
  if (tape.size === 1 || !isSection(tape, 1) || !RESOURCE.test(tape.keyText(1))) return tape.branch(0, members);
  const rows = tape.children(0);
  return tape.branch(0, {
    kind: 'object',
    typeName: 'resource',
    size: rows.length,
    source: bytes,
    range: members.range,
    key: (index) => sectionName(members.key(index)),
    at: (index) => tape.node(rows[index] as number, readResourceSection),
  });
}

/** ConfigFile leaves a line empty after each header. A file that was typed may only show itself by a value. */
const CONFIG = /^\[[^\]\r\n]+\]\r?\n\r?\n[^\r\n=]+=/;
const OWN_VALUE = /^[^\r\n=]+=[ \t]*(?:[A-Z]\w+[([]|\[|\{\s*[}"\d&])/m;

export const godotText: Format = {
  id: 'godot-text',
  label: 'Godot',
  probe({ head }) {
    if (!/^\s*[[;\w]/.test(head)) return undefined;
    const start = firstLines(head);
    if (RESOURCE.test(start)) return 'sure';
    const isIni = /^(?:\[[^\]\r\n]+\]\s*[\r\n])?[^\r\n={[]+=/.test(start);
    return CONFIG.test(start) || (isIni && OWN_VALUE.test(start)) ? 'likely' : undefined;
  },
  open({ bytes, head }) {
    const open = () => splicedDocument(bytes, readGodot);
    return RESOURCE.test(firstLines(head)) ? open() : unlessOtherText(open);
  },
};
