import { SlotkeeperError } from '../errors.ts';
import { joinSentences, msg, type Text } from '../messages/text.ts';
import type { Scalar, StatusName } from './definitions.ts';

const MOST_LISTED = 50;

/** Quotes tell the string `"1"` from the number `1`. */
export function quoteName(name: unknown): string {
  return typeof name === 'string' ? JSON.stringify(name) : String(name);
}

export function statusLabel({ group, id }: StatusName): string {
  return `${group}/${id}`;
}

function unknown(code: string, text: Text, valid: Iterable<Scalar>): SlotkeeperError {
  const all = [...valid];
  const more = all.length > MOST_LISTED ? `, … (${all.length})` : '';
  const listed = all.slice(0, MOST_LISTED).map(quoteName).join(', ') + more;
  return new SlotkeeperError(
    code,
    joinSentences(text, listed ? msg('The valid ones are {listed}.', { listed }) : msg('None is defined.')),
  );
}

export function unknownGroup(key: unknown, valid: Iterable<string>): SlotkeeperError {
  return unknown('unknown-group', msg('There is no group {key}.', { key: quoteName(key) }), valid);
}

export function unknownStatus({ group, id }: StatusName, valid: Iterable<Scalar>): SlotkeeperError {
  const text = msg('The group {group} has no status {id}.', { group: quoteName(group), id: quoteName(id) });
  return unknown('unknown-status', text, valid);
}

export function unknownValue(status: StatusName, value: unknown, valid: Iterable<Scalar>): SlotkeeperError {
  const text = msg('The status {status} has no value {value}.', {
    status: statusLabel(status),
    value: quoteName(value),
  });
  return unknown('unknown-value', text, valid);
}

export function unknownTrigger(name: unknown, valid: Iterable<string>): SlotkeeperError {
  return unknown('unknown-trigger', msg('There is no trigger {name}.', { name: quoteName(name) }), valid);
}
