import { MAX_BYTES } from '../../limits.ts';
import { collectStream } from '../bytes.ts';
import type { Context } from '../read/slot.ts';
import type { Digested, NewObject, VersionChange, VersionInfo } from '../types.ts';

/** A game's objects are written whole, which loads fastest, while all of them fit in this much memory. */
const WHOLE = MAX_BYTES / 8;

/** The objects and the thumbnail of a version, as a change takes them from another slot. */
export async function objectsFrom(
  { compress }: Context,
  { objects: entries, thumbnail }: Pick<VersionInfo, 'objects' | 'thumbnail'>,
  stream: (object: Digested) => AsyncIterable<Uint8Array>,
): Promise<Pick<VersionChange, 'thumbnail'> & { objects: Map<string, NewObject> }> {
  const objects = new Map<string, NewObject>();
  let room = compress ? -1 : WHOLE;
  for (const entry of entries) {
    const { name, encoding, size, meta } = entry;
    const content =
      (room -= size) >= 0 ? { bytes: await collectStream(stream(entry)) } : { size, stream: () => stream(entry) };
    objects.set(name, { encoding, meta, ...content });
  }
  return { objects, thumbnail: thumbnail && (await collectStream(stream(thumbnail))) };
}
