// What the State tab lists of a slot.
import type { StateRequest } from '../../shared/state/edit-state.ts';
import type { ValueView } from '../../shared/ipc/editor.ts';
import type { Scalar } from '../../shared/state/definitions.ts';
import { isEnabled, isSpent, type ExplainedTrigger, type InspectedStatus } from '../../shared/state/inspect.ts';
import type { Inspection } from '../../shared/state/inspect.ts';
import { getOwnValue, readStatus, type SavedState, type Stray } from '../../shared/state/saved.ts';
import { formatScalar } from '../../shared/state/spelling.ts';
import { t } from '../app/words.ts';
import { valueLabel } from '../editor/ValueText.tsx';
import { groupLines, createMatcher, triggerLines, type Line } from './lines.ts';
import { statusName } from './phrases.ts';
import { getSavedTriggerName } from '../../shared/state/identity.ts';

export type StateLine =
  | Line<InspectedStatus, ExplainedTrigger>
  | { key: string; kind: 'reason'; trigger: ExplainedTrigger }
  | { key: string; kind: 'strays' }
  | { key: string; kind: 'stray'; stray: Stray };

export type Scope = 'all' | 'triggers' | 'outside' | 'unsaved' | `group ${string}`;

export function storedText(stored: unknown): string {
  if (stored === undefined) return t('no value');
  return typeof stored === 'object' ? valueLabel(stored as ValueView) : formatScalar(stored as Scalar);
}

export function strayName(stray: Stray): string {
  return stray.unknown === 'trigger' ? stray.trigger : statusName(stray);
}

export function createRemovalRequest(stray: Stray): StateRequest {
  if (stray.unknown === 'trigger') return { trigger: stray.trigger };
  return { group: stray.path.at(-2) as string, key: stray.path.at(-1) as string };
}

/** What a status was, if an unsaved edit has changed it. */
export function formerText(before: SavedState | undefined, group: string, status: InspectedStatus): string | undefined {
  if (!before) return undefined;
  const { stored } = readStatus(before, group, status);
  const same = stored === status.stored || (typeof stored === 'object' && typeof status.stored === 'object');
  return same ? undefined : storedText(stored ?? status.first);
}

export function isEdited(before: SavedState | undefined, trigger: ExplainedTrigger): boolean {
  if (!before) return false;
  const marks = getOwnValue(before.triggers, getSavedTriggerName(trigger));
  const declared = { ...trigger, enabled: trigger.startsEnabled };
  return isSpent(declared, marks) !== trigger.spent || isEnabled(declared, marks) !== trigger.enabled;
}

export function stateLines(inspection: Inspection, before: SavedState | undefined, scope: Scope, search: string) {
  const matches = createMatcher(search);
  const whole = (key: string) => scope === 'all' || scope === `group ${key}`;
  const picked = (key: string, status: InspectedStatus) =>
    scope === 'outside' ? status.outside : scope === 'unsaved' && formerText(before, key, status) !== undefined;
  const groups = inspection.groups.flatMap((group) => {
    if (whole(group.key)) return [group];
    const statuses = group.statuses.filter((status) => picked(group.key, status));
    return statuses.length ? [{ ...group, statuses }] : [];
  });
  const triggers = inspection.triggers.filter(
    (trigger) => scope === 'all' || scope === 'triggers' || (scope === 'unsaved' && isEdited(before, trigger)),
  );
  // A value that is not allowed is marked on its status's own line.
  const strays = (scope === 'all' || scope === 'outside' ? inspection.strays : []).filter(
    (stray) => stray.unknown !== 'value' && matches(() => [strayName(stray)]),
  );

  const lines: StateLine[] = groupLines(groups, matches);
  if (strays.length) lines.push({ kind: 'strays', key: 'strays' });
  for (const stray of strays) lines.push({ kind: 'stray', key: stray.path.join('\0'), stray });
  for (const line of triggerLines(triggers, matches)) {
    lines.push(line);
    if (line.kind === 'trigger') lines.push({ kind: 'reason', key: `${line.key}\0reason`, trigger: line.trigger });
  }
  return lines;
}
