// The smallest backend that keeps the contract. It forgets everything with its process.
import type { SlotId } from '../model.ts';
import type {
  Area,
  Backend,
  DraftSlot,
  FileInfo,
  Kind,
  Session,
  SlotFiles,
  StoreFile,
  VersionFile,
} from './backend.ts';
import { concatBytes } from './bytes.ts';
import { slotMissing } from './errors.ts';

class Content {
  readonly files = new Map<string, FileInfo & { kind: Kind; bytes: Uint8Array }>();
  readonly versions = new Map<number, VersionFile & { bytes: Uint8Array }>();
  readonly sessions = new Map<Session, 'write' | 'tidy'>();
  top = 0;
}

function openSession(content: Content, isThere: () => boolean): Session {
  const interrupted = () => !content.sessions.has(session) || !isThere();
  function change<Result>(work: () => Result): Promise<Result> {
    return interrupted() ? Promise.reject(new Error('The session was interrupted.')) : Promise.resolve(work());
  }
  const session: Session = {
    write: (kind, name, parts, modified = Date.now() / 1000) =>
      change(() => {
        const bytes = concatBytes(parts);
        content.files.set(`${kind}/${name}`, { kind, name, bytes, size: bytes.length, modified, arrived: Date.now() });
      }),
    flush: () => change(() => {}),
    land: (version, bytes) =>
      change(
        () =>
          version.number > content.top &&
          Boolean(content.versions.set((content.top = version.number), { ...version, bytes })),
      ),
    removeVersions: (versions) =>
      change(() => {
        for (const { number, key } of versions)
          if (content.versions.get(number)?.key === key) content.versions.delete(number);
      }),
    replaceVersion: (version, bytes) => change(() => void content.versions.set(version.number, { ...version, bytes })),
    remove: (kind, name) => change(() => void content.files.delete(`${kind}/${name}`)),
    interrupted,
    end: async () => void content.sessions.delete(session),
  };
  return session;
}

function filesOf(id: SlotId, place: string, find: () => Content | undefined): SlotFiles {
  return {
    place: (...parts) => [place, ...parts].join('/'),
    placeOf: ({ number }) => `${place}/${number}`,
    top() {
      const content = find();
      return content && { number: content.top, key: content.versions.get(content.top)?.key };
    },
    versions: () => Array.from(find()?.versions.values() ?? [], ({ number, key }) => ({ number, key })),
    readVersion({ number, key }) {
      const version = find()?.versions.get(number);
      return version?.key === key ? version.bytes : undefined;
    },
    list: (kind) => [...(find()?.files.values() ?? [])].filter((file) => file.kind === kind),
    stat: (kind, name) => find()?.files.get(`${kind}/${name}`),
    read: (kind, name, start = 0, length = Infinity) =>
      find()
        ?.files.get(`${kind}/${name}`)
        ?.bytes.subarray(start, start + length),
    async begin(purpose) {
      const content = find();
      if (!content) throw slotMissing(id);
      for (const [other, its] of content.sessions)
        if (purpose === 'tidy' || its === 'tidy') content.sessions.delete(other);
      const session = openSession(content, () => find() === content);
      content.sessions.set(session, purpose);
      return session;
    },
  };
}

let made = 0;

export class MemoryBackend implements Backend {
  readonly place = `memory-${made++}:`;
  readonly #files = new Map<StoreFile, Uint8Array>();
  readonly #areas = { saveData: new Map<SlotId, Content>(), trash: new Map<SlotId, Content>() };
  readonly #drafts = new Set<Content>();
  #nextId = 0;

  read(file: StoreFile): Uint8Array | undefined {
    return this.#files.get(file);
  }

  async write(file: StoreFile, bytes: Uint8Array, { ifAbsent = false } = {}): Promise<void> {
    if (!ifAbsent || !this.#files.has(file)) this.#files.set(file, bytes);
  }

  ids(area: Area): SlotId[] {
    return [...this.#areas[area].keys()].filter((id) => !id.startsWith('/')).sort((a, b) => Number(a) - Number(b));
  }

  slot(id: SlotId, area: Area): SlotFiles {
    const slots = this.#areas[area];
    if (id.startsWith('/') && !slots.has(id)) slots.set(id, new Content());
    return filesOf(id, `${this.place}${area}/${id}`, () => slots.get(id));
  }

  #put(area: Area, content: Content, wanted?: SlotId): SlotId {
    const isFree = wanted !== undefined && !Object.values(this.#areas).some((slots) => slots.has(wanted));
    const id = isFree ? wanted : String(this.#nextId);
    this.#nextId = Math.max(this.#nextId, Number(id) + 1);
    this.#areas[area].set(id, content);
    return id;
  }

  async draft(): Promise<DraftSlot> {
    const content = new Content();
    this.#drafts.add(content);
    return {
      files: filesOf('', `${this.place}draft-${made++}`, () => (this.#drafts.has(content) ? content : undefined)),
      publish: async (wanted) => {
        if (!this.#drafts.delete(content)) throw slotMissing('');
        return this.#put('saveData', content, wanted);
      },
      discard: async () => void this.#drafts.delete(content),
    };
  }

  async move(id: SlotId, from: Area): Promise<SlotId> {
    const content = this.#areas[from].get(id);
    if (!content) throw slotMissing(id);
    this.#areas[from].delete(id);
    content.sessions.clear();
    return this.#put(from === 'trash' ? 'saveData' : 'trash', content, id);
  }

  async erase(id: SlotId): Promise<void> {
    this.#areas.trash.delete(id);
  }

  async dropDrafts(): Promise<void> {
    this.#drafts.clear();
  }
}
