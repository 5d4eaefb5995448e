import { withLocation } from '../../../shared/errors.ts';
import {
  decodeGraph,
  encodeValue,
  encodeValues,
  groupValues,
  getMemberIndex,
} from '../../../shared/saves/encoding/values.ts';
import { importNode, editGraph } from '../../../shared/values/graph-edit.ts';
import { Graph } from '../../../shared/values/graph-nodes.ts';
import type { Edit, Node, ObjectDocument } from '../../../shared/values/node.ts';
import { editValue } from '../../../shared/values/plain-edit.ts';
import { toNode } from '../../../shared/values/plain.ts';
import { openTaggedJson } from '../../formats/json/index.ts';
import type { LoadedObjects, StoredObject } from '../../store/index.ts';
import type { SlotObject } from '../game.ts';

/** A value without classes or shared objects, in which an edit copies only what lies above it. */
class TreeDocument implements ObjectDocument {
  readonly format = 'CBOR';
  readonly root: Node;
  readonly #name: string;
  readonly #value: unknown;
  #bytes?: Uint8Array;

  constructor(name: string, value: unknown, bytes?: Uint8Array) {
    this.root = toNode(value);
    this.#name = name;
    this.#value = value;
    this.#bytes = bytes;
  }

  apply(edit: Edit): this {
    const added = 'value' in edit ? importNode(edit.value) : undefined;
    if (added?.isGraph) return openGraph(new Map([[this.#name, this.#value]]))[0]?.apply(edit) as unknown as this;
    const own = added ? { ...edit, value: toNode(added.value) } : edit;
    return new TreeDocument(this.#name, editValue(this.#value, own)) as this;
  }

  bytes(): Uint8Array {
    return (this.#bytes ??= encodeValue(this.#name, this.#value).bytes);
  }
}

/** Objects that were saved together, by the names that they were read under. */
interface Group {
  graph: Graph;
  documents: GraphDocument[];
  stored?: ReadonlyMap<string, StoredObject>;
}

class GraphDocument implements ObjectDocument {
  readonly format = 'CBOR';
  readonly root: Node;
  readonly #group: Group;
  readonly #name: string;

  constructor(group: Group, name: string, value: unknown) {
    this.root = group.graph.node(value);
    this.#group = group;
    this.#name = name;
  }

  get peers(): readonly ObjectDocument[] {
    return this.#group.documents;
  }

  apply(edit: Edit): this {
    const { graph, documents } = this.#group;
    const edited = editGraph(graph, { ...edit, path: [this.#name, ...edit.path] });
    return openGraph(new Map(Object.entries(edited)))[documents.indexOf(this)] as this;
  }

  stored(): StoredObject {
    const group = this.#group;
    return (group.stored ??= encodeValues(Object.entries(group.graph.root))).get(this.#name) as StoredObject;
  }

  bytes(): Uint8Array {
    return this.stored().bytes;
  }
}

function openGraph(values: ReadonlyMap<string, unknown>, stored?: Group['stored']): GraphDocument[] {
  const root = Object.fromEntries(values);
  const group: Group = { graph: new Graph(root, true), documents: [], stored };
  return (group.documents = Object.entries(root).map(([name, value]) => new GraphDocument(group, name, value)));
}

/** A file that a store keeps as it came. Through all edits it remembers how it is stored. */
class FileDocument implements ObjectDocument {
  readonly format: string;
  readonly label: ObjectDocument['label'];
  readonly chain: ObjectDocument['chain'];
  readonly unreadable: ObjectDocument['unreadable'];
  readonly sieve: ObjectDocument['sieve'];
  readonly #inner: ObjectDocument;

  constructor(
    inner: ObjectDocument,
    readonly storage: Omit<StoredObject, 'bytes'>,
  ) {
    this.#inner = inner;
    this.format = inner.format;
    this.label = inner.label;
    this.chain = inner.chain;
    this.unreadable = inner.unreadable;
    this.sieve = inner.sieve?.bind(inner);
  }

  get root(): Node {
    return this.#inner.root;
  }

  apply(edit: Edit): this {
    return new FileDocument(this.#inner.apply(edit), this.storage) as this;
  }

  bytes(): Uint8Array {
    return this.#inner.bytes();
  }
}

export function newDocument(node: Node): ObjectDocument {
  const { value, isGraph } = importNode(node);
  return isGraph ? (openGraph(new Map([['…', value]]))[0] as GraphDocument) : new TreeDocument('…', value);
}

export type OpenFile = (name: string, bytes: Uint8Array) => ObjectDocument;

/** These have the same bytes. */
function openTogether(objects: ReadonlyMap<string, StoredObject>, openFile?: OpenFile): Map<string, ObjectDocument> {
  const [[name, object]] = [...objects] as [[string, StoredObject]];
  const { encoding, bytes, meta } = object;
  try {
    if (encoding !== 'cbor') {
      const inner = encoding === 'json' ? openTaggedJson(bytes) : (openFile as OpenFile)(name, bytes);
      return new Map([[name, new FileDocument(inner, { encoding, meta })]]);
    }
    const { values, hasShared, hasClasses } = decodeGraph(object);
    if (!hasShared && !hasClasses) return new Map([[name, new TreeDocument(name, values[0], bytes)]]);
    const named = Object.fromEntries([...objects].map(([own, member]) => [own, values[getMemberIndex(member) ?? 0]]));
    const documents = openGraph(new Map(Object.entries(named)), objects);
    return new Map(Object.keys(named).map((own, index) => [own, documents[index] as GraphDocument]));
  } catch (error) {
    throw withLocation(name, error);
  }
}

/** Each is parsed when it is first opened. */
export function toSlotObjects(objects: LoadedObjects, openFile?: OpenFile): Map<string, SlotObject> {
  const opened = new Map<string, SlotObject>();
  for (const group of groupValues(objects)) {
    let documents: Map<string, ObjectDocument> | undefined;
    for (const [name, object] of group) {
      const digest = [
        object.digest,
        ...(getMemberIndex(object) === undefined ? [] : [getMemberIndex(object), ...group.keys()]),
      ];
      const open = () => (documents ??= openTogether(group, openFile)).get(name) as ObjectDocument;
      opened.set(name, { digest: digest.join(' '), open });
    }
  }
  return new Map([...objects.keys()].map((name) => [name, opened.get(name) as SlotObject]));
}

export function toStored(name: string, document: ObjectDocument): StoredObject {
  if (document instanceof FileDocument) return { ...document.storage, bytes: document.bytes() };
  if (document instanceof GraphDocument) return document.stored();
  if (document instanceof TreeDocument) return { encoding: 'cbor', bytes: document.bytes() };
  return encodeValue(name, importNode(document.root).value);
}
