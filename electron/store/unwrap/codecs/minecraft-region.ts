// A region file is two tables of 4 KB, then chunks on 4 KB sectors. The game moves a chunk when it rewrites it.
// Decoding only reorders sectors: the tables, each chunk's sectors by chunk index, then the unused sectors.
import { NO_PARAMETERS, type Codec, type EncodedRange } from '../codec.ts';

const SECTOR_BYTES = 4096;
const TABLE_SECTORS = 2;
const CHUNK_COUNT = 1024;

/**
 * The file offset of each sector, in decoded order, or undefined if the location table is invalid.
 * A running game leaves the last sector short, and it keeps its length wherever it goes.
 */
function listSectorOffsets(region: Buffer): number[] | undefined {
  const sectorCount = Math.ceil(region.length / SECTOR_BYTES);
  if (sectorCount <= TABLE_SECTORS) return undefined;
  const sectors = new Set([0, 1]);
  for (let index = 0; index < CHUNK_COUNT; index++) {
    const first = region.readUIntBE(4 * index, 3);
    const end = first + region.readUInt8(4 * index + 3);
    if (end > sectorCount || (first > 0 && end === first)) return undefined;
    for (let sector = first; sector < end; sector++) {
      if (sectors.has(sector)) return undefined;
      sectors.add(sector);
    }
  }
  if (sectors.size === TABLE_SECTORS) return undefined;
  for (let sector = TABLE_SECTORS; sector < sectorCount; sector++) sectors.add(sector);
  return Array.from(sectors, (sector) => sector * SECTOR_BYTES);
}

export const regionCodec: Codec = {
  id: 7,
  encode(decoded) {
    const offsets = listSectorOffsets(decoded);
    if (!offsets) throw new RangeError(`The region of ${decoded.length} bytes has an invalid location table`);
    const region = Buffer.alloc(decoded.length);
    let position = 0;
    for (const offset of offsets) position += decoded.copy(region, offset, position, position + SECTOR_BYTES);
    return region;
  },
};

export function detectRegion(layer: Buffer, outerCodecs: readonly Codec[]): EncodedRange | undefined {
  const offsets = outerCodecs.includes(regionCodec) ? undefined : listSectorOffsets(layer);
  if (!offsets) return undefined;
  const decoded = Buffer.concat(offsets.map((offset) => layer.subarray(offset, offset + SECTOR_BYTES)));
  return { codec: regionCodec, parameters: NO_PARAMETERS, start: 0, end: layer.length, decoded };
}
