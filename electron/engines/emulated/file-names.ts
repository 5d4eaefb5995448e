// The naming conventions of save states and their companion files. A new emulator that follows one needs no entry.

/** `prefix` and `suffix` surround the state's `label`. Here the label ends the extension: `.state`, `.ss1`, `.s01`. */
const EXTENSION_PATTERNS = [
  /^(?<prefix>.+\.state)(?<label>\d*|\.auto)(?<suffix>)$/i,
  /^(?<prefix>.+\.[a-z]+)(?<label>\d+)(?<suffix>)$/i,
];
/** Here it ends the stem: `_1.sav`, `.resume.p2s`, `_0.SAVESTAT.zst`. */
const STEM_PATTERN = /^(?<prefix>.+[._-])(?<label>\d+|resume|auto)(?<suffix>(?:\.[a-z]\w*)*)$/i;

/** From the name of a picture, a clock or the emulator's own backup to that of the file which it belongs to. */
const COMPANION_RULES: [RegExp, string][] = [
  [/(_\d+\.\d+_\d+)(?:(?:\.undo)?\.(?:jpg|ppst)|\.name\.txt)$/i, '$1.ppst'],
  [/\.backup$/i, ''],
  [/\.bak$/i, '.sav'],
  [/\.rtc$/i, '.srm'],
];

export const PICTURE_PATTERN = /\.(png|jpg)$/i;

export interface StateName {
  prefix: string;
  label: string;
  suffix: string;
}

export const removeExtension = (path: string) => path.replace(/\.\w+$/, '');
const hasLabelInExtension = (path: string) => EXTENSION_PATTERNS.some((pattern) => pattern.test(path));

/** Only for a file in a source of states: elsewhere `Game_2.sav` is a cartridge's save. */
export function parseStateName(name: string): StateName | undefined {
  const matches = [...EXTENSION_PATTERNS, STEM_PATTERN].map((pattern) => pattern.exec(name));
  return matches.find(Boolean)?.groups as StateName | undefined;
}

/** The path of the main file of the slot that `path` belongs to, whether or not that file exists. */
export function getMainPath(path: string, isState: boolean): string {
  // `.state1.png`, `.s01.dtm` and `.ml1.sav` extend the name of their state.
  if (isState && !hasLabelInExtension(path) && hasLabelInExtension(removeExtension(path))) return removeExtension(path);
  const [pattern, replacement = ''] = COMPANION_RULES.find(([rule]) => rule.test(path)) ?? [];
  return pattern ? path.replace(pattern, replacement) : path;
}
