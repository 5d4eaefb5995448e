import { z } from 'zod';
import { readStateFile, writeStateFile } from '../filesystem/state-file.ts';

/** The version `theirs` replaced the version `before`, and became current as the version `taken`. */
const appliedChangeSchema = z.object({
  before: z.string(),
  theirs: z.string(),
  taken: z.string(),
  /** The game was running at that time, and so had `before` in memory. */
  wasRunning: z.boolean().optional(),
  overwritten: z.boolean().optional(),
});
const fileSchema = z.object({ format: z.literal(1), slots: z.array(z.tuple([z.string(), appliedChangeSchema])) });

type AppliedChange = z.infer<typeof appliedChangeSchema>;

/** By slot identity: the saves that were applied from another computer, until the game is seen to have loaded them. */
export class AppliedChanges {
  readonly #slots: Map<string, AppliedChange>;

  constructor(private readonly file: string) {
    this.#slots = new Map(readStateFile(file, fileSchema)?.slots);
  }

  get({ identity }: { identity: string }): AppliedChange | undefined {
    return this.#slots.get(identity);
  }

  async set({ identity }: { identity: string }, change: AppliedChange | undefined): Promise<void> {
    if (change) this.#slots.set(identity, change);
    else if (!this.#slots.delete(identity)) return;
    await writeStateFile(this.file, { format: 1, slots: [...this.#slots] });
  }
}
