import { samplePaths } from '../../games/catalog/file-match.ts';
import { getDirectoryNames, groupBySource, listRecordPaths } from '../../games/catalog/known-paths.ts';
import { toRecord } from '../../games/linked-game/snapshot/record.ts';
import type { Rules } from '../corrections.ts';
import type { GameLabel } from '../game-label.ts';
import type { Replica } from '../replica.ts';
import type { Agreement } from './agree.ts';
import { listCompanions } from './companions.ts';
import { readKeyDigests } from './structure.ts';

const MAX_SAMPLE_COUNT = 32;

/** The members are in the schema's order, so that an unchanged label equals `sent` as JSON. */
export async function createGameLabel(
  { entry, store, slots }: Replica,
  { rank, formerWriters }: Agreement,
  rules: Rules,
  sent: GameLabel | undefined,
): Promise<GameLabel> {
  const { kind, name, key, system, steam, sources } = entry;
  const records = slots.flatMap(({ trashed, stored }) => (sources && !trashed && toRecord(stored.meta)) || []);
  const paths = groupBySource(sources ?? [], records.flatMap(listRecordPaths));
  const companions = listCompanions(records);
  const needsDigests = sources && !key && !sent?.keyDigests;
  const keyDigests = needsDigests ? await readKeyDigests(sources, paths) : sent?.keyDigests;
  return {
    computer: store.computer.name,
    kind,
    name,
    key,
    system,
    steam,
    sources: sources?.map((source) => ({
      name: source.name,
      key: source.key,
      identities: source.identities,
      directoryNames: source.key || !source.root ? source.directoryNames : getDirectoryNames(source.root),
      container: source.container,
      role: source.role,
      include: source.include,
      exclude: source.exclude,
      samplePaths: samplePaths(paths.get(source.name) ?? [], MAX_SAMPLE_COUNT),
    })),
    rules: rules.length > 0 ? rules : undefined,
    external: entry.folder !== undefined || undefined,
    rank: sources && rank,
    formerWriters: formerWriters.length > 0 ? formerWriters : undefined,
    companions: companions.length > 0 ? companions : undefined,
    keyDigests,
  };
}
