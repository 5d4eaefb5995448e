import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diffNodes } from '../../../shared/values/diff.ts';
import { areEqual } from '../../../shared/values/equal.ts';
import { integerType, createLeaf } from '../../../shared/values/leaf.ts';
import { samples } from '../../../testing/samples.ts';
import { openDocument, readDocument } from '../index.ts';
import { at, listLeaves, type } from '../testing/editing.ts';
import { appendUnityHash, stripUnityHash } from './codecs.ts';
import { readRegKeys } from './reg-file.ts';

const fixture = readFileSync(join(import.meta.dirname, 'fixtures/player-prefs.reg'));
const open = (content) => readDocument('game.reg', Buffer.from(content, 'latin1'));
const getText = (document) => Buffer.from(document.bytes()).toString('utf16le');
const describeLeaves = ({ root }) =>
  Object.fromEntries(Array.from(listLeaves(root), ([pointer, node]) => [pointer, `${node.type.name} ${node.text}`]));

test("shows PlayerPrefs by their names and Unity's types, and other values by the registry's", () => {
  expect(describeLeaves(open(fixture))).toEqual({
    '/gold': 'int -120',
    '/speed': 'float 0.1',
    '/name': 'string Ada 灯',
    '/bag/keys': 'number 2',
    '/Setup/@': 'REG_SZ C:\\Games',
    '/Setup/runs': 'REG_DWORD 3',
    '/Setup/seed': 'REG_QWORD 9223372036854775809',
  });
});

test('hashes a name as Unity does', () => {
  expect(appendUnityHash('Screenmanager Resolution Width')).toBe('Screenmanager Resolution Width_h182942802');
  expect(appendUnityHash('À')).toMatch(/^Ã€_h/);
  expect(stripUnityHash(appendUnityHash('金币'))).toBe('金币');
  const document = open('REGEDIT4\n[HKCU\\A]\n"level_h2"=dword:ffffffff\n');
  expect(describeLeaves(document)).toEqual({ '/level_h2': 'REG_DWORD 4294967295' });
});

test('an edit changes only its value, and a float stays a widened float', () => {
  const edited = type(type(open(fixture), '/speed', '2.5'), '/bag/keys', '3');
  const expected = fixture.toString('utf16le').replace('00,00,00,a0,99,99,b9,3f', '00,00,00,00,00,00,04,40');
  expect(getText(edited)).toBe(expected.replace('3a,32,7d', '3a,33,7d'));
  expect(() => type(edited, '/gold', '3000000000')).toThrow('2147483647');
});

test('a new or renamed PlayerPref gets its hash', () => {
  const document = open(fixture)
    .apply({ op: 'insert', path: ['lives'], value: createLeaf(integerType('int', 32, true), '3') })
    .apply({ op: 'rename', path: ['gold'], to: 'coins' });
  expect(getText(document)).toContain(`"${appendUnityHash('lives')}"=dword:00000003\r\n\r\n[`);
  expect(getText(document)).toContain(`"${appendUnityHash('coins')}"=dword:ffffff88`);
});

test('removing values and a subkey can be undone', () => {
  const original = open(fixture);
  const edited = ['speed', 'bag', 'Setup'].reduce((doc, name) => doc.apply({ op: 'remove', path: [name] }), original);
  const undone = diffNodes(original.root, edited.root).reduceRight((doc, { undo }) => doc.apply(undo), edited);
  expect(areEqual(undone.root, original.root)).toBe(true);
  expect(readRegKeys(Buffer.from(undone.bytes()))[1]).toEqual(readRegKeys(fixture)[1]);
});

test('REGEDIT4 has one byte for each character, also in hex', () => {
  const document = open(
    'REGEDIT4\r\n\r\n[HKEY_CURRENT_USER\\A]\r\n"caf\xe9"=hex(2):e9,00\r\n"m"=hex(7):61,00,62,00,00',
  );
  expect(describeLeaves(document)).toEqual({ '/café': 'REG_EXPAND_SZ é', '/m': 'REG_MULTI_SZ a\nb' });
  expect(Buffer.from(type(document, '/m', 'c').bytes()).toString('latin1')).toContain('"m"=hex(7):63,00,00');
  expect(() => type(document, '/café', '灯')).toThrow('encoding');
});

test('reads comments, deletions, unrelated keys, and line breaks in strings', () => {
  const document = open(
    'Windows Registry Editor Version 5.00\r\n; note\r\n[-HKCU\\Old]\r\n[HKCU\\A [1]] ; why\r\n"a" = "x\r\ny\\n" ; z\r\n"b"=-',
  );
  expect(at(document, '/-HKEY_CURRENT_USER\\Old').size).toBe(0);
  expect(describeLeaves(document)).toEqual({
    '/HKEY_CURRENT_USER\\A [1]/a': 'REG_SZ x\ny\n',
    '/HKEY_CURRENT_USER\\A [1]/b': 'null null',
  });
});

test.each([
  ['"a"=hex:01,\\', 'line 3, column 12'],
  ['"a"="open', 'a closing quote'],
  ['"a"=dword:123456789', 'line 3, column 19'],
  ['[HKCU\\B', '"]"'],
])('names the position and the cause in %s', (line, expected) => {
  const { unreadable } = openDocument('game.reg', Buffer.from(`REGEDIT4\n[HKCU\\A]\n${line}`));
  expect(unreadable.code).toBe('damaged');
  expect(() => open(`REGEDIT4\n[HKCU\\A]\n${line}`)).toThrow(expected);
});

test("opens Pony Island's export", { tags: 'real-saves' }, () => {
  const leaves = describeLeaves(open(readFileSync(join(samples, '../collection/pony-island/Pony Island.reg'))));
  expect(leaves).toMatchObject({ '/ASMODEUS_FAILCOUNT': 'int 3', '/BuerEncountered': 'string NO' });
  expect(Object.keys(leaves).filter((pointer) => /_h\d+$/.test(pointer))).toEqual([]);
});
