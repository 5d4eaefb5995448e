import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { withLocation, SlotkeeperError, toProblem } from '../../../shared/errors.ts';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import type { Batch, slotOperations } from '../../../shared/ipc/slots.ts';
import { tooLarge } from '../../../shared/limits.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { Game, Job, NativeSaves } from '../../games/game.ts';
import type { Context } from '../context.ts';

const LARGEST_IMAGE = 16 * 1024 * 1024;

async function forEach(items: string[], job: Job, work: (item: string) => Promise<string>): Promise<Batch> {
  const done: string[] = [];
  try {
    for (const item of items) {
      job.signal?.throwIfAborted();
      done.push(await work(item));
      job.onProgress?.({ done: done.length, total: items.length });
    }
    return { done };
  } catch (error) {
    return { done, problem: toProblem(error) };
  }
}

function getNativeSaves({ native }: Game): NativeSaves {
  if (native) return native;
  throw new SlotkeeperError('read-only', msg("In a linked folder, this comes from the game's own files."));
}

export const slotHandlers: Handlers<typeof slotOperations, Context> = {
  listSlots: async ({ game }, context) => (await context.game(game)).listSlots(),
  thumbnail: async ({ game, slot }, context) => {
    const image = await (await context.game(game)).thumbnail(slot);
    // A view would take its whole buffer along to the window.
    return image ? new Uint8Array(image) : null;
  },
  createSlot: async ({ game, name }, context) => (await context.game(game)).createSlot(name),
  async duplicateSlot({ game: id, slot, name, version }, context) {
    const game = await context.game(id);
    // A linked copy is listed under the name that the game knows it by.
    return game.duplicate(slot, { name: game.kind === 'linked' ? undefined : name, version });
  },
  setDetails: async ({ game, slot, details }, context) => (await context.game(game)).setDetails(slot, details),

  async setThumbnail({ game: id, slot, file }, context) {
    const saves = getNativeSaves(await context.game(id));
    if (file && (await stat(file)).size > LARGEST_IMAGE) throw withLocation(basename(file), tooLarge(LARGEST_IMAGE));
    await saves.setThumbnail(slot, file === undefined ? undefined : await readFile(file));
  },

  setTemplate: async ({ game, slot }, context) => getNativeSaves(await context.game(game)).setTemplate(slot),

  resetSlot: async ({ game, slot }, context) => (await context.game(game)).reset(slot),

  async deleteSlots({ game: id, slots }, context) {
    const game = await context.game(id);
    return forEach(slots, context.job, (slot) => game.deleteSlot(slot));
  },

  listTrash: async ({ game }, context) => (await context.game(game)).listTrash(),

  async undeleteSlots({ game: id, entries }, context) {
    const game = await context.game(id);
    return forEach(entries, context.job, (entry) => game.undelete(entry));
  },

  emptyTrash: async ({ game, entries }, context) => (await context.game(game)).emptyTrash(entries),
};
