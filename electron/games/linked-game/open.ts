import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { Source } from '../../../shared/sources.ts';
import { Store } from '../../store/index.ts';
import type { Game } from '../game.ts';
import type { GameIdentity } from '../running.ts';
import { LinkedGame } from './linked-game.ts';
import { SaveDirectory, type SaveDirectoryOptions } from './scan/save-directory.ts';
import type { SharedLimits } from './snapshot/shared-limits.ts';
import { SourcePaths, getRelativePath } from './scan/source-paths.ts';

export const isLinked = (game: Game): game is LinkedGame => game instanceof LinkedGame;

/** Throws for sources that would take in their own history. */
export function assertLinkable(sources: string | readonly Source[], historyRoot: string): void {
  const paths = new SourcePaths(sources);
  for (const source of paths.sources) {
    const inner = source.root && getRelativePath(source.root, historyRoot);
    if (!inner || !paths.patternsOf(source).takes(inner)) continue;
    throw new SlotkeeperError(
      'holds-history',
      msg("{root} holds Slotkeeper's own data, so it cannot be linked. Choose the folder that holds only the saves.", {
        root: source.root,
      }),
    );
  }
}

/** A folder stands for one source that takes all of it. A source may be missing. */
export async function openLinkedGame(
  sources: string | readonly Source[],
  historyRoot: string,
  options: SaveDirectoryOptions = {},
  sharedLimits?: SharedLimits,
  identity?: GameIdentity,
): Promise<LinkedGame> {
  assertLinkable(sources, historyRoot);
  const store = await Store.open(historyRoot, { create: true, compress: true });
  return new LinkedGame(
    new SaveDirectory(sources, { ...options, ownFolder: store.root }),
    store,
    sharedLimits,
    identity,
  );
}
