// The encodings of 8-bit and 16-bit consoles. They are read where a pointer names them, and never searched for.
import { createScalarCodec, createIntegerCodec, type Order, type Scalar } from '../binary/codec.ts';

/** Two decimal digits in each byte, the highest first. A nibble above 9 reads as that many units of its position. */
function createBcdCodec(width: number): Scalar {
  const digitCount = 2 * width;
  return createScalarCodec(
    { name: `bcd${width * 8}`, input: 'integer', min: '0', max: '9'.repeat(digitCount) },
    width,
    (bytes, offset) => {
      const digitPairs = bytes.subarray(offset, offset + width);
      return String(digitPairs.reduce((value, pair) => value * 100 + (pair >> 4) * 10 + (pair & 15), 0));
    },
    (bytes, text) => bytes.write(text.padStart(digitCount, '0'), 'hex'),
  );
}

const toNumberType = (codec: Scalar, order: Order) => ({ name: codec.type.name, codec, order });

export const CARTRIDGE_NUMBER_TYPES = [
  toNumberType(createIntegerCodec('uint24', 3, false, 'LE'), 'LE'),
  toNumberType(createIntegerCodec('uint24be', 3, false, 'BE'), 'BE'),
  ...[1, 2, 3, 4].map((width) => toNumberType(createBcdCodec(width), 'BE')),
];
