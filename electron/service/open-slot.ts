import { randomUUID } from 'node:crypto';
import { setImmediate as breathe } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { hasCode, toProblem, type Problem } from '../../shared/errors.ts';
import type { SlotState } from '../../shared/ipc/editor.ts';
import type { Side } from '../../shared/ipc/history.ts';
import type { SlotId } from '../../shared/model.ts';
import type { Edit, Path } from '../../shared/values/node.ts';
import { invertEdit, type AppliedEdit } from '../games/editing/applied-edit.ts';
import type { Choices, OpenConflict } from '../games/editing/carry-edits.ts';
import { getWorldMap } from '../engines/views.ts';
import { Draft } from '../games/editing/draft.ts';
import type { Game, Job } from '../games/game.ts';
import { readDocument, type SlotDocument } from '../games/editing/slot-document.ts';
import { carryLateEdits } from './late-edits.ts';
import { getEditMarks, type Marks } from './marks.ts';
import { carryPath, Outline } from './outline.ts';
import { showConflict } from '../games/names/view-model.ts';

/** A slot opens with about a screenful of its values showing. */
const FIRST_ROWS = 40;

/** A slot that the window shows, or that waits in the background with unsaved edits. */
export class OpenSlot {
  readonly outline = new Outline();
  /** An edit must not slip in between a save's write and its read. */
  readonly #inTurn = pLimit(1);
  readonly #versions = new LRUCache<string, SlotDocument>({ max: 2 });
  /** What showed of the versions that the draft has just left, as the window's rows may still be of those. */
  readonly #left = new LRUCache<number, SlotDocument>({ max: 2, ttl: 60_000, ttlAutopurge: true });
  readonly #seenObjects = new Set<string>();
  #draft?: Draft;
  /** The draft as it was when its game was opened again, until the window has been given a newer state. */
  #shown?: Pick<Draft, 'base' | 'document'>;
  #revision = randomUUID();
  #marks?: Marks;
  /** The gesture of the last step, and the document after that step. */
  #lastGesture?: { id?: string; document: WeakRef<SlotDocument> };
  #conflicts: OpenConflict[] = [];
  #stranded?: Problem;

  constructor(
    public game: Game,
    readonly slot: SlotId,
  ) {}

