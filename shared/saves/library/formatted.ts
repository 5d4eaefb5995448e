// A game has no formatter, so each text that the library returns has its `en` and `zh`.
import type { Problem } from '../../errors.ts';
import { withFormattedText } from '../../messages/format.ts';
import type { FormattedText, Text } from '../../messages/text.ts';
import type { VerifyReport as StoreVerifyReport } from '../../model.ts';

export type Formatted<Value extends Problem> = Omit<Value, 'text'> & { text: FormattedText };

export interface VerifyReport extends StoreVerifyReport {
  problems: Formatted<StoreVerifyReport['problems'][number]>[];
  notices: FormattedText[];
}

export function formatProblem<Value extends Problem>(problem: Value): Formatted<Value> {
  return { ...problem, text: withFormattedText(problem.text) };
}

export function formatNotes(onSkip?: (note: FormattedText) => void): ((note: Text) => void) | undefined {
  return onSkip && ((note) => onSkip(withFormattedText(note)));
}
