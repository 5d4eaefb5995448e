// Finds the chain of wrappers and the format that read a file.
import { withLocation, hasCode, SlotkeeperError, toProblem } from '../../shared/errors.ts';
import { MAX_BYTES, tooLarge } from '../../shared/limits.ts';
import { msg } from '../../shared/messages/text.ts';
import { isHighEntropy } from '../wrappers/ciphers.ts';
import { hasCipher, WRAPPERS } from '../wrappers/list.ts';
import {
  asBuffer,
  bomLength,
  RANKS,
  type Layer,
  type Rank,
  type Wrapper,
  type WrapperStep,
} from '../wrappers/wrapper.ts';
import { BYTES_LABEL, bytesDocument } from './bytes.ts';
import { ChainedDocument } from './chained.ts';
import { withChecksumKept } from './checksums.ts';
import type { Format, FormatOptions } from './format.ts';
import { FORMATS } from './list.ts';
import { withMemoryBudget } from './memory-budget.ts';

const HEAD_BYTES = 4096;
const MAX_LAYERS = 8;
/** Per file, for reading that the user did not ask for: grouping, naming and damage detection. */
const CHECK_LIMITS = { unpackedBytes: 64 * 1024 * 1024, indexBytes: 128 * 1024 * 1024 };

type Reader = Wrapper | Format;
const READERS: readonly Reader[] = [...WRAPPERS, ...FORMATS];

/** One file that is being read, with all that is inside it. */
interface Reading {
  readonly name: string;
  readonly options: FormatOptions;
  /** How many bytes its layers may still unpack. A layer of the largest size may be decoded once more. */
  readonly room: { bytes: number };
}

const readHead = (bytes: Buffer) => bytes.toString('latin1', bomLength(bytes), HEAD_BYTES);

function layerFor(reader: Reader, reading: Reading, bytes: Buffer, head: string, outer: readonly string[]): Layer {
  const { name, options, room } = reading;
  const recognises = (start: Uint8Array) =>
    outer.length < MAX_LAYERS && !claims(reading, asBuffer(start), [...outer, reader.id], 'likely').next().done;
  const limit = Math.max(0, Math.min(MAX_BYTES, room.bytes));
  return { name, options, bytes, head, outer, isDeciphered: hasCipher(outer), recognises, limit };
}

/** The readers that claim the bytes, best first. A sure one is given before the later ones are even asked. */
function* claims(reading: Reading, bytes: Buffer, outer: readonly string[], lowest: Rank) {
  const head = readHead(bytes);
  const weaker: { reader: Reader; layer: Layer; rank: Rank }[] = [];
  for (const reader of READERS) {
    const layer = layerFor(reader, reading, bytes, head, outer);
    const rank = reader.probe(layer);
    if (rank === 'sure') yield { reader, layer, rank };
    else if (rank) weaker.push({ reader, layer, rank });
  }
  for (const rank of RANKS.slice(0, RANKS.indexOf(lowest) + 1)) yield* weaker.filter((claim) => claim.rank === rank);
}

function tooManyLayers(): SlotkeeperError {
  return new SlotkeeperError(
    'too-deep',
    msg('The data is packed in more than the limit of {maxLayers} layers.', { maxLayers: MAX_LAYERS }),
  );
}

function unknownFormat(bytes: Uint8Array): SlotkeeperError {
  if (isHighEntropy(asBuffer(bytes))) {
    const text = msg('The file is encrypted with an unknown cipher or key, or compressed with an unknown algorithm.');
    return new SlotkeeperError('unknown-format', text);
  }
  return new SlotkeeperError(
    'unknown-format',
    bytes.length === 0 ? msg('The file is empty.') : msg('The file is in no format that Slotkeeper knows.'),
  );
}

function asBytes(name: string, bytes: Uint8Array, error: unknown): ChainedDocument {
  const content = bytesDocument(bytes, toProblem(withLocation(name, error)), name);
  return new ChainedDocument(content, { id: 'bytes', label: BYTES_LABEL }, [], bytes);
}

function openFormat(format: Format, layer: Layer, reading: Reading): ChainedDocument | undefined {
  const content = format.open({
    ...layer,
    spend: (bytes) => void (reading.room.bytes -= bytes),
    openMember: (name, bytes) => openWithin({ ...reading, name }, bytes, [...layer.outer, format.id]),
  });
  return content && new ChainedDocument(withChecksumKept(content, layer.bytes), format, [], layer.bytes);
}

function openWrapped(wrapper: Wrapper, layer: Layer, rank: Rank, reading: Reading): ChainedDocument | undefined {
  const unwrapped = wrapper.unwrap(layer);
  if (!unwrapped) return undefined;
  const { content, ...rewrapping } = unwrapped;
  if (content.length > layer.limit) throw tooLarge(layer.limit);
  reading.room.bytes -= content.length;
  const inner =
    read(reading, content, [...layer.outer, wrapper.id], rank === 'maybe' ? 'maybe' : 'last') ??
    (rank === 'sure' ? asBytes(reading.name, content, unknownFormat(content)) : undefined);
  return inner?.inside({ id: wrapper.id, label: wrapper.label, ...rewrapping }, layer.bytes);
}

