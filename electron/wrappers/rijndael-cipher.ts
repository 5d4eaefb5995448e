// Rijndael-CBC with a 256-bit key and 256-bit blocks. Node.js has only AES, whose blocks have 128 bits.

export const BLOCK_BYTES = 32;
const ROUND_COUNT = 14;
const ROW_SHIFTS = [0, 1, 3, 4];

function multiply(a: number, b: number): number {
  let product = 0;
  for (; b > 0; b >>= 1, a = (a << 1) ^ (a & 0x80 ? 0x11b : 0)) if (b & 1) product ^= a;
  return product;
}

const createTable = (getEntry: (byte: number) => number) =>
  Uint8Array.from({ length: 256 }, (_, byte) => getEntry(byte));

/** The multiplicative inverse in GF(2^8), followed by the affine transformation. */
function createSBox(): Uint8Array {
  const powers = [1];
  while (powers.length < 255) powers.push(multiply(powers.at(-1)!, 3));
  return createTable((byte) => {
    const inverse = byte === 0 ? 0 : powers[(255 - powers.indexOf(byte)) % 255]!;
    const shifted = inverse ^ (inverse << 1) ^ (inverse << 2) ^ (inverse << 3) ^ (inverse << 4);
    return (shifted ^ (shifted >> 8) ^ 0x63) & 0xff;
  });
}

const S_BOX = createSBox();
const INVERSE_S_BOX = createTable((byte) => S_BOX.indexOf(byte));
const createProductTables = (factors: number[]) =>
  factors.map((factor) => createTable((byte) => multiply(byte, factor)));
const MIX_TABLES = createProductTables([2, 3, 1, 1]);
const INVERSE_MIX_TABLES = createProductTables([14, 11, 13, 9]);
/** For each index of the column-major state, the index that ShiftRows moves there. */
const SHIFT_SOURCES = Array.from(
  { length: BLOCK_BYTES },
  (_, index) => (index + 4 * ROW_SHIFTS[index % 4]!) % BLOCK_BYTES,
);

function expandKey(key: Uint8Array): Uint8Array {
  const schedule = new Uint8Array(BLOCK_BYTES * (ROUND_COUNT + 1));
  schedule.set(key);
  for (let offset = key.length; offset < schedule.length; offset += 4) {
    const isRoundStart = offset % BLOCK_BYTES === 0;
    for (let row = 0; row < 4; row++) {
      let byte = schedule[offset - 4 + ((row + Number(isRoundStart)) % 4)]!;
      if (offset % 16 === 0) byte = S_BOX[byte]!;
      if (isRoundStart && row === 0) byte ^= multiply(1, 1 << (offset / BLOCK_BYTES - 1));
      schedule[offset + row] = schedule[offset + row - key.length]! ^ byte;
    }
  }
  return schedule;
}

function xorBlock(state: Uint8Array, source: Uint8Array, offset: number): void {
  for (let index = 0; index < BLOCK_BYTES; index++) state[index]! ^= source[offset + index]!;
}

function mixColumns(source: Uint8Array, target: Uint8Array, tables: Uint8Array[]): void {
  for (let index = 0; index < BLOCK_BYTES; index++) {
    let sum = 0;
    for (let step = 0; step < 4; step++) sum ^= tables[step]![source[(index & ~3) + ((index + step) & 3)]!]!;
    target[index] = sum;
  }
}

/** Pads `plaintext` with zeros to whole blocks. */
export function encryptRijndael(plaintext: Uint8Array, key: Uint8Array, iv: Uint8Array): Buffer {
  const schedule = expandKey(key);
  const output = Buffer.concat([plaintext], Math.ceil(plaintext.length / BLOCK_BYTES) * BLOCK_BYTES);
  const [state, scratch] = [Uint8Array.from(iv), new Uint8Array(BLOCK_BYTES)];
  for (let offset = 0; offset < output.length; offset += BLOCK_BYTES) {
    xorBlock(state, output, offset);
    xorBlock(state, schedule, 0);
    for (let round = 1; round <= ROUND_COUNT; round++) {
      for (let index = 0; index < BLOCK_BYTES; index++) scratch[index] = S_BOX[state[SHIFT_SOURCES[index]!]!]!;
      if (round < ROUND_COUNT) mixColumns(scratch, state, MIX_TABLES);
      else state.set(scratch);
      xorBlock(state, schedule, round * BLOCK_BYTES);
    }
    output.set(state, offset);
  }
  return output;
}

/** `ciphertext` consists of whole blocks. The result includes the padding. */
export function decryptRijndael(ciphertext: Uint8Array, key: Uint8Array, iv: Uint8Array): Buffer {
  const schedule = expandKey(key);
  const output = Buffer.from(ciphertext);
  const scratch = new Uint8Array(BLOCK_BYTES);
  for (let offset = 0; offset < output.length; offset += BLOCK_BYTES) {
    const state = output.subarray(offset, offset + BLOCK_BYTES);
    for (let round = ROUND_COUNT; round >= 1; round--) {
      xorBlock(state, schedule, round * BLOCK_BYTES);
      if (round < ROUND_COUNT) mixColumns(state, scratch, INVERSE_MIX_TABLES);
      else scratch.set(state);
      for (let index = 0; index < BLOCK_BYTES; index++) state[SHIFT_SOURCES[index]!] = INVERSE_S_BOX[scratch[index]!]!;
    }
    xorBlock(state, schedule, 0);
    if (offset === 0) xorBlock(state, iv, 0);
    else xorBlock(state, ciphertext, offset - BLOCK_BYTES);
  }
  return output;
}
