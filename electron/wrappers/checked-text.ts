// A text with a checksum on its first line, or after its end.
import { msg } from '../../shared/messages/text.ts';
import { detectChecksum, WIDTHS, type Summing } from './checksums.ts';
import { hasDigest, MAY_BE_CHECKSUM, createSignedError } from './margin.ts';
import { startsAsText, type Layer, type Unwrapped, type Wrapper } from './wrapper.ts';

const NEAR = 256;

const LABEL = String.raw`[#;/<!\- ]{0,6}(?:[a-z_][\w-]{0,15}[ :=]{1,3})?`;
const HEX = String.raw`[\da-f]{32,128}`;
const TOKEN = String.raw`(?<token>${HEX}|[a-z\d+/]{22,86}==?|-?[\da-f]{1,11})`;
const CLOSE = ' ?(?:-->)?';
const LAST = new RegExp(
  String.raw`(?:[\r\n]+${LABEL}|[ \t|:;,#]{1,3}|(?<=[}\]>])|(?=${HEX}))${TOKEN}${CLOSE}\s*$`,
  'di',
);
const FIRST = new RegExp(String.raw`^${LABEL}${TOKEN}${CLOSE}\r?\n`, 'di');

/** The content, and the checksum with what stands between them and beyond it. */
interface Parts {
  content: Buffer;
  between: Buffer;
  token: Buffer;
  beyond: Buffer;
}

function partsOf(bytes: Buffer, isLast: boolean): Parts | undefined {
  const from = isLast ? Math.max(0, bytes.length - NEAR) : 0;
  const match = (isLast ? LAST : FIRST).exec(bytes.toString('latin1', from, from + NEAR));
  const [start, end] = match?.indices?.groups?.token?.map((at) => from + at) ?? [];
  if (!match) return undefined;
  const cut = isLast ? from + match.index : match[0].length;
  const [before, token, after] = [bytes.subarray(0, start), bytes.subarray(start, end), bytes.subarray(end)];
  return isLast
    ? { content: bytes.subarray(0, cut), between: bytes.subarray(cut, start), token, beyond: after }
    : { content: bytes.subarray(cut), between: bytes.subarray(end, cut), token, beyond: before };
}

const isClosed = (content: Buffer) => /[}\]>]/.test(content.toString('latin1', content.length - 1));

function rewrapping({ content, between, beyond }: Parts, isLast: boolean, summing: Summing): Unwrapped {
  function wrap(edited: Uint8Array): Buffer {
    const parts = [edited, between, summing(edited), beyond];
    return Buffer.concat(isLast ? parts : parts.reverse());
  }
  return { content, wrap };
}

/** A checksum in letters and digits, which is known for one because it matches. */
function matching(bytes: Buffer, isLast: boolean): Unwrapped | undefined {
  const parts = partsOf(bytes, isLast);
  if (!parts?.content.length) return undefined;
  const { content, between, token } = parts;
  // Many a text ends in a small number, which would match now and then.
  if (token.length < 8 && !(isLast && isClosed(content))) return undefined;
  // The game may have summed the line break or the label too.
  const lineBreak = between.findLastIndex((byte) => byte === 10) + 1;
  for (const length of new Set(isLast ? [0, lineBreak, between.length] : [0])) {
    const summed = (text: Uint8Array) => (length ? Buffer.concat([text, between.subarray(0, length)]) : text);
    const summing = detectChecksum(token, 'inText', summed(content));
    if (summing) return rewrapping(parts, isLast, (edited) => summing(summed(edited)));
  }
  return undefined;
}

/** What follows JSON or XML, which has an end of its own. */
function afterEnd(bytes: Buffer): Unwrapped | undefined {
  for (const width of WIDTHS) {
    const content = bytes.subarray(0, -width);
    const summing = isClosed(content) && detectChecksum(bytes.subarray(-width), 'inBytes', content);
    if (summing) return { content, wrap: (edited) => Buffer.concat([edited, summing(edited)]) };
  }
  const parts = partsOf(bytes, true);
  if (!parts || !isClosed(parts.content)) return undefined;
  return {
    ...rewrapping(parts, true, () => parts.token),
    caution: () => MAY_BE_CHECKSUM,
    check() {
      if (hasDigest(parts.token.toString())) throw createSignedError();
    },
  };
}

const inText = ({ bytes }: Layer) => matching(bytes, true) ?? matching(bytes, false);

export const checkedText: Wrapper = {
  id: 'checksum',
  label: msg('Checksum'),
  probe(layer) {
    if (startsAsText(layer.bytes) && inText(layer)) return 'sure';
    return /^\s*[{[<]/.test(layer.head) && !layer.outer.includes('checksum') ? 'maybe' : undefined;
  },
  unwrap: (layer) => inText(layer) ?? afterEnd(layer.bytes),
};
