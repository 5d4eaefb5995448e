import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toValue } from '../../../shared/values/plain.ts';
import { lacks, written } from '../binary/testing/oracle.ts';
import { openDocument } from '../index.ts';
import { insert, remove, rename, getDocumentText, type } from '../testing/editing.ts';
import { expectPrinted, expectTexts } from '../testing/expect-edits.ts';

const open = (content) => openDocument('save', Buffer.from(content));
const fixture = (name) => open(readFileSync(join(import.meta.dirname, 'fixtures', name)));
const save = fixture('save.lua');

test('tables are lists, objects and maps', () => {
  expect(toValue(save.root)).toEqual({
    name: 'Ada "the" 勇',
    gold: 120,
    speed: 1,
    colour: 255,
    far: Infinity,
    note: 'two]]\nlines',
    'odd key': "it's",
    bag: ['rope', 'key', { uses: 3 }],
    cards: ['ace', 'king', 'queen'],
    mixed: new Map([
      [1, 'first'],
      [2, 'second'],
      [10, true],
      ['kind', 'mix'],
    ]),
    empty: {},
  });
});

test('an edit keeps comments and the way of writing keys', () => {
  const variables = fixture('variables.lua');
  expectTexts(save, [
    [remove(save, '/gold'), 'gold = 120,\n  ', ''],
    [insert(save, '/end', 1), '{},', '{},\n  ["end"] = 1,'],
    [insert(save, '/pet', 'cat'), '{},', '{},\n  pet = "cat",'],
  ]);
  expectTexts(variables, [
    [type(variables, '/Version', '40'), '= 3', '= 40'],
    [insert(variables, '/Settings/seen/0', 'a'), '"intro"', '"a",\n\t\t"intro"'],
  ]);
});

test('code is shown, and never run or changed', () => {
  const document = open('return {big=to_big({3, 5}, 1), joined="a".."b", hp=3}');
  expect(toValue(document.root)).toEqual({ big: 'to_big({3, 5}, 1)', joined: '"a".."b"', hp: 3 });
  expect(() => type(document, '/big', 'os.exit()')).toThrow('piece of code');
  expect(getDocumentText(type(document, '/hp', '4'))).toContain('hp=4');
});

const PRINT = `
local function show(value)
  if type(value) == 'string' then return '<' .. value:gsub('%c', function(c) return '^' .. c:byte() end) .. '>' end
  if type(value) ~= 'table' then return tostring(value) end
  local fields = {}
  for key, field in pairs(value) do fields[#fields + 1] = show(key) .. '=' .. show(field) end
  table.sort(fields)
  return '{' .. table.concat(fields, ' ') .. '}'
end
for path in io.lines() do print(show(dofile(path))) end`;

test.skipIf(lacks('lua5.4'))('Lua sees each edit and no other change', () => {
  const cases = [
    [type(save, '/gold', '123456789012'), '=120', '=123456789012'],
    [type(save, '/speed', '5'), '=1.0', '=5.0'],
    [type(save, '/far', '-Infinity'), '=inf', '=-inf'],
    [type(save, '/name', '"..x--\\\n\x001😀'), 'Ada "the" 勇', '"..x--\\^10^01😀'],
    [type(save, '/odd key', "'"), "it's", "'"],
    [type(save, '/note', ']==]'), 'two]]^10lines', ']==]'],
    [remove(save, '/bag/0'), '1=<rope> 2=<key> 3={', '1=<key> 2={'],
    [remove(save, '/cards/0'), '1=<ace> 2=<king> 3=<queen>', '1=<king> 2=<queen>'],
    [insert(save, '/cards/1', 'jack'), '2=<king> 3=<queen>', '2=<jack> 3=<king> 4=<queen>'],
    [remove(save, '/mixed/1'), '1=<first> ', ''],
    [insert(save, '/mixed/"1"', 2), '<kind>', '<1>=2 <kind>'],
    [insert(save, '/empty/0', { a: [true] }), '<empty>={}', '<empty>={1={<a>={1=true}}}'],
    [rename(save, '/gold', 'gold "x"'), '<gold>', '<gold "x">'],
  ];
  const input = written([save, ...cases.map(([document]) => document)]).join('\n');
  expectPrinted(execFileSync('lua5.4', ['-e', PRINT], { input, encoding: 'utf8' }).trim().split('\n'), cases);
});
