/** Fonts have no glyphs for control characters, and few have Unicode's Control Pictures, so most become escapes. */
export function escapeControlCharacters(text: string): string {
  return text
    .replace(/\r?\n|\r/g, '↵')
    .replaceAll('\t', '→')
    .replaceAll('\0', '\\0')
    .replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
}
