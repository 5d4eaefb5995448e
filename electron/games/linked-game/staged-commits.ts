import { toProblem, type Problem } from '../../../shared/errors.ts';
import type { Finding } from '../../../shared/game-status.ts';
import type { Listing } from '../../engines/listing.ts';
import { fileChanged } from './scan/save-directory.ts';
import { withCopies, type StagedState } from './scan/staging.ts';
import { Capture } from './snapshot/capture.ts';
import { Findings, type Reported } from './snapshot/findings.ts';
import type { Transactions } from './transactions.ts';

export interface CommitResult {
  findings: Finding[];
  /** The paths whose changes need a later state. */
  pendingPaths: ReadonlySet<string>;
  unreadableCount: number;
  /** Of a slot that failed. The others have their versions. */
  error?: Problem;
}

/** Turns a sequence of staged states into versions. */
export class StagedCommits {
  #findings?: Findings;
  /** Without copies: those are deleted after their state. */
  #listing?: Listing;

  constructor(
    private readonly transactions: Transactions,
    private readonly reported: Reported,
  ) {}

  /** Reads the history before another process can add the next version, which must be reported here too. */
  async prepare(): Promise<void> {
    this.#findings ??= new Findings(await this.transactions.readOnly(), this.reported);
  }

  commit(state: StagedState, signal: AbortSignal): Promise<CommitResult> {
    const base = (this.#listing = state.listing ?? this.#listing);
    // The thread has restarted. The controller sends a whole listing with its retry.
    if (!base) throw fileChanged('');
    for (const file of state.files) base.files.set(file.path, file);
    const changedPaths = state.listing ? undefined : [...state.ages.keys()];
    return this.transactions.onListing(withCopies(base, state), changedPaths, signal, async (transaction) => {
      this.#findings ??= new Findings(transaction, this.reported);
      const capture = new Capture({ signal }, state);
      const error = await capture.run(transaction).then(() => undefined, toProblem);
      signal.throwIfAborted();
      const findings = await this.#findings.since(transaction, capture);
      return { findings, pendingPaths: capture.pending, unreadableCount: capture.unreadable.size, error };
    });
  }
}
