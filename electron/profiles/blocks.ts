// Flash memory is written in rotation, so a cartridge's block has no fixed offset: it carries an id and a save counter.
import type { Node } from '../../shared/values/node.ts';
import { asBuffer } from '../wrappers/wrapper.ts';
import type { Address } from './schema.ts';

/** The offset of the newest block with the id. Undefined if the file is not binary, or has no such block. */
export function findBlockOffset(root: Node, block: NonNullable<Address['block']>): number | undefined {
  if (root.kind !== 'leaf' || !root.bytes) return undefined;
  const bytes = asBuffer(root.bytes);
  const { id, idOffset, counterOffset, repeat, stride } = block;
  let newest: { offset: number; counter: number } | undefined;
  for (let offset = 0; offset < repeat * stride; offset += stride) {
    if (offset + Math.max(idOffset + 2, counterOffset + 4) > bytes.length) break;
    const counter = bytes.readUInt32LE(offset + counterOffset);
    if (bytes.readUInt16LE(offset + idOffset) === id && counter > (newest?.counter ?? -1)) newest = { offset, counter };
  }
  return newest?.offset;
}
