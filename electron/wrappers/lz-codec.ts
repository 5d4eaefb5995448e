// LZString's compression. Its npm package has no limit on what it unpacks, so a small file could exhaust memory,
// and it keeps every phrase as a string, which makes packing a large save slow.
// Stored recipes depend on the output of `packLz`, which therefore must not change.

import { MAX_BYTES, tooLarge } from '../../shared/limits.ts';

const [NEW_BYTE, NEW_UNIT, END] = [0, 1, 2];

const TURNED = new Uint8Array(256).map((_, byte) =>
  parseInt([...byte.toString(2).padStart(8, '0')].reverse().join(''), 2),
);

/** The bits in a code, which may also name the phrase that is about to be made. */
function widthFor(phrases: number): number {
  return 32 - Math.clz32(phrases);
}

/** The text so far, and whether its end was marked. Reading stops at the first code that cannot be. */
export function unpackLz(packed: Buffer, limit = MAX_BYTES): { text: string; complete: boolean } {
  // With each byte turned around, a code is a run of a little-endian number's bits.
  const turned = Buffer.alloc(packed.length + 8);
  for (let at = 0; at < packed.length; at++) turned[at] = TURNED[packed[at] as number] as number;
  const view = new DataView(turned.buffer, turned.byteOffset, turned.length);
  let bit = 0;
  const readBits = (count: number): number => {
    if (bit + count > packed.length * 8) return -1;
    const [at, skipped] = [bit >>> 3, bit & 7];
    bit += count;
    const above = skipped && (turned[at + 4] as number) << (32 - skipped);
    return ((view.getUint32(at, true) >>> skipped) | above) & ((1 << count) - 1);
  };

  // A phrase is a range of the output. The lengths are summed first, so nothing is made for an oversized text.
  // Past the first 65,536, every code takes more than two bytes.
  const most = Math.min(packed.length * 4, 65_536 + (packed.length >> 1));
  const [starts, lengths, codes] = [new Int32Array(3 + 2 * most), new Int32Array(3 + 2 * most), new Int32Array(most)];
  let [phrases, count, size, previous, code] = [3, 0, 0, 0, 0];
  for (;;) {
    code = readBits(widthFor(phrases));
    if (code < 0 || code === END || code > phrases || (code > END && size === 0)) break;
    const isNew = code === NEW_BYTE || code === NEW_UNIT;
    const unit = isNew ? readBits(code === NEW_BYTE ? 8 : 16) : 0;
    if (unit < 0) break;
    if (isNew) {
      starts[phrases] = size;
      lengths[phrases++] = 1;
    }
    if (size > 0) {
      starts[phrases] = size - previous;
      lengths[phrases++] = previous + 1;
    }
    codes[count++] = isNew ? ~unit : code;
    previous = isNew ? 1 : (lengths[code] as number);
    size += previous;
    if (size > limit) throw tooLarge();
  }

  const units = new Uint16Array(size);
  let at = 0;
  for (let index = 0; index < count; index++) {
    const phrase = codes[index] as number;
    if (phrase < 0) units[at++] = ~phrase;
    else {
      const start = starts[phrase] as number;
      const end = start + (lengths[phrase] as number);
      for (let from = start; from < end; from++) units[at++] = units[from] as number;
    }
  }
  return { text: Buffer.from(units.buffer).toString('utf16le'), complete: code === END };
}

/** The bytes of lz-string's `compress`, high byte first. Their base64 is what MV writes; `compressToBase64` is not. */
export function packLz(text: string): Buffer {
  const bytes: number[] = [];
  let bit = 0;
  const writeBits = (value: number, count: number): void => {
    for (let place = 0; place < count; place++, bit++) {
      bytes[bit >>> 3] = (bytes[bit >>> 3] ?? 0) | (((value >> place) & 1) << (7 - (bit & 7)));
    }
  };

  // The phrases form a tree, in which each adds one unit to its parent.
  const [lastUnits, firstChildren, nextSiblings] = [
    [0, 0, 0],
    [0, 0, 0],
    [0, 0, 0],
  ];
  const addPhrase = (unit: number, sibling: number): number => {
    lastUnits.push(unit);
    firstChildren.push(0);
    return nextSiblings.push(sibling) - 1;
  };
  const singles = new Map<number, number>();

  let previous = 0;
  for (let at = 0; at < text.length;) {
    const width = widthFor(lastUnits.length);
    const first = text.charCodeAt(at++);
    const known = singles.get(first);
    let phrase = known ?? addPhrase(first, 0);
    if (previous) firstChildren[previous] = addPhrase(first, firstChildren[previous] as number);
    if (known === undefined) {
      singles.set(first, phrase);
      writeBits(first < 256 ? NEW_BYTE : NEW_UNIT, width);
      writeBits(first, first < 256 ? 8 : 16);
    } else {
      for (let child = firstChildren[phrase] as number; child && at < text.length;) {
        if (lastUnits[child] !== text.charCodeAt(at)) child = nextSiblings[child] as number;
        else {
          phrase = child;
          child = firstChildren[phrase] as number;
          at++;
        }
      }
      writeBits(phrase, width);
    }
    previous = phrase;
  }
  writeBits(END, widthFor(lastUnits.length));
  writeBits(0, 16 - (bit % 16));
  return Buffer.from(bytes);
}