  /** After a new password or shift the same files read differently, and a remade store uses the same numbers. */
  useGame(game: Game): void {
    if (game === this.game) return;
    this.game = game;
    this.#versions.clear();
    this.#left.clear();
    this.#seenObjects.clear();
    this.#shown ??= this.#draft && { base: this.#draft.base, document: this.#draft.document };
    if (this.#draft?.undoable) this.#draft.game = game;
    else this.#draft = undefined;
  }

  /** Opens the draft on first use, so that the history of a damaged slot can be read without it. */
  withDraft<Result>(work: (draft: Draft) => Result | Promise<Result>, job?: Job): Promise<Result> {
    return this.#inTurn(async () => {
      if (!this.#draft) {
        this.#draft = await this.#read(job);
        this.touch();
        this.#expandNewObjects(this.#draft.document);
      }
      const draft = this.#draft;
      const { base, document } = draft;
      try {
        return await work(draft);
      } finally {
        if (draft.base.version !== base.version) {
          this.#left.set(base.version, document);
          this.outline.carry(document.root, draft.document.root);
        }
      }
    });
  }

  async #read({ signal, onProgress }: Job = {}): Promise<Draft> {
    // Parsing follows, in one piece, and gets the second half of the bar.
    const halved: Job['onProgress'] = ({ done, total }) => onProgress?.({ done, total: 2 * total });
    const draft = await Draft.open(this.game, this.slot, undefined, { signal, onProgress: halved });
    // A cancellation that came during the checksum is still waiting to be heard.
    await breathe(undefined, { signal });
    return draft;
  }

  #expandNewObjects({ root }: SlotDocument): void {
    const names = Array.from({ length: root.size }, (_, index) => root.keyAt(index));
    if (names.some((name) => this.#seenObjects.has(name))) return;
    for (const name of names) this.#seenObjects.add(name);
    if (names.length === 1) this.outline.expand(names);
    // A world's files show one at a time, so there is no call to parse them now.
    else if (this.game.kind === 'store' || names.length <= 8) this.outline.expandBelow(root, [], FIRST_ROWS, 1);
  }

  hasUnsavedEdits(): Promise<boolean> {
    return this.#inTurn(() => Boolean(this.#draft?.undoable));
  }

  /** A version or, without one, the slot with its unsaved edits. */
  view(version: number | undefined): Promise<SlotDocument> {
    return this.side(version === undefined ? 'unsaved' : { slot: this.slot, version });
  }

  async side(side: Side): Promise<SlotDocument> {
    if (side === 'unsaved') return this.withDraft((draft) => draft.document);
    const draft = side.slot === this.slot && this.#draft?.base !== this.#shown?.base ? this.#draft : undefined;
    if (side.version === draft?.base.version) return draft.original;
    // A linked slot's version 0 is whatever is on disk now.
    if (side.version === 0) return readDocument(this.game, side.slot);
    const key = `${side.version} ${side.slot}`;
    const document = this.#versions.get(key) ?? (await readDocument(this.game, side.slot, side.version));
    this.#versions.set(key, document);
    if (!this.#draft) this.#expandNewObjects(document);
    return document;
  }

  findRow(base: number, path: Path): Promise<{ path: Path; index: number } | null> {
    return this.withDraft(({ document: { root } }) => {
      const seen = this.#left.get(base);
      const now = seen && carryPath(path, seen.root, root);
      return now ? { path: now, index: this.outline.rowOf(root, now) } : null;
    });
  }

  get conflicts(): readonly OpenConflict[] {
    return this.#conflicts;
  }

  get marks(): Marks {
    return (this.#marks ??= getEditMarks(this.#draft?.edits ?? []));
  }

  /** Tells the window that its rows are out of date. */
  touch(): SlotState | null {
    this.#revision = randomUUID();
    this.#marks = undefined;
    return this.#draft ? this.#state(this.#draft) : null;
  }

  #state({ base, document, undoable, redoable }: Draft): SlotState {
    return {
      version: base.version,
      revision: this.#revision,
      undoable,
      redoable,
      objects: document.root.size,
      flexible: document.root.flexible,
      hasMap: getWorldMap(document) !== undefined,
      conflicts: undoable ? this.#conflicts.map(showConflict) : [],
      stranded: this.#stranded,
      cautions: undoable ? document.cautions() : [],
    };
  }

  #tell(draft: Draft): SlotState {
    if (draft.base !== this.#shown?.base) this.#shown = undefined;
    return this.touch() as SlotState;
  }

  #change(work: (draft: Draft) => AppliedEdit[] | Promise<AppliedEdit[]>): Promise<SlotState> {
    return this.withDraft(async (draft) => {
      for (const applied of await work(draft)) this.outline.follow(applied);
      return this.#tell(draft);
    });
  }

  /** Applies the edits that `make` gives as one step. `base` is the version that the user saw. */
  edit(make: (document: SlotDocument) => Edit[], base?: number): Promise<SlotState> {
    return this.#change((draft) => {
      const remade = this.#shown && this.#shown.base.id !== draft.base.id ? this.#shown.document : undefined;
      const current = base === undefined || (base === draft.base.version && !remade);
      const edits = current
        ? make(draft.document)
        : carryLateEdits(make, remade ?? this.#left.get(base), draft.document);
      return edits.length ? draft.apply(...edits) : [];
    });
  }

  /** Like `edit`, but first takes back the last step if the same `gesture` made it. */
  editInGesture(gesture: string | undefined, make: (document: SlotDocument) => Edit[]): Promise<SlotState> {
    return this.#change((draft) => {
      const last = this.#lastGesture;
      const continues = gesture !== undefined && last?.id === gesture && last.document.deref() === draft.document;
      const undone = continues ? draft.undo().map(invertEdit).reverse() : [];
      let edits: Edit[];
      try {
        edits = make(draft.document);
      } catch (error) {
        if (!continues) throw error;
        draft.redo();
        last.document = new WeakRef(draft.document);
        throw error;
      }
      const applied = continues || edits.length > 0 ? draft.apply(...edits) : [];
      this.#lastGesture = edits.length > 0 ? { id: gesture, document: new WeakRef(draft.document) } : undefined;
      return [...undone, ...applied];
    });
  }

  async undo(): Promise<SlotState> {
    const state = await this.#change((draft) => draft.undo().map(invertEdit).reverse());
    // The edit may have been all that held the slot back from the game's newer save.
    return this.#conflicts.length ? this.follow() : state;
  }

  redo(steps = 1): Promise<SlotState> {
    return this.#change((draft) => Array.from({ length: Math.min(steps, draft.redoable) }, () => draft.redo()).flat());
  }

  async discard(): Promise<SlotState> {
    await this.#change((draft) => {
      const undone = draft.edits.map(invertEdit).reverse();
      draft.discard();
      return undone;
    });
    return this.follow();
  }

  /** Moves to the slot's current version, with the unsaved edits where they do not conflict. */
  follow(job?: Job): Promise<SlotState> {
    const fresh = !this.#draft;
    return this.withDraft(async (draft) => {
      const { base } = draft;
      try {
        this.#conflicts = fresh ? [] : await draft.follow();
        this.#stranded = undefined;
      } catch (error) {
        this.#stranded = toProblem(error);
      }
      if (draft.base === base && !this.#shown) return this.#state(draft);
      this.#expandNewObjects(draft.document);
      return this.#tell(draft);
    }, job);
  }

  save(choices: Choices): Promise<SlotState> {
    return this.#change(async (draft) => {
      try {
        this.#conflicts = (await draft.save(choices)).conflicts ?? [];
      } catch (error) {
        if (hasCode(error, 'slot-missing', 'damaged')) this.#stranded = toProblem(error);
        throw error;
      }
      return [];
    });
  }

  saveAsNew(name: string): Promise<SlotId> {
    return this.withDraft(async (draft) => {
      const slot = await draft.saveAsNew(name);
      this.touch();
      return slot;
    });
  }
}
