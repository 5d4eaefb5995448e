import type { Text } from '../../shared/messages/text.ts';
import type { ParameterValues } from '../../shared/parameters.ts';

/** A wrapper as a profile declares it. `salt` and `iterations` derive the key from `key` with PBKDF2. */
export interface WrapperStep {
  readonly id: string;
  readonly key?: string;
  readonly iv?: string;
  readonly salt?: string;
  readonly iterations?: number;
}

/** The wrappers, outermost first, of the files whose name matches one of `names`. */
export interface DeclaredChain {
  readonly names: readonly RegExp[];
  readonly steps: readonly WrapperStep[];
}

/** What a file cannot tell about itself. The password is no parameter, since it is kept only in a key store. */
export type FormatOptions = ParameterValues & {
  readonly password?: string;
  /** Tried before detection, so that they may contain bytes of no known format. */
  readonly chains?: readonly DeclaredChain[];
  /** The file is in an Unreal game's save directory, so Unity's Easy Save did not write it. */
  readonly isUnreal?: boolean;
  /** The file whose name is this one's and then `ending`, such as a database's `-wal`. */
  readonly beside?: (ending: string) => Uint8Array | undefined;
};

/**
 * How strongly a reader claims some bytes. Readers are tried in this order, and the first that opens them wins.
 *
 * - `sure`: they bear its mark. If it fails they are damaged. A sure wrapper may hold anything.
 * - `likely`: they start like its own. If it fails they are damaged. A likely wrapper holds a format or text.
 * - `maybe`: only reading can tell, and a failure says nothing. Such a wrapper holds a format.
 * - `last`: for bytes that no other reader opened or found damaged.
 */
export const RANKS = ['sure', 'likely', 'maybe', 'last'] as const;
export type Rank = (typeof RANKS)[number];

/** A file, or what a wrapper held. No reader ever changes its bytes. */
export interface Layer {
  /** The file's name, which settles only what its content leaves open. */
  readonly name: string;
  /** A probe may be given only their start. */
  readonly bytes: Buffer;
  /** The first 4 KB as Latin-1, without UTF-8's BOM. */
  readonly head: string;
  readonly options: FormatOptions;
  /** The ids of the wrappers around these bytes, outermost first. */
  readonly outer: readonly string[];
  /** Present if a profile declares this wrapper here. `unwrap` is then called without `probe`. */
  readonly step?: WrapperStep;
  /** Whether one of them is a cipher. */
  readonly isDeciphered: boolean;
  /** The most bytes that may be unpacked from them. */
  readonly limit: number;
  /** Whether some reader is sure or likely of content that starts like this. It lets a wrapper without a mark guess. */
  recognises(start: Uint8Array): boolean;
}

export interface Unwrapped {
  readonly content: Uint8Array;
  /** Wraps other content as the game wrapped this. */
  wrap(content: Uint8Array): Uint8Array;
  /** Throws for content that cannot be wrapped. It is asked at each edit, so that the edit is what is refused. */
  check?(content: Uint8Array): void;
  /** What the user should know before an edit is saved. */
  caution?(): Text | undefined;
}

/** Shown to the user. A name such as `gzip` is the same in both languages. */
export type Label = string | Text;

export interface Wrapper {
  /** Never changes, so code may depend on it. */
  readonly id: string;
  readonly label: Label;
  /** It takes a key, and may take the game's password for one. */
  readonly isCipher?: boolean;
  /** Cheap, and never throws. */
  probe(layer: Layer): Rank | undefined;
  /** Throws a `SlotkeeperError` with the place and the cause. Undefined for bytes that prove to be another's. */
  unwrap(layer: Layer): Unwrapped | undefined;
}

/** The same memory, with Buffer's methods. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function bomLength(bytes: Uint8Array): number {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
}

/** Whether bytes start as UTF-8 text does. They may end inside a character. */
export function startsAsText(bytes: Uint8Array): boolean {
  const start = asBuffer(bytes).toString('utf8', 0, 256);
  return /^[\t\r\n -\ufffc]+\ufffd?$/.test(start);
}
