// The half of the library that knows the game's values: its classes, keys and migrations.
import { msg, type FormattedText } from '../../messages/text.ts';
import { checkOptions, wrongArgument } from '../../options.ts';
import type { ClassList } from '../encoding/classes.ts';
import { warmUp } from '../encoding/warm-up.ts';
import type { ByteSource, Job } from '../types.ts';
import { parseOptions, type AutosaveOptions, type SaveOptions, type SlotOptions } from './arguments.ts';
import { toClasses } from './class-list.ts';
import { Codec, decodePlain, type Encoded } from './codec.ts';
import type { DataVersions } from './data-versions.ts';
import { toKey, type KeyOrName, type KeyWithDefault, type Objects } from './key.ts';
import { runMigrations, toDataVersions, type Migrations } from './migrations.ts';
import type { Migrate } from './saving.ts';
import { getSlotReference, sortSlots, type Apart, type ListOptions, type Slot, type SlotOrId } from './slot.ts';
import type { ExportOptions, StoredOptions, StoredSaves } from './stored-saves.ts';

export interface OpenOptions<Instances = Record<string, object>> extends StoredOptions {
  /** Their instances come back as instances. Saves know each by its key here, which a minifier leaves alone. */
  classes?: ClassList<Instances>;
  /** The shape of the game's objects today. By default the highest key of `migrations`. */
  dataVersion?: number;
  /** Each under the data version that it leads to from the one before. */
  migrations?: Migrations;
}

type VersionedSaveOptions = SaveOptions & { expectedVersion: number };

export interface LoadOptions<Value = unknown> {
  /** By default the current one. */
  version?: number;
  /** A copy of this is loaded where nothing was saved. */
  default?: Value;
}

export interface ImportOptions extends Job {
  /** By default the store's own. */
  password?: string;
  /** Is told of each thing that is left out, or that arrives under another id. By default the console is. */
  onSkip?(note: FormattedText): void;
}

/** These need no value of the game's. */
const DIRECT = [
  'duplicateSlot',
  'getSlot',
  'loadThumbnail',
  'resetSlot',
  'history',
  'restore',
  'pin',
  'unpin',
  'prune',
  'deleteSlot',
  'listTrash',
  'undeleteSlot',
  'emptyTrash',
  'setPassword',
  'verify',
  'close',
] as const;

/** A game's saves. Every write takes its values at the call, lands in the order of the calls, and resolves once it is durable. */
export type Saves = GameValues & Pick<StoredSaves, (typeof DIRECT)[number]>;

const toConsole = (note: FormattedText) => console.warn(`Slotkeeper: ${note.en}`);

export function parseExportOptions(options: ExportOptions): ExportOptions {
  return {
    ...checkOptions(options, ['history', 'onSkip', 'signal', 'onProgress']),
    onSkip: options.onSkip ?? toConsole,
  };
}

export function parseImportOptions(options: ImportOptions): ImportOptions {
  return {
    ...checkOptions(options, ['password', 'onSkip', 'signal', 'onProgress']),
    onSkip: options.onSkip ?? toConsole,
  };
}

function toSource(file: Blob | Uint8Array): ByteSource {
  const blob = file instanceof Uint8Array ? new Blob([file.slice()]) : file;
  if (!(blob instanceof Blob)) throw wrongArgument(msg('file must be a Blob, a File or bytes.'));
  const read = async (start: number, length: number) =>
    new Uint8Array(await blob.slice(start, start + length).arrayBuffer());
  return { name: (blob as { name?: string }).name ?? 'save', size: blob.size, read };
}

