// Finds where in the bytes a text may be, so that a search decodes only those values.
import type { Source } from './source.ts';

const CHUNK = 64 * 1024;
const LONGEST_PIECE = 24;
/** Longer than any match, so that none is lost between chunks. */
const OVERLAP = LONGEST_PIECE * 80;

/** Characters that the bytes may spell in another way: escapes, undecodable bytes, and the punctuation of a map's keys. */
const UNSURE = /["\\/“”{}[\]:,#\p{Cc}\p{Cs}\ufffd]/u;

/** Capitals that are not the upper case of their own lower case. */
const ODD_CAPITALS = [...'\u0130\u01c5\u01c8\u01cb\u01f2\u03f4\u1e9e\u2126\u212a\u212b'];

function hexBytes(text: string): string {
  return Buffer.from(text).toString('hex').replace(/../g, '\\x$&');
}

function spellings(char: string): string[] {
  const escaped = char.split('').map((unit) => `\\\\{1,32}u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return [hexBytes(char), escaped.join('')];
}

function charPattern(char: string): string {
  if (char < '\x80') return hexBytes(char);
  return `(?:${[...new Set([char, char.toUpperCase()])].flatMap(spellings).join('|')})`;
}

/** Matches bytes read as Latin-1. Undefined for a text with no character that is sure to be written as it is. */
function patternFor(text: string, opaque: readonly string[]): RegExp | undefined {
  const needle = text.toLowerCase();
  const piece = needle.split(UNSURE).reduce((longest, next) => (next.length > longest.length ? next : longest));
  if (!piece) return undefined;
  const odd = ODD_CAPITALS.filter((capital) => [...capital.toLowerCase()].some((char) => piece.includes(char)));
  const alternatives = [
    [...piece].slice(0, LONGEST_PIECE).map(charPattern).join(''),
    '\\\\u00[2-7]',
    ...odd.flatMap(spellings),
    ...opaque.map(hexBytes),
    ...('-infinity'.includes(piece) ? ['inf'] : []),
  ];
  return new RegExp(alternatives.join('|'), 'gi');
}

/** The first place in a range of bytes where the text may be, or -1. */
export type Finder = (from: number, to: number) => number;

export function createFinder(source: Source, text: string, opaque: readonly string[]): Finder | undefined {
  const pattern = patternFor(text, opaque);
  if (!pattern) return undefined;
  const chunks: number[][] = [];

  const placesIn = (chunk: number): number[] => {
    const start = chunk * CHUNK;
    const haystack = source.slice(start, start + CHUNK + OVERLAP).toString('latin1');
    const places: number[] = [];
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(haystack)) && match.index < CHUNK; pattern.lastIndex = match.index + 1) {
      places.push(start + match.index);
    }
    return places;
  };

  return (from, to) => {
    for (let chunk = Math.floor(from / CHUNK); chunk * CHUNK < to; chunk++) {
      const places = (chunks[chunk] ??= placesIn(chunk));
      let low = 0;
      for (let high = places.length; low < high;) {
        const middle = (low + high) >>> 1;
        if ((places[middle] as number) < from) low = middle + 1;
        else high = middle;
      }
      const place = places[low];
      if (place !== undefined) return place < to ? place : -1;
    }
    return -1;
  };
}
