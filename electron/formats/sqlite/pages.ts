// A database's pages, by https://sqlite.org/fileformat.html, with those that its write-ahead log has replaced.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg, type Text } from '../../../shared/messages/text.ts';
import { Reader } from '../binary/reader.ts';

const [LOG_HEADER, FRAME_HEADER] = [32, 24];

/** The pages of the transactions that the log holds whole. What follows the first wrong checksum is left over. */
function committedPages(log: Buffer, pageSize: number): { pages: Map<number, Buffer>; count?: number } {
  const pages = new Map<number, Buffer>();
  if (log.length < LOG_HEADER || log.readUInt32BE() >>> 1 !== 0x377f0682 >>> 1 || log.readUInt32BE(8) !== pageSize)
    return { pages };
  const words = new DataView(log.buffer, log.byteOffset, log.length);
  const little = !(log.readUInt32BE() & 1);
  let [first, second] = [0, 0];
  function add(start: number, end: number): void {
    for (let at = start; at < end; at += 8) {
      first = (first + words.getInt32(at, little) + second) | 0;
      second = (second + words.getInt32(at + 4, little) + first) | 0;
    }
  }
  const matches = (at: number) => log.readInt32BE(at) === first && log.readInt32BE(at + 4) === second;
  add(0, 24);
  if (!matches(24)) return { pages };
  let count: number | undefined;
  const pending: [number, Buffer][] = [];
  for (let at = LOG_HEADER; at + FRAME_HEADER + pageSize <= log.length; at += FRAME_HEADER + pageSize) {
    const start = at + FRAME_HEADER;
    add(at, at + 8);
    add(start, start + pageSize);
    if (log.compare(log, 16, 24, at + 8, at + 16) !== 0 || !matches(at + 16)) break;
    pending.push([log.readUInt32BE(at), log.subarray(start, start + pageSize)]);
    if (log.readUInt32BE(at + 4) === 0) continue;
    count = log.readUInt32BE(at + 4);
    for (const [number, page] of pending.splice(0)) pages.set(number, page);
  }
  return { pages, count };
}

export class Pages {
  readonly size: number;
  readonly usable: number;
  readonly encoding: number;
  readonly #count: number;
  readonly #logged?: Map<number, Buffer>;

  constructor(
    readonly bytes: Buffer,
    log?: Buffer,
  ) {
    const reader = new Reader(bytes);
    reader.skip(100);
    this.size = bytes.readUInt16BE(16) === 1 ? 65536 : bytes.readUInt16BE(16);
    this.usable = this.size - (bytes[20] as number);
    if (this.usable < 480 || this.size & (this.size - 1)) reader.wrongSize();
    const logged = log && committedPages(log, this.size);
    this.#logged = logged?.pages;
    // Old versions of SQLite left the header's count of pages as it was.
    const counted = bytes.readUInt32BE(24) === bytes.readUInt32BE(92) ? bytes.readUInt32BE(28) : 0;
    this.#count = logged?.count ?? (counted || Math.ceil(bytes.length / this.size));
    reader.at = 0;
    if (logged?.count === undefined) reader.skip(this.#count * this.size);
    this.encoding = this.get(1).readUInt32BE(56);
  }

  get(number: number): Buffer {
    const page = this.#logged?.get(number) ?? this.bytes.subarray((number - 1) * this.size, number * this.size);
    if (number >= 1 && number <= this.#count && page.length === this.size) return page;
    throw damagedPage(number, msg('it is missing'));
  }
}

export function damagedPage(number: number, cause: Text): SlotkeeperError {
  return new SlotkeeperError('damaged', msg('Page {number} of the database is broken: {cause}.', { number, cause }));
}
