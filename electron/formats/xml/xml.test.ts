import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import { toValue } from '../../../shared/values/plain.ts';
import { lacks, written } from '../binary/testing/oracle.ts';
import { openDocument } from '../index.ts';
import { at, insert, listBranchKeys, remove, rename, set, type } from '../testing/editing.ts';
import { expectPrinted, expectTexts } from '../testing/expect-edits.ts';

const open = (content) => openDocument('save', Buffer.from(content));
const fixture = (name) => open(readFileSync(join(import.meta.dirname, 'fixtures', name)));
const farm = fixture('farm.xml');

test('elements are leaves, lists and objects', () => {
  expect(listBranchKeys(at(farm, '/Save'))).toEqual(['@version', 'player', 'items', 'days', 'letter']);
  expect(toValue(at(farm, '/Save/player'))).toMatchObject({
    name: 'Ada & 亚瑟',
    speed: 1.5,
    married: false,
    motto: '<onward>',
    pet: '',
  });
  expect(at(farm, '/Save/items/0').typeName).toBe('Tool');
  expect(toValue(at(farm, '/Save/letter'))).toEqual({ '#text': 'Dear ', b: 'Ada', '#text#2': ', come soon.' });
});

test('an edit changes only its own bytes', () => {
  expectTexts(farm, [
    [type(farm, '/Save/player/speed', '5'), '1.50', '5.0'],
    [type(farm, '/Save/player/married', 'true'), 'False', 'True'],
    [type(farm, '/Save/player/motto', 'a & b'), '<onward>', 'a & b'],
    [type(farm, '/Save/player/pet', 'Cat'), '<pet />', '<pet>Cat</pet>'],
    [type(farm, '/Save/items/0/@level', '10'), "'2'", "'10'"],
    [insert(farm, '/Save/days/1', 14), '<int>28', '<int>14</int>\r\n    <int>28'],
    [remove(farm, '/Save/items/1'), '\r\n    <Item xsi:nil="true" />', ''],
    [remove(remove(farm, '/Save/days/1'), '/Save/days/0'), '\r\n    <int>1</int>\r\n    <int>28</int>\r\n  ', ''],
    [rename(farm, '/Save/player/gold', 'coins'), '<gold>120</gold>', '<coins>120</coins>'],
  ]);
});

test('a value keeps its type and range', () => {
  expect(() => type(farm, '/Save/player/gold', '1.5')).toThrow('whole number');
  expect(() => set(farm, '/Save/days/0', 2 ** 31)).toThrow('2147483647');
  expect(() => type(farm, '/Save/player/name', 'a\0')).toThrow('control characters');
  expect(() => insert(farm, '/Save/player/a><b', '')).toThrow('cannot be a name');
  expect(() => remove(farm, '/Save')).toThrow('fixes');
});

test("Android's preferences have the types that their elements name", () => {
  const text = '<map><int name="gold" value="120" /><float name="volume" value="1" /></map>';
  const prefs = openDocument('prefs.xml', Buffer.from(text));
  expect(String(type(prefs, '/map/float/@value', '0.5').bytes())).toBe(text.replace('"1"', '"0.5"'));
  expect(() => set(prefs, '/map/int/@value', 2 ** 31)).toThrow('2147483647');
});

const ELEMENT_TREE = `
import sys, xml.etree.ElementTree as ET
show = lambda e: (e.tag, e.attrib, (e.text or '').strip(' \\n'), [show(child) for child in e])
for path in sys.argv[1:]: print(ascii(show(ET.parse(path).getroot())))`;

test.skipIf(lacks('python3'))("Python's ElementTree sees each edit and no other change", () => {
  const cases = [
    [type(farm, '/Save/player/gold', '1234567'), "'120'", "'1234567'"],
    [type(farm, '/Save/player/name', '</name>&x;\r😀'), 'Ada & \\u4e9a\\u745f', '</name>&x;\\r\\U0001f600'],
    [type(farm, '/Save/player/motto', 'a]]>b'), '<onward>', 'a]]>b'],
    [type(farm, '/Save/items/2/count/@unit', '"\n<'), "'bags'", `'"\\n<'`],
    [insert(farm, '/Save/player/@id', 'x'), "'player', {}", "'player', {'id': 'x'}"],
    [insert(farm, '/Save/days/2', 3), "'28', [])", "'28', []), ('int', {}, '3', [])"],
    [set(farm, '/Save/player/pet', { sort: 'cat' }), "'pet', {}, '', []", "'pet', {}, '', [('sort', {}, 'cat', [])]"],
    [remove(farm, '/Save/player/speed'), "('speed', {}, '1.50', []), ", ''],
  ];
  const files = written([farm, ...cases.map(([document]) => document)]);
  expectPrinted(
    execFileSync('python3', ['-c', ELEMENT_TREE, ...files], { encoding: 'utf8' })
      .trim()
      .split('\n'),
    cases,
  );
});

test('no entity is expanded or fetched', () => {
  const document = open(
    '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY x SYSTEM "other.txt"><!ENTITY y "&x;&x;>">]><a>&y;</a>',
  );
  expect(at(document, '/a').text).toBe('&y;');
  expect(() => type(document, '/a', '&y;!')).toThrow('entity');
});

test('a declared code page is read, and written with references', () => {
  const document = open(Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?><a><b>\xe9</b><c/></a>', 'latin1'));
  expect(at(document, '/a/b').text).toBe('é');
  expect(type(document, '/a/c', '勇').bytes().toString('latin1')).toContain('<b>\xe9</b><c>&#21191;</c>');
});

test('broken XML says where', () => {
  expect(formatText(open('<?xml version="1.0"?>\n<a><b></a>').unreadable.text)).toContain(
    'line 2, column 9: expected "</b>"',
  );
});

test('PlayerPrefs are typed keys, and JSON in one expands', () => {
  const prefs = fixture('prefs');
  const base64 = (text) => Buffer.from(text).toString('base64');
  expect(toValue(prefs.root)).toEqual({
    Gold: 120,
    Hero: '亚瑟',
    'Slot & bag': { hp: 30, bag: ['rope', 'key'] },
    Volume: 0.75,
  });
  expectTexts(prefs, [
    [type(prefs, '/Hero', 'Bo'), base64('亚瑟'), base64('Bo')],
    [remove(prefs, '/Slot & bag/bag/0'), base64('{"hp":30,"bag":["rope","key"]}'), base64('{"hp":30,"bag":["key"]}')],
    [insert(prefs, '/"New"', 3), '\n</unity', '\n\t<pref name="&quot;New&quot;" type="int">3</pref>\n</unity'],
  ]);
  expect(() => type(prefs, '/Gold', '2147483648')).toThrow('2147483647');
});
