// Windows, Wine and macOS ignore letter case, so `Quick.sav` on one computer and `quick.sav` on another are one file.
import { foldCase, type Source } from '../../../shared/sources.ts';
import { SourcePaths, listPathPrefixes } from '../../games/linked-game/scan/source-paths.ts';

/** For each path, the spelling of the first computer that has it. */
export class PathCaseIndex {
  /** By folded path, the last name of that path. */
  readonly #names = new Map<string, string>();

  /** `pathLists` has each computer's paths, by rank. */
  constructor(pathLists: string[][]) {
    for (const step of pathLists.flat().flatMap(listPathPrefixes)) {
      if (!this.#names.has(foldCase(step))) this.#names.set(foldCase(step), step.slice(step.lastIndexOf('/') + 1));
    }
  }

  /** Returns a function that spells a path like the first computer. A name that `paths` has in both spellings stays. */
  createSpeller(paths: string[]): (path: string) => string {
    const steps = new Set(paths.flatMap(listPathPrefixes));
    const spellName = (step: string) => {
      const nameStart = step.lastIndexOf('/') + 1;
      const name = this.#names.get(foldCase(step));
      const hasBoth = steps.has(step) && steps.has(step.slice(0, nameStart) + name);
      return name === undefined || hasBoth ? step.slice(nameStart) : name;
    };
    return (path) => listPathPrefixes(path).map(spellName).join('/');
  }
}

/** Records in each source those of the files and directories `steps` whose name `spell` changes. */
export function withSpellings(sources: readonly Source[], steps: string[], spell: (path: string) => string): Source[] {
  const sourcePaths = new SourcePaths(sources);
  const getName = (path: string) => path.slice(path.lastIndexOf('/') + 1);
  const changedSteps = steps.filter((step) => getName(spell(step)) !== getName(step));
  return sources.map((source) => {
    const prefix = source.name && `${source.name}:`;
    const added = changedSteps.filter((step) => sourcePaths.split(step).source.name === source.name);
    if (added.length === 0) return source;
    const all = [...(source.spellings ?? []).map((inner) => prefix + inner), ...added].map(spell);
    return { ...source, spellings: [...new Set(all)].map((path) => path.slice(prefix.length)) };
  });
}
