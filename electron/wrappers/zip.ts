// A zip's members, and the zip with one of them replaced. Libraries write a whole new archive, which would lose the
// other members' bytes, times and extra fields.
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';
import { withLocation, SlotkeeperError } from '../../shared/errors.ts';
import { MAX_BYTES, tooLarge } from '../../shared/limits.ts';
import { msg } from '../../shared/messages/text.ts';
import { badCompression, decompressStream } from './deflate.ts';

const SIGNATURE = {
  local: 0x04034b50,
  central: 0x02014b50,
  end64: 0x06064b50,
  locator: 0x07064b50,
  end: Buffer.from('PK\x05\x06'),
};
const SIZE = { local: 30, central: 46, end: 22, locator: 20, end64: 56 };
/** Where the fields that both headers share start: flags, method, time, CRC, stored size, size. */
const SHARED = { local: 6, central: 8 };
const FLAG = { encrypted: 1, sizesFollow: 8 };
const [STORED, DEFLATED] = [0, 8];
const [ZIP64_BLOCK, ALL_ONES] = [1, 0xffffffff];

export interface ZipMember {
  name: string;
  content: Buffer;
}

/** A size or an offset, where the zip has it: in 32 bits, or for ZIP64 in 64 bits elsewhere. */
interface Field {
  at: number;
  isWide: boolean;
  value: number;
}

interface Entry {
  name: string;
  /** The offsets of its header in the directory, and of its data. */
  central: number;
  data: number;
  method: number;
  size: Field;
  storedSize: Field;
  /** The offset of its own header. */
  local: Field;
}

export function isZip(bytes: Buffer): boolean {
  return bytes.length >= 4 && bytes.readUInt32LE() === SIGNATURE.local;
}

function damaged(at: number): SlotkeeperError {
  return new SlotkeeperError('damaged', msg('The zip is cut short or damaged at byte {at}.', { at }));
}

function unsupported(): SlotkeeperError {
  return new SlotkeeperError(
    'unknown-format',
    msg('This zip has a password, or is compressed in a way that Slotkeeper cannot read.'),
  );
}

function fieldAt(zip: Buffer, at: number, isWide = false): Field {
  if (at + (isWide ? 8 : 4) > zip.length) throw damaged(zip.length);
  return { at, isWide, value: isWide ? Number(zip.readBigUInt64LE(at)) : zip.readUInt32LE(at) };
}

/** A header's fields. Those that are all ones stand, in this order, in the ZIP64 block of the extra field at `extra`. */
function fieldsAt<const Places extends number[]>(zip: Buffer, places: Places, extra: number, length: number) {
  const end = Math.min(extra + length, zip.length);
  while (extra + 4 <= end && zip.readUInt16LE(extra) !== ZIP64_BLOCK) extra += 4 + zip.readUInt16LE(extra + 2);
  let wide = extra + 4;
  return places.map((at) => {
    if (zip.readUInt32LE(at) !== ALL_ONES) return fieldAt(zip, at);
    if ((wide += 8) > end) throw damaged(at);
    return fieldAt(zip, wide - 8, true);
  }) as { [Index in keyof Places]: Field };
}

/** Where the directory starts and ends, and the fields after it that hold an offset. */
function readEnd(zip: Buffer): { start: number; end: number; offsets: Field[] } {
  const last = zip.length < SIZE.end ? -1 : zip.lastIndexOf(SIGNATURE.end, zip.length - SIZE.end);
  if (last < 0) throw damaged(zip.length);
  let [end, size, start] = [last, fieldAt(zip, last + 12), fieldAt(zip, last + 16)];
  const offsets = start.value === ALL_ONES ? [] : [start];
  const locator = last - SIZE.locator;
  if (locator >= 0 && zip.readUInt32LE(locator) === SIGNATURE.locator) {
    const record = fieldAt(zip, locator + 8, true);
    end = record.value;
    if (end + SIZE.end64 > locator || zip.readUInt32LE(end) !== SIGNATURE.end64) throw damaged(locator);
    [size, start] = [fieldAt(zip, end + 40, true), fieldAt(zip, end + 48, true)];
    offsets.push(record, start);
  }
  // A zip that is cut short may end in the directory of a zip that it holds.
  if (start.value + size.value !== end) throw damaged(end);
  return { start: start.value, end, offsets };
}

