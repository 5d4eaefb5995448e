import { createCipheriv, createDecipheriv, createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as zlib from 'node:zlib';
import fc from 'fast-check';
import lz from 'lz-string';
import { describe, expect, test } from 'vitest';
import { samples } from '../../testing/directories.ts';
import { openDocument } from '../formats/index.ts';
import { at, type } from '../formats/testing/editing.ts';
import { encryptLike } from './easy-save-aes.ts';

const JSON_TEXT = '{"name":"Ada the 勇者","gold":120,"note":"long enough to fill a few blocks and lines of base64"}';
const KEY = '0123456789abcdef';
const IV = Buffer.from('a fixed vector..');
const open = (bytes, options?) => openDocument('save.dat', Buffer.from(bytes), options);

const through = (cipher, bytes) => Buffer.concat([cipher.update(bytes), cipher.final()]);
const aes = (name, key, iv, prefix = Buffer.alloc(0)) => [
  (bytes) => Buffer.concat([prefix, through(createCipheriv(name, key, iv), bytes)]),
  (bytes) => through(createDecipheriv(name, key, iv), bytes.subarray(prefix.length)),
];
const xorBytes = (key) => Array(2).fill((bytes) => bytes.map((byte, index) => byte ^ key[index % key.length]));
const xorText = (key) =>
  Array(2).fill((bytes) =>
    String(bytes).replace(/[^]/g, (char, index) => String.fromCharCode(char.charCodeAt(0) ^ key[index % key.length])),
  );
const uint32 = (value, order) =>
  Buffer.from(new Uint32Array([value]).buffer)[order === 'BE' ? 'reverse' : 'subarray']();
const headed = (headerOf) => [
  (bytes) => Buffer.concat([Buffer.from(headerOf(bytes)), bytes]),
  (file) => {
    const starts = Array.from({ length: 40 }, (_, index) => index + 1);
    return file.subarray(starts.find((to) => file.subarray(0, to).equals(Buffer.from(headerOf(file.subarray(to))))));
  },
];

/** How a game writes and reads each, by other code than ours, and the options that a user gives. */
const GAMES = {
  gzip: [zlib.gzipSync, zlib.gunzipSync],
  zlib: [zlib.deflateSync, zlib.inflateSync],
  deflate: [zlib.deflateRawSync, zlib.inflateRawSync],
  base64: [(bytes) => bytes.toString('base64'), (bytes) => Buffer.from(String(bytes), 'base64')],
  'lz-string': [(bytes) => lz.compressToBase64(String(bytes)), (bytes) => lz.decompressFromBase64(String(bytes))],
  'lz-string for URLs': [
    (bytes) => lz.compressToEncodedURIComponent(String(bytes)),
    (bytes) => lz.decompressFromEncodedURIComponent(String(bytes)),
  ],
  'lz-string in characters': [
    (bytes) => lz.compressToUTF16(String(bytes)),
    (bytes) => lz.decompressFromUTF16(String(bytes)),
  ],
  'utf-16': [(bytes) => Buffer.from(String(bytes), 'utf16le'), (bytes) => bytes.toString('utf16le')],
  'utf-16 big-endian with a BOM': [
    (bytes) => Buffer.from(`\ufeff${bytes}`, 'utf16le').swap16(),
    (bytes) => Buffer.from(bytes).swap16().toString('utf16le', 2),
  ],
  'zero-end': [(bytes) => Buffer.concat([bytes, Buffer.of(0)]), (bytes) => bytes.subarray(0, bytes.indexOf(0))],
  'header of 7 bits': headed(({ length }) => (length < 128 ? [length] : [length | 128, length >> 7])),
  'header big-endian': headed(({ length }) => uint32(length, 'BE')),
  'header with a CRC': headed((bytes) => [
    ...Buffer.from('SAV\x01'),
    ...uint32(bytes.length),
    ...uint32(zlib.crc32(bytes)),
  ]),
  "header with the file's length": headed(({ length }) => [7, 0, ...uint32(length + 8), 1, 2]),
  'header in digits': headed(({ length }) => `${length}\n`),
  'header that is a word': headed(() => 'SAVEGAME|'),
  'xor with a known key': xorBytes(Buffer.from('key')),
  'xor with one byte': xorBytes([0xa7]),
  'xor of characters': xorText([129]),
  'xor of characters with a word': [...xorText(Buffer.from('hush')), { cipherKey: 'hush' }],
  'xor with hex': [...xorBytes([0xde, 0xad, 0x01]), { cipherKey: 'DE AD 01' }],
  'aes in ECB mode': [...aes('aes-128-ecb', KEY, null), { cipherKey: KEY }],
  'aes after its IV': [
    ...aes('aes-128-cbc', KEY, createHash('md5').digest(), createHash('md5').digest()),
    { cipherKey: KEY },
  ],
  'aes with a zero IV': [
    ...aes('aes-128-cbc', KEY, Buffer.alloc(16)),
    { cipherKey: Buffer.from(KEY).toString('base64') },
  ],
  'aes with a given IV': [...aes('aes-128-cbc', KEY, IV), { cipherKey: KEY, cipherIv: IV.toString('hex') }],
  'aes with a hashed password': [
    ...aes('aes-256-cbc', createHash('sha256').update('hush').digest(), Buffer.alloc(16)),
    { password: 'hush' },
  ],
};

function check(names, content, pointer, format) {
  const layers = names.map((name) => GAMES[name]);
  const options = Object.assign({}, ...layers.map((layer) => layer[2]));
  const file = layers.reduceRight((bytes, [write]) => Buffer.from(write(Buffer.from(bytes))), Buffer.from(content));
  const document = open(file, options);
  expect(document.chain).toEqual([...names.map((name) => name.split(' ')[0]), format]);
  const gold = '9'.repeat(60);
  const edited = type(document, pointer, gold).bytes();
  const read = layers.reduce((bytes, [, unwrap]) => Buffer.from(unwrap(Buffer.from(bytes))), edited);
  expect(String(read)).toBe(content.replace('120', gold));
  expect(at(open(edited, options), pointer).text).toBe(gold);
}

test.each(Object.keys(GAMES))('the game reads our edit through %s', (name) =>
  check([name], JSON_TEXT, '/gold', 'json'),
);

describe.each([
  ['json', JSON_TEXT, '/gold'],
  ['xml', '<?xml version="1.0"?>\n<save><name>勇者</name><gold>120</gold></save>', '/save/gold'],
  ['lua', 'return {name="the 勇者 of the north",gold=120}', '/gold'],
  ['ini', '[player]\nname=the 勇者 of the north\ngold=120\n', '/player/gold'],
])('%s opens', (format, content, pointer) => {
  test.each([
    [['base64', 'gzip', 'utf-16']],
    [['base64', 'deflate']],
    [['header big-endian', 'zlib']],
    [['gzip', 'base64', 'xor with hex']],
    [['base64', 'aes in ECB mode', 'gzip']],
    [['xor with hex', 'base64']],
    [['utf-16', 'base64', 'aes with a zero IV']],
  ])('inside %j', (names) => check(names, content, pointer, format));
});

test('the chain is shown from the outside in', () => {
  const file = readFileSync(join(import.meta.dirname, 'fixtures/base64-xor.autosave'));
  expect(open(file).format).toBe('base64 › XOR › JSON');
});

test('gzip keeps its header, and the tail of an older save', () => {
  const header = Buffer.from([0x1f, 0x8b, 8, 8, 1, 2, 3, 4, 0, 11, ...Buffer.from('save.json\0')]);
  const packed = (text) => Buffer.concat([header, zlib.gzipSync(text).subarray(10), Buffer.from('older')]);
  expect(type(open(packed('{"a":1}')), '/a', '22').bytes()).toEqual(packed('{"a":22}'));
});

test('base64 keeps its lines, its quotes and its alphabet', () => {
  const spellings = [
    (bytes) => `${bytes.toString('base64').replace(/.{76}/g, '$&\r\n')}\r\n`,
    (bytes) => `\ufeff"${bytes.toString('base64')}"`,
    (bytes) => bytes.toString('base64url'),
  ];
  for (const spell of spellings) {
    const file = (gold) => spell(Buffer.from(JSON_TEXT.replace('120', gold).replace('Ada', '???>>>')));
    expect(String(type(open(file('120')), '/gold', '12345').bytes())).toBe(file('12345'));
  }
});

test('base64 BinaryFormatter opens alone and after a word', () => {
  const stream = readFileSync(join(import.meta.dirname, '../formats/nrbf/fixtures/items.dat')).toString('base64');
  expect(open(stream).chain).toEqual(['base64', 'nrbf']);
  expect(open(`binary:${stream}`).chain).toEqual(['header', 'base64', 'nrbf']);
});

test("Palworld's header follows the content", () => {
  const edited = type(open(readFileSync(join(import.meta.dirname, 'fixtures/plz.sav'))), '/gold', '123456').bytes();
  const once = zlib.inflateSync(edited.subarray(12));
  expect([edited.readUInt32LE(0), edited.readUInt32LE(4)]).toEqual([zlib.inflateSync(once).length, once.length]);
});

test('behind a header that is not understood, a value keeps its length', () => {
  const document = open(Buffer.concat([Buffer.of(1, 0xf3, 9, 0), Buffer.from(JSON_TEXT)]));
  expect(String(type(document, '/gold', '950').bytes())).toContain('950');
  expect(() => type(document, '/gold', '9500')).toThrow('as long as the old one');
});

test('where XOR may be of bytes or of characters, only ASCII is written', () => {
  const document = open(xorBytes([5])[0](Buffer.from('{"name":"Ada"}')));
  expect(at(open(type(document, '/name', 'Bo').bytes()), '/name').text).toBe('Bo');
  expect(() => type(document, '/name', 'Åsa')).toThrow('outside ASCII');
});

test('a known password opens a file unasked, and whatever other password is given', () => {
  const file = encryptLike(
    createHash('md5').digest(),
    Buffer.from('{"gold":{"__type":"int","value":1}}'),
    'lcslime14a5',
  );
  expect(open(file).chain).toEqual(['easy-save-aes', 'easy-save']);
  expect(open(file, { password: 'other' }).chain).toEqual(['easy-save-aes', 'easy-save']);
});

test('a wrong key opens nothing', () => {
  const file = GAMES['aes in ECB mode'][0](Buffer.from(JSON_TEXT));
  fc.assert(
    fc.property(fc.string({ minLength: 1 }), (cipherKey) => {
      expect(open(file, { cipherKey }).unreadable.code).toBe('password-required');
    }),
  );
});

test.each([
  ['wrapped/hollow-knight/user1.dat', '.NET string › base64 › AES › JSON', '/playerData/geo', '18069'],
  ['wrapped/slay-the-spire/IRONCLAD.autosave', 'base64 › XOR › JSON', '/gold', '3117'],
  ['wrapped/idle-base64/dodeca.txt', 'base64 › JSON', '/gold', '1.7083678823004507e8022'],
  ['es3/lethal-company/LCSaveFile1', 'AES › Easy Save 3', '/PlayerLevel', expect.any(String)],
  ['lua/balatro/1/save.jkr', 'deflate › Lua', '/GAME/dollars', '7'],
  ['xml/celeste/0.celeste', 'XML', '/SaveData/TotalDeaths', '20596'],
  ['xml/unity-prefs/prefs', 'Unity PlayerPrefs', '/KeyDown_V2', 'DownArrow'],
  ['ini/undertale/undertale.ini', 'INI', '/General/Name', 'Chara'],
  ['godot/cfg/save.cfg', 'Godot', '/game/totalDeaths', '23'],
  ['godot/tres/savegame.tres', 'Godot', '/sub_resource 7/race', 'Dwarf'],
])('%s opens as %s', { tags: 'real-saves' }, (name, format, pointer, text) => {
  const document = open(readFileSync(join(samples, '../games', name)));
  expect([document.format, at(document, pointer).text]).toEqual([format, text]);
});
