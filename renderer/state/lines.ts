// Groups and triggers as one flat list, for the State tab and the Story page alike.
import type { Action, GroupDefinition, StatusDefinition, TriggerDefinition } from '../../shared/state/definitions.ts';
import type { Part } from '../../shared/state/revise.ts';
import { idKey } from '../../shared/state/saved.ts';
import { statusName, describeStep } from './phrases.ts';

export type Group<Status = StatusDefinition> = Omit<GroupDefinition, 'statuses'> & { statuses: readonly Status[] };

export type Line<Status = StatusDefinition, Trigger extends TriggerDefinition = TriggerDefinition> = { key: string } & (
  | { kind: 'group'; group: Group<Status> }
  | { kind: 'status'; group: Group<Status>; status: Status }
  | { kind: 'triggers' }
  | { kind: 'trigger'; trigger: Trigger }
  | { kind: 'condition'; trigger: Trigger; condition: Trigger['conditions'][number]; first: boolean }
  | { kind: 'action'; trigger: Trigger; action: Action; first: boolean }
);

/** Whether some text has all of the words searched for. The text is made only if there are any. */
export type Matcher = (texts: () => unknown[]) => boolean;

export function createMatcher(search: string): Matcher {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (texts) => {
    const text = words.length ? texts().join('\n').toLowerCase() : '';
    return words.every((word) => text.includes(word));
  };
}

export function getPartKey(part: Part): string {
  if ('trigger' in part) return `trigger\0${part.trigger}`;
  return part.id === undefined ? `group\0${part.group}` : `status\0${part.group}\0${idKey(part.id)}`;
}

export function groupLines<Status extends StatusDefinition>(groups: readonly Group<Status>[], matches: Matcher) {
  return groups.flatMap((group): Extract<Line<Status>, { group: unknown }>[] => {
    const found = group.statuses.filter(({ id, note, values }) =>
      matches(() => [statusName({ group: group.key, id }), group.note, note, values]),
    );
    if (found.length === 0 && !matches(() => [group.key, group.note])) return [];
    return [
      { kind: 'group', key: getPartKey({ group: group.key }), group },
      ...found.map((status) => ({
        kind: 'status' as const,
        key: getPartKey({ group: group.key, id: status.id }),
        group,
        status,
      })),
    ];
  });
}

export function triggerLines<Trigger extends TriggerDefinition>(triggers: readonly Trigger[], matches: Matcher) {
  const lines: Exclude<Line<never, Trigger>, { group: unknown }>[] = [{ kind: 'triggers', key: 'triggers' }];
  for (const trigger of triggers) {
    const { name, note, conditions, actions } = trigger;
    if (!matches(() => [name, note, [...conditions, ...actions].map(describeStep)])) continue;
    const key = getPartKey({ trigger: name });
    lines.push({ kind: 'trigger', key, trigger });
    for (const [at, condition] of conditions.entries()) {
      lines.push({ kind: 'condition', key: `${key}\0if ${at}`, trigger, condition, first: at === 0 });
    }
    for (const [at, action] of actions.entries()) {
      lines.push({ kind: 'action', key: `${key}\0do ${at}`, trigger, action, first: at === 0 });
    }
  }
  return lines.length > 1 ? lines : [];
}
