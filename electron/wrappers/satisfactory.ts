// Satisfactory: an uncompressed header that starts with its own version, then Unreal's chunks.
import { createSignedError } from './margin.ts';
import { unrealChunks } from './unreal-chunks.ts';
import type { Unwrapped, Wrapper } from './wrapper.ts';

/** The header's version and the save's version, as int32. */
// oxlint-disable-next-line no-control-regex
const VERSIONS = /^[\x05-\x1f]\0{3}[^\0]\0{3}/;
/** The package tag, a version tag, and a block size of 128 KB. */
// oxlint-disable-next-line no-control-regex
const FIRST_CHUNK = /\xc1\x83\x2a\x9e(?:\0{4}|"{4})\0\0\x02\0{5}/;
/** Later headers may contain an MD5 digest of the save. */
const MAX_EDITABLE_VERSION = 10;

export const satisfactory: Wrapper = {
  id: 'satisfactory',
  label: 'Satisfactory',
  probe: ({ head }) => (VERSIONS.test(head) && FIRST_CHUNK.test(head) ? 'sure' : undefined),
  unwrap(layer) {
    const header = layer.bytes.subarray(0, Math.max(0, layer.head.search(FIRST_CHUNK)));
    const { content, wrap } = unrealChunks.unwrap({
      ...layer,
      bytes: layer.bytes.subarray(header.length),
    }) as Unwrapped;
    function check(): void {
      if ((header[0] ?? 0) > MAX_EDITABLE_VERSION) throw createSignedError();
    }
    return { content, check, wrap: (edited) => Buffer.concat([header, wrap(edited)]) };
  },
};
