import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import { diffNodes } from '../../../shared/values/diff.ts';
import { Reader } from '../binary/reader.ts';
import { lacks, mismatches } from '../binary/testing/oracle.ts';
import { openDocument } from '../index.ts';
import { at, insert, listBranchKeys, remove, rename, set, type } from '../testing/editing.ts';
import { longBytes, readLong } from './stream.ts';

const bytes = readFileSync(join(import.meta.dirname, 'fixtures/Save01.rvdata2'));
const open = (content) => openDocument('Save01.rvdata2', Buffer.from(content, 'latin1'));
const save = open(bytes);
const PARTY = '/1/:party';

test('values are shown with their classes and keys', () => {
  expect(at(save, PARTY).typeName).toBe('Game_Party');
  expect(at(save, `${PARTY}/@motto`).text).toBe('勇者の一行');
  expect(listBranchKeys(at(save, `${PARTY}/@items`))).toEqual(['1', ':potion', 'rope', '[1,2,"A"]']);
  expect(at(save, '/1/:seen/:cave').text).toBe(String(2 ** 40));
  expect(at(save, '/1/:map/2').text).toBe('-7');
  expect(at(save, '/1/:tint/green').text).toBe('128');
});

test.skipIf(lacks('ruby'))('Ruby sees each edit and no other change', () => {
  const older = open(bytes);
  const cases = {
    'party.gold = 99_999': type(save, `${PARTY}/@gold`, '99999'),
    'party.gold = 2**30': type(save, `${PARTY}/@gold`, String(2 ** 30)),
    'party.gold = -3**90': type(save, `${PARTY}/@gold`, String(-(3n ** 90n))),
    'party.gold = "rich"': set(save, `${PARTY}/@gold`, 'rich'),
    'save[:seen][:cave] = -124': type(save, '/1/:seen/:cave', '-124'),
    'party.name = "é" * 200': type(save, `${PARTY}/@name`, 'é'.repeat(200)),
    'party.motto = "On!"': type(save, `${PARTY}/@motto`, 'On!'),
    'party.members[1].title = "魔女"': type(save, `${PARTY}/@members/1/@title`, '魔女'),
    'party.members[1].title = "Hag".encode("US-ASCII")': type(save, `${PARTY}/@members/1/@title`, 'Hag'),
    'party.leader.luck = 5.0': type(save, `${PARTY}/@leader/@luck`, '5'),
    'party.leader.luck = -Float::INFINITY': type(save, `${PARTY}/@leader/@luck`, '-Infinity'),
    'party.leader.skills[0] = :雷': type(save, `${PARTY}/@leader/@skills/0`, '雷'),
    'party.members.shift': remove(save, `${PARTY}/@members/0`),
    'party.members.pop': remove(save, `${PARTY}/@members/1`),
    'save.delete(:party)': remove(save, PARTY),
    'save.delete(:saved)': remove(save, '/1/:saved'),
    'save[:bag].unshift(save[:font].dup)': insert(save, '/1/:bag/0', at(older, '/1/:font')),
    'party.members.unshift(party.leader.dup.tap { _1.name = _1.name.dup; _1.skills = _1.skills.dup; _1.luck = 7.5 })':
      type(insert(save, `${PARTY}/@members/0`, at(save, `${PARTY}/@leader`)), `${PARTY}/@members/0/@luck`, '7.5'),
    'party.items[[3, "B"]] = { "new" => [1.5, nil] }': insert(save, `${PARTY}/@items/[3,"B"]`, { new: [1.5, null] }),
    'party.items.transform_keys!({ 1 => :one }); party.items = party.items.sort_by { _1[0] == :one ? 0 : 1 }.to_h':
      rename(save, `${PARTY}/@items/1`, ':one'),
    'party.instance_variable_set(:@steps, 4)': insert(save, `${PARTY}/@steps`, 4),
    'save[:place].y = 1': type(save, '/1/:place/y', '1'),
    'save[:map].bytes[24, 2] = [900].pack("s<")': type(save, '/1/:map/2', '900'),
    'save[:picture].bytes = "\\x01\\x02\\x03".b': type(save, '/1/:picture', '010203'),
    'save[:font].size = 30': type(save, '/1/:font/data/1', '30'),
    'all[0][:playtime] = "long ago"': type(save, '/0/:playtime', 'long ago'),
  };
  const script = join(import.meta.dirname, 'testing/game.rb');
  expect(mismatches('ruby', script, save, { ...cases, 'party.gold = 1': save })).toEqual(['party.gold = 1']);
});

test('an edit and its undoing give the same bytes', () => {
  const edited = open(insert(type(save, `${PARTY}/@members/0/@name`, 'Ralph II'), '/1/:bag/1', [0.25]).bytes());
  const undone = diffNodes(save.root, edited.root).reduceRight((document, { undo }) => document.apply(undo), edited);
  expect(Buffer.from(undone.bytes())).toEqual(bytes);
});

test('what a class dumped itself keeps its length, and a table its range', () => {
  expect(() => type(save, '/1/:picture', '01')).toThrow('exactly 3 bytes');
  expect(() => type(save, '/1/:map/0', '40000')).toThrow('32767');
  expect(() => remove(save, '/1/:place/x')).toThrow('fixes');
  expect(() => insert(save, `${PARTY}/steps`, 1)).toThrow('starts with @');
});

test("Ruby 1.8's floats keep their extra bytes, and its strings get no encoding", () => {
  const old = open('\x04\x08[\x07f\x1a1.3799999999999999\0\xae\x14"\x06a');
  expect(at(old, '/0').text).toBe('1.38');
  expect(Buffer.from(insert(type(old, '/1', 'é'), '/2', 'b').bytes()).toString('latin1')).toBe(
    '\x04\x08[\x08f\x1a1.3799999999999999\0\xae\x14"\x07\xc3\xa9"\x06b',
  );
});

test('a hash whose key holds that hash can be listed', () => {
  expect(listBranchKeys(open('\x04\x08{\x06[\x06@\0i\x06').root)).toEqual(['[{"class":"Hash"}]']);
});

test('a file that is cut short or nested too deeply says so', () => {
  expect(formatText(open(bytes.subarray(0, 200)).unreadable.text)).toMatch(/at byte \d+: it is cut short/);
  expect(open(`\x04\x08${'[\x06'.repeat(50_000)}0`).unreadable.code).toBe('too-deep');
  expect(type(open(`\x04\x08${'[\x06'.repeat(1000)}0`), '/0'.repeat(1000), 'null').root.size).toBe(1);
});

test('every length is read as it was written', () => {
  fc.assert(
    fc.property(
      fc.oneof(fc.integer({ min: -300, max: 300 }), fc.integer({ min: -(2 ** 30), max: 2 ** 30 })),
      (value) => {
        expect(readLong(new Reader(Buffer.from(longBytes(value))))).toBe(value);
      },
    ),
    { numRuns: 1000 },
  );
});
