import { create } from 'zustand';
import type { Environment, Preferences } from '../../shared/ipc/desktop.ts';
import { loadCatalog } from '../../shared/messages/load.ts';
import { call } from './bridge.ts';

/** Filled before the first render. */
export const useEnvironment = create(() => ({}) as Environment);

async function adopt(environment: Environment): Promise<void> {
  await loadCatalog(environment.language);
  document.documentElement.lang = environment.language;
  useEnvironment.setState(environment);
}

export async function loadEnvironment(): Promise<void> {
  await adopt(await call('environment', {}));
}

export async function setPreferences(changes: Partial<Preferences>): Promise<void> {
  useEnvironment.setState(({ preferences }) => ({ preferences: { ...preferences, ...changes } }));
  await adopt(await call('setPreferences', changes));
}
