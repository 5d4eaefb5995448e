import { listTexts } from '../../shared/messages/text.ts';
import { valueField, valueUsed, type Action, type Condition, type StatusName } from '../../shared/state/definitions.ts';
import type { ExplainedTrigger } from '../../shared/state/inspect.ts';
import { formatScalar } from '../../shared/state/spelling.ts';
import { formatNumber, say, t } from '../app/words.ts';

const MOST_NAMED = 5;

export function statusName({ group, id }: StatusName): string {
  return `${group}/${formatScalar(id)}`;
}

/** What a condition or an action is about, its verb, and its value. */
export function describeStep(step: Condition | Action): [subject: string, verb: string, value: string] {
  if ('call' in step) {
    if (step.with === undefined) return [step.call, t('is called'), ''];
    const passed = typeof step.with === 'string' ? `“${step.with}”` : JSON.stringify(step.with);
    return [step.call, t('is called with'), passed];
  }
  const verbs = { is: t('is'), isNot: t('is not'), set: t('becomes') };
  return [statusName(step), verbs[valueField(step)], formatScalar(valueUsed(step))];
}

export function triggerNames(triggers: readonly { name: string }[]): string {
  const names = triggers.slice(0, MOST_NAMED).map(({ name }) => `“${name}”`);
  return say(listTexts(names)) + (triggers.length > MOST_NAMED ? ` … (${formatNumber(triggers.length)})` : '');
}

export function getIdleReason({ reason, conditions }: ExplainedTrigger): string {
  const [unmet, all] = [conditions.filter(({ holds }) => !holds).length, conditions.length];
  if (reason === 'spent') return t('Spent: it has had its one run.');
  if (reason === 'off') return t('Switched off, so it does not run.');
  if (reason === 'holding') {
    return t('Holds already. It runs only when it turns true during play.');
  }
  if (all === 1) return t('Waiting: its condition does not hold.');
  return t('Waiting for {unmet} of {all} conditions.', { unmet, all });
}
