import { hasCode, SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { SlotId } from '../../../shared/model.ts';
import type { Edit } from '../../../shared/values/node.ts';
import { describeEdit, type AppliedEdit } from './applied-edit.ts';
import { carryEdits, type Choices, type OpenConflict } from './carry-edits.ts';
import type { Game, Job, SlotContent } from '../game.ts';
import { SlotDocument } from './slot-document.ts';

/** What one Undo takes back. */
interface Step {
  edits: AppliedEdit[];
  /** Weak, because each may be a copy of a huge save. A lost one is rebuilt from the edits. */
  after?: WeakRef<SlotDocument>;
}

export type SaveResult = { version: number; conflicts?: undefined } | { conflicts: OpenConflict[] };

/** A game that autosaves may get in between reading and writing, but not every time. */
const SAVE_ATTEMPTS = 25;

function applyAll(document: SlotDocument, edits: readonly Edit[]): { document: SlotDocument; step: Step } {
  const applied: AppliedEdit[] = [];
  for (const edit of edits) {
    applied.push(describeEdit(document, edit));
    document = document.apply(edit);
  }
  return { document, step: { edits: applied, after: new WeakRef(document) } };
}

/** Unsaved edits to one slot, on top of the version that they were made on. */
export class Draft {
  #base: SlotContent;
  #original: SlotDocument;
  #document: SlotDocument;
  #steps: Step[] = [];
  #undone: Step[] = [];

  static async open(game: Game, slot: SlotId, version?: number, job?: Job): Promise<Draft> {
    return new Draft(game, slot, await game.read(slot, version, job));
  }

  private constructor(
    public game: Game,
    readonly slot: SlotId,
    base: SlotContent,
  ) {
    this.#base = base;
    this.#original = this.#document = new SlotDocument(base.objects, game.native?.newObject);
  }

  get base(): SlotContent {
    return this.#base;
  }

  /** The slot with the edits applied. */
  get document(): SlotDocument {
    return this.#document;
  }

  /** The slot without them. */
  get original(): SlotDocument {
    return this.#original;
  }

  get edits(): AppliedEdit[] {
    return this.#steps.flatMap((step) => step.edits);
  }

  get undoable(): number {
    return this.#steps.length;
  }

  get redoable(): number {
    return this.#undone.length;
  }

  /** Applies all of the edits, as one step to undo, or none. */
  apply(...edits: Edit[]): AppliedEdit[] {
    const applied = this.#push(edits);
    this.#undone = [];
    return applied;
  }

  #push(edits: Edit[]): AppliedEdit[] {
    const { document, step } = applyAll(this.#document, edits);
    this.#document = document;
    if (edits.length) this.#steps.push(step);
    return step.edits;
  }

  /** Returns the edits that it took back. */
  undo(): AppliedEdit[] {
    const step = this.#steps.pop();
    if (!step) return [];
    this.#undone.push(step);
    const kept = this.#steps.findLastIndex(({ after }) => after?.deref());
    this.#document = this.#steps[kept]?.after?.deref() ?? this.#original;
    for (const { edits } of this.#steps.splice(kept + 1)) this.#push(edits.map(({ edit }) => edit));
    return step.edits;
  }

  redo(): AppliedEdit[] {
    return this.#push(this.#undone.pop()?.edits.map(({ edit }) => edit) ?? []);
  }

  /** Undoes every edit. */
  discard(): void {
    this.#undone = this.#steps.reverse();
    this.#steps = [];
    this.#document = this.#original;
  }

  /** `base`, in which the objects that did not change stay parsed. */
  #reusing(base: SlotContent): SlotContent {
    const objects = new Map(base.objects);
    for (const [name, known] of this.#base.objects)
      if (objects.get(name)?.digest === known.digest) objects.set(name, known);
    return Object.assign(Object.create(base) as SlotContent, { objects });
  }

  #adopt(base: SlotContent): void {
    this.#base = this.#reusing(base);
    this.#original = this.#document = new SlotDocument(this.#base.objects, this.game.native?.newObject);
    this.#steps = [];
    this.#undone = [];
  }

  /**
   * Moves the edits, and what Redo holds, onto the slot's current version. Where that takes a choice that `choices`
   * lacks, it changes nothing and returns the conflicts.
   */
  async follow(choices: Choices = {}): Promise<OpenConflict[]> {
    const current = await this.game.read(this.slot);
    if (current.version === this.#base.version && current.id === this.#base.id) return [];
    const { uid } = this.#base;
    const moved = this.#steps.length > 0 && uid && uid !== current.uid && (await this.game.native?.findIdByUid(uid));
    if (moved) {
      throw new SlotkeeperError(
        'slot-moved',
        msg('A merged copy of the folder put another slot here, and the one that you edited is now slot {moved}.', {
          moved,
        }),
      );
    }
    const base = this.#reusing(current);
    const newer = new SlotDocument(base.objects, this.game.native?.newObject);
    const [done, undone] = [this.#steps.map(({ edits }) => edits), this.#undone.map(({ edits }) => edits).reverse()];
    const carried = carryEdits({ original: this.#original, edited: this.#document, done, undone }, newer, choices);
    if (carried.conflicts.length) return carried.conflicts;
    [this.#base, this.#original, this.#document] = [base, newer, carried.edited];
    this.#steps = carried.done.map((edits) => ({ edits }));
    this.#undone = carried.undone.map((edits) => ({ edits })).reverse();
    return [];
  }

  /** Writes the edits as one version, on top of whatever was saved meanwhile. */
  async save(choices: Choices = {}): Promise<SaveResult> {
    for (let attempt = 0; attempt < SAVE_ATTEMPTS; attempt++) {
      if (this.#steps.length === 0) return { version: this.#base.version };
      try {
        const version = await this.game.write(this.slot, this.#base, this.#document.changesSince(this.#base));
        // The edits are on disk. Even if reading fails now, they must not be made a second time.
        [this.#original, this.#steps, this.#undone] = [this.#document, [], []];
        this.#adopt(await this.game.read(this.slot));
        return { version };
      } catch (error) {
        if (!hasCode(error, 'stale')) throw error;
      }
      const conflicts = await this.follow(attempt === 0 ? choices : {});
      if (conflicts.length) return { conflicts };
    }
    throw new SlotkeeperError(
      'stale',
      msg(
        'The game keeps saving this slot, so the edits could not get in. They are still here; pause the game and save again.',
      ),
    );
  }

  /** Keeps the edited content as a new slot, and drops the edits from this one. */
  async saveAsNew(name: string): Promise<SlotId> {
    const slot = await this.game.saveAsNew(this.slot, this.#base, this.#document.changesSince(this.#base), name);
    this.#adopt(this.#base);
    return slot;
  }
}
