import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import peer from 'prismarine-nbt';
import { describe, expect, test } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import { toValue } from '../../../shared/values/plain.ts';
import { openDocument } from '../index.ts';
import { at, insert, remove, rename, set, type } from '../testing/editing.ts';

const open = (bytes) => openDocument('level.dat', Buffer.from(bytes, 'latin1'));
const fixture = (edition) => readFileSync(join(import.meta.dirname, `fixtures/${edition}-level.dat`));
const PLAYER = '/Data/Player';

describe.each(['java', 'bedrock'])('%s', (edition) => {
  const level = open(fixture(edition));
  function parsed(document) {
    const bytes = Buffer.from(document.bytes());
    if (edition === 'java') return peer.parseUncompressed(gunzipSync(bytes), 'big');
    expect(bytes.readInt32LE(4)).toBe(bytes.length - 8);
    return peer.parseUncompressed(bytes.subarray(8), 'little');
  }
  const bag = (player) => player.Inventory.value.value;

  test.each([
    [
      'a longer text',
      () => type(level, `${PLAYER}/Inventory/0/id`, 'mod:火把'),
      (player) => (bag(player)[0].id.value = 'mod:火把'),
    ],
    ['a float', () => type(level, `${PLAYER}/Health`, '20'), (player) => (player.Health.value = 20)],
    ['a removed item', () => remove(level, `${PLAYER}/Inventory/0`), (player) => bag(player).shift()],
    [
      'a copied item',
      () => insert(level, `${PLAYER}/Inventory/2`, at(level, `${PLAYER}/Inventory/0`)),
      (player) => bag(player).push(bag(player)[0]),
    ],
    [
      'a first item',
      () => insert(level, `${PLAYER}/EnderItems/0`, at(level, `${PLAYER}/Inventory/0`)),
      (player) => (player.EnderItems = peer.list(peer.comp([bag(player)[0]]))),
    ],
    ['a new tag', () => insert(level, `${PLAYER}/Flying`, true), (player) => (player.Flying = peer.byte(1))],
    ['a longer array', () => insert(level, `${PLAYER}/UUID/4`, 5), (player) => player.UUID.value.push(5)],
    [
      'a new name',
      () => rename(level, `${PLAYER}/Air`, 'Breath'),
      (player) => ((player.Breath = player.Air), delete player.Air),
    ],
    [
      'JSON, in the types that are there',
      () => set(level, `${PLAYER}/Inventory`, [{ id: 'a', Count: 1 }]),
      (player) => bag(player).splice(0, 2, { id: peer.string('a'), Count: peer.byte(1) }),
    ],
  ])('prismarine-nbt sees %s and no other change', (_, edit, same) => {
    const expected = parsed(level);
    same(expected.value.Data.value.Player.value);
    expect(parsed(edit())).toEqual(expected);
  });

  test('a value keeps its range, and a list its type', () => {
    expect(() => type(level, `${PLAYER}/Inventory/0/Count`, '128')).toThrow('from -128 to 127');
    expect(() => insert(level, `${PLAYER}/Pos/0`, 'up')).toThrow('double');
    expect(() => type(level, '/Data/LevelName', 'x'.repeat(70_000))).toThrow('65535');
    expect(at(level, '/Data/RandomSeed').text).toBe(String(-2 * 2 ** 32 + 12345));
  });

  test('a whole file can be set from another version', () => {
    const edited = remove(type(level, '/Data/LevelName', 'Other'), `${PLAYER}/Pos`);
    expect(parsed(set(edited, '', level.root))).toEqual(parsed(level));
  });
});

test("Java's strings are modified UTF-8", () => {
  const written = '\n\0\0\x08\0\x01a\0\x08\xed\xa0\xbd\xed\xb8\x80\xc0\x80\0';
  expect(toValue(open(written).root)).toEqual({ a: '😀\0' });
  expect(Buffer.from(type(open('\n\0\0\x08\0\x01a\0\0\0'), '/a', '😀\0').bytes()).toString('latin1')).toBe(written);
});

test('a named root opens, in either order of bytes', () => {
  expect(toValue(open('\n\0\x02hi\x02\0\x01a\0\x05\0').root)).toEqual({ a: 5 });
  expect(toValue(open('\n\x02\0hi\x02\x01\0a\x05\0\0').root)).toEqual({ a: 5 });
});

test('a file that is cut short, lies about a length or nests too deeply says so', () => {
  expect(formatText(open(fixture('bedrock').subarray(0, 90)).unreadable.text)).toMatch(/at byte \d+: it is cut short/);
  expect(open('\n\0\0\x09\0\0\x0a\x7f\xff\xff\xff\0').unreadable.code).toBe('damaged');
  expect(open('\n\0\0'.repeat(50_000)).unreadable.code).toBe('too-deep');
  const deep = open(`${'\n\0\0'.repeat(1000)}\x01\0\0\x05${'\0'.repeat(1000)}`);
  expect(at(type(deep, '/'.repeat(1000), '6'), '/'.repeat(1000)).text).toBe('6');
});
