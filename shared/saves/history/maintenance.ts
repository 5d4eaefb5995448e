import type { SlotId } from '../../model.ts';
import { FORMAT } from '../keyring.ts';
import { waitForQueue } from '../queue.ts';
import { getSlotHandle, type Context, type Slot } from '../read/slot.ts';
import type { Committed } from '../write/commit.ts';
import { enforceBudget, ensureFreeSpace } from './budget.ts';
import { FILL, isCorrupt, packBlobs, retentionInForce, COMPACTION_INTERVAL, compactAfterSave } from './compaction.ts';

/** Packing starts once the store was left alone this long, or after so many such waits in a row. */
const [IDLE, MOST_WAITS] = [3000, 20];

/** Fewer bytes than this in the blobs of earlier versions are not worth a pack. */
const WORTH_PACKING = 256 * 1024;

/** After so many rounds that other writers cut short, they are asked to hold back. */
const MOST_MISSED = 2;

/** What follows a save. The save is safe by then, and whatever stops this only leaves more history. */
export class Maintenance {
  readonly #context: Context;
  readonly #due = new Set<SlotId>();
  /** The state of each slot's packs when they last held all its versions. */
  readonly #whole = new Map<SlotId, string>();
  readonly #missed = new Map<SlotId, number>();
  readonly #signal = {
    aborted: false,
    throwIfAborted() {
      if (this.aborted) throw new Error('The store was closed.');
    },
  };
  /** Bytes that may be added before the budget is looked at again. */
  #spare = 0;
  #lastWrite = 0;
  #cancel?: () => void;
  #running?: Promise<void>;

  constructor(context: Context) {
    this.#context = context;
  }

  async afterSave(slot: Slot, { manifest, isNew, added, mended }: Committed): Promise<void> {
    const { compress } = this.#context;
    const isRound = isNew && manifest.version % COMPACTION_INTERVAL === 0;
    this.#lastWrite = Date.now();
    this.#spare -= added;
    try {
      if (isRound || mended) {
        const packed = compress && (await packBlobs(slot));
        const retention = await retentionInForce(this.#context);
        const tidying = { retention, fill: compress || mended ? FILL : 0, always: packed || mended };
        const missed = this.#missed.get(slot.id) ?? 0;
        const done = await compactAfterSave(slot, manifest.version, tidying, missed >= MOST_MISSED);
        // The count starts anew also where holding back did not help, so that it is not asked at every round.
        if (done !== undefined) this.#missed.set(slot.id, done || missed >= MOST_MISSED ? 0 : missed + 1);
      }
      if (!compress) await ensureFreeSpace(this.#context, manifest.size);
      if (compress && (isRound || this.#spare < 0))
        this.#spare = await enforceBudget(slot, await retentionInForce(this.#context));
    } catch {
      // The next round tries again.
    }
    if (!compress) this.remember(slot.id);
  }

  /** Frees the packs of a save that did not land, which may be what filled the disk. */
  async afterFailure(slot: Slot): Promise<void> {
    const retention = { ...(await retentionInForce(this.#context)), keepAll: true };
    await compactAfterSave(slot, 0, { retention, fill: 0, always: true }).catch(() => {});
  }

  retentionChanged(): void {
    this.#spare = 0;
  }

  /** Looks at the slot when the store is idle. A game that exits right after each save is packed after its next load. */
  remember(id: SlotId): void {
    if (this.#context.marker.format < FORMAT || this.#signal.aborted) return;
    this.#due.add(id);
    if (!this.#cancel) this.#wait(1);
  }

  #wait(count: number): void {
    const since = this.#lastWrite;
    this.#cancel = this.#context.platform.later(IDLE, () => {
      if (this.#lastWrite !== since && count < MOST_WAITS) return this.#wait(count + 1);
      this.#running = this.#runDue();
    });
  }

  async #runDue(): Promise<void> {
    for (const id of Array.from(this.#due)) {
      this.#due.delete(id);
      if (!this.#signal.aborted) await this.#pack(getSlotHandle(this.#context, id)).catch(() => {});
    }
    this.#cancel = undefined;
    if (this.#due.size && !this.#signal.aborted) this.#wait(1);
  }

  async #pack(slot: Slot): Promise<void> {
    const { size } = (await slot.head()).manifest ?? { size: 0 };
    const loose = (await slot.files.list('blobs')).reduce((sum, blob) => sum + blob.size, 0);
    if (slot.files.busy?.()) return;
    const stamp = await slot.objects.stamp();
    const mayMend = loose > 0 && this.#whole.get(slot.id) !== stamp;
    const current = mayMend && (await isCorrupt(slot));
    if (mayMend && !current) this.#whole.set(slot.id, stamp);
    const isDue = current || loose - size >= WORTH_PACKING;
    const packed = isDue && (await packBlobs(slot, { current, signal: this.#signal }));
    if (this.#signal.aborted) return;
    // Outside the queue, since a save must not wait for this. It interrupts the tidying instead.
    await waitForQueue(this.#context.backend.place);
    const retention = await retentionInForce(this.#context);
    if (packed) await compactAfterSave(slot, 0, { retention, fill: FILL, always: true });
    if (!this.#signal.aborted && this.#lastWrite) await enforceBudget(slot, retention);
  }

  async stop(): Promise<void> {
    this.#signal.aborted = true;
    this.#cancel?.();
    await this.#running;
  }
}
