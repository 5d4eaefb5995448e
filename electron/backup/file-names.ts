// The names of bundle files. Any other name belongs to a sync tool or to the user, and is ignored.

/** `<writer>-<subject>-<number>[-<lock tag>].slkb` */
const BUNDLE_NAME = /^([\da-f]{16})-([\da-f]{16}|game|timeline)-([1-9]\d{0,14})(?:-([\da-f]{8}))?\.slkb$/;

/** The subject of the files that describe the game and not one of its slots. */
export const GAME_SUBJECT = 'game';

/** The subject of the files that hold a linked game's snapshots. */
export const TIMELINE_SUBJECT = 'timeline';

export interface BundleName {
  name: string;
  writer: string;
  subject: string;
  /** Rises for each writer and subject. It is the time of writing in milliseconds, unless the clock went back. */
  number: number;
  /** Identifies the password, so that a bundle under another password is another file. */
  lockTag?: string;
}

export const getLockTag = ({ lock }: { lock?: string }) => lock?.slice(0, 8);

export function formatBundleName({ writer, subject, number, lockTag }: Omit<BundleName, 'name'>): string {
  return `${writer}-${subject}-${number}${lockTag ? `-${lockTag}` : ''}.slkb`;
}

export function parseBundleNames(names: readonly string[]): BundleName[] {
  return names.flatMap((name) => {
    const [, writer, subject = '', number, lockTag] = BUNDLE_NAME.exec(name) ?? [];
    return writer ? [{ name, writer, subject, number: Number(number), lockTag }] : [];
  });
}

/** Whether `name` is a temporary file of the writer or computer whose id starts with `prefix`. */
export const isTemporaryFile = (name: string, prefix: string) => name.startsWith(`.${prefix}`) && name.endsWith('.tmp');

/** The top-level directory with one computer's latest saves as plain files. */
export const formatPlainCopiesName = (computer: string) => `latest-saves-${computer}`;

export const isPlainCopiesName = (name: string) => /^latest-saves-[\da-f]{16}$/.test(name);
