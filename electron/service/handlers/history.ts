import { SlotkeeperError } from '../../../shared/errors.ts';
import type { historyOperations, Side } from '../../../shared/ipc/history.ts';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { Edit } from '../../../shared/values/node.ts';
import { findNode } from '../../../shared/values/pointer.ts';
import { rebaseSlotEdit } from '../../games/editing/content-rebase.ts';
import { findOverwrittenEdit } from '../../games/editing/overwrite-detector.ts';
import { getOverwrittenEditId, listUndismissedRuns } from '../../games/health/check.ts';
import { getHealthDirectory } from '../../games/health/overview.ts';
import { dismissIssues } from '../../games/health/record.ts';
import { SlotDocument } from '../../games/editing/slot-document.ts';
import { hasPayload } from '../../profiles/content/content.ts';
import type { Context, SlotAddress } from '../context.ts';
import { namedChanges } from '../names/changes.ts';
import { loadNames } from '../names/load.ts';

async function findOverwritten(address: SlotAddress, context: Context) {
  const open = await context.slot(address);
  const directory = getHealthDirectory(context.catalog, address.game);
  const runs = await listUndismissedRuns(directory, open.game, open.slot, await open.game.history(open.slot));
  return { open, found: await findOverwrittenEdit(runs, (version) => open.view(version)) };
}

/** An edit of `from` as an edit of `onto`. The user asked for it by name, so it wins a conflict. */
function carry(edit: Edit, from: SlotDocument, onto: SlotDocument): Edit | undefined {
  if (hasPayload(findNode(onto.root, edit.path.slice(0, -1)))) {
    throw new SlotkeeperError(
      'read-only',
      msg(
        'These bytes depend on others in the file, so changing them alone would damage it. Set the value again, or restore the whole version.',
      ),
    );
  }
  const rebased = rebaseSlotEdit(edit, from, () => from.apply(edit).root, onto);
  if (rebased.conflict?.refused) throw new SlotkeeperError('stale', rebased.conflict.refused);
  return rebased.edit;
}

function sameSlot(from: Side | undefined, to: Side, { slot }: SlotAddress): boolean {
  const slotOf = (side?: Side) => (typeof side === 'object' ? side.slot : slot);
  return slotOf(from) === slotOf(to);
}

/** `takeBack` counts changes as `compare` lists them. */
async function comparison(address: SlotAddress, from: Side | undefined, to: Side, limit: number, context: Context) {
  const open = await context.slot(address);
  const earlier = from ? await open.side(from) : new SlotDocument(new Map());
  const after = await open.side(to);
  const before = sameSlot(from, to, address) ? earlier : earlier.namedLike(after);
  const names = await loadNames(address.game, after, context);
  const [older, newer] = [names.of(before), names.of(after)];
  const changes = before.diff(after, limit, (path) => newer.ruleAt([...path, '*'], 'key') !== undefined);
  return { open, after, older, newer, changes };
}

export const historyHandlers: Handlers<typeof historyOperations, Context> = {
  history: async ({ game, slot }, context) => (await context.game(game)).history(slot),
  pinVersion: async ({ game, slot, version, ...mark }, context) => (await context.game(game)).pin(slot, version, mark),
  restoreVersion: async ({ game, slot, version }, context) => (await context.game(game)).restore(slot, version),

  async compare({ from, to, limit, ...address }, context) {
    const { changes, older, newer } = await comparison(address, from, to, limit + 1, context);
    return { changes: namedChanges(changes.slice(0, limit), older, newer), more: changes.length > limit };
  },

  async takeBack({ from, to, index, ...address }, context) {
    const { open, after, changes } = await comparison(address, from, to, index + 1, context);
    const change = changes[index];
    return open.edit((document) => {
      const edit = change && carry(change.undo, after, document);
      if (edit) return [edit];
      throw new SlotkeeperError('no-change', msg('The slot already has the earlier value.'));
    });
  },

  async overwrittenEdit(address, context) {
    const { open, found } = await findOverwritten(address, context);
    if (!found) return null;
    const [edited, now] = [await open.view(found.version), await open.view(undefined)];
    const names = await loadNames(address.game, now, context);
    return { version: found.version, changes: namedChanges(found.changes, names.of(edited), names.of(now)) };
  },

  async reapplyEdit({ version, ...address }, context) {
    const { open, found } = await findOverwritten(address, context);
    const changes = found?.version === version ? found.changes : [];
    return open.edit((document) =>
      changes.flatMap(({ redo, from }) => {
        const edit = carry(redo, from, document);
        if (edit) document = document.apply(edit);
        return edit ? [edit] : [];
      }),
    );
  },

  async dismissOverwritten({ game, slot, version }, { catalog }) {
    const { id } = await catalog.get(game);
    await dismissIssues(getHealthDirectory(catalog, id), [getOverwrittenEditId(slot, version)]);
  },
};
