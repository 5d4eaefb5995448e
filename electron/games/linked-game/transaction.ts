import type { SlotId } from '../../../shared/model.ts';
import type { KnownSlot } from '../../engines/layout.ts';
import type { Listing } from '../../engines/listing.ts';
import { getAbsence, createAbsenceError, type Absence } from './snapshot/absent.ts';
import { slotMissing, type History, type SlotHead } from './snapshot/history.ts';
import { contentDigest, getIndexEntry } from './snapshot/record.ts';
import { listOnly } from './scan/listing.ts';
import { fileChanged, type SaveDirectory } from './scan/save-directory.ts';
import { surveyReadable } from './scan/unreadable-files.ts';
import { sha256 } from '../../filesystem/slot-file.ts';
import { listSlotPaths, surveyDirectory, type LiveSlot, type Survey } from './grouping/survey.ts';
import { listEmptyDirectories } from './write/slot-state.ts';

/** A slot that is broken or absent this soon after a write is most likely still being saved. */
const SAVING_MS = 400;

function stampOf({ part, files, emptyFolders = [] }: LiveSlot): string {
  const lines = Array.from(files.values(), ({ path, stamp }) => `${stamp} ${path}`);
  return part?.stamp ?? sha256([...lines, ...emptyFolders].join('\0'));
}

const knownOf = ({ record }: SlotHead): KnownSlot => ({
  id: record.id,
  layout: record.layout,
  paths: record.paths,
  entry: getIndexEntry(record),
});

/** An unchanged entry without a time of its own retains its version's, whatever else in its container has changed. */
function dateUnchangedSlots({ slots }: Survey, heads: readonly SlotHead[]): void {
  for (const { id, record } of heads) {
    const live = slots.get(id);
    if (!live || ![...live.files.values()].some((file) => file.isUndated)) continue;
    // An entry's stamp is its digest.
    const objects = new Map(Array.from(live.files, ([name, { stamp }]) => [name, { digest: stamp }]));
    if (stampOf(live) === record.stamp || contentDigest({ objects }) === record.content)
      live.updated ??= record.updated;
  }
}

async function surveyWith(folder: SaveDirectory, heads: Iterable<SlotHead>, more: KnownSlot[] = []) {
  const allHeads = [...heads];
  const known = [...allHeads.map(knownOf), ...more];
  const survey = await surveyReadable(folder, (readable) => surveyDirectory(readable, known));
  dateUnchangedSlots(survey, allHeads);
  return survey;
}

function selectFiles(listing: Listing, paths: Iterable<string>): Listing | undefined {
  const files = [...paths].flatMap((path) => listing.files.get(path) ?? []);
  return listing.unreadable.size > 0
    ? undefined
    : { ...listing, files: new Map(files.map((file) => [file.path, file])) };
}

/** A game's sources and its history as they are at one moment. Only the holder of the lock may change either. */
export class DirectoryTransaction {
  /** Until this time, a slot that looks half written is waited for. */
  patientUntil = 0;
  /** The files that were changed since the folder was listed. */
  readonly written = new Set<string>();

  /** Without `listing`, it lists the sources now. */
  static async begin(history: History, earlier: SaveDirectory, listing?: Listing): Promise<DirectoryTransaction> {
    const heads = await history.heads();
    const folder = listing ? earlier.withListing(listing) : await earlier.relisted();
    return new DirectoryTransaction(history, heads, await surveyWith(folder, heads.values()));
  }

  private constructor(
    readonly history: History,
    readonly heads: Map<SlotId, SlotHead>,
    public survey: Survey,
    /** Where only these slots are up to date. */
    private readonly scope?: readonly SlotId[],
  ) {}

  get folder(): SaveDirectory {
    return this.survey.folder;
  }

  get isWhole(): boolean {
    return this.scope === undefined;
  }

  /** The slots that are up to date. */
  get slots(): LiveSlot[] {
    const { slots } = this.survey;
    return this.scope ? this.scope.flatMap((id) => slots.get(id) ?? []) : [...slots.values()];
  }

