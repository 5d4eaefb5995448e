import { formatText } from '../shared/messages/format.ts';

/** An asymmetric matcher for a message whose formatted text equals `expected`, or matches it as a RegExp or matcher. */
export function matchText(expected, language = 'en') {
  const matches = (actual) => {
    if (expected instanceof RegExp) return expected.test(actual);
    return typeof expected === 'string' ? actual === expected : expected.asymmetricMatch(actual);
  };
  return {
    $$typeof: Symbol.for('jest.asymmetricMatcher'),
    asymmetricMatch: (text) => Boolean(text) && matches(formatText(text, language)),
    toAsymmetricMatcher: () => `Text<${expected}>`,
  };
}
