import { formatByteSize } from '../../../shared/byte-size.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { Retention } from '../../../shared/model.ts';
import type { BudgetResult } from '../../../shared/saves/history/budget.ts';
import { reportIssues } from './record.ts';

/** `usage` is measured after pruning, and absent where no excess is known. */
export function reportBudgetUsage(directory: string, { keepAll }: Retention, usage?: BudgetResult): Promise<void> {
  if (!usage || keepAll || usage.historyBytes <= usage.budgetBytes) return reportIssues(directory, ['budget'], []);
  const text = msg(
    'History is over its budget of {budget}, and what remains is recent or stays for good. Raise the budget, or thin it under Storage.',
    { budget: formatByteSize(usage.budgetBytes) },
  );
  return reportIssues(directory, ['budget'], [{ kind: 'budget', text }]);
}
