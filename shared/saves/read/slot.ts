import { hasCode, toProblem } from '../../errors.ts';
import type { SlotId } from '../../model.ts';
import type { Area, Backend, SlotFiles, Top, VersionFile } from '../backend.ts';
import { toUtf8 } from '../bytes.ts';
import {
  DamageError,
  fileMissing,
  OtherProtection,
  slotMissing,
  slotReplaced,
  unlessDamaged,
  versionMissing,
} from '../errors.ts';
import type { Keyring } from '../keyring.ts';
import { decodeManifest, emptyManifest, OLD_MANIFEST, OLD_MARK, type Local, type Manifest } from '../manifest.ts';
import type { Marker } from '../marker.ts';
import type { Platform } from '../platform.ts';
import { STANDING, type Mark } from '../types.ts';
import { Objects } from './objects.ts';

/** Maps the ids that a running game uses to those in the store. See `HeldIds`. */
export interface SlotIdMap {
  inStore(id: SlotId): SlotId;
  hold(id: SlotId, uid: string): void;
  follow(slot: Slot, uid: string): Promise<boolean>;
}

/** An open store, as its parts see it. */
export interface Context {
  backend: Backend;
  platform: Platform;
  marker: Marker;
  compress: boolean;
  held?: SlotIdMap;
  /** Sorts out histories that met. Returns the head, unless the version that landed last tells it. */
  settle(slot: Slot): Promise<Head | undefined>;
}

/** With both `manifest` and `error`, one of the manifest's two copies is damaged. */
export interface Version {
  file: VersionFile;
  manifest?: Manifest;
  error?: unknown;
}

export type Readable = Version & { manifest: Manifest };

export interface Head extends Version, Local {
  /** The highest number in the slot, which need not be the current version's. */
  top: number;
  strays?: string[];
}

export function isReadable(version: Version): version is Readable {
  return version.manifest !== undefined;
}

export function isNumber(name: string): boolean {
  return /^(0|[1-9]\d{0,14})$/.test(name);
}

export function getSlotHandle(context: Context, id: SlotId, area: Area = 'saveData'): Slot {
  if (!isNumber(id) && !(area === 'saveData' && STANDING.includes(id))) throw slotMissing(id);
  return new Slot(
    context,
    id,
    context.backend.slot(id, area),
    area === 'saveData' && isNumber(id) ? context.held : undefined,
  );
}

export async function listSlotHandles(context: Context, area: Area): Promise<Slot[]> {
  const ids = [...(await context.backend.ids(area)), ...(area === 'saveData' ? STANDING : [])];
  return ids.map((id) => getSlotHandle(context, id, area));
}

/** The live slots, then those in the trash. */
export async function listAllSlots(context: Context): Promise<Slot[]> {
  return [...(await listSlotHandles(context, 'saveData')), ...(await listSlotHandles(context, 'trash'))];
}

/** Picks each blob once. */
export function eachOnce(): (blob: string) => boolean {
  const read = new Set<string>();
  return (blob) => !read.has(blob) && Boolean(read.add(blob));
}

/** Reads one slot. Other processes may add, move and thin its versions at any moment. */
export class Slot {
  /** How many sessions are under way in `files`. */
  sessions = 0;
  #objects?: Objects;

  /** A draft has an empty id. */
  constructor(
    readonly context: Context,
    readonly id: SlotId,
    public files: SlotFiles,
    private readonly held?: SlotIdMap,
  ) {}

  get keyring(): Keyring {
    return this.context.marker.keyring;
  }

