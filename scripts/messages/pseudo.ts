import { compileMessageOrThrow, type CompiledMessage } from '@lingui/message-utils/compileMessage';
import pseudolocale from 'pseudolocale';

/** German and Russian are about a third longer than English. */
const EXTRA_LENGTH = 0.3;

function serializeTokens(tokens: CompiledMessage): string {
  const parts = tokens.map((token) => {
    if (typeof token === 'string') {
      const quoted = token.replaceAll("'", "''").replace(/[{}]+/g, "'$&'");
      return quoted.replace(/[a-z]+/gi, (word) => pseudolocale(word, { prepend: '', append: '' }));
    }
    const [name, type, choices] = token;
    if (typeof choices !== 'object' || !choices) return `{${token.join(', ')}}`;
    const branches = Object.entries(choices).filter(([, branch]) => Array.isArray(branch));
    const serialized = branches.map(
      ([key, branch]) => `${/^\d/.test(key) ? '=' : ''}${key} {${serializeTokens(branch as CompiledMessage)}}`,
    );
    return `{${name}, ${type}, ${serialized.join(' ')}}`;
  });
  return parts.join('');
}

/** `pattern` with accented letters and padding, in brackets: text without its closing bracket is clipped. */
export function toPseudoPattern(pattern: string): string {
  const literalLength = pattern.replace(/\{[^}]*\}/g, '').length;
  const padding = '·'.repeat(Math.ceil(literalLength * EXTRA_LENGTH));
  return `⟦${serializeTokens(compileMessageOrThrow(pattern))}${padding}⟧`;
}
