import { msg, type Text } from '../../../shared/messages/text.ts';
import { BrokenText } from '../text.ts';

export const EXPECTED = {
  value: msg('a value'),
  key: msg('a key in double quotes'),
  brace: msg('"\'{\'"'),
  colon: msg('":"'),
  nextItem: msg('"," or "]"'),
  nextMember: msg('"," or "\'}\'"'),
  quote: msg('a closing quote'),
  escape: msg('an escape such as \\n, \\\\ or \\u00e9'),
  digit: msg('a digit'),
  end: msg('the end of the text'),
} satisfies Record<string, Text>;

export function syntaxError(bytes: Buffer, at: number, expected: Text): BrokenText {
  return new BrokenText('JSON', bytes, at, expected);
}
