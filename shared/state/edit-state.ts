// Changes to a slot's state that are made with no game running.
import type { Edit } from '../values/node.ts';
import { toNode } from '../values/plain.ts';
import { STATE, type Definitions, type Json, type Scalar } from './definitions.ts';
import { followRenames } from './former-names.ts';
import { getSavedStatusName, getSavedTriggerName, getSavedValue } from './identity.ts';
import { idKey, indexBySavedName, getOwnValue, readSavedState, writeStatus, type SavedState } from './saved.ts';
import { StoryState } from './story-state.ts';

/** Names parts as slots store them. Without a value or a mark, it removes what the slot has saved. */
export type StateRequest =
  | { group: string; key: string; value?: Scalar; withoutTriggers?: boolean }
  | { trigger: string; mark: 'enabled' | 'spent'; on: boolean }
  | { trigger: string };

/** A trigger that ran, with the calls that only the game can make. */
export interface TriggerRun {
  trigger: string;
  calls: { call: string; with?: Json }[];
}

/** Sets a status as the game would. Only what the chain changes is written, not every first value. */
function runChain(
  definitions: Definitions,
  saved: SavedState,
  group: string,
  id: Scalar,
  value: Scalar | undefined,
): TriggerRun[] {
  const story = new StoryState(definitions);
  story.load(saved);
  const runs = new Map<string, TriggerRun>();
  const runOf = (trigger: string) => runs.get(trigger) ?? runs.set(trigger, { trigger, calls: [] }).get(trigger)!;
  const actions = (definitions.triggers ?? []).flatMap((trigger) => trigger.actions);
  for (const call of new Set(actions.flatMap((action) => ('call' in action ? action.call : [])))) {
    story.onCall(call, (passed, trigger) => runOf(trigger).calls.push({ call, with: passed }));
  }
  const changedStatuses = [{ group, id }];
  story.onChange((change) => {
    changedStatuses.push(change);
    if (change.trigger !== undefined) runOf(change.trigger);
  });
  if (value === undefined) story.reset(group, id);
  else story.set(group, id, value);
  const after = story.save();
  for (const changed of changedStatuses) {
    const { statuses = [] } = definitions.groups.find(({ key }) => key === changed.group) ?? {};
    const name = getSavedStatusName(
      changed.group,
      statuses.find((status) => status.id === changed.id)!,
    );
    writeStatus(
      saved,
      name.group,
      idKey(name.id),
      getOwnValue(getOwnValue(after.statuses, name.group), idKey(name.id)),
    );
  }
  for (const trigger of definitions.triggers ?? []) {
    const name = getSavedTriggerName(trigger);
    const marks = getOwnValue(after.triggers, name);
    if (!marks?.spent || getOwnValue(saved.triggers, name)?.spent) continue;
    saved.triggers[name] = marks;
    runOf(trigger.name);
  }
  return [...runs.values()];
}

/** The smallest edits, so that they still apply after the game has changed other statuses. */
function editsBetween(before: unknown, after: unknown, path: string[]): Edit[] {
  if (before === undefined) return after === undefined ? [] : [{ op: 'insert', path, value: toNode(after) }];
  if (after === undefined) return [{ op: 'remove', path }];
  if (typeof after !== 'object') return Object.is(before, after) ? [] : [{ op: 'set', path, value: toNode(after) }];
  // Below this, an object is a stray value, which no request changes in place.
  if (path.length > 3) return [];
  const [was, now] = [before, after] as [Record<string, unknown>, Record<string, unknown>];
  const keys = new Set([...Object.keys(was), ...Object.keys(now)]);
  return [...keys].flatMap((key) => editsBetween(getOwnValue(was, key), getOwnValue(now, key), [...path, key]));
}

/** The edits to a slot that carry out a request, and move its values from former names. `object` is its state. */
export function editState(definitions: Definitions, object: unknown, request: StateRequest) {
  const saved = followRenames(definitions, readSavedState(object));
  let runs: TriggerRun[] = [];
  if ('group' in request) {
    const { group, key, value, withoutTriggers } = request;
    const found = indexBySavedName(definitions)(group, key);
    if (found && !withoutTriggers) runs = runChain(definitions, saved, found.group, found.status.id, value);
    else if (found && value !== undefined) writeStatus(saved, group, key, getSavedValue(found.status, value));
    else writeStatus(saved, group, key, undefined);
  } else {
    const { [request.trigger]: _, ...others } = saved.triggers;
    const marks = 'mark' in request && { ...getOwnValue(saved.triggers, request.trigger), [request.mark]: request.on };
    saved.triggers = marks ? { ...others, [request.trigger]: marks } : others;
  }
  return { edits: editsBetween(object, saved, [STATE]), runs };
}
