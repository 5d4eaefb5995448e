/** Decodes a field that ends at its first NUL. Consoles pad titles with full-width letters and spaces, which are folded. */
export function decodeField(field: Uint8Array, encoding: 'utf-8' | 'shift_jis' | 'latin1' | 'utf-16be'): string {
  const [text = ''] = new TextDecoder(encoding).decode(field).split('\0');
  return text
    .replaceAll(/[\uFF01-\uFF5E]/g, (character) => character.normalize('NFKC'))
    .replaceAll(/[\s\p{Cc}\uFFFD]+/gu, ' ')
    .trim();
}
