// Standard serialization formats whose names are not next to their values, or whose numbers have a variable width.
import type { Branch } from '../../../../shared/values/node.ts';
import { readCbor } from './cbor.ts';
import { readGff } from './gff.ts';
import { readJavaStream } from './java.ts';
import { readMessagePack } from './message-pack.ts';
import { readNamedEntries } from './named-entries.ts';
import type { StructureReader } from './nodes.ts';
import { readProtobuf } from './protobuf.ts';
import { readSharedObject, updateSharedObjectLength } from './shared-object.ts';
import { readVersionedJson } from './versioned-json.ts';

interface Structure {
  read: StructureReader;
  /** Called on the file after an edit has changed its length. */
  updateLength?(bytes: Buffer): void;
  /** Its values are documents, each of which changes only together with its length. */
  hasPayloads?: boolean;
}

const STRUCTURES: readonly Structure[] = [
  { read: readGff },
  { read: readJavaStream },
  { read: readSharedObject, updateLength: updateSharedObjectLength },
  { read: readVersionedJson },
  { read: readNamedEntries, hasPayloads: true },
  { read: readMessagePack },
  { read: readCbor },
  { read: readProtobuf },
];

export function readStructure(bytes: Buffer): (Omit<Structure, 'read'> & { root: Branch }) | undefined {
  for (const { read, ...traits } of STRUCTURES) {
    try {
      const root = read(bytes);
      if (root && root.kind !== 'leaf') return { root, ...traits };
    } catch {
      // The bytes are in another format, or nest deeper than the stack allows.
    }
  }
  return undefined;
}
