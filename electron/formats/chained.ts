import { formatText } from '../../shared/messages/format.ts';
import { joinTexts, type Text } from '../../shared/messages/text.ts';
import type { Edit, Node, ObjectDocument } from '../../shared/values/node.ts';
import { MAY_BE_CHECKSUM } from '../wrappers/margin.ts';
import type { Label, Unwrapped } from '../wrappers/wrapper.ts';
import { showsChecksum } from './checksums.ts';
import type { Content } from './format.ts';

interface Named {
  readonly id: string;
  readonly label: Label;
}

export type Peeled = Named & Omit<Unwrapped, 'content'>;

/** A format's content inside its wrappers, outermost first. */
export class ChainedDocument implements ObjectDocument {
  readonly format: string;
  readonly label: Text;
  readonly chain: readonly string[];
  readonly unreadable: ObjectDocument['unreadable'];
  readonly sieve: ObjectDocument['sieve'];
  #file: Uint8Array | undefined;

  /** `file` is what was read. After an edit it is wrapped only when asked for. */
  constructor(
    readonly content: Content,
    private readonly named: Named,
    private readonly wrappers: readonly Peeled[] = [],
    file?: Uint8Array,
  ) {
    const labels = [...wrappers.map(({ label }) => label), content.label ?? named.label];
    this.label = joinTexts(labels, ' › ');
    this.format = formatText(this.label);
    this.chain = [...wrappers, named].map(({ id }) => id);
    this.unreadable = content.unreadable;
    this.sieve = content.sieve?.bind(content);
    this.#file = file;
  }

  get root(): Node {
    return this.content.root;
  }

  get caution(): ObjectDocument['caution'] {
    const ofWrapper = () => this.wrappers.map(({ caution }) => caution?.()).find(Boolean);
    return this.content.caution ?? ofWrapper() ?? (showsChecksum(this.root) ? MAY_BE_CHECKSUM : undefined);
  }

  /** The same content, inside one more wrapper, which gave it from `file`. */
  inside(wrapper: Peeled, file: Uint8Array): ChainedDocument {
    return new ChainedDocument(this.content, this.named, [wrapper, ...this.wrappers], file);
  }

  /** The file that would hold these bytes of the format. */
  wrap(bytes: Uint8Array, wrappers = this.wrappers): Uint8Array {
    return wrappers.reduceRight((content, wrapper) => wrapper.wrap(content), bytes);
  }

  bytes(): Uint8Array {
    return (this.#file ??= this.wrap(this.content.bytes()));
  }

  apply(edit: Edit): this {
    const edited = this.content.apply(edit);
    if (edited === this.content) return this;
    this.wrappers.forEach(({ check }, index) => check?.(this.wrap(edited.bytes(), this.wrappers.slice(index + 1))));
    return new ChainedDocument(edited, this.named, this.wrappers) as this;
  }
}
