// The user's joins, applied to the slots that the layouts found.
import { getPathShape, type Corrections } from '../../../../shared/corrections.ts';
import type { SlotId } from '../../../../shared/model.ts';
import { attachFile } from '../../../engines/attached.ts';
import type { FoundSlot } from '../../../engines/layout.ts';
import { findOutermost } from '../../../engines/paths.ts';
import { pathLike } from '../../../engines/slot-names.ts';
import type { ListedFile } from '../scan/listing.ts';

type Joinable = FoundSlot & { joinedLike?: SlotId };

/**
 * Moves the joined files out of their slots and into their hosts. A join also holds for the slots whose ids differ from
 * its own in a number, so that the game's next slot and our copies are whole too. `absent` gives a host that has none
 * of its own files at present.
 */
export function applyJoins<Slot extends Joinable>(
  slots: Map<SlotId, Slot>,
  joined: Corrections['joined'],
  absent: ReadonlyMap<SlotId, Slot>,
): void {
  if (joined.length === 0) return;
  const hosts = new Map<string, { host: SlotId; like: SlotId }>();
  const hostOf = (id: SlotId) => slots.get(id) ?? absent.get(id);
  const ids = [...new Set([...slots.keys(), ...absent.keys()])];
  for (const { slot, paths } of joined) {
    for (const id of ids.filter((other) => other !== slot && getPathShape(other) === getPathShape(slot))) {
      for (const path of paths) hosts.set(pathLike(path, slot, id), { host: id, like: slot });
    }
  }
  for (const { slot, paths } of joined) for (const path of paths) hosts.set(path, { host: slot, like: slot });

  const gains = new Map<SlotId, { like: SlotId; files: [string, ListedFile][] }>();
  for (const slot of [...slots.values()].filter(({ part }) => !part)) {
    const kept = [...slot.files].filter(([, file]) => {
      const member = findOutermost(hosts, file.path);
      const { host, like } = hosts.get(member ?? '') ?? {};
      if (!host || !like || host === slot.id || !hostOf(host) || hostOf(host)?.part) return true;
      gains
        .set(host, gains.get(host) ?? { like, files: [] })
        .get(host)
        ?.files.push(attachFile(file, member));
      return false;
    });
    if (kept.length < slot.files.size) slots.set(slot.id, { ...slot, files: new Map(kept) });
  }
  for (const [id, { like, files }] of gains) {
    const host = hostOf(id) as Slot;
    slots.set(id, { ...host, joinedLike: like, files: new Map([...host.files, ...files]) });
  }
  for (const { id, files } of slots.values()) if (files.size === 0) slots.delete(id);
}
