import type { Edit, ObjectDocument } from '../../shared/values/node.ts';
import { createChecksumEdit, expandChecksums } from './checksums.ts';
import { matchesFile } from './match.ts';
import type { ChecksumDefinition, Profile } from './schema.ts';

function maintainChecksums(document: ObjectDocument, checksums: ChecksumDefinition[]): ObjectDocument {
  const { root, format, label, chain, unreadable } = document;
  return {
    root,
    format,
    label,
    chain,
    unreadable,
    bytes: () => document.bytes(),
    apply(edit: Edit) {
      let edited = document.apply(edit);
      for (const checksum of checksums) {
        const checksumEdit = createChecksumEdit(root, edited.root, checksum);
        if (checksumEdit) edited = edited.apply(checksumEdit);
      }
      return maintainChecksums(edited, checksums);
    },
  };
}

/** A binary file in which every edit also updates the checksums that its profiles declare, and so needs no warning. */
export function withProfileChecksums(
  name: string,
  document: ObjectDocument,
  profiles: readonly Profile[],
): ObjectDocument {
  if (document.root.kind !== 'leaf') return document;
  const matchingProfiles = profiles.filter((profile) => profile.checksums && matchesFile(profile, name, document.root));
  const checksums = matchingProfiles.flatMap((profile) => expandChecksums(profile.checksums));
  return matchingProfiles.length > 0 ? maintainChecksums(document, checksums) : document;
}
