// Lists the entries of a container source as files. Each has its bytes, so nothing reads the container again.
import { withLocation, toProblem } from '../../../../shared/errors.ts';
import type { Corrections } from '../../../../shared/corrections.ts';
import { joinSourcePath, type ContainerSelection, type Source } from '../../../../shared/sources.ts';
import { getContainerAdapter } from '../../../containers/index.ts';
import type { ListedFile, Listing } from '../../../engines/listing.ts';
import { sha256 } from '../../../filesystem/slot-file.ts';
import { correctedReason } from '../grouping/ignored.ts';
import { statIfPresent, getChangeTime } from '../../../filesystem/fingerprint.ts';

const ENTRY_MODE = 0o644;

export async function listContainer(
  listing: Listing,
  source: Source,
  { kind, selector }: ContainerSelection,
  corrections?: Corrections,
): Promise<void> {
  const { name: sourceName, root, role } = source;
  try {
    const adapter = getContainerAdapter(kind);
    const entries = root ? await adapter.readEntries(root, selector) : undefined;
    if (!entries?.length) listing.missing.set(sourceName, entries ? 'empty' : 'absent');
    if (!entries) return;
    const stats = adapter.isFile(root) ? statIfPresent(root) : undefined;
    const touched = stats ? getChangeTime(stats) : 0;
    listing.folders.set(joinSourcePath(source, ''), touched);
    for (const { name, bytes, modified } of entries) {
      const path = joinSourcePath(source, name);
      const reason = corrections && correctedReason(corrections, path, undefined);
      if (reason) {
        listing.ignored.push({ path, reason });
        continue;
      }
      const file: ListedFile = {
        path,
        source: sourceName,
        size: bytes.length,
        modified: modified ?? stats?.mtimeMs ?? listing.time,
        touched,
        mode: ENTRY_MODE,
        stamp: sha256(bytes),
        bytes,
      };
      if (modified === undefined) file.isUndated = true;
      if (role) file.settings = true;
      listing.files.set(path, file);
      listing.bytes += file.size;
    }
  } catch (error) {
    listing.unreadable.set(joinSourcePath(source, ''), toProblem(withLocation(root, error)));
  }
}
