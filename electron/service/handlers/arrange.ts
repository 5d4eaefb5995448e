import { SlotkeeperError } from '../../../shared/errors.ts';
import type { Arrangement, arrangeOperations } from '../../../shared/ipc/arrange.ts';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import type { LinkPreview } from '../../../shared/link.ts';
import { msg } from '../../../shared/messages/text.ts';
import { withSources, type Source } from '../../../shared/sources.ts';
import { assertNotShared, createSharedDirectoryTest, findLinkTarget } from '../../discovery/binding/index.ts';
import { thisComputer } from '../../discovery/computer.ts';
import type { Catalog } from '../../games/catalog/catalog.ts';
import { resolveRealPath } from '../../games/catalog/directories.ts';
import { createIdentity } from '../../games/catalog/source-identity.ts';
import { locateSources, previewSources } from '../../games/linked-game/grouping/preview.ts';
import type { Context } from '../context.ts';

/** The first source always stays. A folder that is a source already is not added again. */
export function arrangeSources(
  located: readonly Source[],
  { more = [], without = [], pattern }: Arrangement,
): Source[] {
  const include = pattern?.trim() ? [pattern.trim()] : undefined;
  const sources = located.map((source, index) =>
    index > 0 || pattern === undefined ? source : { ...source, include },
  );
  const added = more.map((folder) => ({ root: resolveRealPath(folder), identities: [createIdentity()] }));
  const kept = withSources(sources, added).filter(({ name }) => name === '' || !without.includes(name));
  const firstAt = (root: string) => kept.find((source) => source.root === root && !source.include);
  return kept.filter((source) => sources.includes(source) || source === firstAt(source.root));
}

export async function withLinkTarget(catalog: Catalog, preview: LinkPreview): Promise<LinkPreview> {
  const { existing, sharedRoot } = await findLinkTarget(catalog, preview);
  return { ...preview, sharedRoot, existingGame: existing?.name };
}

async function findSharedRoot({ home }: Catalog, { more = [] }: Arrangement): Promise<string | undefined> {
  return more.map(resolveRealPath).find(await createSharedDirectoryTest(home, thisComputer()));
}

async function linkedEntry(id: string, { catalog }: Context) {
  const { sources, ...entry } = await catalog.get(id);
  if (sources) return { ...entry, sources };
  throw new SlotkeeperError('wrong-kind', msg('Only a linked game has folders to arrange.'));
}

export const arrangeHandlers: Handlers<typeof arrangeOperations, Context> = {
  async previewArranged({ file, game = '', ...arrangement }, context) {
    const { corrections } = arrangement;
    if (file) {
      const sources = arrangeSources(await locateSources(file), arrangement);
      return withLinkTarget(context.catalog, await previewSources(sources, { corrections }));
    }
    const entry = await linkedEntry(game, context);
    const options = {
      ...entry.parameters,
      password: context.passwordOf(game),
      corrections: corrections ?? entry.corrections,
    };
    const preview = await previewSources(arrangeSources(entry.sources, arrangement), options, {
      anySize: !arrangement.more?.length,
    });
    return { ...preview, sharedRoot: await findSharedRoot(context.catalog, arrangement) };
  },

  async arrangeGame({ game, ...arrangement }, context) {
    const { catalog, games, job } = context;
    await linkedEntry(game, context);
    assertNotShared(await findSharedRoot(catalog, arrangement));
    // What is about to be left out gets its last version.
    await (await context.game(game)).files?.snapshot(job);
    await catalog.update(game, ({ sources = [], corrections }) => ({
      sources: arrangeSources(sources, arrangement),
      corrections: arrangement.corrections ?? corrections,
    }));
    await games.close(game);
    await (await context.game(game)).files?.snapshot(job);
  },
};
