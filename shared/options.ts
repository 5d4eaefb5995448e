// A game may be written in plain JavaScript, and an option that is ignored in silence may be the password or the slot.
import { SlotkeeperError } from './errors.ts';
import { joinSentences, msg, type Text } from './messages/text.ts';

export function wrongArgument(text: Text): SlotkeeperError {
  return new SlotkeeperError('invalid-value', text);
}

export function checkOptions<Options extends object>(
  options: Options,
  known: readonly (keyof Options & string)[],
  hint?: Text,
): Options {
  if (typeof options !== 'object' || options === null) throw wrongArgument(msg('options must be an object.'));
  const unknown = Object.keys(options).find((key) => !(known as readonly string[]).includes(key));
  if (unknown === undefined) return options;
  throw new SlotkeeperError(
    'invalid-value',
    joinSentences(
      msg('There is no option "{unknown}" here, so nothing was done. The options are: {known}.', { unknown, known }),
      hint,
    ),
  );
}
