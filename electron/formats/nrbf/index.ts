import { SlotkeeperError } from '../../../shared/errors.ts';
import type { Edit, Node } from '../../../shared/values/node.ts';
import { locateEdit } from '../../../shared/values/pointer.ts';
import { withChecksumRepaired } from '../../wrappers/checksums.ts';
import { createBranch } from '../branch.ts';
import type { Content, Format } from '../format.ts';
import { DOCUMENT_BYTES, reserveMemory } from '../memory-budget.ts';
import { editGraph, getRootNode } from './edit.ts';
import { Graph } from './graph.ts';
import { hasHeader, MAX_NULLS, Stream } from './stream.ts';
import { writeGraph } from './writer.ts';

function listOf(graphs: readonly Graph[]): Node {
  return createBranch({
    kind: 'list',
    typeName: 'objects',
    size: graphs.length,
    at: (at) => getRootNode(graphs[at] as Graph),
  });
}

class NrbfDocument implements Content {
  readonly root: Node;
  /** More than one where the game called `Serialize` several times on one file. */
  readonly #graphs: readonly Graph[];
  /** What is left of a longer save, where the game did not shorten the file, or a checksum. */
  readonly #tail: Uint8Array;
  readonly #source: Buffer;
  #bytes?: Uint8Array;

  constructor(graphs: readonly Graph[], tail: Uint8Array, source: Buffer) {
    this.#graphs = graphs;
    this.#tail = tail;
    this.#source = source;
    this.root = graphs.length === 1 ? getRootNode(graphs[0] as Graph) : listOf(graphs);
  }

  bytes(): Uint8Array {
    if (!this.#graphs.some(({ edited }) => edited)) return this.#source;
    if (this.#bytes) return this.#bytes;
    const bytesOf = (graph: Graph) => (graph.edited ? writeGraph(graph) : graph.stream.bytes);
    const written = Buffer.concat([...this.#graphs.map(bytesOf), this.#tail]);
    return (this.#bytes = this.#tail.length > 0 ? withChecksumRepaired(this.#source, written) : written);
  }

  apply(edit: Edit): this {
    const listed = this.#graphs.length > 1;
    if (listed) locateEdit(this.root, edit);
    const index = listed ? Number(edit.path[0]) : 0;
    const graph = editGraph(this.#graphs[index] as Graph, listed ? { ...edit, path: edit.path.slice(1) } : edit);
    return new NrbfDocument(this.#graphs.with(index, graph), this.#tail, this.#source) as this;
  }
}

function streamAfter(source: Buffer, { start, bytes, nullsLeft }: Stream): Stream | undefined {
  try {
    return hasHeader(source, start + bytes.length) ? new Stream(source, start + bytes.length, nullsLeft) : undefined;
  } catch (error) {
    if (error instanceof SlotkeeperError) return undefined;
    throw error;
  }
}

export function readNrbf(source: Buffer): Content | undefined {
  if (!hasHeader(source, 0)) return undefined;
  const graphs: Graph[] = [];
  let end = 0;
  for (
    let stream: Stream | undefined = new Stream(source, 0, MAX_NULLS);
    stream;
    stream = streamAfter(source, stream)
  ) {
    reserveMemory(DOCUMENT_BYTES);
    graphs.push(new Graph(stream));
    end += stream.bytes.length;
  }
  return new NrbfDocument(graphs, source.subarray(end), source);
}

/** .NET's BinaryFormatter, by Microsoft's open specification MS-NRBF. */
export const nrbf: Format = {
  id: 'nrbf',
  label: '.NET BinaryFormatter',
  probe: ({ bytes }) => (hasHeader(bytes, 0) ? 'sure' : undefined),
  open: ({ bytes }) => readNrbf(bytes),
};