  /**
   * A later transaction that looks only at these slots, their index and their newest versions. Undefined where that
   * is not enough: a name has come or gone near them, or they have no history yet. `staged` replaces the disk.
   */
  async narrowedTo(ids: readonly SlotId[], staged?: Listing): Promise<DirectoryTransaction | undefined> {
    const { history, folder, survey } = this;
    const heads = new Map(this.heads);
    const paths = new Set<string>();
    for (const id of ids) {
      const [live, known] = [survey.slots.get(id), heads.get(id)];
      const head = known && (await history.head(known.stored.id));
      if (!live || live.part || head?.id !== id) return undefined;
      heads.set(id, head);
      const own = [
        ...listSlotPaths(live),
        ...live.indexes.map(({ path }) => path),
        ...listEmptyDirectories(folder, live.layout, id, live),
      ];
      for (const path of own) paths.add(path);
    }
    const listing = staged ? selectFiles(staged, paths) : listOnly(folder.paths, folder.listing, paths);
    const found =
      listing &&
      (await surveyWith(
        folder.withListing(listing),
        ids.map((id) => heads.get(id) as SlotHead),
      ));
    if (!found) return undefined;
    const slots = new Map(survey.slots);
    for (const id of ids) {
      const [before, now] = [slots.get(id), found.slots.get(id)];
      if (!now || now.layout !== before?.layout || String(listSlotPaths(now)) !== String(listSlotPaths(before)))
        return undefined;
      slots.set(id, now);
    }
    const merged = staged ?? { ...listing, files: new Map(folder.listing.files) };
    for (const [path, file] of listing.files) merged.files.set(path, file);
    const later = { ...survey, slots, folder: folder.withListing(merged) };
    return new DirectoryTransaction(history, heads, later, ids);
  }

  /**
   * Catches up with our own writes, the files that serve several slots, the names that have come or gone, and the files
   * that `isWanted` picks. That is cheaper than a new transaction, and enough to add a slot or to remove one.
   */
  async catchUp(isWanted: (path: string) => boolean, ...known: KnownSlot[]): Promise<void> {
    const { folder, written, survey } = this;
    const isStale = (path: string) => written.has(path) || survey.shared.has(path) || isWanted(path);
    const relisted = await folder.relisted({
      reuse: (path) => (isStale(path) ? undefined : folder.listing.files.get(path)),
    });
    this.survey = await surveyWith(relisted, this.heads.values(), known);
    written.clear();
  }

  /** The slots that history has and the folder does not. */
  absences(): Absence[] {
    const absent = [...this.heads.values()].filter(({ id }) => !this.survey.slots.has(id));
    const notes = absent.length > 0 ? this.history.readHealth() : undefined;
    return notes ? absent.map((head) => getAbsence(this.survey, head, notes)) : [];
  }

  absence(id: SlotId): Absence | undefined {
    const head = this.survey.slots.has(id) ? undefined : this.heads.get(id);
    return head && getAbsence(this.survey, head, this.history.readHealth());
  }

  /** Undefined where the slot could still change without a change of its stamp. */
  provenStamp(live: LiveSlot): string | undefined {
    const isProof = live.part?.bytes || [...live.files.values()].every((file) => this.folder.isStampProof(file));
    return isProof ? stampOf(live) : undefined;
  }

  remember(live: LiveSlot, content: string): void {
    const stamp = this.provenStamp(live);
    if (stamp) this.history.compared.set(live.id, `${stamp} ${content}`);
  }

  /** Whether the newest version can be read, and has this content and the slot's entry in the index. */
  headHas({ id, entryText }: LiveSlot, content: string | undefined): boolean {
    const head = this.heads.get(id);
    if (!head || head.stored.damage || head.record.content !== content) return false;
    return entryText === undefined || sha256(entryText) === head.record.entry?.digest;
  }

  /** Tells without reading a file that the slot is as its newest version has it. False may be wrong, and true may not. */
  matchesHead(live: LiveSlot): boolean {
    const record = this.heads.get(live.id)?.record;
    if (!record || !this.headHas(live, record.content)) return false;
    const stamp = stampOf(live);
    return stamp === record.stamp || this.history.compared.get(live.id) === `${stamp} ${record.content}`;
  }

  /** It goes by when the files were listed, since on a busy computer judging them takes longer than a save does. */
  waitIfSaving(path: string, written: Iterable<{ touched: number }>): void {
    const { time } = this.folder.listing;
    if (time > this.patientUntil) return;
    for (const { touched } of written) if (Math.abs(time - touched) < SAVING_MS) throw fileChanged(path);
  }

  /** Throws with the reason why the slot is not there. */
  live(id: SlotId): LiveSlot {
    const live = this.survey.slots.get(id);
    if (live) return live;
    const absence = this.absence(id);
    if (absence)
      this.waitIfSaving(
        id,
        Array.from(this.folder.listing.folders.values(), (touched) => ({ touched })),
      );
    throw (absence && createAbsenceError(absence)) ?? slotMissing(id);
  }
}
