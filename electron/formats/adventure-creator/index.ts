// Adventure Creator's saves: base64 BinaryFormatter parts separated by `||`, the main data first and then the scenes.
import { SlotkeeperError } from '../../../shared/errors.ts';
import type { Node } from '../../../shared/values/node.ts';
import { locateEdit } from '../../../shared/values/pointer.ts';
import { createBranch, cannotHold } from '../branch.ts';
import type { Content, Format } from '../format.ts';

const SEPARATOR = '||';
/** Newer versions put the serializer's name before a part. The `header` wrapper reads that. */
const PART_START = /^(?:Binary)?AAEAAAD\/{5}/;

function createDocument(parts: readonly Content[]): Content {
  const at = (index: number): Node => (parts[index] as Content).root;
  const root = createBranch({ kind: 'list', typeName: 'values', size: parts.length, at });
  const document: Content = {
    root,
    bytes: () => Buffer.concat(parts.flatMap((part) => [Buffer.from(SEPARATOR), part.bytes()]).slice(1)),
    apply(edit) {
      if (edit.path.length === 0 && 'value' in edit) throw cannotHold(edit.value);
      const isInsidePart = edit.path.length > 1;
      const { index } = locateEdit(root, isInsidePart ? { op: 'set', path: edit.path.slice(0, 1), value: root } : edit);
      const part = parts[index] as Content;
      const edited = part.apply({ ...edit, path: edit.path.slice(1) });
      return edited === part ? document : createDocument(parts.with(index, edited));
    },
  };
  return document;
}

export const adventureCreator: Format = {
  id: 'adventure-creator',
  label: 'Adventure Creator',
  probe: ({ head, bytes }) => (PART_START.test(head) && bytes.includes(SEPARATOR) ? 'sure' : undefined),
  open(source) {
    const texts = source.bytes.toString('latin1').split(SEPARATOR);
    const parts = texts.map((text) => source.openMember(source.name, Buffer.from(text, 'latin1')));
    const error = parts.find(({ unreadable }) => unreadable && unreadable.code !== 'unknown-format')?.unreadable;
    if (error) throw new SlotkeeperError(error.code, error.text);
    return createDocument(parts);
  },
};