function readDirectory(zip: Buffer): { entries: Entry[]; start: number; offsets: Field[] } {
  const { start, end, offsets } = readEnd(zip);
  const entries: Entry[] = [];
  for (let central = start; central < end;) {
    if (central + SIZE.central > end || zip.readUInt32LE(central) !== SIGNATURE.central) throw damaged(central);
    const short = (offset: number) => zip.readUInt16LE(central + offset);
    const [method, extra] = [short(10), central + SIZE.central + short(28)];
    if (short(8) & FLAG.encrypted || (method !== STORED && method !== DEFLATED)) throw unsupported();
    const [size, storedSize, local] = fieldsAt(zip, [central + 24, central + 20, central + 42], extra, short(30));
    const own = local.value;
    if (own + SIZE.local > start || zip.readUInt32LE(own) !== SIGNATURE.local) throw damaged(central);
    const data = own + SIZE.local + zip.readUInt16LE(own + 26) + zip.readUInt16LE(own + 28);
    const name = zip.toString('utf8', central + SIZE.central, extra);
    entries.push({ name, central, data, method, size, storedSize, local });
    central = extra + short(30) + short(32);
  }
  let next = start;
  for (const { local, data, storedSize } of entries.toSorted((a, b) => b.local.value - a.local.value)) {
    if (data + storedSize.value > next) throw damaged(local.value);
    next = local.value;
  }
  return { entries, start, offsets };
}

/** Every file of the zip, checked against its CRC. Together they may hold `limit` bytes. */
export function readZip(zip: Buffer, limit = MAX_BYTES): ZipMember[] {
  const files = readDirectory(zip).entries.filter(({ name }) => !name.endsWith('/'));
  if (files.reduce((sum, { size }) => sum + size.value, 0) > limit) throw tooLarge();
  return files.map(({ name, central, data, method, storedSize }) => {
    try {
      const stored = zip.subarray(data, data + storedSize.value);
      const content = method === STORED ? stored : decompressStream(inflateRawSync, stored, limit).content;
      if (crc32(content) !== zip.readUInt32LE(central + 16)) throw badCompression('CRC');
      limit -= content.length;
      return { name, content };
    } catch (error) {
      throw withLocation(name, error);
    }
  });
}

/** The zip with other content in the member of this name, which it must have. */
export function withMember(zip: Buffer, name: string, content: Uint8Array): Buffer {
  const { entries, start, offsets } = readDirectory(zip);
  const { central, local, data, method, size, storedSize } = entries.find((entry) => entry.name === name) as Entry;
  const later = entries.map((entry) => entry.local).filter(({ value }) => value > local.value);
  const next = later.reduce((first, { value }) => Math.min(first, value), start);
  const stored = method === STORED ? content : deflateRawSync(content);
  const edited = Buffer.concat([zip.subarray(0, data), stored, zip.subarray(next)]);
  const growth = edited.length - zip.length;
  const moved = (at: number) => (at < next ? at : at + growth);
  const write = ({ at, isWide }: Field, value: number) =>
    isWide ? edited.writeBigUInt64LE(BigInt(value), moved(at)) : edited.writeUInt32LE(value, moved(at));
  for (const at of [local.value + SHARED.local, moved(central) + SHARED.central]) {
    edited.writeUInt16LE(edited.readUInt16LE(at) & ~FLAG.sizesFollow, at);
    edited.writeUInt32LE(crc32(content), at + 8);
  }
  const extraLength = zip.readUInt16LE(local.value + 28);
  const own = fieldsAt(zip, [local.value + 22, local.value + 18], data - extraLength, extraLength);
  for (const field of [size, own[0]]) write(field, content.length);
  for (const field of [storedSize, own[1]]) write(field, stored.length);
  for (const field of [...later, ...offsets]) write(field, field.value + growth);
  return edited;
}
