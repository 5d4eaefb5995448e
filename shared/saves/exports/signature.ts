/** `89`, `SLKEXP` and a line feed. The reader and the writer of exports are loaded separately. */
export const SIGNATURE = Uint8Array.of(0x89, 0x53, 0x4c, 0x4b, 0x45, 0x58, 0x50, 0x0a);
