// Finds a source's container from a directory that the user selected.
import { basename, join } from 'node:path';
import type { Source } from '../../../shared/sources.ts';
import { getContainerAdapter } from '../../containers/index.ts';
import { listSources } from '../../games/linked-game/scan/listing.ts';
import { statIfPresent } from '../../filesystem/fingerprint.ts';
import type { RootCandidate } from './find-root.ts';

/** Undefined if `directory` leads to no readable container of the source's kind. */
export async function findContainer(source: Source, directory: string): Promise<RootCandidate | undefined> {
  const { kind = '', selector = '' } = source.container ?? {};
  const paths = getContainerAdapter(kind).listCandidateRoots?.(directory, selector);
  const root = (paths ?? [join(directory, basename(source.root))]).find((path) => statIfPresent(path)?.isFile());
  if (!root) return undefined;
  const { files, unreadable } = await listSources([{ ...source, root }]);
  return unreadable.size > 0 ? undefined : { root, verdict: files.size > 0 ? 'match' : 'empty', score: [] };
}