export async function openWith<Stored extends StoredSaves, Instances>(
  options: OpenOptions<Instances>,
  openStored: (versions: DataVersions, options: StoredOptions) => Promise<Stored>,
): Promise<{ saves: Saves; stored: Stored; migrate: Migrate }> {
  const known = ['password', 'classes', 'dataVersion', 'migrations', 'retention'] as const;
  const { classes, dataVersion, migrations = {}, ...others } = checkOptions(options, known);
  const codec = new Codec(toClasses(classes as ClassList | undefined));
  const stored = await openStored(toDataVersions(dataVersion, migrations), others);
  warmUp();
  const migrateEncoded: Migrate = async (steps, objects) =>
    codec.encode(await runMigrations(migrations, steps, decodePlain(objects).data, codec.isListed));
  const direct = DIRECT.map((name) => [name, (...args: unknown[]) => Reflect.apply(stored[name], stored, args)]);
  return {
    saves: Object.assign(new GameValues(stored, codec, migrateEncoded), Object.fromEntries(direct)) as Saves,
    stored,
    migrate: migrateEncoded,
  };
}

class GameValues {
  readonly #stored: StoredSaves;
  readonly #codec: Codec;
  readonly #runMigrations: Migrate;

  constructor(stored: StoredSaves, codec: Codec, migrateEncoded: Migrate) {
    this.#stored = stored;
    this.#codec = codec;
    this.#runMigrations = migrateEncoded;
  }

  /** Starts from the template where there is one. */
  async createSlot(options: SlotOptions = {}): Promise<Slot> {
    return this.#stored.createSlot(parseOptions(options));
  }

  async updateSlot(slot: SlotOrId, options: SlotOptions): Promise<void> {
    await this.#stored.updateSlot(getSlotReference(slot), parseOptions(options));
  }

  async listSlots(options: ListOptions = {}): Promise<Slot[]> {
    return sortSlots(await this.#stored.listSlots(), checkOptions(options, ['by', 'order']));
  }

  saveObject<Value>(
    slot: SlotOrId,
    key: KeyOrName<Value>,
    value: NoInfer<Value>,
    options: VersionedSaveOptions,
  ): Promise<number>;
  saveObject<Value>(slot: SlotOrId, key: KeyOrName<Value>, value: NoInfer<Value>, options?: SaveOptions): Promise<void>;
  saveObject(slot: SlotOrId, key: KeyOrName, value: unknown, options?: SaveOptions): Promise<number | void> {
    return this.saveObjects(slot, [[key, value]], options);
  }

  /** With `expectedVersion` it returns the new version's number, for the next save to expect. */
  saveObjects(slot: SlotOrId, objects: Objects, options: VersionedSaveOptions): Promise<number>;
  /** Saves all of these objects as one version, or none. A name that no slot has makes the slot. */
  saveObjects(slot: SlotOrId, objects: Objects, options?: SaveOptions): Promise<void>;
  async saveObjects(slot: SlotOrId, objects: Objects, options: SaveOptions = {}): Promise<number | void> {
    const taken = parseOptions(options, 'replace', 'expectedVersion');
    const version = await this.#stored.save(
      getSlotReference(slot),
      this.#codec.encode(objects),
      taken,
      this.#runMigrations,
    );
    return taken.expectedVersion === undefined ? undefined : version;
  }

  /** Replaces the oldest of a few slots that take turns, and returns it. */
  async autosave(objects: Objects, options: AutosaveOptions = {}): Promise<Slot> {
    return this.#stored.autosave(this.#codec.encode(objects), parseOptions(options, 'keep'));
  }

  async deleteObject(slot: SlotOrId, key: KeyOrName): Promise<void> {
    await this.#stored.save(getSlotReference(slot), new Map([[toKey(key).name, undefined]]), {}, this.#runMigrations);
  }

