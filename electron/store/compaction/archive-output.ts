import { join } from 'node:path';
import { ARCHIVE_FORMAT } from '../../../shared/saves/marker.ts';
import type { Context } from '../../../shared/saves/read/slot.ts';
import type { ArchiveRecord } from '../archive/archive-file.ts';
import { getArchiveDirectory, getArchivePath, getParityDirectory, getParityPath } from '../archive/directory.ts';
import { ArchiveWriter, type EncodedArchiveFile } from '../archive/writer.ts';
import { ensureDirectory, replaceFile, uniqueName } from '../../filesystem/disk.ts';
import { encodeParity } from '../parity/parity.ts';
import { getBatchBytes } from './slots.ts';

/** Adds files to `archives/`, durably and with their parity. Adding needs no session, since it harms no reader or writer. */
export class ArchiveOutput {
  writtenBytes = 0;
  recordCount = 0;
  #pendingBytes = 0;
  readonly #context: Context;
  readonly #writer: ArchiveWriter;
  readonly #maxFileBytes: number;

  constructor(context: Context) {
    this.#context = context;
    this.#maxFileBytes = getBatchBytes(context);
    this.#writer = new ArchiveWriter(context.platform.computer.id);
  }

  async #writeFile(file: EncodedArchiveFile | undefined): Promise<void> {
    if (!file) return;
    this.#pendingBytes = 0;
    const root = this.#context.backend.place;
    const scratch = join(root, 'tmp');
    const name = uniqueName();
    await this.#context.marker.beforeWrite({ format: ARCHIVE_FORMAT });
    for (const directory of [scratch, getArchiveDirectory(root), getParityDirectory(root)])
      await ensureDirectory(directory);
    await replaceFile(getArchivePath(root, name), scratch, [file.bytes], { modified: file.written });
    await replaceFile(getParityPath(root, name), scratch, [encodeParity(file.bytes)]);
    this.writtenBytes += file.bytes.length;
  }

  /** A record whose body cannot be read is left out. */
  async copyRecord(record: ArchiveRecord): Promise<void> {
    const body = await record.readBody();
    if (!body) return;
    this.recordCount++;
    await this.#writeFile(this.#writer.addRecord(record, body));
    this.#pendingBytes += body.length;
    // Pruning frees bytes by rewriting their file, so on a nearly full disk no file may outgrow the free space.
    if (this.#pendingBytes >= this.#maxFileBytes) await this.flush();
  }

  flush(): Promise<void> {
    return this.#writeFile(this.#writer.finishFile());
  }
}
