// What a game passes ends up in files that must stay readable.
import { msg } from '../../messages/text.ts';
import type { Facts, SlotDetails } from '../../model.ts';
import { checkOptions, wrongArgument } from '../../options.ts';
import { fromBase64 } from '../../values/tags.ts';
import type { VersionChange } from '../types.ts';

/** A PNG, JPEG or WebP image: its bytes, a Blob, or a data URL as a canvas gives it. */
export type Thumbnail = Uint8Array | ArrayBuffer | Blob | string;

export interface SlotOptions extends Partial<SlotDetails> {
  /** Seconds. */
  playTime?: number;
  /** A few small values for a save menu, which a listing gives without loading the slot. */
  facts?: Facts;
  /** Null removes it. */
  thumbnail?: Thumbnail | null;
}

export interface SaveOptions extends SlotOptions {
  /** Nothing of the slot stays but its name, note, tags and history. */
  replace?: boolean;
  /** Throws `stale` unless this is the slot's current version, or 0 and no slot has this name. */
  expectedVersion?: number;
}

export interface AutosaveOptions extends SlotOptions {
  /** How many slots take turns, 3 by default. They are called `autosave 1` and so on, or by `name`. */
  keep?: number;
}

export type SlotChange = Pick<VersionChange, 'details' | 'playTime' | 'facts' | 'thumbnail'>;

export const SLOT_OPTIONS = ['name', 'note', 'tags', 'playTime', 'facts', 'thumbnail'] as const;

/** A Blob's bytes take a moment to get, and the save that they belong to keeps its turn meanwhile. */
export type Taken<Options> = Omit<Options, 'thumbnail'> & {
  thumbnail?: Uint8Array | null;
  /** `blob` is absent where the call came from another process. */
  readThumbnail?: (() => Promise<Uint8Array>) & { blob?: Blob };
};

/** Every version repeats them, and every listing reads them. */
const MOST_FACTS = 4096;

export function checkText(name: string, value: unknown): void {
  if (value !== undefined && typeof value !== 'string') throw wrongArgument(msg('{name} must be a string.', { name }));
}

export function checkPassword(password: unknown): void {
  if (typeof password === 'string' && password) return;
  throw wrongArgument(msg('password must be a string that is not empty.'));
}

export function requireVersion(version: number): number {
  if (Number.isSafeInteger(version) && version >= 0) return version;
  throw wrongArgument(msg("version must be a version's number."));
}

export function checkVersion(version?: number): number | undefined {
  return version === undefined ? undefined : requireVersion(version);
}

/** A Blob is immutable, and a closing page cannot read it again. */
const bytesByBlob = new WeakMap<Blob, Uint8Array>();

function takeBlob(blob: Blob): Taken<object> {
  const thumbnail = bytesByBlob.get(blob)?.slice();
  async function readThumbnail(): Promise<Uint8Array> {
    const bytes = new Uint8Array(await blob.arrayBuffer());
    bytesByBlob.set(blob, bytes.slice());
    return bytes;
  }
  return thumbnail ? { thumbnail } : { readThumbnail: Object.assign(readThumbnail, { blob }) };
}

function takeThumbnail(image: unknown): Taken<object> {
  if (image === undefined || image === null) return { thumbnail: image };
  if (ArrayBuffer.isView(image))
    return { thumbnail: new Uint8Array(image.buffer, image.byteOffset, image.byteLength).slice() };
  if (image instanceof ArrayBuffer) return { thumbnail: new Uint8Array(image.slice(0)) };
  if (image instanceof Blob) return takeBlob(image);
  const base64 = typeof image === 'string' && /^data:image\/[\w.+-]+;base64,([\w+/]+={0,2})$/.exec(image)?.[1];
  if (base64) return { thumbnail: fromBase64(base64) };
  throw wrongArgument(msg("thumbnail must be an image's bytes, a Blob, or a data URL in base64."));
}

/** Refuses unknown options, and takes the image as it is at the call. */
export function parseOptions<Options extends SlotOptions>(
  options: Options,
  ...more: (keyof Options & string)[]
): Taken<Options> {
  const { thumbnail, ...others } = checkOptions(options, [...SLOT_OPTIONS, ...more]);
  // Functions in the wrong place are refused here, as they could not be sent to another process.
  toChange(others);
  return { ...others, ...takeThumbnail(thumbnail) };
}

function isFact(value: unknown): boolean {
  return (
    value === null || value === undefined || ['string', 'boolean'].includes(typeof value) || Number.isFinite(value)
  );
}

function takeFacts(facts: Facts): Facts {
  const flat = facts && Object.getPrototypeOf(facts) === Object.prototype && Object.values(facts).every(isFact);
  const text = flat ? JSON.stringify(facts) : '';
  if (flat && text.length <= MOST_FACTS) return JSON.parse(text) as Facts;
  throw wrongArgument(
    msg(
      'facts must be an object of strings, finite numbers, booleans and nulls, in at most {mostFacts} characters of JSON.',
      { mostFacts: MOST_FACTS },
    ),
  );
}

/** Checks the options and copies them. */
export function toChange(options: Taken<SlotOptions>): SlotChange {
  const { name, note, tags, playTime, facts, thumbnail } = options;
  checkText('name', name);
  checkText('note', note);
  if (tags !== undefined && !(Array.isArray(tags) && tags.every((tag) => typeof tag === 'string'))) {
    throw wrongArgument(msg('tags must be an array of strings.'));
  }
  if (playTime !== undefined && !(Number.isFinite(playTime) && playTime >= 0)) {
    throw wrongArgument(msg('playTime must be a number of seconds, 0 or more.'));
  }
  const given = Object.entries({ name, note, tags: tags && [...tags] }).filter(([, value]) => value !== undefined);
  return {
    details: Object.fromEntries(given),
    playTime,
    thumbnail,
    ...(facts !== undefined && { facts: takeFacts(facts) }),
  };
}
