// The lines of a world file. Each carries its own line end and any empty lines after it, so joining them is the file.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { OBJECT_BYTES, reserveMemory } from '../memory-budget.ts';

const NUMBER = String.raw`-?(?:(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|Infinity)|NaN`;

function vector(size: number): string {
  return String.raw`\(${Array(size).fill(` *(${NUMBER}) *`).join(',')}\)[ \t]*`;
}

const POSE = String.raw`${vector(3)}%[ \t]*${vector(4)}`;
const PLAYER = new RegExp(String.raw`^(\s*)${POSE}(?:[\r\n]\s*)?$`);
const BLOCK = new RegExp(String.raw`^([^%\r\n]+)%[ \t]*${POSE}(?:%(True|False)[ \t]*)?(?:[\r\n]\s*)?$`);

/** Where `parseFields` puts each value. Position and rotation take three and four places. */
export const FIELD = { id: 1, position: 2, rotation: 5, on: 9 };

export type Role = 'player' | 'block';
const patterns = { player: PLAYER, block: BLOCK };
const patternsWithSpans = { player: new RegExp(PLAYER, 'd'), block: new RegExp(BLOCK, 'd') };

export function parseFields(line: string, role: Role): readonly (string | undefined)[] {
  return patterns[role].exec(line) ?? [];
}

export function withField(line: string, role: Role, field: number, text: string): string {
  const spans = patternsWithSpans[role].exec(line)?.indices as RegExpIndicesArray;
  const [start, end] = spans[field] as [number, number];
  return line.slice(0, start) + text + line.slice(end);
}

export function startsLikeWorld(head: string): boolean {
  return /^\s*\([-\d\s.,eEInfityNa+]+\)\s*%\s*\(/.test(head);
}

/** The player's line, then one for each block. */
export function splitLines(text: string): string[] {
  reserveMemory(2 * text.length);
  const lines: string[] = [];
  const lineEnd = /[\r\n]\s*/g;
  lineEnd.lastIndex = text.search(/\S/);
  for (let start = 0; start < text.length;) {
    const role = lines.length === 0 ? 'player' : 'block';
    const end = lineEnd.test(text) ? lineEnd.lastIndex : text.length;
    const line = text.slice(start, end);
    if (!patterns[role].test(line)) throw badLine(text, start, role);
    reserveMemory(OBJECT_BYTES);
    lines.push(line);
    start = end;
  }
  return lines;
}

function badLine(text: string, start: number, role: Role): SlotkeeperError {
  const number = text.slice(0, start).split(/\r\n?|\n/).length;
  const shown = /.{0,80}/.exec(text.slice(start, start + 80))?.[0];
  const form = `${role === 'block' ? 'ID%' : ''}(x, y, z)%(x, y, z, w)`;
  const message =
    role === 'block'
      ? msg(
          'Line {number} of this block world is "{shown}". It should be {form}, then perhaps %True or %False, with points for decimals.',
          { number, shown, form },
        )
      : msg('Line {number} of this block world is "{shown}". It should be {form}, with points for decimals.', {
          number,
          shown,
          form,
        });
  return new SlotkeeperError('malformed', message);
}
