import { SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';

const MARKS = { 'utf-8': [0xef, 0xbb, 0xbf], 'utf-16le': [0xff, 0xfe], 'utf-16be': [0xfe, 0xff] };

/** The code pages that Excel saves CSV in, around the world. */
export const OFFERED_ENCODINGS = [
  'utf-8',
  'gbk',
  'big5',
  'shift_jis',
  'euc-kr',
  'windows-1251',
  'windows-1252',
  'windows-1250',
  'windows-1254',
  'utf-16le',
];

/** A byte order mark wins over the setting. Nothing is guessed. */
export function decodeText(bytes: Uint8Array, setting = 'utf-8'): { text: string; encoding: string } {
  const marked = Object.entries(MARKS).find(([, mark]) => mark.every((byte, at) => bytes[at] === byte));
  const encoding = marked?.[0] ?? setting;
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Unless it streams, Node.js 20 reads windows-1252 as Latin-1, which loses € and curly quotes.
    return { text: decoder.decode(bytes, { stream: !encoding.startsWith('utf') }) + decoder.decode(), encoding };
  } catch (error) {
    if (error instanceof RangeError) {
      throw new SlotkeeperError(
        'unknown-encoding',
        msg('There is no encoding "{encoding}". Common ones are {offeredEncodings}.', {
          encoding,
          offeredEncodings: OFFERED_ENCODINGS,
        }),
      );
    }
    throw new SlotkeeperError(
      'wrong-encoding',
      msg(
        'The file is not valid {encoding} text. Choose the encoding that it was saved in, such as gbk or windows-1251.',
        { encoding },
      ),
    );
  }
}

export interface EncodingPreview {
  encoding: string;
  /** Whether the previewed part decodes. Only a person can tell which of the valid ones is right. */
  valid: boolean;
  lines: string[];
}

/** The first lines that differ between encodings, in each encoding that is worth offering. */
export function previewEncodings(bytes: Uint8Array, lineCount = 5): EncodingPreview[] {
  const firstForeign = bytes.findIndex((byte) => byte > 0x7f);
  // An even start keeps UTF-16 in step.
  const start = firstForeign < 1024 ? 0 : (bytes.lastIndexOf(0x0a, firstForeign) + 1) & ~1;
  const part = bytes.subarray(start, start + 16_384);
  return OFFERED_ENCODINGS.map((encoding) => {
    const text = new TextDecoder(encoding).decode(part, { stream: true });
    const lines = text.split(/\r\n?|\n/).filter(Boolean);
    const telling = lines.filter((line) => /[^\t -~]/.test(line));
    const shown = (telling.length > 0 ? telling : lines).slice(0, lineCount);
    return { encoding, valid: !text.includes('\uFFFD'), lines: shown.map((line) => line.slice(0, 200)) };
  });
}
