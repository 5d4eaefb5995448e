// A string that holds a document of its own.
import type { Branch, Edit, Node } from '../../../shared/values/node.ts';
import type { Content } from '../format.ts';
import type { Json, Span } from './span.ts';
import { quoteString } from './strings.ts';

/** Numbers an inner document's shared values apart from those of every other. */
class InnerBranch implements Branch {
  readonly kind: Branch['kind'];
  readonly typeName: string;
  readonly size: number;
  readonly flexible: boolean;
  readonly sharedId: string | undefined;

  constructor(
    readonly branch: Branch,
    readonly span: Span,
  ) {
    ({ kind: this.kind, typeName: this.typeName, size: this.size, flexible: this.flexible } = branch);
    this.sharedId = branch.sharedId === undefined ? undefined : `${span.start}:${branch.sharedId}`;
  }

  at(index: number): Node {
    const child = this.branch.at(index);
    return child.kind === 'leaf' ? child : new InnerBranch(child, this.span);
  }

  keyAt(index: number): string {
    return this.branch.keyAt(index);
  }

  indexOf(key: string): number {
    return this.branch.indexOf(key);
  }

  blanks(index?: number): readonly Node[] {
    return this.branch.blanks(index);
  }

  equalEnds(other: Branch): { head: number; tail: number } {
    return this.branch.equalEnds?.(other instanceof InnerBranch ? other.branch : other) ?? { head: 0, tail: 0 };
  }
}

/** The outermost value of the document in a string. */
export class Embedded extends InnerBranch {
  constructor(
    readonly document: Content,
    readonly encoding: 'utf8' | 'base64',
    span: Span,
  ) {
    super(document.root as Branch, span);
  }

  /** The JSON string for the edited document. */
  written(edit: Edit): string {
    const own = 'value' in edit && edit.value instanceof InnerBranch && !(edit.value instanceof Embedded);
    const bytes = this.document.apply(own ? { ...edit, value: (edit.value as InnerBranch).branch } : edit).bytes();
    return quoteString(Buffer.from(bytes).toString(this.encoding), this.span.source.syntax);
  }

  /** The JSON string for this document as it is, to be put into `place`. */
  copiedTo(place: Span): Json {
    const { syntax } = place.source;
    return syntax === this.span.source.syntax ? this.span.bytes : quoteString(this.span.text, syntax);
  }
}
