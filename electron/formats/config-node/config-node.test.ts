import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDocument } from '../index.ts';
import { at, insert, remove } from '../testing/editing.ts';

const save = readFileSync(join(import.meta.dirname, 'fixtures/persistent.sfs'), 'utf8');
const open = (text) => openDocument('persistent.sfs', Buffer.from(text));

test.each(['\n', '\r\n'])('a removed node or value is put back byte for byte, with line ends %j', (lineEnd) => {
  const text = save.replaceAll('\n', lineEnd);
  const original = open(text);
  for (const pointer of ['/GAME/FLIGHTSTATE', '/GAME/FLIGHTSTATE/ready']) {
    const restored = insert(remove(original, pointer), pointer, at(original, pointer));
    expect(Buffer.from(restored.bytes()).toString()).toBe(text);
  }
});

test('a truncated save is damaged, and one that a person edited is not', () => {
  expect(open(save.slice(0, 120)).unreadable.code).toBe('damaged');
  expect(open(save.replace('\tlinkURL', '\t// a note\n\tlinkURL')).chain).toEqual(['config-node']);
  expect(open(save.replace('FLIGHTSTATE\n\t{', 'FLIGHTSTATE {')).chain).toEqual(['lines']);
});
