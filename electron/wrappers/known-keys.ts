// Keys of single-player games that are the same for every player and have been published by their communities.
import { KNOWN_KEYS } from './known-keys.generated.ts';
import type { WrapperStep } from './wrapper.ts';

/** The steps with a key that the built-in profiles declare for the wrapper with this id. */
export function listKnownSteps(wrapperId: string): WrapperStep[] {
  return KNOWN_KEYS.filter(({ id }) => id === wrapperId);
}

export function knownKeys(wrapperId: string): string[] {
  return listKnownSteps(wrapperId).flatMap(({ key }) => key ?? []);
}