  async #read(...wanted: Parameters<StoredSaves['read']>): Promise<Encoded> {
    const { steps, objects } = await this.#stored.read(...wanted);
    return steps.length ? this.#runMigrations(steps, objects) : objects;
  }

  async #loadOne<Value>(
    place: SlotOrId | Apart,
    key: KeyOrName<Value>,
    { version, default: fallback }: LoadOptions<Value>,
  ) {
    const mayLack = fallback !== undefined || toKey(key).default !== undefined;
    const objects = await this.#read(place, { version, only: toKey(key).name, mayLack });
    return this.#codec.decodeAs(toKey(key), objects, fallback);
  }

  /** Undefined if the slot has no such object. A default also stands in for a name that no slot has. */
  loadObject<Value>(slot: SlotOrId, key: KeyWithDefault<Value>, options?: LoadOptions<Value>): Promise<Value>;
  loadObject<Value>(
    slot: SlotOrId,
    key: KeyOrName<Value>,
    options: LoadOptions<Value> & { default: Value },
  ): Promise<Value>;
  loadObject<Value = unknown>(
    slot: SlotOrId,
    key: KeyOrName<Value>,
    options?: LoadOptions<Value>,
  ): Promise<Value | undefined>;
  async loadObject<Value>(slot: SlotOrId, key: KeyOrName<Value>, options: LoadOptions<Value> = {}) {
    return this.#loadOne(getSlotReference(slot), key, checkOptions(options, ['version', 'default']));
  }

  /** All objects of one version. `default` gives those that it lacks, and all of them if no slot has this name. */
  async loadObjects<All extends object = Record<string, unknown>>(
    slot: SlotOrId,
    options: LoadOptions<All> = {},
  ): Promise<All> {
    const { version, default: defaults } = checkOptions(options, ['version', 'default']);
    const objects = await this.#read(getSlotReference(slot), { version, mayLack: defaults !== undefined });
    const lacking = Object.entries(defaults ?? {}).filter(([name]) => !objects.has(name));
    return { ...this.#codec.decode(objects), ...this.copyObjects(lacking) } as All;
  }

  /** These objects as a save and a load would give them back, at once. `structuredClone` would lose their classes. */
  copyObjects(objects: Objects): Record<string, unknown> {
    return this.#codec.decode(this.#codec.encode(objects));
  }

  async saveSetting<Value>(key: KeyOrName<Value>, value: NoInfer<Value>): Promise<void> {
    await this.#stored.saveApart('/settings', this.#codec.encode([[key, value]]));
  }

  loadSetting<Value>(key: KeyWithDefault<Value>): Promise<Value>;
  loadSetting<Value>(key: KeyOrName<Value>, options: { default: Value }): Promise<Value>;
  loadSetting<Value = unknown>(key: KeyOrName<Value>): Promise<Value | undefined>;
  async loadSetting<Value>(key: KeyOrName<Value>, options: { default?: Value } = {}) {
    return this.#loadOne('/settings', key, checkOptions(options, ['default']));
  }

  async deleteSetting(key: KeyOrName): Promise<void> {
    await this.#stored.saveApart('/settings', new Map([[toKey(key).name, undefined]]));
  }

  /** Publishes something about the game as a whole, such as its state definitions, for the app to read. */
  async saveConfig(name: string, value: unknown): Promise<void> {
    await this.#stored.saveApart('/config', this.#codec.encode([[name, value]]));
  }

  loadConfig(name: string): Promise<unknown> {
    return this.#loadOne('/config', name, {});
  }

  /** Replaces the objects that new slots start with. */
  async saveTemplate(objects: Objects): Promise<void> {
    await this.#stored.saveApart('/template', this.#codec.encode(objects));
  }

  /** These slots or, without a list, the whole game, as the file that the app imports. */
  async exportBlob(slots?: SlotOrId[], options: ExportOptions = {}): Promise<Blob> {
    const parts = await this.#stored.exportParts(slots, parseExportOptions(options));
    return new Blob(parts as Uint8Array<ArrayBuffer>[], { type: 'application/octet-stream' });
  }

  /** Adds the slots of an export, or a slot for a JSON file. */
  async importFrom(file: Blob | Uint8Array, options: ImportOptions = {}): Promise<Slot[]> {
    return this.#stored.importSlots(toSource(file), parseImportOptions(options));
  }
}
