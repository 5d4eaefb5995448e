import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { writeFile } from 'atomically';
import pLimit from 'p-limit';
import { withLocation, SlotkeeperError } from '../../../shared/errors.ts';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import type { stateOperations } from '../../../shared/ipc/state.ts';
import { MAX_BYTES, tooLarge } from '../../../shared/limits.ts';
import { msg } from '../../../shared/messages/text.ts';
import { checkDefinitions, parseDefinitions } from '../../../shared/state/check.ts';
import { REPLACED_STATE, STATE, type Definitions } from '../../../shared/state/definitions.ts';
import { editState, type TriggerRun } from '../../../shared/state/edit-state.ts';
import { noteEarlier } from '../../../shared/state/publish.ts';
import { readSavedState, type SavedState } from '../../../shared/state/saved.ts';
import { toNode, toValue } from '../../../shared/values/plain.ts';
import type { Game } from '../../games/game.ts';
import type { SlotDocument } from '../../games/editing/slot-document.ts';
import type { Context } from '../context.ts';
import { toViewModel } from '../../games/names/view-model.ts';

/** Nothing may come between comparing the stored definitions and replacing them. */
const inTurn = pLimit(1);

async function storedDefinitions(game: Game, name = STATE): Promise<unknown> {
  return (await game.storage.loadConfig(name)) ?? { format: 1, groups: [] };
}

/** A copy of what a game published says so, which tells a game that reads the copy from the one that declares it. */
function unpublished({ published, ...definitions }: Definitions): Definitions {
  return published === undefined ? definitions : { ...definitions, published: false };
}

function stateObject(document: SlotDocument): unknown {
  const object = document.object(STATE);
  return object && toValue(object.root);
}

function shownState(document: SlotDocument): SavedState {
  const saved = readSavedState(stateObject(document));
  const short = (value: unknown) =>
    value === undefined || typeof value === 'string' || typeof value === 'number' ? value : toViewModel(toNode(value));
  const statuses = Object.entries(saved.statuses).map(([group, values]) => [
    group,
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, short(value)])),
  ]);
  return { ...saved, statuses: Object.fromEntries(statuses) };
}

export const stateHandlers: Handlers<typeof stateOperations, Context> = {
  async readStory({ game: id }, context) {
    const game = await context.game(id);
    const json = JSON.stringify(await storedDefinitions(game));
    return { json, hasReplaced: (await game.storage.loadConfig(REPLACED_STATE)) !== undefined };
  },

  saveStory: ({ game: id, base, json, keep }, context) =>
    inTurn(async () => {
      const game = await context.game(id);
      const stored = await storedDefinitions(game);
      const old = checkDefinitions(stored);
      if (old.published && json !== base) {
        throw new SlotkeeperError(
          'published',
          msg("The game's code now declares these definitions, so the change was not made. Change them there."),
        );
      }
      if (JSON.stringify(stored) !== base) {
        throw new SlotkeeperError(
          'stale',
          msg('The definitions changed just now, so the change was not made. Look at them and make it again.'),
        );
      }
      const revised = unpublished(parseDefinitions(json));
      await noteEarlier(game.storage, unpublished(old));
      if (keep && old.groups.length > 0) await game.storage.saveConfig(REPLACED_STATE, stored);
      await game.storage.saveConfig(STATE, revised);
      return JSON.stringify(await storedDefinitions(game));
    }),

  readReplacedStory: async ({ game }, context) =>
    JSON.stringify(await storedDefinitions(await context.game(game), REPLACED_STATE)),

  async readStoryFile({ file }) {
    if ((await stat(file)).size > MAX_BYTES) throw withLocation(file, tooLarge());
    const bytes = await readFile(file);
    if (isUtf8(bytes)) return JSON.stringify(parseDefinitions(bytes.toString(), file));
    const why = msg('This is not UTF-8 text. Save it as UTF-8.');
    throw withLocation(file, new SlotkeeperError('invalid-definitions', why));
  },

  async exportStory({ game, replaced, file }, context) {
    const stored = await storedDefinitions(await context.game(game), replaced ? REPLACED_STATE : STATE);
    await writeFile(file, `${JSON.stringify(unpublished(checkDefinitions(stored)), null, 2)}\n`);
  },

  async readState({ version, ...address }, context) {
    const open = await context.slot(address);
    if (version !== undefined) return { saved: shownState(await open.view(version)) };
    return open.withDraft(({ document, original }) => {
      const saved = shownState(document);
      if (document.object(STATE) === original.object(STATE)) return { saved };
      try {
        return { saved, before: shownState(original) };
      } catch {
        // The unsaved edits are what made the object readable.
        return { saved };
      }
    });
  },

  async editState({ request, gesture, ...address }, context) {
    const definitions = checkDefinitions(await storedDefinitions(await context.game(address.game)));
    let runs: TriggerRun[] = [];
    const state = await (
      await context.slot(address)
    ).editInGesture(gesture, (document) => {
      const done = editState(definitions, stateObject(document), request);
      runs = done.runs;
      return done.edits;
    });
    return { ...state, runs };
  },
};
