import { MAX_BYTES } from '../../limits.ts';
import type { Session } from '../backend.ts';
import { toHex } from '../../hex.ts';
import { collectStream } from '../bytes.ts';
import { PackWriter } from '../chunks/pack-writer.ts';
import { UNPAGED, writePages } from '../chunks/pages.ts';
import { notKept } from '../errors.ts';
import { listEntries, isPacked, writtenNow, type Entry, type Manifest, type Placed } from '../manifest.ts';
import type { Slot } from '../read/slot.ts';
import type { VersionChange, Digested, Keep, NewObject } from '../types.ts';

/** Every save rewrites what lies in the manifest, so there is a limit for each object and one for all. */
const INLINE_OBJECT = 4096;
const INLINE_TOTAL = { whole: 12_288, split: 4096 };

export type Staged = Pick<Manifest, 'objects' | 'thumbnail' | 'pages' | 'packs'>;

function inlineSize(entry?: Entry): number {
  return entry?.data === undefined ? 0 : entry.size;
}

function placeOf({ size, digest, data, blob, written }: Placed): Placed {
  return { size, digest, data, blob, written };
}

/** Writes a version's objects. What it wrote serves again when the version has to be rebuilt on a newer one. */
export class Staging {
  /** Bytes that it added to the slot. */
  added = 0;
  readonly #slot: Slot;
  readonly #session: Session;
  readonly #blobs = new Map<string, Placed>();
  readonly #packed = new Set<string>();
  readonly #small = new Map<string, Uint8Array>();
  /** Objects that share values are given as the same bytes. */
  readonly #digests = new Map<Uint8Array, string>();
  #writer?: PackWriter;
  #base = { entries: new Map<string, Entry>(), intact: async () => true };
  #mode = { split: false, paged: false };
  #room = 0;
  #whole = true;

