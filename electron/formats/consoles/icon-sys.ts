// icon.sys describes a save of a PlayStation 2.
import { decodeField } from './text.ts';

const TITLE = { offset: 0xc0, size: 68 };
export const ICON_SYS_HEADER_SIZE = TITLE.offset + TITLE.size;

/** The two lines that the console's browser shows. Empty for any other file. */
export function readIconSysTitle(bytes: Buffer): string[] {
  if (bytes.length < ICON_SYS_HEADER_SIZE || bytes.toString('latin1', 0, 4) !== 'PS2D') return [];
  const field = bytes.subarray(TITLE.offset, ICON_SYS_HEADER_SIZE);
  const title = field.subarray(0, field.includes(0) ? field.indexOf(0) : undefined);
  const lineBreakOffset = bytes.readUInt16LE(6);
  const lines = [title.subarray(0, lineBreakOffset), title.subarray(lineBreakOffset)];
  return lines.map((line) => decodeField(line, 'shift_jis')).filter(Boolean);
}

/** The name of the file with the icon that the browser lists. */
export function readIconSysIconName(bytes: Buffer): string {
  return bytes.toString('latin1', ICON_SYS_HEADER_SIZE, ICON_SYS_HEADER_SIZE + 64).split('\0')[0] ?? '';
}
