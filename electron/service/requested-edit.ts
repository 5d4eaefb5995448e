// Turns what the user did in the editor into an edit.
import type { EditRequest } from '../../shared/ipc/editor.ts';
import { msg } from '../../shared/messages/text.ts';
import { convertNode, type Conversion } from '../../shared/values/convert.ts';
import { equalLeaves } from '../../shared/values/equal.ts';
import { invalidValue, parseLeaf } from '../../shared/values/leaf.ts';
import type { Branch, Edit, Node, Path } from '../../shared/values/node.ts';
import { getNode, locateEdit } from '../../shared/values/pointer.ts';

/** One fresh value of each type that the value at `path` may change to or, with `inside`, may take as a child. */
export function listBlanks(root: Node, path: Path, inside: boolean): readonly Node[] {
  if (inside) {
    const node = getNode(root, path);
    return node.kind === 'leaf' || !node.flexible ? [] : node.blanks();
  }
  const { parent, index } = locateEdit(root, { op: 'set', path, value: root });
  return parent.blanks(index);
}

function blankAt(root: Node, path: Path, inside: boolean, type: number): Node {
  const blank = listBlanks(root, path, inside)[type];
  if (!blank) throw invalidValue(msg('This place does not take that type.'));
  return blank;
}

export function convertType(root: Node, path: Path, type: number): Conversion {
  return convertNode(getNode(root, path), blankAt(root, path, false, type));
}

/** Undefined where nothing would change. */
export function requestedEdit(root: Branch, request: EditRequest): Edit | undefined {
  const { path } = request;
  const parent = path.slice(0, -1);
  switch (request.op) {
    case 'set': {
      const old = getNode(root, path);
      if (old.kind !== 'leaf') throw invalidValue(msg('Edit the values inside it.'));
      const value = parseLeaf(old.type, request.text);
      return equalLeaves(old, value) ? undefined : { op: 'set', path, value };
    }
    case 'retype':
      return { op: 'set', path, value: convertType(root, path, request.type).value };
    case 'insert': {
      const blank = blankAt(root, parent, true, request.type);
      const typed = blank.kind === 'leaf' && request.text !== undefined;
      return { op: 'insert', path, value: typed ? parseLeaf(blank.type, request.text as string) : blank };
    }
    case 'duplicate': {
      const { parent: branch, index } = locateEdit(root, { op: 'remove', path });
      return { op: 'insert', path: [...parent, request.to], value: branch.at(index), at: index + 1 };
    }
    case 'rename':
      return request.to === path.at(-1) ? undefined : request;
    case 'remove':
      return request;
  }
}
