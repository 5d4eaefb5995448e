// A zip, as an object of its members, each of which is opened by its own content.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { Branch, Edit } from '../../../shared/values/node.ts';
import { locateEdit } from '../../../shared/values/pointer.ts';
import { isZip, readZip, withMember, type ZipMember } from '../../wrappers/zip.ts';
import { createBranch, cannotHold, type MemberBranch } from '../branch.ts';
import type { Content, Format, Source } from '../format.ts';

interface Member {
  readonly name: string;
  readonly isEdited?: boolean;
  open(): Content;
}

class ZipDocument implements Content {
  readonly root: MemberBranch;
  #bytes?: Buffer;

  constructor(
    private readonly original: Buffer,
    private readonly members: readonly Member[],
  ) {
    this.root = createBranch({
      kind: 'object',
      typeName: 'zip',
      size: members.length,
      key: (index) => (members[index] as Member).name,
      at: (index) => (members[index] as Member).open().root,
    });
  }

  get caution(): Content['caution'] {
    return this.members.find(({ isEdited, open }) => isEdited && open().caution)?.open().caution;
  }

  bytes(): Uint8Array {
    return (this.#bytes ??= this.members
      .filter(({ isEdited }) => isEdited)
      .reduce((zip, { name, open }) => withMember(zip, name, open().bytes()), this.original));
  }

  apply(edit: Edit): Content {
    if (edit.path.length === 0 && 'value' in edit) throw cannotHold(edit.value);
    const ofMember: Edit = edit.path.length > 1 ? { op: 'set', path: edit.path.slice(0, 1), value: this.root } : edit;
    const { index } = locateEdit(this.root as Branch, ofMember);
    const { name, open } = this.members[index] as Member;
    if (this.members.some((other, at) => other.name === name && at !== index)) {
      throw new SlotkeeperError(
        'read-only',
        msg('This zip has several members called {name}, and the game could read any of them.', { name }),
      );
    }
    const edited = open().apply({ ...edit, path: edit.path.slice(1) });
    if (edited === open()) return this;
    return new ZipDocument(this.original, this.members.with(index, { name, isEdited: true, open: () => edited }));
  }
}

/** `openOwn` may open a member that its content alone does not tell. */
export function openZip(source: Source, openOwn?: (member: ZipMember) => Content | undefined): Content {
  const members = readZip(source.bytes, source.limit).map((member) => {
    source.spend(member.content.length);
    let content: Content | undefined;
    const open = () => (content ??= openOwn?.(member) ?? source.openMember(member.name, member.content));
    return { name: member.name, open };
  });
  return new ZipDocument(source.bytes, members);
}

export const zip: Format = {
  id: 'zip',
  label: 'zip',
  probe: ({ bytes }) => (isZip(bytes) ? 'sure' : undefined),
  open: (source) => openZip(source),
};
