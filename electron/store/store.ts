import { resolve } from 'node:path';
import type { CompactionResult, Computer, SlotId, VerifyReport } from '../../shared/model.ts';
import type { Archiver, BundleOptions, ExportOptions } from '../../shared/saves/exports/write.ts';
import type { BudgetOptions, BudgetResult } from '../../shared/saves/history/budget.ts';
import { ARCHIVE_FORMAT } from '../../shared/saves/marker.ts';
import { notWritten } from '../../shared/saves/errors.ts';
import { enqueueWork, waitForQueue } from '../../shared/saves/queue.ts';
import { openContext, Store as AnyStore, type StoreOptions } from '../../shared/saves/store.ts';
import type { Job, MaintenanceJob } from '../../shared/saves/types.ts';
import { DiskBackend } from './backend.ts';
import { ensureDirectories, statPath } from '../filesystem/disk.ts';
import type { RepairOptions } from './repair/repair.ts';
import { resolveRealPath } from '../filesystem/real-path.ts';
import { openArchive } from './archive/directory.ts';
import { writeStream } from './export-file.ts';
import { nodePlatform } from './platform.ts';
import { watchStore } from './watch.ts';
import type { InsertedVersion, InsertOptions } from './write/insert-versions.ts';

/** A store in a folder. */
export class Store extends AnyStore {
  #archiveAudit?: Promise<unknown>;

  static async open(root: string, options: StoreOptions & { computer?: Computer } = {}): Promise<Store> {
    const path = resolve(root);
    if (options.create) await ensureDirectories(path);
    const backend = new DiskBackend(statPath(path) ? resolveRealPath(path) : path);
    const platform = options.computer ? { ...nodePlatform, computer: options.computer } : nodePlatform;
    return new Store(await openContext(backend, platform, options));
  }

  get root(): string {
    return this.place;
  }

  /** Undefined unless the store is compacted. All other exports stay readable for a browser and for earlier releases. */
  async #loadArchiver(job: Job): Promise<Archiver | undefined> {
    await this.identity();
    if (this.context.marker.format < ARCHIVE_FORMAT) return undefined;
    return (await import('./compaction/archiver.ts')).createArchiver(this.context, job);
  }

  override async *exportStream(ids?: SlotId[], options: ExportOptions = {}): AsyncGenerator<Uint8Array> {
    const archiver = options.history ? await this.#loadArchiver(options) : undefined;
    yield* super.exportStream(ids, { ...options, archiver });
  }

  /** With `deltas` and without `since`, the bundle may have format 3, which earlier releases refuse. */
  override async *bundle(slot: SlotId, options: BundleOptions & { deltas?: boolean }): AsyncGenerator<Uint8Array> {
    const archiver = options.deltas && !options.since?.length ? await this.#loadArchiver(options) : undefined;
    yield* super.bundle(slot, { ...options, archiver });
  }

  /** Writes these slots or, without a list, everything. `readExport` reads it. */
  exportTo(file: string, slots?: SlotId[], options?: ExportOptions): Promise<void> {
    return writeStream(file, this.exportStream(slots, options));
  }

  /** Adds versions with their own times, oldest first. Returns their slot and their ids. */
  async insertVersions(versions: readonly InsertedVersion[], options: InsertOptions) {
    this.assertOpen();
    const { insertVersions } = await import('./write/insert-versions.ts');
    const { context } = this;
    try {
      return await enqueueWork(this.place, async () => {
        await context.marker.beforeWrite({ create: true });
        return insertVersions(context, versions, options).finally(() => context.backend.announce?.());
      });
    } catch (error) {
      throw notWritten(error);
    }
  }

  /** Maintenance runs outside the queue of writes, so that no save waits for it. A game that only saves never loads it. */
  async #maintain<Result>(work: () => Promise<Result>): Promise<Result> {
    this.assertOpen();
    await waitForQueue(this.place);
    try {
      await this.context.marker.refresh();
      return await work();
    } catch (error) {
      throw notWritten(error);
    }
  }

  /** Prunes, stores versions as deltas and adds parity. */
  compact(
    { isIdle = false, ...job }: MaintenanceJob = {},
    fitBudget: () => Promise<unknown> = () => this.fitBudget(),
  ): Promise<CompactionResult> {
    return this.#maintain(async () => {
      const { compactStore } = await import('./compaction/compact.ts');
      return compactStore(this.context, { ...job, isThorough: !isIdle }, fitBudget);
    });
  }

  /** Adds parity to the files that have none, without compacting them. */
  addParity(job: Job = {}): Promise<void> {
    return this.#maintain(async () =>
      (await import('./repair/scrub.ts')).protectFiles(this.context, { ...job, isThorough: false }),
    );
  }

  /** Under a limit or at the user's request, pruned versions leave the archive at once. Otherwise `compact` sees to it. */
  override async fitBudget(options: BudgetOptions = {}): Promise<BudgetResult> {
    const compactHistory = async () => (await import('./compaction/compact.ts')).compactBeforePruning(this.context);
    const result = await super.fitBudget({ compactHistory, ...options });
    const isUrgent = options.milestones || options.maxBytes !== undefined;
    if (isUrgent && this.context.marker.format >= ARCHIVE_FORMAT) {
      await (await import('./compaction/archive-objects.ts')).reclaimArchiveSpace(this.context);
    }
    return result;
  }

  /** Reads every file, and repairs what parity or `findObject` can give back. Returns how many repairs it made. */
  repair(options: RepairOptions = {}): Promise<number> {
    return this.#maintain(async () => (await import('./repair/repair.ts')).repairStore(this.context, options));
  }

  /** All slots share the archive, so it is read only for the first. */
  override async repairFromBundles(...args: Parameters<AnyStore['repairFromBundles']>) {
    await (this.#archiveAudit ??= openArchive(this.root, { distrust: true }));
    return super.repairFromBundles(...args);
  }

  /** Also reports damage that parity still makes up for. */
  override async verify(job: Job = {}): Promise<VerifyReport> {
    const findSlotErrors = async () => (await import('./repair/scrub.ts')).findFileErrors(this.context, job);
    const fileProblems = await this.#maintain(findSlotErrors);
    const report = await super.verify(job);
    return { ...report, problems: [...report.problems, ...fileProblems] };
  }

  /** Calls back, coalesced, when any program changes the store. Returns the way to stop. */
  watch(onChange: () => void, onError: (error: unknown) => void): () => void {
    return watchStore(new DiskBackend(this.root), onChange, onError);
  }
}
