// The bytes before or after a wrapper's content, in which a game may note the content's length or its checksum.
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import { invalidValue } from '../../shared/values/leaf.ts';
import { longChecksums, detectChecksum } from './checksums.ts';

/** How a number may be written. Undefined for one that does not fit. */
export type LengthEncoder = (value: number) => Buffer | undefined;

export function createFixedEncoder(width: number, order: 'LE' | 'BE'): LengthEncoder {
  return (value) => {
    if (value >= 256 ** width) return undefined;
    const bytes = Buffer.alloc(width);
    bytes[`writeUInt${order}`](value, 0, width);
    return bytes;
  };
}

export const WIDE = [createFixedEncoder(4, 'LE'), createFixedEncoder(4, 'BE')];
export const decimal: LengthEncoder = (value) => Buffer.from(String(value));

/** The content as it is stored, and then unpacked if it is compressed. A game may measure either. */
export type Forms = readonly [stored: Uint8Array, unpacked?: Uint8Array];

/** A place in a margin that follows from the content. */
export interface Field {
  start: number;
  end: number;
  spell(forms: Forms): Buffer | undefined;
}

export function findField(margin: Buffer, forms: Forms, spell: Field['spell']): Field | undefined {
  const written = spell(forms);
  const start = written ? margin.lastIndexOf(written) : -1;
  return written && start >= 0 ? { start, end: start + written.length, spell } : undefined;
}

const measured = (forms: Forms, form: number) => forms[form] ?? forms[0];

function* measures(margin: Buffer, forms: Forms, form: number): Generator<Field | undefined> {
  for (const spelling of WIDE) yield findField(margin, forms, (of) => spelling(measured(of, form).length));
  for (const { written, summing } of longChecksums(measured(forms, form))) {
    const field = findField(margin, forms, () => written);
    yield field && { ...field, spell: (edited) => summing(measured(edited, form)) };
  }
}

/** 16 bits would match by chance somewhere, so they count only as the first or last bytes that no field explains. */
function shortChecksum(margin: Buffer, forms: Forms, fields: readonly Field[]): Field | undefined {
  const free = [...margin.keys()].filter((at) => fields.every(({ start, end }) => at < start || at >= end));
  for (const start of new Set([free.at(-2), free[0]])) {
    if (start === undefined || !free.includes(start + 1)) continue;
    const end = start + 2;
    for (const form of forms.keys()) {
      const summing = detectChecksum(margin.subarray(start, end), 'inBytes', measured(forms, form));
      if (summing) return { start, end, spell: (edited) => summing(measured(edited, form)) };
    }
  }
  return undefined;
}

/** 128 bits or more in hex or base64. A word, a number or a path has no such run of both digits and letters. */
const DIGEST = /(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{32}|(?=[a-z+/]*\d)[a-z\d+/]{22,}=|^signature \S+ \S+$/im;

/** An id is as long as an MD5. It is told by its name, its dashes, or the version and the variant of a random UUID. */
const ID =
  /(?<=id\W{1,3})[\da-f]{32}\b|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\b[\da-f]{12}4[\da-f]{3}[89ab][\da-f]{15}\b/gi;

export const withoutIds = (text: string): string => text.replace(ID, '');

export const hasDigest = (text: string): boolean => DIGEST.test(text);

export function createSignedError(): SlotkeeperError {
  return new SlotkeeperError(
    'read-only',
    msg(
      'The game has put a signature or a checksum on this file that Slotkeeper cannot make again. It would refuse or discard an edited file, with all that it holds, so this one cannot be edited.',
    ),
  );
}

export const MAY_BE_CHECKSUM: Text = msg(
  'A part of this file may be a checksum, which Slotkeeper leaves as it is. If the game refuses the edited file, restore the version before your edit from the history.',
);

export function cannotResize(): SlotkeeperError {
  return invalidValue(
    msg(
      "The file's header may hold a size that Slotkeeper cannot keep right, so the new value must be as long as the old one.",
    ),
  );
}

export interface Margin {
  /** Its bytes without the fields. */
  readonly unexplained: Buffer;
  /** The margin for other content. Throws where that cannot be made. */
  for(forms: Forms): Buffer;
}

/** Takes several passes over the content, so it waits for the first edit. `known` are fields that were found before. */
export function readMargin(margin: Buffer, forms: Forms, known: readonly Field[] = []): Margin {
  const fields: Field[] = [];
  for (const field of [...known, ...measures(margin, forms, 0), ...(forms[1] ? measures(margin, forms, 1) : [])]) {
    if (field && fields.every(({ start, end }) => field.end <= start || end <= field.start)) fields.push(field);
  }
  // A word's first letters would be taken for one now and then.
  const short = /^[\s -~]{3,}$/.test(margin.toString('latin1')) ? undefined : shortChecksum(margin, forms, fields);
  if (short) fields.push(short);
  fields.sort((a, b) => b.start - a.start);
  const rewritten = (bytesOf: (field: Field) => Buffer) =>
    fields.reduce(
      (bytes, field) => Buffer.concat([bytes.subarray(0, field.start), bytesOf(field), bytes.subarray(field.end)]),
      margin,
    );
  const unexplained = rewritten(() => Buffer.alloc(0));
  return {
    unexplained,
    for(edited) {
      if (hasDigest(withoutIds(unexplained.toString('latin1')))) throw createSignedError();
      return rewritten(({ spell }) => {
        const written = spell(edited);
        if (!written) throw cannotResize();
        return written;
      });
    },
  };
}

/** More than this after a stream is what is left of an older, longer save. */
const LONGEST_TAIL = 1024;

/** Wraps content as a compressed stream and the `tail` that followed it in `file`. */
export function withTail(file: Buffer, tail: Buffer, content: Uint8Array, pack: (content: Uint8Array) => Buffer) {
  if (tail.length > LONGEST_TAIL || tail.every((byte) => byte <= 0x20)) {
    return { content, wrap: (edited: Uint8Array) => Buffer.concat([pack(edited), tail]) };
  }
  let read: Margin | undefined;
  const margin = () => (read ??= readMargin(tail, [file.subarray(0, -tail.length), content]));
  function wrap(edited: Uint8Array): Buffer {
    const packed = pack(edited);
    return Buffer.concat([packed, margin().for([packed, edited])]);
  }
  return { content, wrap, check: wrap, caution: () => (margin().unexplained.length > 1 ? MAY_BE_CHECKSUM : undefined) };
}
