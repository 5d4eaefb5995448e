import { toBuffer, type Allowance, type Codec, type EncodedRange } from './codec.ts';
import { findBase64Ranges } from './codecs/base64.ts';
import { detectCipher } from './codecs/ciphers.ts';
import { detectLatin1 } from './codecs/latin1.ts';
import { detectLzString } from './codecs/lz-string.ts';
import { detectRegion } from './codecs/minecraft-region.ts';
import { DeflateFinder } from './deflate-finder.ts';
import { appendVarint, END_TAG, LITERAL_TAG, MAX_DEPTH, MAX_LAYER_BYTES, RECIPE_VERSION } from './recipe.ts';

export interface UnwrappedBytes {
  content: Uint8Array;
  recipe: Uint8Array;
}

/** The work allowance, as a multiple of `maxContentBytes`. A stream is inflated about twice and deflated once. */
const WORK_FACTOR = 6;

/** Each range costs a few objects until the content is joined. */
const MAX_RANGE_COUNT = 50_000;

/** Shorter ranges cost more in the recipe than a delta saves. */
const MIN_LAYER_BYTES = 32;

class Unwrapper {
  readonly recipe = [RECIPE_VERSION];
  readonly literals: Buffer[] = [];
  rangeCount = 0;
  readonly #allowance: Allowance;
  readonly #deflateFinder: DeflateFinder;

  constructor(allowance: Allowance) {
    this.#allowance = allowance;
    this.#deflateFinder = new DeflateFinder(allowance);
  }

  /** `outerCodecs` are the codecs around `layer`, outermost first. */
  appendLayer(layer: Buffer, outerCodecs: readonly Codec[]): void {
    const isSearched = outerCodecs.length < MAX_DEPTH && layer.length >= MIN_LAYER_BYTES;
    let offset = 0;
    for (const range of isSearched ? this.#findRanges(layer, outerCodecs) : []) {
      if (this.rangeCount === MAX_RANGE_COUNT) break;
      const growthBytes = range.decoded.length - (range.end - range.start);
      if (growthBytes > this.#allowance.growthBytes) continue;
      this.#allowance.growthBytes -= Math.max(0, growthBytes);
      this.rangeCount++;
      this.#appendLiteral(layer.subarray(offset, range.start));
      this.recipe.push(range.codec.id);
      appendVarint(this.recipe, range.parameters.length);
      this.recipe.push(...range.parameters);
      this.appendLayer(range.decoded, [...outerCodecs, range.codec]);
      offset = range.end;
    }
    this.#appendLiteral(layer.subarray(offset));
    this.recipe.push(END_TAG);
  }

  #appendLiteral(bytes: Buffer): void {
    if (bytes.length === 0) return;
    this.recipe.push(LITERAL_TAG);
    appendVarint(this.recipe, bytes.length);
    this.literals.push(bytes);
  }

  /** Yields verified ranges in ascending order, without overlap. */
  *#findRanges(layer: Buffer, outerCodecs: readonly Codec[]): Generator<EncodedRange> {
    const wholeLayer =
      detectRegion(layer, outerCodecs) ??
      detectLatin1(layer) ??
      detectLzString(layer, this.#allowance) ??
      detectCipher(layer, outerCodecs) ??
      this.#deflateFinder.detectRawStream(layer);
    if (wholeLayer) return yield wholeLayer;
    let offset = 0;
    for (const stream of this.#deflateFinder.findStreams(layer)) {
      yield* findBase64Ranges(layer, offset, stream.start);
      yield stream;
      offset = stream.end;
    }
    yield* findBase64Ranges(layer, offset, layer.length);
  }
}

/**
 * Removes compression, encodings and published ciphers from `bytes`, wherever `rebuildBytes` restores them exactly.
 * What cannot be rebuilt, or would take the content past `maxContentBytes`, stays in the content as it is.
 * Returns undefined if nothing was removed.
 */
export function unwrapBytes(bytes: Uint8Array, maxContentBytes: number): UnwrappedBytes | undefined {
  const contentLimit = Math.min(maxContentBytes, MAX_LAYER_BYTES);
  if (bytes.length > contentLimit) return undefined;
  const unwrapper = new Unwrapper({ growthBytes: contentLimit - bytes.length, workBytes: WORK_FACTOR * contentLimit });
  unwrapper.appendLayer(toBuffer(bytes), []);
  if (unwrapper.rangeCount === 0) return undefined;
  return { content: Buffer.concat(unwrapper.literals), recipe: Uint8Array.from(unwrapper.recipe) };
}
