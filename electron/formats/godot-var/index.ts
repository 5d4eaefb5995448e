// What Godot's `store_var` writes: each value after its length. `var_to_bytes` gives one without.
import { getWholeRange, createReader, createResizeSplices, type ByteRange } from '../binary/codec.ts';
import { valuesInARow, type Stored } from '../binary/in-a-row.ts';
import { firstThatFits, Reader } from '../binary/reader.ts';
import { sieveBytes } from '../binary/sieve.ts';
import type { Format } from '../format.ts';
import { Variant } from './variants.ts';

const [EITHER, GODOT_3, GODOT_4] = [new Variant(undefined), new Variant(3), new Variant(4)];

/** A length that divides by four, then a header. */
function startsValue(bytes: Buffer, at: number): boolean {
  if (bytes.length - at < 8) return false;
  const [length, header] = [bytes.readInt32LE(at), bytes.readUInt32LE(at + 4)];
  return length > 0 && length % 4 === 0 && (header & 0xfff0ffff) >>> 0 <= 38;
}

/** A dictionary's header in either version, a count, and a key that is an int, a String or a StringName. */
const DICTIONARY = /^[\x12\x1b]\0\0\0[^]{3}\0[\x02\x04\x15]\0\0\0/;
const COLLECTION = /^[\x12\x13\x1b\x1c]\0[\0-\x0f]\0/;

function stored(variant: Variant, place: ByteRange): Stored {
  const reader = createReader(place);
  variant.skip(reader);
  if (reader.at !== place.end) reader.wrongSize();
  return {
    end: place.end,
    read: () => variant.read(place),
    replace: (value) =>
      createResizeSplices(place, { start: place.start, end: place.end, bytes: variant.write(value, place) }),
    blanks: () => variant.blanks(),
  };
}

function afterLength(variant: Variant, bytes: Buffer, at: number): Stored | undefined {
  if (!startsValue(bytes, at)) return undefined;
  const reader = new Reader(bytes, at);
  return stored(variant, { bytes, start: reader.skip(reader.int32()), end: reader.at, size: { at } });
}

const alone = (variant: Variant, bytes: Buffer) => stored(variant, getWholeRange(bytes));

export const godotVar: Format = {
  id: 'godot-var',
  label: 'Godot store_var',
  probe({ bytes, head }) {
    if (startsValue(bytes, 0)) return DICTIONARY.test(head.slice(4)) ? 'likely' : 'maybe';
    return COLLECTION.test(head) ? 'maybe' : undefined;
  },
  open({ bytes, head }) {
    const forms = [...(startsValue(bytes, 0) ? [afterLength] : []), ...(COLLECTION.test(head) ? [alone] : [])];
    // A type past Godot 3's last rules it out, and its complaint would mislead.
    const type = bytes[forms[0] === alone ? 0 : 4] as number;
    const variants = type < 6 ? [EITHER, GODOT_3, GODOT_4] : type > 26 ? [GODOT_4, GODOT_3] : [GODOT_3, GODOT_4];
    const content = firstThatFits(forms, (form) =>
      firstThatFits(variants, (variant) => {
        const label = variant.version && `Godot ${variant.version} store_var`;
        return valuesInARow(bytes, (source, at) => form(variant, source, at), { label, sieve: sieveBytes });
      }),
    );
    // Any file may start with 4 and 0, or 8 and 2. Only a collection vouches for a file that goes on in another way.
    const { root } = content;
    const last = root.kind !== 'leaf' && root.typeName === 'values' ? root.at(root.size - 1) : undefined;
    const goesOn = last?.kind === 'leaf' && last.type.name === 'bytes';
    return goesOn && type < 18 ? undefined : content;
  },
};
