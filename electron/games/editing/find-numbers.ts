// Search in the files of a slot that are in a game's own format.
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import type { Path } from '../../../shared/values/node.ts';
import { findNode, getNode } from '../../../shared/values/pointer.ts';
import type { Hit } from '../../../shared/values/search.ts';
import { typedNumber } from '../../../shared/values/typed-number.ts';
import { listChildren } from '../../formats/branch.ts';
import { findOffsets } from '../../formats/own-binary/find.ts';
import { asBuffer } from '../../wrappers/wrapper.ts';
import type { SlotDocument } from './slot-document.ts';

/** An earlier version of the slot, and what the number was there. Without `was`, it was another. */
export interface Narrowing {
  document: SlotDocument;
  was?: string;
}

function ownBytes(document: SlotDocument, path: Path): Buffer | undefined {
  const file = findNode(document.root, path);
  return file?.kind === 'leaf' && file.places && file.bytes ? asBuffer(file.bytes) : undefined;
}

/** Each file, and each member of a zip. */
function filesOf(document: SlotDocument): Path[] {
  return listChildren(document.root).flatMap(([name, root]) =>
    root.kind === 'object' && root.typeName === 'zip' ? listChildren(root).map(([member]) => [name, member]) : [[name]],
  );
}

/** The places that hold the number `text`, or that it is the address of. */
export function findNumbers(document: SlotDocument, text: string, limit: number, narrowing?: Narrowing): Hit[] {
  const was = narrowing?.was === undefined ? undefined : typedNumber(narrowing.was);
  if (narrowing?.was !== undefined && was === undefined) {
    throw invalidValue(msg('"{was}" is not a number.', { was: narrowing.was }));
  }
  const hits: Hit[] = [];
  if (typedNumber(text) === undefined && !/^0x/i.test(text)) return hits;
  for (const file of filesOf(document)) {
    const [bytes, older] = [ownBytes(document, file), narrowing && ownBytes(narrowing.document, file)];
    if (!bytes || (narrowing && !older)) continue;
    for (const key of findOffsets(bytes, text, older && { bytes: older, was })) {
      if (hits.length >= limit) return hits;
      hits.push({ path: [...file, key], node: getNode(document.root, [...file, key]) });
    }
  }
  return hits;
}
