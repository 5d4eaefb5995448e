import type { Format } from '../format.ts';
import { splicedDocument } from '../splice.ts';
import type { Tape } from '../tape.ts';
import { unlessOtherText } from '../text.ts';
import { getDeclaredEncoding, XML } from './characters.ts';
import { readElement } from './nodes.ts';
import { scanXml } from './scan.ts';

export function readXml(bytes: Buffer): Tape {
  return scanXml(bytes, XML + getDeclaredEncoding(bytes));
}

const DECLARATION = /^\s*<\?xml\s/;

export const xml: Format = {
  id: 'xml',
  label: 'XML',
  probe({ head }) {
    if (DECLARATION.test(head)) return 'likely';
    if (!/^\s*<[\w!\x80-\xff]/.test(head) || /<(?:!doctype )?html\b/i.test(head)) return undefined;
    // A chat log's lines start with a name in angle brackets too.
    return /^\s*<\w[^<>]*>\s*<\w/.test(head) ? 'likely' : 'maybe';
  },
  open({ bytes, head }) {
    const open = () => splicedDocument(bytes, (text) => readElement(readXml(text), 0));
    return DECLARATION.test(head) ? open() : unlessOtherText(open);
  },
};
