import { join } from 'node:path';
import { z } from 'zod';
import { preferencesSchema } from '../../shared/ipc/desktop.ts';
import { readStateFile, writeStateFileSync } from '../filesystem/state-file.ts';

const fileSchema = preferencesSchema.extend({
  format: z.literal(1),
  /** The user has been told that closing the window leaves the guard running. */
  toldOfBackground: z.boolean().optional(),
  dialogFolders: z.record(z.string(), z.string()).optional(),
  window: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() }).optional(),
});

type Stored = z.infer<typeof fileSchema>;
export type WindowBounds = NonNullable<Stored['window']>;

const DEFAULTS: Stored = { format: 1, language: 'system', theme: 'system', order: 'updated', reversed: false };

/** `preferences.json`. It holds nothing of a save, so a file that cannot be read or written never stops the app. */
export class PreferencesFile {
  readonly #file: string;
  #values = DEFAULTS;

  constructor(home: string) {
    this.#file = join(home, 'preferences.json');
    try {
      this.#values = readStateFile(this.#file, fileSchema) ?? DEFAULTS;
    } catch {
      // The defaults stand.
    }
  }

  get values(): Stored {
    return this.#values;
  }

  update(changes: Partial<Stored>): void {
    this.#values = { ...this.#values, ...changes };
    try {
      writeStateFileSync(this.#file, this.#values, { fsync: false });
    } catch (error) {
      console.error(error);
    }
  }
}
