// The errors of the last sync as health issues: the computer's for the backup directory, and each game's for its own.
import type { Problem } from '../../shared/errors.ts';
import { getGameDirectory } from '../games/budget/histories.ts';
import type { Catalog } from '../games/catalog/catalog.ts';
import { reportIssues } from '../games/health/record.ts';
import { readState, type State } from './state.ts';

/** The error's code is the subject, so that a dismissed error does not hide another. */
function reportProblem(directory: string, problem?: Problem): Promise<void> {
  return reportIssues(
    directory,
    ['backup'],
    problem ? [{ kind: 'backup', subject: problem.code, text: problem.text }] : [],
  );
}

function listFailedGameIds({ games }: State): string[] {
  return Object.keys(games).filter((id) => games[id]?.problem);
}

/** Call it before `state` is stored. It reads the records of only those games that fail now, or did so before. */
export async function reportBackupIssues(catalog: Catalog, state: State): Promise<void> {
  await reportProblem(catalog.home, state.transferProblem ?? state.problem);
  for (const id of new Set([...listFailedGameIds(readState(catalog.home)), ...listFailedGameIds(state)])) {
    const entry = await catalog.get(id).catch(() => undefined);
    const problem = entry && !entry.removed ? state.games[id]?.problem : undefined;
    // A locked store is copied once it is unlocked, and a full disk fails every game alike.
    const isOwnFailure = problem?.code !== 'password-required' && problem?.code !== state.problem?.code;
    await reportProblem(getGameDirectory(catalog, id), isOwnFailure ? problem : undefined);
  }
}

export async function resolveBackupIssues(home: string): Promise<void> {
  await reportProblem(home);
  for (const id of listFailedGameIds(readState(home))) await reportProblem(getGameDirectory({ home }, id));
}
