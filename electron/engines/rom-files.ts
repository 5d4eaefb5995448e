// ROMs, which lie beside the saves of some emulators and are never copied.

export const ROM_EXTENSION = /\.(gb[ac]?|nds|nes|sfc|smc|[nvz]64|chd|rvz|wbfs|cso|nsp|xci)$/i;
export const ARCHIVE_SUFFIX = /\.(zip|7z|rar|tar(\.\w+)?|t[gx]z)$/i;
/** Includes a zip archive's first local header, with a member name of any usual length. */
export const ZIP_START_BYTES = 512;

const ZIP_SIGNATURE = 0x04_03_4b_50;
const NAME_LENGTH_OFFSET = 26;
const NAME_OFFSET = 30;

/** Undefined unless `start` is the beginning of a zip archive. */
export function readFirstMemberName(start: Buffer | undefined): string | undefined {
  if (!start || start.length < NAME_OFFSET || start.readUInt32LE(0) !== ZIP_SIGNATURE) return undefined;
  return start.toString('utf8', NAME_OFFSET, NAME_OFFSET + start.readUInt16LE(NAME_LENGTH_OFFSET));
}
