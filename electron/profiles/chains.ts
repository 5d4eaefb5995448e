import type { DeclaredChain, WrapperStep } from '../wrappers/wrapper.ts';
import { compileFilePattern } from './address.ts';
import type { Profile } from './schema.ts';

/** Outermost first. */
export function listWrapperSteps({ wrappers = [] }: Profile): WrapperStep[] {
  return wrappers.map((step) => (typeof step === 'string' ? { id: step } : step));
}

/** A chain is selected before a file is parsed, so of `match` only the last segments of `files` apply. */
export function listDeclaredChains(profiles: readonly Profile[]): DeclaredChain[] {
  return profiles
    .filter(({ wrappers }) => wrappers)
    .map((profile) => ({
      names: (profile.match?.files ?? ['*']).map((pattern) => compileFilePattern(pattern.replace(/^.*\//, ''))),
      steps: listWrapperSteps(profile),
    }));
}
