import { readFileSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import lzString from 'lz-string';
import { describe, expect, test } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import { diffNodes } from '../../../shared/values/diff.ts';
import { toValue } from '../../../shared/values/plain.ts';
import { toPointer } from '../../../shared/values/pointer.ts';
import { searchNodes } from '../../../shared/values/search.ts';
import { openDocument } from '../index.ts';
import { at, insert, listBranchKeys, listLeaves, remove, set, getDocumentText, type } from '../testing/editing.ts';
import { sampleSaves } from '../testing/saves.ts';
import { packLz, unpackLz } from '../../wrappers/lz-codec.ts';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const open = (bytes) => openDocument('file1', Buffer.from(bytes));
const openJson = (json) => open(lzString.compressToBase64(json));
const jsonOf = (document) => lzString.decompressFromBase64(getDocumentText(document));
const save = open(fixture('file1.rpgsave'));

describe("MV's marks", () => {
  test('give classes their names, and show arrays as arrays', () => {
    expect(at(save, '/party').typeName).toBe('Game_Party');
    expect(listBranchKeys(at(save, '/party'))).toEqual(['_gold', '_items', '_leader', '_self']);
    expect(toValue(at(save, '/switches/_data'))).toEqual([null, true, null, false]);
  });

  test('stay intact when a hole is filled and an item is added', () => {
    const edited = insert(set(save, '/switches/_data/2', true), '/party/_items/7', 10);
    expect(jsonOf(edited)).toBe(jsonOf(save).replace('true,null', 'true,true').replace('"5":1', '"5":1,"7":10'));
  });

  test('cannot be typed as keys', () => {
    expect(() => insert(save, '/party/@r', 1)).toThrow('keeps the key');
  });

  test('make a reference a shared value, which an edit and a search reach by each path', () => {
    const edited = type(save, '/party/_leader/_hp', '777');
    expect(at(save, '/party/_leader').sharedId).toBe(at(save, '/actors/_data/1').sharedId);
    expect(jsonOf(edited)).toBe(jsonOf(save).replace('450', '777'));
    const paths = ['/actors/_data/1/_hp', '/party/_leader/_hp'];
    expect(searchNodes(edited, '777').map(({ path }) => toPointer(path))).toEqual(paths);
  });

  test('refuse to leave a reference dangling', () => {
    expect(() => remove(save, '/actors/_data/1')).toThrow('refers to this value');
    expect(() => set(save, '/actors', null)).toThrow('refers to this value');
    expect(at(remove(remove(save, '/party/_leader'), '/actors/_data/1'), '/actors/_data').size).toBe(1);
  });

  test.each(['/switches', '/party', '/party/_leader'])('come back when the removal of %s is taken back', (pointer) => {
    const removed = remove(save, pointer);
    expect(jsonOf(removed.apply(diffNodes(save.root, removed.root)[0].undo))).toBe(jsonOf(save));
  });

  test('give a copy numbers of its own', () => {
    const copied = type(insert(save, '/actors/_data/2', at(save, '/actors/_data/1')), '/actors/_data/2/_hp', '1');
    const ids = jsonOf(copied).match(/"@c":\d+/g);
    expect(new Set(ids).size).toBe(ids.length);
    expect(at(copied, '/actors/_data/2').typeName).toBe('Game_Actor');
    expect(at(copied, '/party/_leader/_hp').text).toBe('450');
  });

  test('never let a reference from another version lead to a stranger', () => {
    const older = openJson('{"a":{"hp":1,"@c":6},"b":{"to":{"@r":6},"@c":7}}');
    expect(toValue(at(insert(save, '/b', at(older, '/b')), '/b'))).toEqual({ to: { hp: 1 } });
  });
});

describe("MV's compression", () => {
  test('agrees with lz-string', () => {
    const unit = fc.constantFrom(...'aab{"é勇', '\ud83d', '\0');
    fc.assert(
      fc.property(fc.string({ unit, minLength: 1, maxLength: 600, size: 'max' }), (text) => {
        const packed = Buffer.from(lzString.compress(text), 'utf16le').swap16();
        expect(packLz(text)).toEqual(packed);
        expect(unpackLz(packed)).toEqual({ text, complete: true });
      }),
      { numRuns: 300 },
    );
  });

  test("gives the game's own bytes after an edit and its reverse", { tags: 'real-saves' }, () => {
    const files = sampleSaves.filter(({ name }) => name.endsWith('.rpgsave'));
    expect(files.length).toBeGreaterThan(0);
    for (const { bytes } of files) {
      const [pointer, { text }] = [...listLeaves(open(bytes).root)].find(([, leaf]) => leaf.type.input === 'number');
      const edited = open(type(open(bytes), pointer, '-7').bytes());
      expect(getDocumentText(type(edited, pointer, text))).toBe(bytes.toString());
    }
  });

  test('keeps half a surrogate pair elsewhere in the save', () => {
    expect(JSON.parse(jsonOf(type(openJson('{"name":"\ud83d","hp":1}'), '/hp', '2')))).toEqual({
      name: '\ud83d',
      hp: 2,
    });
  });

  test('keeps the BOM and line end that a text editor added', () => {
    const edited = type(open(`\ufeff${getDocumentText(save)}\r\n`), '/party/_gold', '5');
    expect(getDocumentText(edited)).toBe(`\ufeff${getDocumentText(type(save, '/party/_gold', '5'))}\r\n`);
  });

  test('refuses a small file that would unpack past the size limit', () => {
    // After one character, each code is the newest phrase, which is one longer than the last.
    const bitsOf = (value, count) => [...value.toString(2).padStart(count, '0')].reverse().join('');
    let bits = bitsOf(0, 2) + bitsOf(0x7b, 8);
    for (let code = 4; code < 40_000; code++) bits += bitsOf(code, code.toString(2).length);
    const bomb = Buffer.from(bits.match(/.{8}/g).map((byte) => parseInt(byte, 2)));
    expect(() => unpackLz(bomb)).toThrow('larger than the limit');
  });
});

test('MZ is written as the game reads it', () => {
  const read = (bytes) => inflateSync(Buffer.from(Buffer.from(bytes).toString(), 'latin1')).toString();
  const file = fixture('file1.rmmzsave');
  const edited = insert(type(open(file), '/party/_rate', '1'), '/party/_items/7', 10);
  expect(edited.format).toBe('UTF-8 › zlib › RPG Maker MZ');
  expect(read(edited.bytes())).toBe(read(file).replace('0.75', '1').replace('{}', '{"7":10}'));
});

test.each(['file1.rpgsave', 'file1.rmmzsave'])('%s, cut short, says so', (name) => {
  expect(formatText(open(fixture(name).subarray(0, 60)).unreadable.text)).toContain('cut short');
});
