// A save as plain data, so that the journal can store it, and how it is committed.
import { msg } from '../../messages/text.ts';
import { wrongArgument } from '../../options.ts';
import { createStaleError } from '../errors.ts';
import { discardSlot } from '../discard-slot.ts';
import type { Store } from '../store.ts';
import type { Plan, StoredObject, VersionChange } from '../types.ts';
import type { AutosaveOptions, SlotChange, Taken } from './arguments.ts';
import { slotNamed } from './calls.ts';
import type { Encoded } from './codec.ts';
import { pendingSteps, refuseNewer, type DataVersions } from './data-versions.ts';
import { isApart } from './slot.ts';

export type Migrate = (steps: number[], objects: Encoded) => Promise<Encoded>;

export type SaveTarget =
  /** Also `/settings`, `/template` or `/config`. */
  { kind: 'id'; id: string } | { kind: 'name'; name: string } | { kind: 'autosave'; name: string; keep: number };

export interface SaveRequest {
  target: SaveTarget;
  /** Undefined removes an object. */
  objects: Map<string, StoredObject | undefined>;
  change: SlotChange & Pick<VersionChange, 'replace' | 'base'>;
  dataVersion: number | undefined;
  /** `change.thumbnail` is still being read from a Blob. */
  isThumbnailPending?: boolean;
  /** Set once it is journaled. Its version gets this time, by which recovery recognises it. */
  time?: number;
}

export interface SaveResult {
  id: string;
  version: number;
}

export function createAutosaveTarget({ keep = 3, name = 'autosave' }: Taken<AutosaveOptions>): SaveTarget {
  if (Number.isInteger(keep) && keep >= 1 && keep <= 1000) return { kind: 'autosave', name, keep };
  throw wrongArgument(msg('keep must be a whole number from 1 to 1000.'));
}

export function listAutosaveNames({ name, keep }: { name: string; keep: number }): string[] {
  return Array.from({ length: keep }, (_, index) => `${name} ${index + 1}`);
}

/** The name that is free, or whose slot was saved longest ago. */
async function findNextAutosaveName(store: Store, names: string[]): Promise<string> {
  const slots = await store.listSlots();
  const getTime = (name: string) => slotNamed(slots, name)?.updated ?? -Infinity;
  return names.reduce((oldest, name) => (getTime(name) < getTime(oldest) ? name : oldest));
}

function createChange({ change, objects, dataVersion, time }: SaveRequest, previousTime = 0): VersionChange {
  return { ...change, reason: 'save', objects, dataVersion, time: time && time > previousTime ? time : undefined };
}

/** Migrates the slot's other objects in the same version. A save that replaces them needs no `migrate`. */
function createPlan(request: SaveRequest, steps: number[], migrate?: Migrate): Plan {
  const versions: DataVersions = { current: request.dataVersion, steps };
  return async (current, load) => {
    refuseNewer(versions, current);
    const change = createChange(request, current.time);
    const dueSteps = change.replace ? [] : pendingSteps(versions, current);
    if (dueSteps.length === 0) return change;
    const migrated = await (migrate as Migrate)(dueSteps, await load());
    const removed = current.objects.map(({ name }) => [name, undefined] as const);
    const objects = new Map([...removed, ...migrated, ...request.objects]);
    return { ...change, reason: 'migrate', objects, pinBefore: true };
  };
}

/** If another tab creates a slot of this name at the same time, the older slot gets the save. */
async function saveByName(store: Store, name: string, request: SaveRequest, plan: Plan): Promise<SaveResult> {
  const existing = slotNamed(await store.listSlots(), name);
  if (existing) return { id: existing.id, version: await store.commit(existing.id, plan) };
  if (request.change.base) throw createStaleError(`"${name}"`);
  const created = await store.createSlot({ ...createChange(request), details: { ...request.change.details, name } });
  const { id } = slotNamed(await store.listSlots(), name) ?? created;
  if (id === created.id) return created;
  try {
    return { id, version: await store.commit(id, plan) };
  } finally {
    await discardSlot(store, created.id);
  }
}

/** `steps` are the data versions that the game's migrations lead to. */
export async function commitSave(
  store: Store,
  request: SaveRequest,
  steps: number[],
  migrate?: Migrate,
): Promise<SaveResult> {
  const { target } = request;
  const plan = createPlan(request, steps, migrate);
  if (target.kind === 'name') return saveByName(store, target.name, request, plan);
  if (target.kind === 'autosave') {
    return saveByName(store, await findNextAutosaveName(store, listAutosaveNames(target)), request, plan);
  }
  // Settings and config have no data version, and a template is always replaced whole.
  const apartPlan: Plan = (current) => createChange(request, current.time);
  return { id: target.id, version: await store.commit(target.id, isApart(target.id) ? apartPlan : plan) };
}

/** The slot that takes a save which cannot be applied to the slot `name`. */
export function getRescueName(name = ''): string {
  return `${name} (unfinished save)`.trim();
}
