// How the catalog and the backup identify an emulated title and its sources, alike on every computer.
import { msg } from './messages/text.ts';
import type { Source } from './sources.ts';

/**
 * A word such as `ps1`, within which a title's id is its serial number. In `rom` the id is the ROM's name without the
 * extension, and in `card` a memory card's file name. A part of stored keys, so it never changes.
 */
export type TitleNamespace = string;

/** The role of a source that is one file with the saves of several titles. */
export const WHOLE_CARD_ROLE = 'whole-card';

export const WHOLE_CARD_WARNING = msg(
  'This memory card cannot be split by title, so a restore puts back the saves of every title on it.',
);

export function createTitleKey(namespace: TitleNamespace, id: string): string {
  return `emulated:${namespace}:${id}`;
}

/** Undefined for the key of any other game. */
export function parseTitleKey(key = ''): { namespace: string; id: string } | undefined {
  const [, namespace, id] = /^emulated:(\w+):(.+)$/s.exec(key) ?? [];
  return namespace && id ? { namespace, id } : undefined;
}

/** `role` tells the sources of one emulator apart, as `saves` and `states` do. */
export function createEmulatorIdentity(emulatorId: string, role: string): string {
  return `emulator:${emulatorId}:${role}`;
}

/** Without the prefix that numbers a second source of the same identity. Empty for a source of any other game. */
export function listEmulatorIdentities({ identities = [] }: Pick<Source, 'identities'>): string[] {
  return identities.flatMap((identity) => /^(?:copy-\d+:)*(emulator:.+)$/s.exec(identity)?.[1] ?? []);
}

export function isWholeCard(source: Pick<Source, 'identities'>): boolean {
  return listEmulatorIdentities(source).some((identity) => identity.endsWith(`:${WHOLE_CARD_ROLE}`));
}

export function isStateSource(source: Pick<Source, 'identities'>): boolean {
  return listEmulatorIdentities(source).some((identity) => identity.endsWith(':states'));
}

export function listEmulatorIds(sources: readonly Pick<Source, 'identities'>[] = []): string[] {
  return sources.flatMap(listEmulatorIdentities).flatMap((identity) => identity.split(':')[1] ?? []);
}
