import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import { openDocument } from '../index.ts';
import { at, listBranchKeys, type } from '../testing/editing.ts';

const read = (name) => readFileSync(join(import.meta.dirname, 'fixtures', name));
const open = (name) => openDocument(name, read(name));

test('an edited save loses its signature, with which the game would refuse it, and the user is told', () => {
  const save = open('auto-1-LT1.save');
  const edited = type(save, '/log/0/store.gold', '950');
  const [before, after] = [unzipSync(save.bytes()), unzipSync(edited.bytes())];
  expect(listBranchKeys(save.root)).toEqual(['json', 'renpy_version', 'log']);
  expect(after).toEqual({ ...before, log: after.log, signatures: new Uint8Array() });
  expect(at(openDocument('save', edited.bytes()), '/log/0/store.gold').text).toBe('950');
  expect(formatText(edited.caution)).toContain('signs its saves');
});

test('the name of a save is not signed', () => {
  const save = open('auto-1-LT1.save');
  const renamed = type(save, '/json/_save_name', 'The tower');
  expect(unzipSync(renamed.bytes()).signatures).toEqual(unzipSync(save.bytes()).signatures);
});

test("an older game's save needs no word", () => {
  expect(open('1-1-LT1.save').caution).toBeUndefined();
});

test('persistent is edited unless it is signed, when the game would discard it', () => {
  const edited = type(open('persistent'), '/plays', '4');
  expect([edited.chain, edited.caution]).toEqual([['zlib', 'renpy-persistent'], undefined]);
  const signed = openDocument(
    'persistent',
    Buffer.concat([read('persistent'), Buffer.from('signature a2V5 c2lnbmVk\n')]),
  );
  expect(at(signed, '/plays').text).toBe('3');
  expect(() => type(signed, '/plays', '4')).toThrow('would refuse or discard');
});
