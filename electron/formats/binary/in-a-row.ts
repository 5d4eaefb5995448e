// Files that hold several values one after another, and perhaps bytes of the game's own after them.
import type { Node } from '../../../shared/values/node.ts';
import { createBranch, cannotHold } from '../branch.ts';
import type { Content } from '../format.ts';
import { splicedDocument, type Details, type Splice } from '../splice.ts';
import { DOCUMENT_BYTES, reserveMemory } from '../memory-budget.ts';
import { createOpaqueCodec } from './codec.ts';
import { keepingLarge } from './containers.ts';

export interface Stored {
  end: number;
  read(): Node;
  replace(value: Node): readonly Splice[];
  blanks?(): readonly Node[];
}

const REST = createOpaqueCodec('bytes');

export function readRemainder(bytes: Buffer, start: number): Stored {
  const place = { bytes, start, end: bytes.length };
  return {
    ...place,
    read: () => REST.read(place),
    replace: (value) => [{ ...place, bytes: REST.write(value, place) }],
  };
}

function hasRest(root: Node): boolean {
  const last = root.kind === 'list' && root.typeName === 'values' ? root.at(root.size - 1) : undefined;
  return last?.kind === 'leaf' && last.bytes !== undefined;
}

/** `next` gives the value that starts at an offset, or undefined where none does. A single value is itself the root. */
export function valuesInARow(
  content: Buffer,
  next: (bytes: Buffer, at: number) => Stored | undefined,
  details: Omit<Details, 'setRoot'> = {},
): Content {
  function scan(bytes: Buffer): Stored[] {
    const values: Stored[] = [];
    for (let at = 0; at < bytes.length; at = (values.at(-1) as Stored).end) {
      reserveMemory(DOCUMENT_BYTES);
      values.push(next(bytes, at) ?? readRemainder(bytes, at));
    }
    return values;
  }
  function read(bytes: Buffer): Node {
    const values = scan(bytes);
    const stored = (index: number) => values[index] as Stored;
    if (values.length === 1) return stored(0).read();
    return createBranch({
      kind: 'list',
      typeName: 'values',
      size: values.length,
      at: keepingLarge(
        (index) => stored(index).read(),
        (index) => stored(index).end - (values[index - 1]?.end ?? 0),
      ),
      blanks: (index) => (index === undefined ? [] : (stored(index).blanks?.() ?? [])),
      set: (index, value) => stored(index).replace(value),
    });
  }
  function setRoot(value: Node, _: Node, bytes: Buffer): readonly Splice[] {
    const values = scan(bytes);
    if (values.length === 1) return (values[0] as Stored).replace(value);
    if (value.kind !== 'list' || value.size !== values.length) throw cannotHold(value);
    return values.flatMap((stored, index) => stored.replace(value.at(index)));
  }
  return splicedDocument(content, read, { ...details, setRoot, hasRest });
}
