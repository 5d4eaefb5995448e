import type { ByteSource, ByteStream } from './types.ts';

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export const toUtf8 = (text: string): Uint8Array => encoder.encode(text);
export const fromUtf8 = (bytes: Uint8Array): string => decoder.decode(bytes);

export function getTotalLength(parts: readonly Uint8Array[]): number {
  return parts.reduce((sum, part) => sum + part.length, 0);
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(getTotalLength(parts));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Like `concatBytes`, but parts that lie side by side in memory are not copied. */
export function joinBytes(parts: readonly Uint8Array[]): Uint8Array {
  const [first] = parts;
  let end = first?.byteOffset ?? 0;
  const adjoin = parts.every(
    ({ buffer, byteOffset, length }) => buffer === first?.buffer && byteOffset === (end += length) - length,
  );
  return first && adjoin ? new Uint8Array(first.buffer, first.byteOffset, end - first.byteOffset) : concatBytes(parts);
}

export async function collectStream(stream: ByteStream): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  for await (const part of stream) parts.push(new Uint8Array(part));
  return parts.length === 1 ? (parts[0] as Uint8Array) : concatBytes(parts);
}

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  const [left, right] = [new DataView(a.buffer, a.byteOffset), new DataView(b.buffer, b.byteOffset)];
  let at = 0;
  for (; at + 4 <= a.length; at += 4) if (left.getInt32(at, true) !== right.getInt32(at, true)) return false;
  for (; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** Little-endian. Bytes past the end count as 0. */
export function readUint32(bytes: Uint8Array, at: number): number {
  let value = 0;
  for (let offset = 3; offset >= 0; offset--) value = value * 256 + (bytes[at + offset] ?? 0);
  return value;
}

export function encodeUint32(value: number): Uint8Array {
  return Uint8Array.of(value, value >>> 8, value >>> 16, value >>> 24);
}

/** A view of the `size` bytes of `source` from `offset`. */
export function sliceSource(source: ByteSource, offset: number, size: number): ByteSource {
  const read = (start: number, length: number) =>
    source.read(offset + start, Math.max(0, Math.min(length, size - start)));
  return { name: source.name, size, read };
}
