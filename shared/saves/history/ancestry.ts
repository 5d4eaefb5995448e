// A version's id is `<run>-<step>`. Within a run each version is the only parent of the next, so the parents of each
// run's first version tell the whole graph, and they are all that thinning has to leave behind.
import type { Session } from '../backend.ts';
import { toHex } from '../../hex.ts';
import { unlessDamaged } from '../errors.ts';
import type { Manifest } from '../manifest.ts';
import type { Platform } from '../platform.ts';
import type { Slot } from '../read/slot.ts';
import { Recent } from '../recent.ts';

export type Runs = Record<string, string[]>;
type Node = Pick<Manifest, 'versionId' | 'from'>;

export const getRunId = (id: string): string => id.slice(0, 16);
const stepOf = (id: string): number => Number(id.slice(17));

/** Only the thread that wrote a version may add the next step to its run, and only once. */
const openEnds = new Recent<true>(2000);

export function nextIdentity(platform: Platform, base: Node, merges: readonly string[] = []) {
  const parents = [...new Set([base.versionId, ...merges])].filter(Boolean);
  if (parents.length === 1 && openEnds.delete(base.versionId)) {
    return { versionId: `${getRunId(base.versionId)}-${stepOf(base.versionId) + 1}`, parents, from: base.from };
  }
  return { versionId: `${toHex(platform.random(8))}-0`, parents, from: parents };
}

export function markCommitted({ versionId }: Node): void {
  openEnds.set(versionId, true);
}

export class Ancestry {
  readonly runs: Map<string, string[]>;

  constructor(
    nodes: readonly Node[],
    readonly noted: Runs = {},
  ) {
    this.runs = new Map(nodes.map(({ versionId, from }) => [getRunId(versionId), from]));
    // A note is older than what format 1's numbers say after thinning.
    for (const [run, from] of Object.entries(noted)) this.runs.set(run, from);
  }

  /** The last step in each run that these versions are or descend from. */
  reach(ids: readonly string[]): Map<string, number> {
    const [reached, waiting] = [new Map<string, number>(), [...ids]];
    for (let id; (id = waiting.pop()) !== undefined;) {
      const before = reached.get(getRunId(id));
      reached.set(getRunId(id), Math.max(before ?? 0, stepOf(id)));
      if (before === undefined) waiting.push(...(this.runs.get(getRunId(id)) ?? []));
    }
    return reached;
  }

  /** Tells whether a version is one of these or an ancestor of one. */
  within(ids: readonly string[]): (id: string) => boolean {
    const reached = this.reach(ids);
    return (id) => stepOf(id) <= (reached.get(getRunId(id)) ?? -1);
  }

  isAncestor(earlier: string, later: string): boolean {
    return earlier !== later && this.within([later])(earlier);
  }

  /** False if a version on the way was lost, or has not arrived. */
  isComplete(id: string): boolean {
    return [...this.reach([id]).keys()].every((run) => this.runs.has(run));
  }

  #parentsOf(id: string): string[] {
    return stepOf(id) ? [`${getRunId(id)}-${stepOf(id) - 1}`] : (this.runs.get(getRunId(id)) ?? []);
  }

  /** Those of the versions from which none of the others descends. */
  tips(ids: readonly string[]): string[] {
    const isAncestor = this.within(ids.flatMap((id) => this.#parentsOf(id)));
    return ids.filter((id) => !isAncestor(id));
  }

  /** For each of the versions, the nearest of them along first parents. Null where the way is lost. */
  nearest(ids: readonly string[]): Map<string, string | undefined | null> {
    const steps = new Map<string, number[]>();
    for (const id of ids.toSorted((a, b) => stepOf(b) - stepOf(a))) {
      if (!steps.get(getRunId(id))?.push(stepOf(id))) steps.set(getRunId(id), [stepOf(id)]);
    }
    const find = (start: string) => {
      let id = this.#parentsOf(start).at(0);
      // Notes from a stranger could go in a circle.
      for (let left = this.runs.size; id !== undefined && left >= 0; left--) {
        const [run, limit] = [getRunId(id), stepOf(id)];
        const step = steps.get(run)?.find((one) => one <= limit);
        if (step !== undefined) return `${run}-${step}`;
        if (!this.runs.has(run)) return null;
        id = this.runs.get(run)?.[0];
      }
      return undefined;
    };
    return new Map(ids.map((id) => [id, find(id)]));
  }
}

const NOTE = 'runs-';
const MOST_NOTES = 8;

async function runNotes(slot: Slot): Promise<string[]> {
  return (await slot.files.list('notes')).map(({ name }) => name).filter((name) => name.startsWith(NOTE));
}

export async function readAncestry(slot: Slot, nodes: readonly Node[]): Promise<Ancestry> {
  const noted: Runs = {};
  for (const name of await runNotes(slot)) {
    const bytes = await slot.files.read('notes', name);
    // It was merged into another just now.
    if (!bytes && !(await runNotes(slot)).includes(name)) return readAncestry(slot, nodes);
    const place = slot.files.place('notes', name);
    Object.assign(noted, bytes && (await slot.keyring.readFrame(place, bytes).catch(unlessDamaged)));
  }
  return new Ancestry(nodes, noted);
}

/** Notes the runs that are not noted yet, durably. With `merge`, many notes become one. */
export async function noteRuns(
  slot: Slot,
  session: Session,
  known: Ancestry,
  runs: Runs,
  merge = false,
): Promise<void> {
  const fresh = Object.entries(runs).filter(([run]) => !Object.hasOwn(known.noted, run));
  if (fresh.length === 0) return;
  const notes = merge ? await runNotes(slot) : [];
  const merged = notes.length >= MOST_NOTES ? notes : [];
  const all = { ...(merged.length > 0 && known.noted), ...Object.fromEntries(fresh) };
  await session.write('notes', NOTE + toHex(slot.context.platform.random(8)), [await slot.keyring.frame(all)]);
  await session.flush();
  for (const name of merged) await session.remove('notes', name);
}
