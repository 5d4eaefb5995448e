import { needsChoice } from '../../shared/backup.ts';
import { dismissResolved, showToast } from '../ui/toasts.ts';
import { call, onEvent } from './bridge.ts';
import { useEnvironment } from './environment.ts';
import { goTo, navigate, useNavigation } from './navigation.ts';
import { refreshQueries } from './queries.ts';
import { say } from './words.ts';

/** Milliseconds. Catching up tells of hundreds of games in a row. */
const REFRESH_PAUSE = 300;

/** Returns whether there was one. */
async function followDestination(): Promise<boolean> {
  const destination = await call('takeDestination', {});
  if (destination) goTo(destination);
  return destination !== null;
}

/** The service may have found a conflict while no window was open. The home page lists it, and shows its own errors. */
async function showOpenChoices(): Promise<void> {
  const status = await call('backupStatus', {}).catch(() => null);
  const hasOpenChoice = status?.games.some(({ changes }) => changes.some(needsChoice));
  if (hasOpenChoice && !useNavigation.getState().outside) navigate({ outside: 'home' });
}

/** Resolves once the page knows where it is to open. */
export async function listenToGuard(): Promise<void> {
  let state: 'idle' | 'busy' | 'due' = 'idle';
  onEvent('guard', async () => {
    const wasIdle = state === 'idle';
    state = 'due';
    if (!wasIdle) return;
    while (state === 'due') {
      state = 'busy';
      await refreshQueries();
      await new Promise((resolve) => setTimeout(resolve, REFRESH_PAUSE));
    }
    state = 'idle';
  });
  onEvent('done', ({ text, failed }) => {
    dismissResolved('checkpoint');
    showToast({ text: say(text), error: failed, cause: 'checkpoint' });
  });
  onEvent('destination', followDestination);
  if (useEnvironment.getState().preferences.home) useNavigation.setState({ outside: 'home' });
  // The first render does not wait for the backup's status.
  if (!(await followDestination())) void showOpenChoices();
}
