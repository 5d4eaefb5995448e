// Arguments that many operations share.
import { z } from 'zod';
import { LANGUAGE_TAGS, PSEUDO_LANGUAGE } from '../messages/languages.ts';
import { MAX_DEPTH } from '../limits.ts';

export const game = z.string().regex(/^[\w-]{1,64}$/);
export const slot = z.string().min(1).max(1024);
export const version = z.int().nonnegative();
export const name = z.string().max(1024);
export const password = z.string().max(1024);
export const path = z.array(z.string()).max(MAX_DEPTH + 8);

/** What the user picked a path for. A file picked for reading cannot be written. */
export type Use = 'open' | 'save' | 'folder';

/** Stands for a path that came from a dialog or a drop. `name` is for display only. */
export interface Grant {
  file: string;
  name: string;
}

/** For an argument called `file`: the window sends a grant, and the handler receives its path. */
export function grant(...uses: Use[]) {
  return z
    .string()
    .regex(new RegExp(`^(${uses.join('|')}):`))
    .max(64);
}

/** The window's language. */
export const language = z.enum([...LANGUAGE_TAGS, PSEUDO_LANGUAGE]);
