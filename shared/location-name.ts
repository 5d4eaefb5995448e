// Games store a location as the id of a level or a scene, such as `Level_MonocoStation`.

const ASSET_DIRECTORY = /^(?:\w+:\/*|\/|assets\/)(?:[^/]+\/)*/i;
const ASSET_EXTENSION = /\.(?:tscn|scn|unity|umap|tmx|bsp)$/i;
/** Only before a word: `Level_3` and `Map001` have no other name. */
const GENERIC_PREFIX = /^(?:(?:small|sub)?level|lvl|lv|map|scene|room|rm|zone|area|loc|location)[_-](?=\p{L}{2})/iu;
/** What developers add to tell a level's files apart. */
const BUILD_SUFFIX = /(?:_(?:main|persistent|blockout|p|v\d+))+$/i;
const WORD_BOUNDARY = /_+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{Ll}{2})(?=\d)/u;

/** `Monoco Station` for that id. A text with white space is a name already, and stays as it is. */
export function formatLocation(location: string): string {
  if (/\s/.test(location)) return location;
  const id = location.replace(ASSET_DIRECTORY, '').replace(ASSET_EXTENSION, '').replace(GENERIC_PREFIX, '');
  const words = id.replace(BUILD_SUFFIX, '').split(WORD_BOUNDARY).filter(Boolean);
  return words.map((word) => word.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase())).join(' ') || location;
}
