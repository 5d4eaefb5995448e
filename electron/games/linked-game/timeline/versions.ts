// From the version ids in a snapshot to the versions, whose slots may have moved to the trash or to another id.
import { SlotkeeperError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import type { SlotId } from '../../../../shared/model.ts';
import { readErasedVersions } from '../../../store/erased-versions.ts';
import { toHead, unlessLost, type History, type KeptVersion, type SlotHead } from '../snapshot/history.ts';

export interface LocatedVersion extends KeptVersion {
  head: SlotHead;
  isTrashed: boolean;
}

export class VersionFinder {
  #trashedHeads?: Promise<SlotHead[]>;
  #erasedIds?: Set<string>;

  constructor(
    private readonly history: History,
    private readonly heads: ReadonlyMap<SlotId, SlotHead>,
  ) {}

  listTrashedHeads(): Promise<SlotHead[]> {
    const list = async () => (await this.history.store.listTrash()).flatMap(({ slot }) => toHead(slot) ?? []);
    return (this.#trashedHeads ??= list());
  }

  /** By version id, for all slots and the trash. */
  async listVersionNumbers(): Promise<Map<string, number>> {
    const numbers = new Map<string, number>();
    const addVersions = async (heads: Iterable<SlotHead>, trashed: boolean) => {
      for (const { stored } of heads) {
        const versions = await this.history.store.history(stored.id, { trashed });
        for (const { versionId, version } of versions) if (versionId) numbers.set(versionId, version);
      }
    };
    await addVersions(await this.listTrashedHeads(), true);
    await addVersions(this.heads.values(), false);
    return numbers;
  }

  async #findIn(
    heads: readonly SlotHead[],
    versionId: string,
    isTrashed: boolean,
  ): Promise<LocatedVersion | undefined> {
    for (const head of heads) {
      const version = await unlessLost(this.history.load(head, versionId, isTrashed));
      if (version) return { ...version, head, isTrashed };
    }
    return undefined;
  }

  /** Returns undefined if the user has erased it with the trash. Throws if it is lost in any other way. */
  async find(slot: SlotId, versionId: string): Promise<LocatedVersion | undefined> {
    const head = this.heads.get(slot);
    const inOwnHistory = head && (await this.#findIn([head], versionId, false));
    if (inOwnHistory) return inOwnHistory;
    const trashedHeads = await this.listTrashedHeads();
    const inTrash = await this.#findIn(
      trashedHeads.filter(({ id }) => id === slot),
      versionId,
      true,
    );
    if (inTrash) return inTrash;
    if ((this.#erasedIds ??= new Set(readErasedVersions(this.history.store.root))).has(versionId)) return undefined;
    const elsewhere =
      (await this.#findIn([...this.heads.values()], versionId, false)) ??
      (await this.#findIn(trashedHeads, versionId, true));
    if (elsewhere) return elsewhere;
    throw new SlotkeeperError(
      'version-missing',
      msg(
        'The version of {slot} in this snapshot is damaged or missing, so nothing was changed. Choose another snapshot.',
        { slot },
      ),
    );
  }
}
