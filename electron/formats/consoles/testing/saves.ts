// Made-up saves of consoles, laid out as the real ones are.
import { deflateSync } from 'node:zlib';
import { parseSerial, replacePs1Saves } from '../ps1-card.ts';

/** An MCS file of `blockCount` blocks, with a red icon. */
export function createPs1Save(saveName, title, { blockCount = 1, fill = 0 } = {}) {
  const frame = Buffer.alloc(128);
  frame.writeUInt32LE(0x51);
  frame.writeUInt32LE(blockCount * 8192, 4);
  frame.writeUInt16LE(0xffff, 8);
  frame.write(saveName, 10, 'latin1');
  frame[127] = frame.reduce((checksum, byte) => checksum ^ byte, 0);
  const data = Buffer.alloc(blockCount * 8192, fill).fill(0, 0, 256);
  data.write(`SC\x11${String.fromCharCode(blockCount)}${title}`, 'latin1');
  data.writeUInt16LE(0x801f, 0x60);
  return { name: `${saveName}.mcs`, bytes: Buffer.concat([frame, data]) };
}

/** At most one save for each title. */
export function createPs1Card(...saves) {
  return saves.reduce((card, save) => replacePs1Saves(card, parseSerial(save.name), [save]), undefined);
}

export function createParamSfo(values) {
  const entries = Object.entries(values).map(([key, value]) => [Buffer.from(`${key}\0`), Buffer.from(`${value}\0`)]);
  const [keys, texts] = [0, 1].map((side) => Buffer.concat(entries.map((entry) => entry[side])));
  const header = Buffer.alloc(20 + 16 * entries.length);
  header.write('\0PSF\x01\x01');
  header.writeUInt32LE(header.length, 8);
  header.writeUInt32LE(header.length + keys.length, 12);
  header.writeUInt32LE(entries.length, 16);
  let [keyOffset, valueOffset] = [0, 0];
  for (const [index, [key, value]] of entries.entries()) {
    const entry = header.subarray(20 + 16 * index);
    entry.writeUInt16LE(keyOffset);
    entry.writeUInt16LE(0x0204, 2);
    entry.writeUInt32LE(value.length, 4);
    entry.writeUInt32LE(value.length, 8);
    entry.writeUInt32LE(valueOffset, 12);
    keyOffset += key.length;
    valueOffset += value.length;
  }
  return Buffer.concat([header, keys, texts]);
}

export function createIconSys(title) {
  const bytes = Buffer.alloc(964);
  bytes.write('PS2D');
  bytes.writeUInt16LE(title.length, 6);
  bytes.write(title, 0xc0);
  return bytes;
}

/** One block, with a white banner. */
export function createGci(gameCode, title, description = 'File 1') {
  const bytes = Buffer.alloc(0x40 + 8192);
  bytes.write(`${gameCode}01\xff\x02`, 'latin1');
  bytes.writeUInt32BE(64, 0x2c);
  bytes.writeUInt16BE(1, 0x38);
  bytes.write(title, 0x40);
  bytes.write(description, 0x60);
  return bytes.fill(0xff, 0x80, 0x80 + 96 * 32 * 2);
}

export function createWiiBanner(title) {
  const bytes = Buffer.alloc(0xa0 + 192 * 64 * 2).fill(0xff, 0xa0);
  bytes.write('WIBN');
  Buffer.from(title, 'utf16le').swap16().copy(bytes, 0x20);
  return bytes;
}

/** With a screenshot of 2×2 pixels. */
export function createDuckStationState(title) {
  const screenshot = deflateSync(Buffer.alloc(16, 200));
  const header = Buffer.alloc(216);
  header.write('DUCC');
  header.writeUInt32LE(82, 4);
  header.write(title, 8);
  for (const [index, value] of [1, 2, 2, screenshot.length, 216].entries())
    header.writeUInt32LE(value, 180 + 4 * index);
  return Buffer.concat([header, screenshot]);
}

export function createSwitchExtraData(titleId) {
  const bytes = Buffer.alloc(512);
  bytes.writeBigUInt64LE(BigInt(`0x${titleId}`));
  bytes[8] = bytes[0x20] = 1;
  return bytes;
}
