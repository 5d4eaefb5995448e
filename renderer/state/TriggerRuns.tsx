import type { TriggerRun } from '../../shared/state/edit-state.ts';
import { t } from '../app/words.ts';
import { Banner } from '../ui/Status.tsx';
import { triggerNames } from './phrases.ts';

/** `step` counts the unsaved edits up to the one that set it off, so that undoing that takes it off the list. */
export type Ran = TriggerRun & { step: number };

/** What the unsaved edits set off, and what of it is left undone with no game running. */
export function TriggerRuns({ runs }: { runs: Ran[] }) {
  if (runs.length === 0) return null;
  const names = triggerNames([...new Set(runs.map(({ trigger }) => trigger))].map((name) => ({ name })));
  const calls = runs.flatMap((run) =>
    run.calls.map(({ call, with: passed }) => `${call}(${JSON.stringify(passed) ?? ''})`),
  );
  return (
    <Banner tone="info">
      <p>{t('Ran {names}.', { names })}</p>
      {calls.length > 0 && (
        <p>
          {t('Only the game can make these calls, so the slot lacks their effects: ')}
          <span className="mono data selectable">{calls.join(', ')}</span>
        </p>
      )}
    </Banner>
  );
}
