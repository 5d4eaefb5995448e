import { msg } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import { getChild, type Branch, type Edit, type Node } from '../../../shared/values/node.ts';
import { locateEdit } from '../../../shared/values/pointer.ts';
import type { Content } from '../format.ts';
import { JsonBranch, type Dialect } from './branch.ts';
import { Embedded } from './embedded.ts';
import { createFinder } from './sieve.ts';
import type { Span } from './span.ts';

export class JsonDocument implements Content {
  readonly label: Content['label'];
  readonly root: Node;
  readonly span: Span;
  readonly #dialect: Dialect;

  constructor(span: Span, dialect: Dialect) {
    this.label = span.isLines ? msg('JSON lines') : undefined;
    this.root = dialect.read(span);
    this.span = span;
    this.#dialect = dialect;
  }

  bytes(): Uint8Array {
    return this.span.source.bytes;
  }

  apply(edit: Edit): this {
    const edited = this.#edited(edit);
    if (edited.isLines && (edited.size < 2 || !['object', 'array'].includes(edited.value(0).kind))) {
      throw invalidValue(
        msg('A file with one document on each line keeps at least two lines, and an object or a list on the first.'),
      );
    }
    return this.withSpan(this.#dialect.settle?.(this.span, edited, edit) ?? edited) as this;
  }

  /** The document for an edit that was made on `span`. */
  withSpan(span: Span): JsonDocument {
    if (span.source.equals(this.span.source)) return this;
    return new JsonDocument(span, this.#dialect);
  }

  #edited(edit: Edit): Span {
    if (edit.op === 'set' && edit.path.length === 0) {
      return this.span.replace(this.#dialect.writeRoot(edit.value, this.span));
    }
    const { parent, index, key } = locateEdit(this.root, edit);
    if (!(parent instanceof JsonBranch)) return this.#editedInString(edit);
    if (edit.op === 'insert') return parent.insert(index, key, edit.value);
    if (edit.op === 'remove') return parent.remove(index);
    if (edit.op === 'rename') return parent.rename(index, edit.to);
    const old = parent.at(index);
    // The game expects a string here, whatever the string holds.
    if (old instanceof Embedded && edit.value.kind !== 'leaf' && !(edit.value instanceof Embedded)) {
      return this.#editedInString(edit);
    }
    return parent.set(index, edit.value);
  }

  #editedInString(edit: Edit): Span {
    let node: Node | undefined = this.root;
    let depth = 0;
    while (!(node instanceof Embedded)) node = getChild(node, edit.path[depth++] as string);
    return node.span.replace(node.written({ ...edit, path: edit.path.slice(depth) }));
  }

  sieve(text: string): (branch: Branch) => Iterable<number> | undefined {
    const next = createFinder(this.span.source, text, this.#dialect.opaque);
    return (branch) => (next && branch instanceof JsonBranch ? branch.childrenWith(next) : undefined);
  }
}
