// A manifest as we keep it: lines of `key<tab>value` in ASCII, sorted, which a scan searches without parsing the rest.
// The first line is a JSON header. A `#n` line holds a game, and any other key lists the numbers of its games.

export const MAX_MANIFEST_BYTES = 128 * 1024 * 1024;

/** Raised when `readManifest` finds more in the same manifest. An older index serves until its original is read again. */
const READER_REVISION = 3;

export interface ManifestGame {
  title: string;
  /** As `toManifestPath` spells them. */
  saves: string[];
  settings?: string[];
  steam?: number;
  /** As `toManifestKey` spells them. */
  registrySaves?: string[];
  registrySettings?: string[];
}

export interface ManifestHeader {
  format: 1;
  readerRevision?: number;
  games: number;
  /** When it was read. */
  time: number;
  /** Tells whether the original has changed: a download's ETag, or a file's path, size and time. */
  stamp: string;
  /** Of the lines after the header, to notice a file that was cut short. */
  length: number;
}

function ascii(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export class ManifestIndex {
  readonly #found = new Map<string, ManifestGame[]>();
  readonly #games = new Map<number, ManifestGame>();

  private constructor(
    readonly header: ManifestHeader,
    readonly text: string,
  ) {}

  static build(games: Map<ManifestGame, string[]>, stamp: string): ManifestIndex {
    const lines: string[] = [];
    const numbers = new Map<string, number[]>();
    for (const [game, keys] of games) {
      const number = lines.length;
      lines.push(`${ascii(`#${number}`)}\t${ascii(game)}\n`);
      for (const key of new Set(keys)) if (!numbers.get(key)?.push(number)) numbers.set(key, [number]);
    }
    for (const [key, list] of numbers) lines.push(`${ascii(key)}\t[${list}]\n`);
    const body = lines.sort().join('');
    const header: ManifestHeader = {
      format: 1,
      readerRevision: READER_REVISION,
      games: games.size,
      time: Date.now(),
      stamp,
      length: body.length,
    };
    return new ManifestIndex(header, `${ascii(header)}\n${body}`);
  }

  /** Undefined for a damaged file, or one of another format: the original can be read again. */
  static from(text: string): ManifestIndex | undefined {
    const start = text.indexOf('\n') + 1;
    try {
      const header = JSON.parse(text.slice(0, start)) as ManifestHeader;
      const whole = header.format === 1 && header.length === text.length - start && !text.includes('\0');
      return whole ? new ManifestIndex(header, text) : undefined;
    } catch {
      return undefined;
    }
  }

  /** The original's stamp, unless reading the original again would give more. */
  get upToDateStamp(): string | undefined {
    return this.header.readerRevision === READER_REVISION ? this.header.stamp : undefined;
  }

  #value(key: string): unknown {
    const { text } = this;
    const wanted = ascii(key);
    for (let low = text.length - this.header.length, high = text.length; low < high;) {
      const start = text.lastIndexOf('\n', ((low + high) >> 1) - 1) + 1;
      const tab = text.indexOf('\t', start);
      const found = text.slice(start, tab);
      if (found === wanted) return JSON.parse(text.slice(tab + 1, text.indexOf('\n', tab)));
      if (found < wanted) low = text.indexOf('\n', tab) + 1;
      else high = start;
    }
    return undefined;
  }

  #game(number: number): ManifestGame {
    if (!this.#games.has(number)) this.#games.set(number, this.#value(`#${number}`) as ManifestGame);
    return this.#games.get(number) as ManifestGame;
  }

  find(key: string): ManifestGame[] {
    const found = this.#found.get(key) ?? ((this.#value(key) ?? []) as number[]).map((number) => this.#game(number));
    this.#found.set(key, found);
    return found;
  }
}