/** Undefined where no reader knows the bytes. Throws where one knew them for its own, and none could open them. */
function read(reading: Reading, bytes: Uint8Array, outer: readonly string[], lowest: Rank) {
  if (bytes.length > MAX_BYTES) throw tooLarge();
  if (outer.length > MAX_LAYERS) throw tooManyLayers();
  let failure: unknown;
  let limitError: unknown;
  let onlyUnwrapped: ChainedDocument | undefined;
  for (const { reader, layer, rank } of claims(reading, asBuffer(bytes), outer, lowest)) {
    if (rank === 'last' && (failure || onlyUnwrapped)) break;
    try {
      const document: ChainedDocument | undefined =
        'unwrap' in reader ? openWrapped(reader, layer, rank, reading) : openFormat(reader, layer, reading);
      if (document && !document.unreadable) return document;
      onlyUnwrapped ??= document;
    } catch (error) {
      // Each member of a zip could otherwise be unpacked up to the limit in vain.
      if (hasCode(error, 'too-large')) {
        reading.room.bytes -= layer.limit;
        limitError = error;
      }
      if (rank === 'maybe' && error instanceof SlotkeeperError) continue;
      if (hasCode(error, 'too-large', 'too-deep')) throw error;
      failure ??= error;
    }
  }
  // A reader that only guessed, and reached a limit, still explains more than an unknown format does.
  if ((failure ?? limitError) && !onlyUnwrapped) throw failure ?? limitError;
  return onlyUnwrapped;
}

/** Undefined if a step does not fit the bytes. */
function openSteps(
  reading: Reading,
  bytes: Uint8Array,
  outer: readonly string[],
  [step, ...innerSteps]: readonly WrapperStep[],
): ChainedDocument | undefined {
  if (!step) return openWithin(reading, bytes, outer);
  const wrapper = WRAPPERS.find(({ id }) => id === step.id) as Wrapper;
  const buffer = asBuffer(bytes);
  const layer = layerFor(wrapper, reading, buffer, readHead(buffer), outer);
  const keyOptions = step.key === undefined ? {} : { cipherKey: step.key, cipherIv: step.iv };
  const unwrapped = wrapper.unwrap({ ...layer, step, options: { ...layer.options, ...keyOptions } });
  if (!unwrapped) return undefined;
  const { content, ...rewrapping } = unwrapped;
  reading.room.bytes -= content.length;
  const inner = openSteps(reading, content, [...outer, wrapper.id], innerSteps);
  return inner?.inside({ id: wrapper.id, label: wrapper.label, ...rewrapping }, bytes);
}

/** A file that the declared chain does not fit is left to detection, which also explains any damage. */
function openDeclaredChain(reading: Reading, bytes: Uint8Array): ChainedDocument | undefined {
  const chain = reading.options.chains?.find(({ names }) => names.some((pattern) => pattern.test(reading.name)));
  if (!chain || bytes.length === 0 || bytes.length > MAX_BYTES) return undefined;
  try {
    return openSteps({ ...reading, room: { ...reading.room } }, bytes, [], chain.steps);
  } catch (error) {
    if (error instanceof SlotkeeperError || error instanceof RangeError) return undefined;
    throw error;
  }
}

/** XOR fits any bytes, so a declared chain that yields no values does not replace a detected format. */
function openFile(reading: Reading, bytes: Uint8Array): ChainedDocument {
  const declared = openDeclaredChain(reading, bytes);
  if (declared && !declared.unreadable) return declared;
  const detected = openWithin(reading, bytes, []);
  const isDetected = !detected.unreadable && detected.chain.at(-1) !== 'lines';
  return declared && !isDetected ? declared : detected;
}

function openWithin(reading: Reading, bytes: Uint8Array, outer: readonly string[]): ChainedDocument {
  try {
    return read(reading, bytes, outer, 'last') ?? asBytes(reading.name, bytes, unknownFormat(bytes));
  } catch (error) {
    return asBytes(reading.name, bytes, error);
  }
}

const readingOf = (name: string, options: FormatOptions) => ({ name, options, room: { bytes: 2 * MAX_BYTES } });

/** Like `openDocument`, but throws the reason where there would be only bytes. */
export function readDocument(name: string, bytes: Uint8Array, options: FormatOptions = {}): ChainedDocument {
  const document = read(readingOf(name, options), bytes, [], 'last');
  if (document && !document.unreadable) return document;
  throw unknownFormat(bytes);
}

/** Reads a game's file by its content. An unknown or broken one opens as bytes, with the reason in `unreadable`. */
export function openDocument(name: string, bytes: Uint8Array, options: FormatOptions = {}): ChainedDocument {
  return openFile(readingOf(name, options), bytes);
}

/** Like `openDocument`, within `CHECK_LIMITS`. A large file may also be decoded twice, as by base64 and a cipher. */
export function openWithCheckLimits(name: string, bytes: Uint8Array, options: FormatOptions): ChainedDocument {
  const room = { bytes: Math.max(CHECK_LIMITS.unpackedBytes, 2 * bytes.length) };
  return withMemoryBudget(CHECK_LIMITS.indexBytes, () => openFile({ name, options, room }, bytes));
}
