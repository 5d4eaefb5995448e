import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import type { timelineOperations } from '../../../shared/ipc/timeline.ts';
import { toDirectoryName } from '../../games/linked-game/timeline/plain-files.ts';
import type { Context } from '../context.ts';
import { getLinkedGame } from './recovery.ts';

const getTimeline = async (id: string, context: Context) => (await getLinkedGame(id, context)).timeline;

/** With `name`, a directory inside `path` that does not exist yet. */
function resolveDestination(path: string, name: string | undefined): string {
  if (name === undefined) return path;
  const safeName = toDirectoryName(name);
  let destination = join(path, safeName);
  for (let count = 2; existsSync(destination); count++) destination = join(path, `${safeName} (${count})`);
  return destination;
}

export const timelineHandlers: Handlers<typeof timelineOperations, Context> = {
  updateTimeline: async ({ game }, context) => void (await (await getLinkedGame(game, context)).snapshot(context.job)),
  updateTimelineSummaries: async ({ game }, context) =>
    (await getTimeline(game, context)).updateSummaries(context.job?.signal),
  listFirstTimelineRows: async ({ game, count }, context) => (await getTimeline(game, context)).listFirstRows(count),
  readVersionFacts: async ({ game, slot, versionId }, context) =>
    (await getTimeline(game, context)).readVersionFacts(slot, versionId),
  listTimeline: async ({ game, filter, start, count }, context) =>
    (await getTimeline(game, context)).listRows(filter, start, count),
  findTimelineDay: async ({ game, filter, time }, context) =>
    (await getTimeline(game, context)).findDayRow(filter, time),

  async readSnapshotPicture({ game, snapshot }, context) {
    const image = await (await getTimeline(game, context)).readPicture(snapshot);
    // A view would take its whole buffer along to the window.
    return image ? new Uint8Array(image) : null;
  },

  markSnapshot: async ({ game, snapshot, ...mark }, context) =>
    (await getTimeline(game, context)).markSnapshot(snapshot, mark),

  async previewSnapshot({ game, snapshot, includesSettings }, context) {
    const timeline = await getTimeline(game, context);
    const preview = await timeline.previewRestore({ id: snapshot }, { ...context.job, includesSettings });
    return { ...preview, activity: await timeline.detectActivity() };
  },

  restoreSnapshot: async ({ game, snapshot, includesSettings }, context) =>
    (await getTimeline(game, context)).restore({ id: snapshot }, { ...context.job, includesSettings }),

  async extractSnapshot({ game, snapshot, file, name }, context) {
    const destination = resolveDestination(file, name);
    const { warnings } = await (
      await getTimeline(game, context)
    ).extractSnapshot({ id: snapshot }, destination, context.job);
    return { name: basename(destination), warnings };
  },

  async extractVersion({ game, slot, version, file, name }, context) {
    const destination = resolveDestination(file, name);
    await (await getTimeline(game, context)).extractVersion(slot, version, destination, context.job);
    return { name: basename(destination), warnings: [] };
  },
};
