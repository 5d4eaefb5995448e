// Finds the intact sections of a corrupt or truncated export, by searching for the signature of the next frame.
import { unlessDamaged } from '../errors.ts';
import { isEncrypted, type Keyring } from '../keyring.ts';
import type { ByteSource } from '../types.ts';
import { readSection, skipSection, type LocatedSection } from './sections.ts';
import { SIGNATURE } from './signature.ts';

const SEARCH_BYTES = 1024 * 1024;
/** A frame starts with its length, which the signature of sealed bytes follows. */
const LENGTH_BYTES = 4;
const OVERLAP_BYTES = 8;

/** Returns the offset of the first possible frame at or after `offset`, or `source.size` if there is none. */
async function findFrame(source: ByteSource, offset: number): Promise<number> {
  for (let start = offset + LENGTH_BYTES; start < source.size; start += SEARCH_BYTES) {
    const bytes = await source.read(start, SEARCH_BYTES + OVERLAP_BYTES);
    for (let index = bytes.indexOf(0x89); index >= 0; index = bytes.indexOf(0x89, index + 1)) {
      if (isEncrypted(bytes.subarray(index))) return start + index - LENGTH_BYTES;
    }
  }
  return source.size;
}

/** Yields a slot section before any version or pack, even if the file's own is corrupt. */
export async function* scanSections(source: ByteSource, keyring: Keyring): AsyncGenerator<LocatedSection> {
  const tryRead = (offset: number) => readSection(source, keyring, offset).catch(unlessDamaged);
  let offset = SIGNATURE.length;
  let hasSlot = false;
  function* ensureSlot(): Generator<LocatedSection> {
    if (!hasSlot) yield { section: { slot: '', runs: {}, history: true }, end: offset };
    hasSlot = true;
  }
  while (offset < source.size) {
    const located = await tryRead(offset);
    if (located) {
      const { section } = located;
      if ('end' in section) break;
      hasSlot ||= 'slot' in section;
      if ('version' in section || 'pack' in section) yield* ensureSlot();
      yield located;
      offset = skipSection(located);
      continue;
    }
    // The corrupt frame may have announced a pack, which starts with a frame that is not a section.
    const packOffset = await findFrame(source, offset + 1);
    offset = packOffset;
    while (offset < source.size && !(await tryRead(offset))) offset = await findFrame(source, offset + 1);
    if (offset === packOffset) continue;
    yield* ensureSlot();
    yield { section: { pack: offset - packOffset }, end: packOffset };
  }
  yield* ensureSlot();
}
