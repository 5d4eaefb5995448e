const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

export function toHex(bytes: Uint8Array, start = 0, end = bytes.length): string {
  let text = '';
  for (let index = start; index < end; index++) text += HEX[bytes[index] as number];
  return text;
}

function parseHexByte(text: string, index: number): number {
  const high = text.charCodeAt(2 * index);
  const low = text.charCodeAt(2 * index + 1);
  return ((high & 15) + (high >> 6) * 9) * 16 + (low & 15) + (low >> 6) * 9;
}

export function fromHex(text: string, bytes = new Uint8Array(text.length >> 1)): Uint8Array {
  for (let index = 0; index < bytes.length; index++) bytes[index] = parseHexByte(text, index);
  return bytes;
}

/** Whether the bytes from `start` on begin with those that `hex` encodes. */
export function startsWithHex(bytes: Uint8Array, start: number, hex: string): boolean {
  for (let index = 0; 2 * index < hex.length; index++)
    if (bytes[start + index] !== parseHexByte(hex, index)) return false;
  return true;
}
