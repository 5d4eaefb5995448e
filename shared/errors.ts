import { withFormattedText } from './messages/format.ts';
import { msg, prefixText, type FormattedText, type Text } from './messages/text.ts';

/** Codes that some caller acts on. Any other kebab-case code is allowed. */
export type ErrorCode =
  | 'slot-missing'
  | 'damaged'
  | 'stale'
  | 'password-required'
  | 'wrong-password'
  | 'too-new'
  | 'invalid-value'
  | 'cancelled'
  | (string & {});

/** An error as plain data. */
export interface Problem {
  code: ErrorCode;
  text: Text;
}

/** A `Problem` as the library returns it and as records store it. */
export interface FormattedProblem extends Problem {
  text: FormattedText;
}

/** Every error that Slotkeeper raises on purpose. `message` is the English text. */
export class SlotkeeperError extends Error implements Problem {
  override readonly name: string = 'SlotkeeperError';
  readonly text: Text & FormattedText;

  constructor(
    readonly code: ErrorCode,
    text: Text,
    options?: ErrorOptions,
  ) {
    const formatted = withFormattedText(text);
    super(formatted.en, options);
    this.text = formatted;
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(error.code as string);
}

const systemCauses: Record<string, Text> = {
  ENOSPC: msg('The disk is full. Free some space and try again'),
  EDQUOT: msg('The disk quota is used up'),
  EACCES: msg('Permission was denied'),
  EPERM: msg('The file is locked or protected'),
  EBUSY: msg('Another program is using the file'),
  EROFS: msg('The disk is read-only'),
  EIO: msg('The disk reported a fault'),
  ENOENT: msg('The file or folder does not exist'),
  EISDIR: msg('This is a folder, not a file'),
  ENOTDIR: msg('This is a file, not a folder'),
};

export function toProblem(error: unknown): Problem {
  if (error instanceof SlotkeeperError) return { code: error.code, text: error.text };
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof Error && error.name === 'AbortError') {
    return { code: 'cancelled', text: msg('Cancelled.') };
  }
  for (const [code, cause] of Object.entries(systemCauses)) {
    if (hasCode(error, code)) {
      return { code, text: msg('{cause} ({message}).', { cause, message }) };
    }
  }
  return { code: 'unexpected', text: msg('{message}', { context: 'unexpected error', message }) };
}

/** The same error, led by the file or pointer that it is about. */
export function withLocation(place: string, error: unknown): SlotkeeperError {
  const { code, text } = toProblem(error);
  return new SlotkeeperError(code, prefixText(place, text), { cause: error });
}
