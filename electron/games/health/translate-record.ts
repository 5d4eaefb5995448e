// The health record refers to slots and versions by their numbers in a store, which a copy of that store does not keep.
import { getVersionKey, type HealthRecord, type Loss } from './record.ts';

/** By the `getVersionKey` of a version in the original store, the same version in the copy. */
export type VersionMapping = Map<string, { id: string; version: number }>;

/** Drops what the next check derives again. A reference to a version that was not copied is dropped too. */
export function translateHealthRecord(
  record: HealthRecord,
  mapping: VersionMapping,
  mapPath: (path: string) => string,
): Partial<HealthRecord> {
  function translateKey(versionKey: string): string | undefined {
    const copy = mapping.get(versionKey);
    return copy && getVersionKey(copy);
  }
  const dismissed = record.dismissed.flatMap((id) => {
    const [, prefix, versionKey] = /^(loss|erased) (.+)$/.exec(id) ?? [];
    if (versionKey === undefined) return id;
    return mapping.has(versionKey) ? `${prefix} ${translateKey(versionKey)}` : [];
  });
  const deletions = Object.entries(record.deletions).flatMap(([versionKey, time]) =>
    mapping.has(versionKey) ? [[translateKey(versionKey) as string, time] as const] : [],
  );
  const losses = Object.entries(record.losses).flatMap(([id, { kind, version, lastGood = 0 }]): [string, Loss][] => {
    const good = mapping.get(getVersionKey({ id, version: lastGood }));
    const marked = mapping.get(getVersionKey({ id, version })) ?? good;
    return good && marked ? [[good.id, { kind, version: marked.version, lastGood: good.version }]] : [];
  });
  return {
    dismissed,
    deletions: Object.fromEntries(deletions),
    losses: Object.fromEntries(losses),
    links: record.links.map(([path, target]) => [mapPath(path), target]),
    wipes: {},
    checkedEdits: {},
    additions: undefined,
    fingerprint: undefined,
    reported: undefined,
  };
}
