// Which game a site belongs to, and what that game is called.
import { basename } from 'node:path';
import type { ManifestIndex } from './manifest-index.ts';
import { findOwners } from './match.ts';
import type { Site } from './site.ts';

export interface Owner {
  /** The manifest's title, or else the launcher's. */
  name: string;
  /** Only where a manifest has the game. */
  title?: string;
  steam?: number;
  savePaths: string[];
  /** False where it may be a launcher, a tool or an installer that the user added by hand. */
  isGame: boolean;
}

/** Steam gives a shortcut an id with the top bit set. */
const MIN_SHORTCUT_ID = 2 ** 31;

export class Owners {
  readonly #sitesByUser = new Map<string, Site[]>();

  constructor(
    sites: Site[],
    private readonly manifests: ManifestIndex[],
  ) {
    for (const site of sites) {
      if (site.user && site.owner)
        this.#sitesByUser.set(site.user, [...(this.#sitesByUser.get(site.user) ?? []), site]);
    }
  }

  getOwner(site: Site): Owner | undefined {
    const [game, otherGame] = findOwners(site, this.manifests);
    if (game && (!otherGame || otherGame.title === game.title)) {
      return { name: game.title, title: game.title, steam: game.steam, savePaths: game.saves, isGame: true };
    }
    const appId = /^steam:(\d+)$/.exec(site.owner?.[0] ?? '')?.[1];
    const steam = appId && Number(appId) < MIN_SHORTCUT_ID ? Number(appId) : undefined;
    const name = site.title ?? (site.install ? basename(site.install) : appId && `Steam ${appId}`);
    return name ? { name, steam, savePaths: [], isGame: steam !== undefined && site.title !== undefined } : undefined;
  }

  /** Undefined unless `site` is a user's directory in a prefix that launchers assign to one game. */
  getPrefixOwner({ user = '' }: Pick<Site, 'user'>): Owner | undefined {
    const sites = this.#sitesByUser.get(user) ?? [];
    const owners = sites.map((site) => (site.isSharedPrefix ? undefined : this.getOwner(site)));
    return owners.every((owner) => owner?.name === owners[0]?.name) ? owners[0] : undefined;
  }
}
