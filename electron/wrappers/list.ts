import { aes } from './aes.ts';
import { base64 } from './base64.ts';
import { checkedText } from './checked-text.ts';
import { deflate, zlib } from './deflate.ts';
import { dotnetString } from './dotnet-string.ts';
import { easySaveAes } from './easy-save-aes.ts';
import { godotCompressed } from './godot-compressed.ts';
import { gzip } from './gzip.ts';
import { header } from './header.ts';
import { lzString } from './lz-string.ts';
import { plz } from './plz.ts';
import { rijndael } from './rijndael.ts';
import { satisfactory } from './satisfactory.ts';
import { unrealChunks } from './unreal-chunks.ts';
import { utf16 } from './utf-16.ts';
import { utf8 } from './utf-8.ts';
import type { Wrapper } from './wrapper.ts';
import { xor } from './xor.ts';
import { zeroEnd } from './zero-end.ts';

/** Among wrappers of one rank, the earlier is tried first. */
export const WRAPPERS: readonly Wrapper[] = [
  gzip,
  utf8,
  zlib,
  plz,
  unrealChunks,
  satisfactory,
  godotCompressed,
  dotnetString,
  utf16,
  checkedText,
  lzString,
  base64,
  easySaveAes,
  aes,
  rijndael,
  xor,
  deflate,
  zeroEnd,
  header,
];

const CIPHERS = new Set(WRAPPERS.filter(({ isCipher }) => isCipher).map(({ id }) => id));

export const hasCipher = (chain: readonly string[]): boolean => chain.some((id) => CIPHERS.has(id));
