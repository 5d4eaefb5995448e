// A file that no format reads. Most large games write one of their own, whose numbers can still be compared and set.
import { SlotkeeperError, type Problem } from '../../shared/errors.ts';
import { formatText } from '../../shared/messages/format.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import { bytesLeaf } from '../../shared/values/leaf.ts';
import type { Leaf, ObjectDocument, OffsetBranch } from '../../shared/values/node.ts';
import { locateEdit } from '../../shared/values/pointer.ts';
import { withChecksumRepaired } from '../wrappers/checksums.ts';
import { isHighEntropy } from '../wrappers/ciphers.ts';
import { asBuffer } from '../wrappers/wrapper.ts';
import { sameLength } from './binary/codec.ts';
import { changesBetween } from './own-binary/changes.ts';
import { followKey } from './own-binary/follow.ts';
import { formatSpanKey, readLeaf, parseSpanKey, type ValueSpan } from './own-binary/numbers.ts';
import { applySplices } from './splice.ts';

export const BYTES_LABEL = msg('Bytes');

const MAY_CHECK: Text = msg(
  "This file is in the game's own format, so Slotkeeper can only guess what a number is. Such a game may check its file, and refuse one that was changed. The version before your edit stays in the history.",
);

/** Pictures, sounds, what stays packed or encrypted, and the parts of databases and worlds, in which a changed number could only do harm. */
// oxlint-disable-next-line no-control-regex
const MEDIA =
  /^(\x89PNG|\xff\xd8\xff|GIF8|RIFF|OggS|DDS |PK\x03\x04|GCPF|GDEC|\xc1\x83\x2a\x9e|[^]{8}PlM|BM[^]{4}\0\0\0\0)/;
const NO_NUMBERS = /(\.(mc[acr]|ldb|lock|tga)|-(wal|shm|journal)|\b\d{6}\.log|\bMANIFEST-\d+)$/i;

/** The key of all bytes, whose edit alone may change their number. No such edit is reapplied to another version. */
export const WHOLE_FILE_KEY = '0x0:file';

/** A place has no position of its own, so it gets one when it is asked for. */
function placesIn(bytes: Buffer): OffsetBranch & { spots: ValueSpan[] } {
  const spots: ValueSpan[] = [];
  return {
    kind: 'object',
    typeName: 'bytes',
    size: 0,
    flexible: false,
    spots,
    indexOf(key) {
      const spot = key === WHOLE_FILE_KEY ? { start: 0, length: bytes.length } : parseSpanKey(key);
      return spot && readLeaf(bytes, spot) ? spots.push(spot) - 1 : -1;
    },
    keyAt: (index) => formatSpanKey(spots[index] as ValueSpan),
    at: (index) => readLeaf(bytes, spots[index] as ValueSpan) as Leaf,
    blanks: () => [],
    changesSince: (older) => changesBetween(asBuffer(older), bytes),
    followKey: (key, source) => followKey(key, asBuffer(source), bytes),
  };
}

/** Its bytes can be seen, compared and kept, and `unreadable` says why it has no values. */
export function bytesDocument(content: Uint8Array, unreadable: Problem, name = ''): ObjectDocument {
  const bytes = asBuffer(content);
  const isOwn =
    unreadable.code === 'unknown-format' &&
    bytes.length > 0 &&
    !MEDIA.test(bytes.toString('latin1', 0, 11)) &&
    !NO_NUMBERS.test(name) &&
    !isHighEntropy(bytes);
  const places = isOwn ? placesIn(bytes) : undefined;
  const root = Object.assign(bytesLeaf(content), { places });
  return {
    format: formatText(BYTES_LABEL),
    label: BYTES_LABEL,
    root,
    unreadable,
    caution: places && MAY_CHECK,
    bytes: () => content,
    apply(edit) {
      if (!places || edit.op !== 'set' || edit.path.length === 0) {
        throw new SlotkeeperError('read-only', msg('This file cannot be edited. {text}', { text: unreadable.text }));
      }
      const { start, length, type } = places.spots[locateEdit(root, edit).index] as ValueSpan;
      const wholeFile = edit.path[0] === WHOLE_FILE_KEY && edit.value.kind === 'leaf' ? edit.value.bytes : undefined;
      const written = wholeFile ?? (type ? type.codec.write(edit.value) : sameLength(edit.value, length));
      const edited = applySplices(bytes, [{ start, end: start + length, bytes: written }]);
      return bytesDocument(withChecksumRepaired(bytes, edited), unreadable, name);
    },
  };
}
