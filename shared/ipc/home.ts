// The home page, and finding games.
import { z } from 'zod';
import type { DiscoveryInfo, ProtectResult, SearchResult } from '../discovery.ts';
import type { Overview } from '../guard.ts';
import { game, grant } from './fields.ts';
import { returns } from './operation.ts';

export const homeOperations = {
  /** By game, as the guard last saw them. No game is opened. */
  keptOverviews: returns<Record<string, Overview>>()({}),
  /** Of the games that the guard cannot speak for: stores, and those that the window has open. Or of one. */
  freshOverviews: returns<Record<string, Overview>>()({ game: game.optional() }),
  /** The bytes of a JPEG image. */
  artwork: returns<Uint8Array | null>()({ steam: z.int().nonnegative() }),
  /** A PNG or JPEG image from an emulated title's saves. */
  titleIcon: returns<Uint8Array | null>()({ game }),

  discoveryInfo: returns<DiscoveryInfo>()({}),
  /** The names of new games that the user has not seen yet. */
  offeredGames: returns<string[]>()({}),
  searchGames: returns<SearchResult>()({}),
  /** By their keys in the last search. */
  protectGames: returns<ProtectResult>()({ keys: z.array(z.string()) }),
  /** Only `refreshManifest` agrees to the download. */
  setDiscovery: returns()({
    download: z.literal(false).optional(),
    newGames: z.enum(['offer', 'protect', 'ignore']).optional(),
    offered: z.tuple([]).optional(),
  }),
  addRoot: returns()({ file: grant('folder') }),
  removeRoot: returns()({ root: z.string() }),
  /** Without a file, forgets the one that was picked. */
  setManifestFile: returns()({ file: grant('open').optional() }),
};
