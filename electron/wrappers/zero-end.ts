// GameMaker and games written in C end a text with a zero byte. More of them are what a power cut leaves.
import { msg } from '../../shared/messages/text.ts';
import { startsAsText, type Wrapper } from './wrapper.ts';

export const zeroEnd: Wrapper = {
  id: 'zero-end',
  label: msg('C string'),
  probe: ({ bytes }) =>
    bytes.at(-1) === 0 && bytes.at(-2) && startsAsText(bytes.subarray(0, -1)) ? 'maybe' : undefined,
  unwrap: ({ bytes }) => ({ content: bytes.subarray(0, -1), wrap: (edited) => Buffer.concat([edited, Buffer.of(0)]) }),
};
