import { createDecipheriv, pbkdf2Sync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { diffNodes } from '../../../shared/values/diff.ts';
import { parseLeaf } from '../../../shared/values/leaf.ts';
import { getTypeName } from '../../../shared/values/node.ts';
import { toValue } from '../../../shared/values/plain.ts';
import { openDocument } from '../index.ts';
import { at, insert, listBranchKeys, listLeaves, remove, set, getDocumentText, type } from '../testing/editing.ts';
import { FIXTURE_PASSWORD as password } from '../testing/saves.ts';
import { looksEncrypted } from '../../wrappers/ciphers.ts';
import { encryptLike } from '../../wrappers/easy-save-aes.ts';
import { extractGroup, listGroups, renameGroup, replaceGroup, UNGROUPED } from './groups.ts';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const open = (bytes, options) => openDocument('save.es3', Buffer.from(bytes), options);
const plain = fixture('plain.es3').toString();
const save = open(plain);

describe('values', () => {
  test.each(['"int"0', '"bool"true', '"string""a"'])('beside the boxed primitive %s are read and set', (boxed) => {
    const createText = (gold) =>
      `{"gold" : {"__type" : "int","value" : ${gold}},"task" : {"__type" : "Task","value" : {"a" : {"__type" : ${boxed}\n},"b" : 1}}}`;
    const document = open(createText(5));
    expect(listBranchKeys(at(document, '/task'))).toEqual(['a', 'b']);
    expect(listBranchKeys(at(document, '/task/a'))).toEqual([]);
    expect(getDocumentText(set(document, '/gold', 70))).toBe(createText(70));
    expect(open(createText(5).replace('"b" : 1', '"b" : "c"1')).unreadable.code).toBe('damaged');
  });

  test('are shown with their types, and without their wrappers', () => {
    const pointers = ['/gold', '/stock', '/stock/12', '/scores', '/icon', '/ranch', '/ranch/pet'];
    expect(pointers.map((pointer) => getTypeName(at(save, pointer)))).toEqual([
      'int',
      'Dictionary<int, short>',
      'short',
      'int[]',
      'byte[]',
      'Data',
      'Dog',
    ]);
    expect(at(save, '/name').text).toBe('Ann “the Bold” 1/2');
    expect(listBranchKeys(at(save, '/ranch/pet'))).toEqual(['age']);
    expect(listBranchKeys(at(save, '/flags'))).toEqual(['gate', '"7"']);
  });

  test.each([
    ['/gold', 1.5, 'from -2147483648 to 2147483647'],
    ['/level', 300, 'from 0 to 255'],
    ['/stock/0', 40_000, 'from -32768 to 32767'],
    ['/scores', [1.5], 'whole number'],
    ['/speed', 1e39, '3.4028235e38'],
    ['/gold', null, 'type int'],
    ['/ranch/day', 'three', 'type integer'],
    ['/ranch/day', 1.5, 'from -2147483648 to 2147483647'],
    ['/ranch', [], 'type Data'],
  ])('%s refuses %j', (pointer, value, allowed) => expect(() => set(save, pointer, value)).toThrow(allowed));

  test.each([
    ['/gold', '950', ' 120', ' 950'],
    ['/name', '勇/“\x01"\n', 'Ann \\“the Bold\\” 1\\/2', '勇\\/\\“\x01\\"\\n'],
    ['/speed', '2', ' 1.5', ' 2.0'],
    ['/ranch/tiles/{"x":1,"y":2}', 'rice', 'corn', 'rice'],
    ['/icon', 'ffffff', 'AQL\\/', '\\/\\/\\/\\/'],
  ])('%s = %j is written as Easy Save reads it', (pointer, text, before, after) => {
    expect(getDocumentText(type(save, pointer, text))).toBe(plain.replace(before, after));
  });

  test('a whole number in a class takes a fraction once its type is changed, and then stays a float', () => {
    const ranch = at(save, '/ranch');
    const float = ranch.blanks(ranch.indexOf('day')).find((blank) => blank.type.name === 'float');
    const changed = set(save, '/ranch/day', parseLeaf(float.type, '3.5'));
    expect(getDocumentText(type(changed, '/ranch/day', '4'))).toBe(plain.replace('"day" : 3', '"day" : 4.0'));
    expect(getDocumentText(changed.apply(diffNodes(save.root, changed.root)[0].undo))).toBe(plain);
    expect(getDocumentText(save.apply(diffNodes(changed.root, save.root)[0].undo))).toBe(getDocumentText(changed));
  });

  test('\\u is no escape', () => {
    expect(at(open(plain.replace('corn', '\\u0041')), '/ranch/tiles').at(0).text).toBe('u0041');
  });

  test("a dictionary's new key has the type of the others", () => {
    expect(getDocumentText(insert(save, '/stock/5', 1))).toContain('{0:4,12:9,5:1\r\n');
    expect(getDocumentText(insert(save, '/ranch/barn/70', 1))).toContain('"barn" : {70:1\r\n');
    expect(getDocumentText(insert(save, '/flags/"8"', true))).toContain('"7":false,"8":true');
    expect(() => insert(save, '/stock/five', 1)).toThrow('type int');
    expect(() => insert(save, '/flags/8', true)).toThrow('double quotes');
  });

  test('a new entry gets a type, and a new field comes after it', () => {
    expect(at(open(insert(save, '/lives', 3).bytes()), '/lives').type.name).toBe('int');
    const first = save.apply({ op: 'insert', path: ['ranch', 'pet', 'old'], value: at(save, '/hard'), at: 0 });
    expect(getDocumentText(first)).toMatch(/"Dog,Assembly-CSharp",\s+"old" : false,\s+"age"/);
  });

  test.each(['/level', '/stock', '/stock/0', '/icon'])(
    'taking back the removal of %s gives the same bytes',
    (pointer) => {
      const removed = remove(save, pointer);
      expect(getDocumentText(removed.apply(diffNodes(save.root, removed.root)[0].undo))).toBe(plain);
    },
  );

  test('BinaryFormatter in a string is edited in place', () => {
    const [pointer] = [...listLeaves(save.root)].find(
      ([key, leaf]) => key.startsWith('/hero/') && leaf.type.name === 'string',
    );
    const edited = type(save, pointer, 'Changed');
    expect(at(open(edited.bytes()), pointer).text).toBe('Changed');
    expect(getDocumentText(edited)).toContain('"AAEAAAD\\/\\/');
  });
});

describe('encryption', () => {
  const file = fixture('gzip-encrypted.es3');

  test('and compression stay through an edit', () => {
    const edited = type(open(file, { password }), '/gold', '950');
    const iv = edited.bytes().subarray(0, 16);
    const decipher = createDecipheriv('aes-128-cbc', pbkdf2Sync(password, iv, 100, 16, 'sha1'), iv);
    const gzipped = Buffer.concat([decipher.update(edited.bytes().subarray(16)), decipher.final()]);
    expect(gunzipSync(gzipped).toString()).toBe(plain.replace(' 120', ' 950'));
    expect(edited.format).toBe('AES › gzip › Easy Save 3');
  });

  test('tells a missing password, a wrong one and a cut file apart', () => {
    expect(open(file).unreadable.code).toBe('password-required');
    expect(open(file, { password: 'guess' }).unreadable.code).toBe('wrong-password');
    expect(open(file.subarray(0, 100), { password }).unreadable.code).toBe('damaged');
  });

  test.each(['{"', '[['])('is recognised where its IV starts like JSON: %s', (start) => {
    const iv = Buffer.concat([Buffer.from(start), file.subarray(2, 16)]);
    expect(open(encryptLike(iv, Buffer.from(plain), password), { password }).format).toBe('AES › Easy Save 3');
  });

  test('is suspected of random blocks, and not of text', () => {
    const blocks = fc.noBias(fc.uint8Array({ minLength: 96, maxLength: 5000, size: 'max' }));
    fc.assert(fc.property(blocks, (bytes) => looksEncrypted(bytes.subarray(bytes.length % 16))));
    expect(open('存档'.repeat(16)).chain).toEqual(['lines']);
  });
});

describe.each(['slots.es3', 'slots-encrypted.es3'])('the slots in %s', (name) => {
  const file = fixture(name);
  const options = { password };
  const part = (bytes, group) => extractGroup(bytes, group, options);

  test('are listed, and each reads as a file of its own', () => {
    expect(listGroups(file, options)).toEqual(['Save0', 'Save1']);
    expect(toValue(open(part(file, 'Save1'), options).root)).toEqual({ 'Save1@Gold': 900, 'Save1@Name': '小明' });
    expect(toValue(open(part(file, UNGROUPED), options).root)).toEqual({ volume: 0.8 });
    expect(part(file, 'Save2')).toBeUndefined();
  });

  test('are replaced one at a time, and restored to the same bytes', () => {
    const edited = insert(type(open(part(file, 'Save0'), options), '/Save0@Gold', '6'), '/Save0@Lives', 3).bytes();
    const changed = replaceGroup(file, 'Save0', edited, options);
    expect(toValue(open(part(changed, 'Save0'), options).root)).toEqual(toValue(open(edited, options).root));
    expect(part(changed, 'Save1')).toEqual(part(file, 'Save1'));
    expect(replaceGroup(changed, 'Save0', part(file, 'Save0'), options)).toEqual(file);
  });

  test('can all be deleted and brought back', () => {
    const groups = ['Save0', 'Save1', UNGROUPED];
    const empty = groups.reduce((bytes, group) => replaceGroup(bytes, group, undefined, options), file);
    expect(listGroups(empty, options)).toEqual([]);
    const back = groups.reduce((bytes, group) => replaceGroup(bytes, group, part(file, group), options), empty);
    for (const group of groups) expect(part(back, group)).toEqual(part(file, group));
  });

  test('are duplicated under another name', () => {
    const copied = replaceGroup(file, 'Save2', renameGroup(part(file, 'Save1'), 'Save1', 'Save2', options), options);
    expect(listGroups(copied, options)).toEqual(['Save0', 'Save1', 'Save2']);
    expect(at(open(copied, options), '/Save2@Name').text).toBe('小明');
  });

  test("never take another slot's keys", () => {
    expect(() => replaceGroup(file, 'Save0', part(file, 'Save1'), options)).toThrow('must start with "Save0@"');
  });
});
