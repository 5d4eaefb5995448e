import { SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import type { VersionInfo } from '../types.ts';

/** A game's data version, and those that its migrations lead to. A save without one counts as 0. */
export interface DataVersions {
  current: number | undefined;
  steps: number[];
}

export function refuseNewer({ current }: DataVersions, { dataVersion = 0 }: { dataVersion?: number }): void {
  if (dataVersion <= (current ?? 0)) return;
  const text =
    current === undefined
      ? msg(
          'This save has data version {dataVersion}, and this game gives openSaves no dataVersion. It is left untouched. Update the game to use it.',
          { dataVersion },
        )
      : msg(
          'This save has data version {dataVersion}, and this game knows only {current}. It is left untouched. Update the game to use it.',
          { dataVersion, current },
        );
  throw new SlotkeeperError('too-new', text);
}

/** The data versions that this version has yet to be taken to. */
export function pendingSteps(versions: DataVersions, info: VersionInfo): number[] {
  refuseNewer(versions, info);
  const targets: number[] = [];
  for (let target = (info.dataVersion ?? 0) + 1; info.objects.length && target <= (versions.current ?? 0); target++) {
    if (versions.steps.includes(target)) targets.push(target);
    // Starting to count changes no data.
    else if (target > 1) {
      throw new SlotkeeperError(
        'no-migration',
        msg(
          'This save has data version {dataVersion}, and the game has no migration to {target}. It is left untouched.',
          { dataVersion: info.dataVersion ?? 0, target },
        ),
      );
    }
  }
  return targets;
}