  constructor(slot: Slot, session: Session) {
    [this.#slot, this.#session] = [slot, session];
  }

  get packs(): string[] {
    return this.#writer?.written.map(({ name }) => name) ?? [];
  }

  async #packWriter(): Promise<PackWriter> {
    return (this.#writer ??= new PackWriter(this.#slot.keyring, this.#session, await this.#slot.objects.pieces()));
  }

  #pack = async (stream: Parameters<Keep>[0]): Promise<Digested> => {
    const kept = await (await this.#packWriter()).keep(stream);
    this.#packed.add(kept.digest);
    return kept;
  };

  readonly keep: Keep = async (stream, size) => {
    if (size > INLINE_OBJECT || this.#small.size >= UNPAGED) return this.#pack(stream);
    const bytes = await collectStream(stream);
    const digest = await this.#slot.context.platform.digest(bytes);
    this.#small.set(digest, bytes);
    return { size: bytes.length, digest };
  };

  /** `base` has all its objects listed. */
  async stage(base: Manifest, change: VersionChange): Promise<Staged> {
    const objects = new Map<string, Entry | NewObject>(
      change.replace ? [] : base.objects.map((entry) => [entry.name, entry]),
    );
    for (const [name, object] of change.objects ?? []) {
      if (object) objects.set(name, object);
      else objects.delete(name);
    }
    const split = this.#slot.context.compress || base.pages !== undefined || this.#writer !== undefined;
    this.#mode = { split, paged: split && objects.size > UNPAGED };
    let intact: Promise<boolean> | undefined;
    this.#base = {
      entries: new Map(listEntries(base).map((entry) => [entry.digest, entry])),
      intact: () => (intact ??= this.#slot.isIntact({ file: { number: base.version, key: '' }, manifest: base })),
    };
    const isGiven = (name: string) => change.objects?.has(name);
    let thumbnail = change.thumbnail === undefined && !change.replace ? base.thumbnail : undefined;
    this.#whole = true;
    this.#room = this.#mode.paged ? -1 : INLINE_TOTAL[split ? 'split' : 'whole'] - inlineSize(thumbnail);
    for (const [name, entry] of objects) if (!isGiven(name)) this.#room -= inlineSize(entry as Entry);

    const entries: Entry[] = [];
    for (const [name, object] of objects) {
      entries.push(await (isGiven(name) ? this.#entry(name, object) : this.#leave(object as Entry)));
    }
    if (change.thumbnail) thumbnail = await this.#entry('', { encoding: 'bytes', bytes: change.thumbnail });
    else thumbnail &&= await this.#leave(thumbnail);
    const staged: Staged = { objects: entries, thumbnail };
    // What could not be moved into packs is damaged, and stays where it is.
    if (this.#mode.paged && entries.every(isPacked)) staged.pages = await writePages(await this.#packWriter(), entries);
    await this.#writer?.finish();
    await this.dropBlobs(listEntries(staged));
    if (this.#whole && (staged.pages || listEntries(staged).some(isPacked))) staged.packs = await this.#stamp();
    return staged;
  }

  async #stamp(): Promise<string> {
    const made = this.#writer?.written ?? [];
    const found = (await this.#slot.files.list('packs')).filter(({ name }) => !made.some((pack) => pack.name === name));
    this.added = made.reduce((sum, { size }) => sum + size, 0);
    return this.#slot.objects.stamp([...found, ...made]);
  }

  /** Removes the blobs that it made, except those of these entries. */
  async dropBlobs(used: readonly Placed[] = []): Promise<void> {
    const names = new Set(used.map(({ blob }) => blob));
    for (const [digest, { blob }] of this.#blobs) {
      if (names.has(blob)) continue;
      await this.#session.remove('blobs', blob as string);
      this.#blobs.delete(digest);
    }
  }

  /** An object that the change leaves alone stays, even if it is damaged. */
  async #leave(entry: Entry): Promise<Entry> {
    if (!this.#mode.paged && !isPacked(entry)) return entry;
    const place = await this.#carry(entry);
    this.#whole &&= place !== undefined;
    return place ? { ...entry, ...placeOf(place) } : entry;
  }

  async #entry(name: string, object: NewObject): Promise<Entry> {
    let place: Placed | undefined;
    if ('bytes' in object) place = await this.#placeBytes(object.bytes);
    else if (object.digest !== undefined) place = await this.#carry(object as Placed);
    if (!place && 'stream' in object) place = await this.#carry(await this.keep(object.stream(), object.size));
    if (!place) throw notKept(name);
    return { name, encoding: object.encoding, meta: object.meta, ...place };
  }

  /** Where the slot holds these bytes, if it holds them intact. */
  async #carry(given: Placed): Promise<Placed | undefined> {
    const { size, digest } = given;
    const { objects, files } = this.#slot;
    const small = this.#small.get(digest);
    if (small) return this.#placeBytes(small);
    if (this.#packed.has(digest)) return { size, digest };
    const known = this.#base.entries.get(digest);
    const entry = placeOf(known ?? given);
    if (entry.data !== undefined) return this.#placeBytes(await objects.bytes(entry));
    if (isPacked(entry) && known && (await this.#base.intact())) return entry;
    if (!(await objects.holds(entry))) return undefined;
    if (entry.blob === undefined || !(await files.stat('blobs', entry.blob))) return { size, digest };
    return this.#mode.paged ? this.#pack(objects.stream(entry)) : entry;
  }

  async #placeBytes(bytes: Uint8Array): Promise<Placed> {
    const { platform } = this.#slot.context;
    const size = bytes.length;
    const inline = size <= Math.min(INLINE_OBJECT, this.#room);
    if (!inline && (this.#mode.split || size > MAX_BYTES)) return this.#pack([bytes]);
    const digest = this.#digests.get(bytes) ?? (await platform.digest(bytes));
    this.#digests.set(bytes, digest);
    const known = this.#base.entries.get(digest);
    if (known?.blob && !this.#mode.split) {
      // Mending a blob in place also mends the earlier versions that share it.
      if (!(await this.#slot.objects.holds(known, () => true))) await this.#writeBlob(known, bytes);
      return placeOf(known);
    }
    if (inline) {
      this.#room -= size;
      return { size, digest, data: platform.toBase64(bytes) };
    }
    let place = this.#blobs.get(digest);
    if (!place) {
      this.#blobs.set(digest, (place = { size, digest, blob: toHex(platform.random(16)), written: writtenNow() }));
      await this.#writeBlob(place, bytes);
    }
    return place;
  }

  async #writeBlob({ blob, written }: Placed, bytes: Uint8Array): Promise<void> {
    await this.#session.write('blobs', blob as string, await this.#slot.keyring.seal(bytes), written);
  }
}
