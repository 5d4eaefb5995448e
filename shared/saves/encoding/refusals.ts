// The errors for values that would not load as they were saved.
import { SlotkeeperError } from '../../errors.ts';
import { joinSentences, msg, type Text } from '../../messages/text.ts';
import { getTypeLabel } from '../../values/type-names.ts';

export function createUnstorableError(type: string, reason?: Text): SlotkeeperError {
  const text = msg('A value of type {type} cannot be stored.', { type: getTypeLabel(type) });
  return new SlotkeeperError('unstorable', joinSentences(text, reason));
}

export function createMutatedError(): SlotkeeperError {
  const reason = msg('A getter or a save function added or removed members while they were being saved.');
  return createUnstorableError('object', reason);
}

export function createReentrantSaveError(): SlotkeeperError {
  return createUnstorableError('object', msg('A getter started another save while it was being saved.'));
}

export class UnlistedClassError extends SlotkeeperError {
  /** `otherNames` are the other unlisted classes in the same save. */
  constructor(
    readonly className: string,
    otherNames: readonly string[] = [],
  ) {
    const reason = joinSentences(
      msg('It would lose its class, which is not in "classes".'),
      otherNames.length > 0 && msg('These classes are not listed either: {otherNames}.', { otherNames }),
    );
    super('unstorable', createUnstorableError(className, reason).text);
  }
}

export function createUnsavedKeyError(type: string, key: string | symbol): SlotkeeperError {
  const name = String(key);
  const reason =
    typeof key === 'symbol'
      ? msg('Its key {name} is a symbol. Use a string or, to leave it out, make it not enumerable.', { name })
      : msg(
          'Its field "{name}" is not enumerable, and would be missing after a load. Give its class "save", "create" or "omit".',
          { name },
        );
  return createUnstorableError(type, reason);
}
