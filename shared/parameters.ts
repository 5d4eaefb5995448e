import type { Problem } from './errors.ts';
import { msg, type Text } from './messages/text.ts';

/**
 * Something that a game's files cannot tell about themselves. Each one declared here is an option of the command line
 * and a field in the window, and is remembered for the game. A reader that cannot do without it throws `ID-required`.
 */
export interface Parameter {
  id: string;
  label: Text;
  /** The button that asks for it. */
  action: Text;
  hint: Text;
  /** Present for a whole number. Any other value is text. */
  range?: { min: number; max: number };
}

const declared = [
  {
    id: 'cipherKey',
    label: msg('Key', { context: 'cipher' }),
    action: msg('Enter the key…'),
    hint: msg("The game's XOR or AES key, as text, hex or base64."),
  },
  {
    id: 'cipherIv',
    label: msg('Initialisation vector'),
    action: msg('Enter the initialisation vector…'),
    hint: msg('Only for a game that uses AES-CBC with a fixed vector of its own.'),
  },
  {
    id: 'shift',
    label: msg('Shift'),
    action: msg('Enter the shift…'),
    hint: msg('The number by which the game shifts each letter to hide its text.'),
    range: { min: -65_535, max: 65_535 },
  },
] as const satisfies readonly Parameter[];

export const PARAMETERS: readonly (Parameter & { id: keyof ParameterValues })[] = declared;

export type ParameterValues = {
  readonly [One in (typeof declared)[number] as One['id']]?: One extends { range: object } ? number : string;
};

/** The parameters among `options`, without those that have no value. */
export function getProvidedParameters(options: ParameterValues): ParameterValues {
  return Object.fromEntries(PARAMETERS.flatMap(({ id }) => (options[id] === undefined ? [] : [[id, options[id]]])));
}

/** The parameter that an error asks for. */
export function missingParameter(code: string | undefined): Parameter | undefined {
  return PARAMETERS.find(({ id }) => code === `${id}-required`);
}

/** Whether only a password or a parameter is missing. */
export function isLocked({ code }: Problem): boolean {
  return code === 'password-required' || code === 'wrong-password' || missingParameter(code) !== undefined;
}

/** Reads what a user typed. Undefined for what the parameter cannot be. */
export function parseParameter({ range }: Parameter, typed: string): string | number | undefined {
  if (!range) return typed || undefined;
  const number = /^[+-]?\d+$/.test(typed.trim()) ? Number(typed) : NaN;
  return number >= range.min && number <= range.max ? number : undefined;
}
