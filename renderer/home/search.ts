// A search for games, and what follows from it. It goes on when the user looks at another page meanwhile.
import { create } from 'zustand';
import type { FoundSaves, SearchResult } from '../../shared/discovery.ts';
import { hasCode } from '../../shared/errors.ts';
import type { Progress } from '../../shared/model.ts';
import { call, type JobOptions } from '../app/bridge.ts';
import { showOutside, useNavigation } from '../app/navigation.ts';
import { refreshQueries } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { showToast } from '../ui/toasts.ts';

interface Search {
  result?: SearchResult;
  /** Where the user's tick differs from the usual, by key. */
  ticks: Record<string, boolean>;
  work?: { label: string; progress?: Progress; cancel(): void };
  error?: unknown;
}

export const useSearch = create<Search>(() => ({ ticks: {} }));

export const canProtect = (found: FoundSaves) => !found.protected;
export const isSelected = (found: FoundSaves, ticks: Search['ticks']) =>
  canProtect(found) && (ticks[found.key] ?? !found.doubt);

export function setSelected(all: FoundSaves[], chosen: boolean): void {
  useSearch.setState(({ ticks }) => ({
    ticks: { ...ticks, ...Object.fromEntries(all.map(({ key }) => [key, chosen])) },
  }));
}

/** Undefined if it failed or was cancelled. */
async function work<Result>(label: string, run: (job: JobOptions) => Promise<Result>): Promise<Result | undefined> {
  const controller = new AbortController();
  const current = { label, cancel: () => controller.abort() };
  useSearch.setState({ work: current });
  try {
    const onProgress = (progress: Progress) => useSearch.setState({ work: { ...current, progress } });
    return await run({ signal: controller.signal, onProgress });
  } catch (error) {
    if (!hasCode(error, 'cancelled')) useSearch.setState({ error });
    return undefined;
  } finally {
    useSearch.setState({ work: undefined });
  }
}

/** With `download`, the user has agreed to fetching the list. If that fails, the search goes on without it. */
export async function search({ download = false } = {}): Promise<void> {
  if (useSearch.getState().work) return;
  useSearch.setState({ error: undefined });
  if (download) await work(t('Downloading the list of games…'), (job) => call('refreshManifest', {}, job));
  const result = await work(t('Looking for saves…'), (job) => call('searchGames', {}, job));
  if (result) useSearch.setState({ result });
  await refreshQueries();
}

export async function protect(chosen: FoundSaves[]): Promise<void> {
  useSearch.setState({ error: undefined });
  const keys = chosen.map(({ key }) => key);
  const result = await work(t('Keeping the first versions…'), (job) => call('protectGames', { keys }, job));
  if (!result) return;
  await refreshQueries();
  showToast({
    text: t('Protected {gameCount, plural, one {# game} other {# games}}.', { gameCount: result.games.length }),
  });
  for (const { name, problem } of result.failed.slice(0, 3))
    showToast({ text: `${name}: ${say(problem.text)}`, error: true });
  if (result.cancelled) return search();
  useSearch.setState({ result: undefined });
  if (useNavigation.getState().outside === 'find') showOutside('home');
}
