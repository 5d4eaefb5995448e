import { encodeArchiveFile, getHeader, type RecordHeader } from './archive-file.ts';
import { writtenNow } from '../../../shared/saves/manifest.ts';

/** Removing a record rewrites its whole file. */
const TARGET_FILE_BYTES = 4 * 1024 * 1024;
const MAX_RECORD_COUNT = 10_000;

export interface EncodedArchiveFile {
  bytes: Buffer;
  /** The modification time to give it, in seconds. */
  written: number;
}

/** Collects records into archive files. */
export class ArchiveWriter {
  #records: RecordHeader[] = [];
  #bodies: Uint8Array[] = [];
  #byteCount = 0;

  constructor(private readonly computer: string) {}

  /** Returns a file once it is full. */
  addRecord(record: RecordHeader, body: Uint8Array): EncodedArchiveFile | undefined {
    this.#records.push(getHeader(record));
    this.#bodies.push(body);
    this.#byteCount += body.length;
    const isFull = this.#byteCount >= TARGET_FILE_BYTES || this.#records.length >= MAX_RECORD_COUNT;
    return isFull ? this.finishFile() : undefined;
  }

  /** Returns undefined if no record is pending. */
  finishFile(): EncodedArchiveFile | undefined {
    if (this.#records.length === 0) return undefined;
    const written = writtenNow();
    const bytes = encodeArchiveFile({ written, computer: this.computer, records: this.#records }, this.#bodies);
    this.#records = [];
    this.#bodies = [];
    this.#byteCount = 0;
    return { bytes, written };
  }
}
