// Codecs for a fixed row of fields, such as a vector.
import type { Branch } from '../../../shared/values/node.ts';
import { createBranch, cannotHold } from '../branch.ts';
import { sliceRange, getWholeRange, createReader, createResizeSplices, type Codec, type ByteRange } from './codec.ts';
import { keepingLarge } from './containers.ts';

type Field = readonly [name: string, codec: Codec];

function fieldsAt(typeName: string, fields: readonly Field[], places: readonly ByteRange[]): Branch {
  const field = (index: number) => fields[index] as Field;
  const place = (index: number) => places[index] as ByteRange;
  return createBranch({
    kind: 'object',
    typeName,
    size: fields.length,
    key: (index) => field(index)[0],
    at: keepingLarge(
      (index) => field(index)[1].read(place(index)),
      (index) => place(index).end - place(index).start,
    ),
    set(index, value) {
      const old = place(index);
      return createResizeSplices(old, { start: old.start, end: old.end, bytes: field(index)[1].write(value, old) });
    },
  });
}

/** The names that records give their fields, which no file spells. */
export const FIELD_NAMES = new Set<string>();

/** Fields in a row. One without a name is kept and not shown. */
export function createRecordCodec(typeName: string, fields: readonly Field[]): Codec {
  for (const [name] of fields) FIELD_NAMES.add(name);
  const width = fields.reduce((sum, [, codec]) => sum + (codec.width ?? NaN), 0) || undefined;
  const blanks = fields.map(([, codec]) => codec.blank);
  const blank = blanks.every((bytes) => bytes !== undefined) ? Buffer.concat(blanks) : undefined;
  const shown = (_: unknown, index: number) => fields[index]?.[0] !== '';
  function placesIn(place: ByteRange): ByteRange[] {
    const reader = createReader(place);
    return fields.map(([, codec]) => {
      const start = reader.at;
      codec.skip(reader);
      return { bytes: place.bytes, start, end: reader.at, size: place.size };
    });
  }
  return {
    width,
    blank,
    skip: (reader) => void (width ? reader.skip(width) : fields.forEach(([, codec]) => codec.skip(reader))),
    read: (place) => fieldsAt(typeName, fields.filter(shown), placesIn(place).filter(shown)),
    write(value, old = blank && getWholeRange(blank)) {
      if (!old || value.kind !== 'object' || value.size !== fields.filter(shown).length) throw cannotHold(value);
      const parts = placesIn(old).map((place, index) => {
        const [name, codec] = fields[index] as Field;
        if (name && value.indexOf(name) < 0) throw cannotHold(value);
        return name ? codec.write(value.at(value.indexOf(name)), place) : sliceRange(place);
      });
      return Buffer.concat(parts);
    },
  };
}

/** A record whose fields are alike: `tuple('Vector2', 'x y', float)`. */
export function createTupleCodec(typeName: string, names: string, codec: Codec): Codec {
  return createRecordCodec(
    typeName,
    names.split(' ').map((name) => [name, codec]),
  );
}
