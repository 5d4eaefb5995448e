import { toBuffer, type Codec } from './codec.ts';
import { base64Codec } from './codecs/base64.ts';
import { aesCodec, xorCodec } from './codecs/ciphers.ts';
import { deflateCodec } from './codecs/deflate.ts';
import { latin1Codec } from './codecs/latin1.ts';
import { lzStringCodec } from './codecs/lz-string.ts';
import { regionCodec } from './codecs/minecraft-region.ts';
import { END_TAG, LITERAL_TAG, MAX_DEPTH, MAX_LAYER_BYTES, RECIPE_VERSION, SequentialReader } from './recipe.ts';

const CODECS: readonly Codec[] = [
  deflateCodec,
  base64Codec,
  aesCodec,
  xorCodec,
  latin1Codec,
  regionCodec,
  lzStringCodec,
];

function rebuildRange(tag: number, recipe: SequentialReader, content: SequentialReader, depth: number): Buffer {
  if (tag === LITERAL_TAG) return content.readBytes(recipe.readVarint());
  const codec = CODECS.find(({ id }) => id === tag);
  if (!codec) throw new RangeError(`The recipe names the unknown codec ${tag}`);
  if (depth === MAX_DEPTH) throw new RangeError(`The recipe nests more than ${MAX_DEPTH} codecs`);
  const parameters = recipe.readBytes(recipe.readVarint());
  return codec.encode(rebuildLayer(recipe, content, depth + 1), parameters);
}

function rebuildLayer(recipe: SequentialReader, content: SequentialReader, depth: number): Buffer {
  const ranges: Buffer[] = [];
  let byteCount = 0;
  for (let tag = recipe.readVarint(); tag !== END_TAG; tag = recipe.readVarint()) {
    const range = rebuildRange(tag, recipe, content, depth);
    // Empty ranges consume no content, so nothing else would bound their number.
    if (range.length === 0) throw new RangeError('The recipe has an empty range');
    byteCount += range.length;
    if (byteCount > MAX_LAYER_BYTES) throw new RangeError(`The recipe yields more than ${MAX_LAYER_BYTES} bytes`);
    ranges.push(range);
  }
  if (ranges.length === 0) throw new RangeError('The recipe has an empty layer');
  return ranges.length === 1 ? (ranges[0] as Buffer) : Buffer.concat(ranges, byteCount);
}

/** The inverse of `unwrapBytes`. Throws if `recipe` is malformed or does not match the length of `content`. */
export function rebuildBytes(content: Uint8Array, recipe: Uint8Array): Uint8Array {
  const recipeReader = new SequentialReader('recipe', toBuffer(recipe));
  const contentReader = new SequentialReader('content', toBuffer(content));
  const version = recipeReader.readVarint();
  if (version !== RECIPE_VERSION) throw new RangeError(`The recipe has version ${version}, expected ${RECIPE_VERSION}`);
  const bytes = rebuildLayer(recipeReader, contentReader, 0);
  recipeReader.assertEnd();
  contentReader.assertEnd();
  return bytes;
}