  get objects(): Objects {
    if (this.#objects?.keyring !== this.keyring) this.#objects = new Objects(this.files, this.keyring);
    return this.#objects;
  }

  /** Forgets what it saw of the packs, as a session must, which may rely only on what is there once it has begun. */
  lookAgain(): void {
    this.#objects = undefined;
  }

  /** Settings, the template, config and drafts exist from the start, as version 0. */
  get startsEmpty(): boolean {
    return !isNumber(this.id);
  }

  async version(file: VersionFile): Promise<Version> {
    if (file.number === 0) return { file, manifest: emptyManifest(this.id) };
    const bytes = file.key ? await this.files.readVersion(file) : undefined;
    const place = this.files.placeOf(file);
    if (!bytes) return { file, error: fileMissing(place) };
    const decoded = await decodeManifest(place, file, bytes, this.keyring);
    const recovered = decoded.error ? this.files.recoverVersion?.(file) : undefined;
    const repaired = recovered && (await decodeManifest(place, file, recovered, this.keyring));
    const { manifest, error } = repaired && !repaired.error ? repaired : decoded;
    const receiver = manifest?.current?.on;
    // A sync tool has carried our own save back from a computer that has not taken it yet. Here it was current.
    if (receiver && receiver !== manifest.computer?.id && manifest.computer?.id === this.context.platform.computer.id)
      manifest.current = undefined;
    return { file, manifest, error };
  }

  async top(): Promise<Top> {
    const top = await this.files.top();
    if (!top) throw slotMissing(this.id);
    return top.number || this.startsEmpty ? top : { ...top, number: 1 };
  }

  /** The current version as the last one to land tells it, without regard to histories that met. */
  async headAt({ number, key = '', strays }: Top): Promise<Head> {
    const last = await this.version({ number, key });
    const { current, met, awaited } = last.manifest ?? {};
    const { file, manifest, error } = current ? await this.version(current) : last;
    const head: Head = { file, manifest, error, top: number, strays };
    if (met && Date.now() < met.until) head.met = met;
    if (awaited && Date.now() < awaited.until) head.awaited = awaited;
    return head;
  }

  /** `thorough` lists all versions, and so also finds a merge whose signs a sync tool left out. */
  async head({ thorough = false } = {}): Promise<Head> {
    const numbers = thorough ? (await this.listing()).map(({ number }) => number) : [];
    const collide = numbers.some((number, index) => number === numbers[index - 1]);
    for (;;) {
      const top = await this.top();
      const head = await this.headAt(top);
      // A version that cannot be read may have been thinned since it was on top.
      if (!head.manifest && (await this.top()).number !== top.number) continue;
      const arrived = head.awaited && (await this.hasArrived(head.awaited.number));
      let found = head;
      if (top.mixed || arrived || collide) {
        found = (await this.context.settle(this)) ?? (await this.headAt(await this.top()));
        if (arrived) found = { ...found, awaited: undefined };
      }
      const known = this.held && (found.manifest ?? (await this.lastKnown(found)));
      if (!known?.version || !(await this.held?.follow(this, known.uid || (await this.uidOf(known))))) return found;
      this.files = this.context.backend.slot(this.id, 'saveData');
      this.lookAgain();
      // They began in the other slot's folder, and start over.
      if (this.sessions) throw slotReplaced(this.id);
    }
  }

  async hasArrived(number: number): Promise<boolean> {
    const file = (await this.listing()).find((one) => one.number === number);
    return file !== undefined && this.isIntact(await this.version(file));
  }

  /** Highest number first. A version that was given a new number may still lie under its old one too. */
  async listing({ doubles = false } = {}): Promise<VersionFile[]> {
    const files = (await this.files.versions()).sort((a, b) => b.number - a.number || (a.key < b.key ? -1 : 1));
    const isFirst = eachOnce();
    return doubles ? files : files.filter(({ key }) => key === OLD_MANIFEST || isFirst(key));
  }

  /** Highest number first. */
  async versions(): Promise<Version[]> {
    const [versions, isFirst] = [[] as Version[], eachOnce()];
    for (const file of await this.listing()) {
      const version = await this.version(file);
      const thinned = !version.manifest && !(await this.files.readVersion(file));
      if (!thinned && (!version.manifest || isFirst(version.manifest.versionId))) versions.push(version);
      if (versions.length % 256 === 255) await this.context.platform.pause();
    }
    let parent: string[] = [];
    for (const { file, manifest } of versions.toReversed()) {
      if (manifest && file.key === OLD_MANIFEST) manifest.parents = manifest.from = parent;
      if (manifest && !manifest.clock) parent = [manifest.versionId];
    }
    return versions;
  }

  /** The current version, even if it is lost, and then the others. */
  async withHead(head: Head): Promise<Version[]> {
    const versions = await this.versions();
    const isHead = ({ file }: Version) => file.number === head.file.number && file.key === head.file.key;
    const first = head.file.number ? [versions.find(isHead) ?? head] : [];
    return [...first, ...versions.filter((version) => !isHead(version))];
  }

  /** By number or id. */
  async find(wanted: number | string, head: Head): Promise<Version> {
    if (wanted === head.file.number || wanted === head.manifest?.versionId) return head;
    if (wanted === 0 && this.startsEmpty) return this.version({ number: 0, key: '' });
    const file = (await this.listing()).find(({ number, key }) => wanted === number || wanted === key);
    const byId = async () => (await this.versions()).find(({ manifest }) => manifest?.versionId === wanted);
    const found = file ? await this.version(file) : typeof wanted === 'string' && (await byId());
    if (!found) throw versionMissing(this.id, wanted);
    return found;
  }

  /** A slot that was made in format 1 gets an identity that every copy of its store works out alike. */
  async uidOf({ uid, created }: Manifest): Promise<string> {
    if (uid || this.startsEmpty) return uid || this.id;
    const id = this.context.held?.inStore(this.id) ?? this.id;
    return (await this.context.platform.digest(toUtf8(`${id} ${created}`))).slice(0, 32);
  }

  /** False while it shares its folder with another slot, after a merge. */
  async holdsOnly(uid: string): Promise<boolean> {
    return (await this.versions()).every(({ manifest }) => !manifest || manifest.uid === uid);
  }

  /** The newest manifest of which anything can be read, for the slot's details. */
  async lastKnown(head?: Head): Promise<Manifest> {
    if (head?.manifest) return head.manifest;
    for (const file of await this.listing()) {
      const { manifest } = await this.version(file);
      if (manifest && !manifest.current) return manifest;
    }
    return emptyManifest();
  }

  /** Throws if it is damaged. */
  async mark({ number, key }: VersionFile): Promise<Mark> {
    const [old, name] = [key === OLD_MANIFEST && { number, key: OLD_MARK }, `mark-${key}`];
    const bytes = await (old ? this.files.readVersion(old) : this.files.read('notes', name));
    const place = old ? this.files.placeOf(old) : this.files.place('notes', name);
    return bytes ? ((await this.keyring.readFrame(place, bytes)) as Mark) : { pinned: false, label: '' };
  }

  /** Reads the marks that there are. One that is damaged may have been a pin, and `verify` reports it. */
  async marks(): Promise<(file: VersionFile) => Promise<Mark>> {
    const names = new Set((await this.files.list('notes')).map(({ name }) => name));
    return async (file) => {
      if (file.key !== OLD_MANIFEST && !names.has(`mark-${file.key}`)) return { pinned: false, label: '' };
      return (await this.mark(file).catch(unlessDamaged)) ?? { pinned: true, label: '' };
    };
  }

  async isIntact({ manifest, error }: Version, distrust?: (blob: string) => boolean): Promise<boolean> {
    if (error || !manifest) return false;
    return this.objects.check(manifest, distrust).then(
      () => true,
      (thrown: unknown) => unlessDamaged(thrown) ?? false,
    );
  }

  /** Versions that were never current here count last. */
  async lastIntact(distrust = eachOnce()): Promise<Readable | undefined> {
    let aside: Readable | undefined;
    for (const file of await this.listing()) {
      const version = await this.version(file);
      if (!isReadable(version) || (aside && version.manifest.current)) continue;
      if (!(await this.isIntact(version, distrust))) continue;
      if (!version.manifest.current) return version;
      aside = version;
    }
    return aside;
  }

  /** A slot that is under another password altogether is not damaged. */
  async damage(version: number, error: unknown): Promise<unknown> {
    const lastIntact = (await this.lastIntact())?.file.number ?? (this.startsEmpty ? 0 : undefined);
    if (lastIntact === undefined && error instanceof OtherProtection && error.cause) return error.cause;
    return new DamageError(this.id, version, toProblem(error).text, lastIntact);
  }

  async #isThere({ number, key }: VersionFile): Promise<boolean> {
    return (await this.files.versions()).some((file) => file.number === number && file.key === key);
  }

  /** Names the damage, unless the version was only thinned meanwhile. */
  async explain({ file }: Version, error: unknown): Promise<unknown> {
    if (!hasCode(error, 'damaged') || error instanceof DamageError) return error;
    const thinned = (await this.head()).file.number !== file.number && !(await this.#isThere(file));
    return thinned ? versionMissing(this.id, file.number) : this.damage(file.number, error);
  }

  /** Runs `work` on one version, by default the current one. */
  async reading<Result>(
    wanted: number | string | undefined,
    work: (manifest: Manifest, head: Head) => Result | Promise<Result>,
  ): Promise<Result> {
    for (;;) {
      const head = await this.head();
      const version = wanted === undefined ? head : await this.find(wanted, head);
      try {
        if (version.error || !version.manifest) throw version.error;
        return await work(version.manifest, head);
      } catch (error) {
        if (wanted === undefined && hasCode(error, 'damaged') && (await this.top()).number !== head.top) continue;
        throw await this.explain(version, error);
      }
    }
  }
}
