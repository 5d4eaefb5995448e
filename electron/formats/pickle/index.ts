// Python's pickle, protocols 2 to 5.
import { valuesInARow } from '../binary/in-a-row.ts';
import type { Content, Format } from '../format.ts';
import { toNode, replaceValue } from './nodes.ts';
import { Pickle } from './pickle.ts';

/** The protocol, then a frame or the start of a collection or an instance. */
const START = /^\x80[\x02-\x05][\x95}\]()c\x8f\x8cXU]/;

export function openPickle(content: Buffer): Content {
  const next = (bytes: Buffer, at: number) => {
    if (at > 0 && !/^\x80[\x02-\x05]/.test(bytes.toString('latin1', at, at + 2))) return undefined;
    const pickle = new Pickle(bytes, at);
    const { root, rootStart, end } = pickle;
    return {
      end,
      read: () => toNode(pickle, root),
      replace: replaceValue.bind(undefined, pickle, root, rootStart, end - 1),
    };
  };
  return valuesInARow(content, next);
}

export const pickle: Format = {
  id: 'pickle',
  label: 'Python pickle',
  probe: ({ head }) => (START.test(head) ? 'likely' : /^\x80[\x02-\x05]/.test(head) ? 'maybe' : undefined),
  open: ({ bytes }) => openPickle(bytes),
};
