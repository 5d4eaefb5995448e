// Ren'Py's saves, after the engine's loadsave.py, persistent.py and savetoken.py.
import { msg, type Text } from '../../../shared/messages/text.ts';
import type { Branch } from '../../../shared/values/node.ts';
import { getNode } from '../../../shared/values/pointer.ts';
import { asBuffer } from '../../wrappers/wrapper.ts';
import { isZip, withMember } from '../../wrappers/zip.ts';
import { withoutChild } from '../branch.ts';
import type { Content, Format } from '../format.ts';
import { openPickle } from '../pickle/index.ts';
import { openZip } from '../zip/index.ts';

const [LOG, SIGNATURES] = ['log', 'signatures'];

const SIGNED_SAVE: Text = msg(
  'This game signs its saves. Before it loads an edited one, it asks whether you trust the save: answer yes.',
);

/**
 * The game refuses a save whose signature is wrong, even after asking the player, but loads one that has none. So the
 * signatures are no value of the save, and an edit of what they sign empties them.
 */
function signedSave(zip: Content, altered = false): Content {
  const members = zip.root as Branch;
  const root = withoutChild(members, members.indexOf(SIGNATURES));
  let bytes: Uint8Array | undefined;
  const save: Content = {
    root,
    caution: SIGNED_SAVE,
    bytes: () => (bytes ??= altered ? withMember(asBuffer(zip.bytes()), SIGNATURES, Buffer.alloc(0)) : zip.bytes()),
    apply(edit) {
      getNode(root, edit.path.slice(0, 1));
      const edited = zip.apply(edit);
      return edited === zip ? save : signedSave(edited, altered || edit.path[0] === LOG);
    },
  };
  return save;
}

export const renpy: Format = {
  id: 'renpy',
  label: "Ren'Py",
  // The zip's directory is at its end, and names this member.
  probe: ({ bytes }) => (isZip(bytes) && bytes.subarray(-4096).includes('renpy_version') ? 'sure' : undefined),
  open(source) {
    const zip = openZip(source, ({ name, content }) => (name === LOG ? openPickle(content) : undefined));
    const members = zip.root as Branch;
    if (members.indexOf(LOG) < 0) return undefined;
    members.at(members.indexOf(LOG));
    return members.indexOf(SIGNATURES) < 0 ? zip : signedSave(zip);
  },
};

/** Newer games put a signature after its zlib stream, and start afresh if that is wrong. The wrapper refuses edits then. */
export const renpyPersistent: Format = {
  id: 'renpy-persistent',
  label: "Ren'Py persistent",
  probe: ({ head }) =>
    /^\x80[\x02-\x05][^]{1,12}renpy\.(persistent|game)[^]{1,3}Persistent/.test(head) ? 'sure' : undefined,
  open: ({ bytes }) => openPickle(bytes),
};
