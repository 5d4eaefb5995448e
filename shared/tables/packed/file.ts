import { SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import {
  CHECKSUM_SIZE,
  computeChecksum,
  FORMAT_VERSION,
  HEADER_FIELDS,
  HEADER_SIZE,
  MAGIC,
  type Header,
  type PackedField,
  type Schema,
  type Struct,
} from './layout.ts';

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const CACHED_STRINGS = 4096;

/** The bytes of a packed table, whose header, schema and checksum have been checked. Nothing is decoded until asked for. */
export class PackedFile {
  readonly view: DataView;
  readonly header: Header;
  readonly schema: Schema;
  private readonly stringsAt: number;
  private readonly stringOffsetsAt: number;
  private readonly cachedIds = new Int32Array(CACHED_STRINGS).fill(-1);
  private readonly cachedStrings: string[] = Array<string>(CACHED_STRINGS).fill('');

  constructor(readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.header = readHeader(this.view);
    this.stringsAt = this.header.stringsAt;
    this.stringOffsetsAt = this.header.stringOffsetsAt;
    try {
      this.schema = JSON.parse(decoder.decode(bytes.subarray(HEADER_SIZE, this.header.rowsAt))) as Schema;
      if (this.header.fileSize !== bytes.length || !isSound(this.header, this.schema)) throw createDamagedError();
      if (!this.isChecksumValid()) throw createDamagedError();
    } catch {
      throw createDamagedError();
    }
  }

  /** True for a file that ends with its strings, and so has none. */
  private isChecksumValid(): boolean {
    const checksumAt = this.stringAt(this.header.stringCount);
    if (checksumAt === this.bytes.length) return true;
    if (checksumAt + CHECKSUM_SIZE !== this.bytes.length) return false;
    const sums = computeChecksum(this.view, checksumAt);
    return sums.every((sum, index) => sum === this.view.getInt32(checksumAt + 4 * index, true));
  }

  string(id: number): string {
    const entry = id & (CACHED_STRINGS - 1);
    if (this.cachedIds[entry] !== id) {
      if (id < 0 || id >= this.header.stringCount) throw createDamagedError();
      this.cachedStrings[entry] = decoder.decode(this.bytes.subarray(this.stringAt(id), this.stringAt(id + 1)));
      this.cachedIds[entry] = id;
    }
    return this.cachedStrings[entry]!;
  }

  /** Compares without decoding, which would cost several times the rest of a lookup. */
  stringEquals(id: number, text: string): boolean {
    const { bytes } = this;
    const end = this.stringAt(id + 1);
    let at = this.stringAt(id);
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (unit < 0x80) {
        if (bytes[at++] !== unit) return false;
        continue;
      }
      const point = text.codePointAt(index)!;
      const trailing = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      if (trailing === 3) index++;
      if (bytes[at++] !== (((0xff80 >> trailing) & 0xff) | (point >> (6 * trailing)))) return false;
      for (let shift = 6 * trailing - 6; shift >= 0; shift -= 6) {
        if (bytes[at++] !== (0x80 | ((point >> shift) & 0x3f))) return false;
      }
    }
    return at === end;
  }

  private stringAt(id: number): number {
    return this.stringsAt + this.view.getInt32(this.stringOffsetsAt + id * 4, true);
  }
}

function readHeader(view: DataView): Header {
  const size = view.byteLength;
  if (size < 4 || view.getUint32(0, true) !== MAGIC) {
    throw new SlotkeeperError(
      'not-a-table',
      msg('This is not a packed table. Make one with "slotkeeper table build".'),
    );
  }
  const version = size < 8 ? FORMAT_VERSION : view.getUint32(4, true);
  if (version > FORMAT_VERSION) {
    throw new SlotkeeperError(
      'too-new',
      msg(
        'This packed table has format version {version}, and this Slotkeeper reads up to {formatVersion}. Update Slotkeeper.',
        { version, formatVersion: FORMAT_VERSION },
      ),
    );
  }
  if (size < HEADER_SIZE || size < view.getUint32(8, true)) {
    throw new SlotkeeperError(
      'damaged',
      msg('This packed table is cut off after {size} bytes. Build or copy it again.', { size }),
    );
  }
  return Object.fromEntries(HEADER_FIELDS.map((name, at) => [name, view.getInt32(at * 4, true)])) as Header;
}

function isSound(header: Header, { key, row }: Schema): boolean {
  const keyField = row.fields.find((field) => field.name === key);
  return (
    header.version === FORMAT_VERSION &&
    isSoundStruct(row) &&
    (key === null ? header.indexBits === 0 : ['int', 'int64', 'string'].includes(keyField!.type)) &&
    header.arraysAt === header.rowsAt + header.rowCount * row.size &&
    (keyField?.type !== 'string' || header.stringCount >= header.rowCount) &&
    header.indexAt >= header.arraysAt + 4 &&
    header.stringOffsetsAt === header.indexAt + (key === null ? 0 : 4 * 2 ** header.indexBits) &&
    header.stringsAt === header.stringOffsetsAt + 4 * (header.stringCount + 1) &&
    header.stringsAt <= header.fileSize
  );
}

const SIZES: Record<PackedField['type'], number[]> = {
  int: [1, 2, 4],
  string: [1, 2, 4],
  bool: [1],
  int64: [8],
  float: [8],
  array: [4],
  records: [4],
};

/** A struct is its null bits and then its fields, with no gaps. */
function isSoundStruct({ size, fields }: Struct): boolean {
  const nullable = fields.filter((field) => field.nullBit !== undefined);
  let offset = Math.ceil(nullable.length / 8);
  for (const field of fields) {
    if (typeof field.name !== 'string' || field.offset !== offset) return false;
    if (!SIZES[field.type].includes(field.size)) return false;
    if ((field.type === 'array' || field.type === 'records') && !isSoundStruct(field.item!)) return false;
    offset += field.size;
  }
  return size > 0 && offset === size && nullable.every((field, bit) => field.nullBit === bit);
}

export function createDamagedError(): SlotkeeperError {
  return new SlotkeeperError('damaged', msg('This packed table is damaged. Build or copy it again.'));
}
