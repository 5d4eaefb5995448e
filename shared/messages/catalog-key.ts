/** A message's key in a compiled catalog: 32-bit FNV-1a, so that a bundle contains the English text only once. */
export function getCatalogKey(id: string, context = ''): string {
  const source = `${context}\u0004${id}`;
  let hash = 0x811c9dc5;
  for (let index = 0; index < source.length; index++) hash = Math.imul(hash ^ source.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}
