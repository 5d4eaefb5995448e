// What is no part of any save, by its name alone. `leftovers.ts` decides where that takes more evidence.
import picomatch from 'picomatch';
import { isIncluded, isWithin, type Corrections } from '../../../../shared/corrections.ts';
import type { IgnoredPath } from '../../../../shared/link.ts';
import type { Source } from '../../../../shared/sources.ts';
import { ROM_EXTENSION } from '../../../engines/rom-files.ts';
import { slotRoot } from '../../../engines/paths.ts';

export type IgnoreReason = IgnoredPath['reason'];
export type IgnoreRules = readonly [IgnoreReason, RegExp][];

export const PROGRAM = /\.(exe|dll|so(\.\d+)*|dylib|pck|x86(_64)?|app|jar|AppImage)$/i;

/** What games write while they save, and what the system leaves. */
const FILE_RULES: IgnoreRules = [
  ['temporary', /(\.(tmp|temp|swp)(\.bak)?|\.\w+save_|~)$/i],
  ['system', /^(\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|steam_autocloud\.vdf|remotecache\.vdf)$/i],
  // The files of a backup directory. As saves, each sync would add a version of the previous sync's output.
  ['system', /\.slkb(\.parity)?$|^slotkeeper-[\da-f-]{16,}\.(backup|reads-\d+)$/],
];
const DIRECTORY_RULES: IgnoreRules = [['system', /^(\.git|\.stfolder|\.stversions|__MACOSX)$/]];

/** These apply only outside a slot's directory. */
const OUTER_FILE_RULES: IgnoreRules = [
  ['log', /^(Player(-prev)?|godot.*|debug|error|crash|latest|output|console)\.log$|\.(dmp|log\.(\d+|gz))$/i],
  ['log', /^(output_|error_?|debug_?|crash_?)?log\.txt$/i],
  ['program', PROGRAM],
  // ROMs and BIOS images, beside which some emulators save.
  ['program', ROM_EXTENSION],
  ['program', /^(gb[ac]?_bios|bios[79]i?|scph\d+)\.bin$/i],
];
const OUTER_DIRECTORY_RULES: IgnoreRules = [
  ['log', /^(crash(dumps|pad|-reports)|sentrynative)$/i],
  ['cache', /^((gr)?shader|gpu|code|dawn\w*)[ _-]?cache$/i],
  ['program', /\.app$/],
];

const namedFileMatchers = new WeakMap<readonly string[], (path: string) => boolean>();

export function findIgnoreReason(rules: IgnoreRules, name: string): IgnoreReason | undefined {
  return rules.find(([, pattern]) => pattern.test(name))?.[0];
}

/**
 * Whether one of the source's globs spells out this file's extension, as `*.log` does and `save*` does not. A program
 * has to be named in full, since `*.exe` is never a save.
 */
export function isNamedBySource({ include }: Pick<Source, 'include'>, innerPath: string): boolean {
  if (!include) return false;
  let isMatch = namedFileMatchers.get(include);
  if (!isMatch) {
    const globs = include.filter((glob) => !glob.endsWith('*') && !(PROGRAM.test(glob) && glob.includes('*')));
    isMatch = picomatch(globs, { dot: true, nocase: true });
    namedFileMatchers.set(include, isMatch);
  }
  return isMatch(innerPath);
}

/** `innerPath` is relative to the root of `source`. */
export function getIgnoreReason(innerPath: string, kind: 'file' | 'folder', source: Pick<Source, 'include'> = {}) {
  const name = innerPath.slice(innerPath.lastIndexOf('/') + 1);
  const [rules, outerRules] =
    kind === 'file' ? [FILE_RULES, OUTER_FILE_RULES] : [DIRECTORY_RULES, OUTER_DIRECTORY_RULES];
  const isOuter = slotRoot(innerPath) === innerPath;
  const reason = findIgnoreReason(rules, name) ?? (isOuter ? findIgnoreReason(outerRules, name) : undefined);
  return reason && reason !== 'system' && isNamedBySource(source, innerPath) ? undefined : reason;
}

/** `defaultReason` is the reason that there would be without the user's corrections. */
export function correctedReason(corrections: Corrections, path: string, defaultReason: IgnoreReason | undefined) {
  if (corrections.leftOut.some((outer) => isWithin(path, outer))) return 'chosen';
  return defaultReason && isIncluded(corrections, path) ? undefined : defaultReason;
}
