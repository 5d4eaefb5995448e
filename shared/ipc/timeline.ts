import { z } from 'zod';
import type { Text } from '../messages/text.ts';
import type { VersionFacts } from '../model.ts';
import type { GameActivity, RestorePreview, RestoreResult, TimelinePage, TimelineRow } from '../timeline.ts';
import { game, grant, name, slot, version } from './fields.ts';
import { returns } from './operation.ts';

const snapshot = z.string().regex(/^[\da-f]{16}$/);
const filter = z.strictObject({ slot: slot.optional(), query: name.optional() });

/** A zip archive, or a directory in which a new one called `name` is made. */
const destination = { file: z.union([grant('save'), grant('folder')]), name: name.optional() };

interface Extraction {
  /** Of the archive or the new directory. */
  name: string;
  warnings: Text[];
}

export const timelineOperations = {
  /** Gives the files on disk their snapshot, and earlier history too. */
  updateTimeline: returns()({ game }),
  /** Reads the facts of some snapshots that lack them. False if there were none. */
  updateTimelineSummaries: returns<boolean>()({ game }),
  /** Faster than `listTimeline` for a long timeline that was not read yet. */
  listFirstTimelineRows: returns<TimelineRow[]>()({ game, count: z.int().min(1).max(500) }),
  readVersionFacts: returns<VersionFacts>()({ game, slot, versionId: name }),
  listTimeline: returns<TimelinePage>()({ game, filter, start: z.int().nonnegative(), count: z.int().min(1).max(500) }),
  findTimelineDay: returns<number>()({ game, filter, time: z.number() }),
  readSnapshotPicture: returns<Uint8Array | null>()({ game, snapshot }),
  markSnapshot: returns()({ game, snapshot, pinned: z.boolean(), label: name }),
  previewSnapshot: returns<RestorePreview & { activity?: GameActivity }>()({
    game,
    snapshot,
    includesSettings: z.boolean(),
  }),
  restoreSnapshot: returns<RestoreResult>()({ game, snapshot, includesSettings: z.boolean() }),
  extractSnapshot: returns<Extraction>()({ game, snapshot, ...destination }),
  extractVersion: returns<Extraction>()({ game, slot, version, ...destination }),
};
