// Wrappers and containers of particular games and engines. Each expected file is built without the product's code.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32, deflateRawSync, deflateSync, inflateRawSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { formatText } from '../../shared/messages/format.ts';
import { diffNodes } from '../../shared/values/diff.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { samples, createTempDirectory } from '../../testing/directories.ts';
import { startService } from '../service/testing/service.ts';
import { smallSave, unreal } from './gvas/testing/saves.ts';
import { openDocument } from './index.ts';
import { int as encodeInt32, stream } from './nrbf/testing/streams.ts';
import { at, insert, remove, type } from './testing/editing.ts';

const openBytes = (bytes) => openDocument('save', Buffer.from(bytes));
const editBytes = (bytes, pointer, text) => Buffer.from(type(openBytes(bytes), pointer, text).bytes());
const getReason = (bytes) => formatText(openBytes(bytes).unreadable.text);
const createNoise = (outputLength) => createHash('shake128', { outputLength }).update('seed').digest();
const applyXor = (text, key) => Buffer.from(text).map((byte, index) => byte ^ key[index % key.length]);
const ITEMS = Array.from({ length: 60 }, (_, index) => ({
  name: `item ${index * 37}`,
  count: index,
  isNew: index % 3 > 0,
}));
const createJson = (gold) => JSON.stringify({ gold, items: ITEMS });

describe('a repeating XOR key', () => {
  const key = Buffer.from('Lantern7Quay');
  const createXml = (gold) =>
    `<?xml version="1.0"?><save><gold>${gold}</gold>${ITEMS.map(({ name }) => `<item>${name}</item>`).join('')}</save>`;

  test.each([Buffer.from('ab'), key, createNoise(31)])('is recovered from JSON and XML (%#)', (anyKey) => {
    expect(editBytes(applyXor(createJson(5), anyKey), '/gold', '950')).toEqual(applyXor(createJson(950), anyKey));
    expect(editBytes(applyXor(createXml(5), anyKey), '/save/gold', '950')).toEqual(applyXor(createXml(950), anyKey));
  });

  test('may be followed by a CRC-32 of the JSON, which an edit updates', () => {
    const createSave = (gold) =>
      Buffer.concat([applyXor(createJson(gold), key), encodeInt32(crc32(createJson(gold)) | 0)]);
    expect(editBytes(createSave(5), '/gold', '950')).toEqual(createSave(950));
  });

  test("Ishin's binary content is confirmed by the CRC-32 in its trailer, which an edit updates", () => {
    function createSave(gold) {
      const content = Buffer.concat([Buffer.alloc(64), encodeInt32(gold), Buffer.alloc(60)]);
      const trailer = Buffer.from('ff3902fc2100000000000000ff000000', 'hex');
      trailer.writeUInt32LE(crc32(content), 8);
      return Buffer.concat([applyXor(content, Buffer.from('fuEw5rWN8MBS')), trailer]);
    }
    expect(editBytes(createSave(5), '/0x40:uint32', '950')).toEqual(createSave(950));
    expect(openBytes(createSave(5).fill(0, 0, 1)).chain).not.toContain('xor');
  });

  test.each([{}, { cipherKey: 'Lantern7Quay' }])(
    'is read-only before an unknown trailer, with options %j',
    (options) => {
      const document = openDocument('save', Buffer.concat([applyXor(createJson(5), key), createNoise(4)]), options);
      expect(at(document, '/gold').text).toBe('5');
      expect(() => type(document, '/gold', '6')).toThrow('cannot be edited');
    },
  );
});

test("Adventure Creator's parts are edited separately", () => {
  const encodePart = (gold) =>
    stream([[4, encodeInt32(1), 'Data', encodeInt32(1), 'gold', 0, 8, encodeInt32(gold)]]).toString('base64');
  for (const prefix of ['', 'Binary']) {
    const createSave = (first, second) => `${prefix}${encodePart(first)}||${prefix}${encodePart(second)}`;
    expect(editBytes(createSave(1, 2), '/1/gold', '950').toString()).toBe(createSave(1, 950));
  }
  expect(openBytes(`${encodePart(1)}||${encodePart(2).slice(0, -12)}`).unreadable.code).toBe('malformed');
});

describe('Unreal', () => {
  test("a game's own data before the properties is an unknown format, and a zeroed body is damage", () => {
    const save = smallSave(5, 3);
    const bodyOffset = save.indexOf('Gold') - 4;
    const [header, body] = [save.subarray(0, bodyOffset), save.subarray(bodyOffset)];
    const getCode = (...parts) => openBytes(Buffer.concat([header, ...parts])).unreadable.code;
    expect(getCode(encodeInt32(1), encodeInt32(body.length), body)).toBe('unknown-format');
    expect(getCode(Buffer.alloc(body.length))).toBe('damaged');
    expect(getCode(body.subarray(0, 100))).toMatch(/malformed|damaged/);
  });

  test.each([1, 5])('5.%i: properties in a byte array are editable, and every size follows', (minor) => {
    const { file, tagged, fields, string } = unreal(5, minor);
    const encodeArray = (name, bytes) =>
      tagged(name, ['ArrayProperty', ['ByteProperty']], Buffer.concat([encodeInt32(bytes.length), bytes]));
    const createSave = (name) => {
      const content = Buffer.concat([fields(string('Name', name)), createNoise(24)]);
      return file(encodeArray('Raw', content), encodeArray('Truncated', fields(string('Name', 'x')).subarray(0, -6)));
    };
    expect(editBytes(createSave('Al'), '/Raw/properties/Name', 'Ariadne')).toEqual(createSave('Ariadne'));
    expect(at(openBytes(createSave('Al')), '/Truncated').kind).toBe('leaf');
  });

  function encodeChunks(content, compressor?) {
    const encodeSizes = (...sizes) => Buffer.from(BigInt64Array.from(sizes, BigInt).buffer);
    const tags = Buffer.from(compressor ? 'c1832a9e22222222' : 'c1832a9e00000000', 'hex');
    const parts = [];
    for (let offset = 0; offset < content.length; offset += 256) {
      const block = content.subarray(offset, offset + 256);
      const sizes = [deflateSync(block).length, block.length];
      parts.push(
        tags,
        encodeSizes(256),
        Buffer.from(compressor ? [compressor] : []),
        encodeSizes(...sizes, ...sizes),
        deflateSync(block),
      );
    }
    return Buffer.concat(parts);
  }

  test.each([undefined, 3])('zlib chunks with compressor %s are rebuilt', (compressor) => {
    const createSave = (quest) => encodeChunks(smallSave(5, 3, { names: [quest] }), compressor);
    const longName = 'x'.repeat(300);
    expect(editBytes(createSave('a'), '/Hero/Bag/0/Name', longName)).toEqual(createSave(longName));
    expect(openBytes(createSave('a').subarray(0, -5)).unreadable.code).toBe('damaged');
  });

  test('Oodle is named as the reason, and offers no numbers', () => {
    const palworld = Buffer.concat([encodeInt32(9), encodeInt32(9), Buffer.from('PlM1'), createNoise(9)]);
    for (const bytes of [palworld, encodeChunks(smallSave(5, 3), 2)]) {
      expect(getReason(bytes)).toContain('Oodle');
      expect(openBytes(bytes).root.places).toBeUndefined();
    }
  });

  test.each([
    ['Saved/SaveGames', 'unknown-format'],
    ['Saves', 'password-required'],
  ])('an encrypted file in %s is %s', async (subdirectory, code) => {
    const directory = join(createTempDirectory(), subdirectory);
    mkdirSync(directory, { recursive: true });
    writeFileSync(join(directory, 'slot1.sav'), createNoise(4096));
    const { call } = startService();
    const game = await call('linkDirectory', { file: directory, name: 'Game' });
    const { rows } = await call('rows', { game, slot: 'slot1.sav', start: 0, count: 1 });
    expect(rows[0].unreadable.code).toBe(code);
    expect(rows[0].hasPlaces).toBeFalsy();
  });
});

test('ciphertext, raw or in base64, is neither lines nor numbers', () => {
  for (const bytes of [createNoise(1001), createNoise(1024).toString('base64')]) {
    expect(getReason(bytes)).toContain('unknown cipher');
    expect(openBytes(bytes).root.places).toBeUndefined();
  }
});

test('a Lua guard clause is retained, and only the final table is edited', () => {
  const guard = 'if not Mod then return {["coins"]=4,["note"]=" end ",} end ';
  const edited = editBytes(deflateRawSync(`${guard}return {["coins"]=4,}`), '/coins', '9');
  expect(inflateRawSync(edited).toString()).toBe(`${guard}return {["coins"]=9,}`);
});

test('deflated Marshal in a string is editable, and a copy of it is a string', () => {
  const encodeString = (gold) => {
    const deflated = deflateSync(Buffer.from([4, 8, 0x5b, 6, 0x69, gold + 5]));
    return [0x22, deflated.length + 5, ...deflated];
  };
  const createSave = (gold) => Buffer.from([4, 8, 0x5b, 6, ...encodeString(gold)]);
  expect(editBytes(createSave(7), '/0/0', '99')).toEqual(createSave(99));
  const document = openBytes(createSave(7));
  expect(Buffer.from(insert(remove(document, '/0'), '/0', at(document, '/0')).bytes())).toEqual(createSave(7));
});

describe('real saves', { tags: 'real-saves' }, () => {
  const readSample = (path) => readFileSync(join(samples, '../collection', path));

  test.each([
    ['final-fantasy-6-pixel-remaster/ookrbATYovG3tEOXIH4HqWnsv8TrUlRWzM8AlCmW2mk=', '/userData/owendGil'],
    ['yakuza-like-a-dragon/12345678/save001/data.sav', '/.ver'],
    ['abc-murders/0/1/game.sav', '/0/mainData/currentPlayerID'],
  ])('an edit of %s changes one value, and its reversal restores the content', (path, pointer) => {
    const original = openBytes(readSample(path));
    const edited = openBytes(type(original, pointer, '98765').bytes());
    expect(diffNodes(original.root, edited.root).map((change) => toPointer(change.path))).toEqual([pointer]);
    const reverted = type(edited, pointer, at(original, pointer).text);
    expect(Buffer.from(reverted.content.bytes()).equals(original.content.bytes())).toBe(true);
  });

  test('every Pixel Remaster file opens', () => {
    const directory = 'final-fantasy-6-pixel-remaster';
    const formats = readdirSync(join(samples, '../collection', directory)).map(
      (name) => openBytes(readSample(`${directory}/${name}`)).format,
    );
    expect(new Set(formats)).toEqual(new Set(['base64 › Rijndael › deflate › JSON']));
  });

  test("Kiwami 2's trailer is an Adler-32 that starts at 0, and follows an edit", () => {
    const edited = editBytes(readSample('yakuza-kiwami-2/save01/data.sav'), '/player/point/m_point/1', '5');
    const json = applyXor(edited.subarray(0, -4), Buffer.from('STarYZgr3DL11'));
    // Starting at 1 adds 1 to the low half, and the length to the high half.
    const standard = deflateSync(json).subarray(-4);
    const trailer = edited.subarray(-4);
    expect(JSON.parse(json.toString()).player.point.m_point[1]).toBe(5);
    expect((trailer.readUInt16LE(0) + 1) % 65_521).toBe(standard.readUInt16BE(2));
    expect((trailer.readUInt16LE(2) + json.length) % 65_521).toBe(standard.readUInt16BE(0));
  });
});

describe("Satisfactory's header", () => {
  function createSave(headerVersion, body) {
    const compressed = deflateSync(body);
    const sizes = [0x20000, compressed.length, body.length, compressed.length, body.length];
    const chunkHeader = Buffer.from(BigUint64Array.from([0x9e2a83c1, ...sizes], BigInt).buffer);
    const header = Buffer.concat([encodeInt32(headerVersion), encodeInt32(25), Buffer.from('Persistent_Level\0')]);
    return Buffer.concat([header, chunkHeader, compressed]);
  }
  const createBody = (count) => Buffer.concat([Buffer.alloc(40), encodeInt32(count), Buffer.alloc(40)]);

  test('stays around an edit of its chunks', () => {
    expect(editBytes(createSave(7, createBody(5)), '/0x28:int32', '9')).toEqual(createSave(7, createBody(9)));
  });

  test('makes the save read-only where it may contain a digest', () => {
    expect(() => editBytes(createSave(13, createBody(5)), '/0x28:int32', '9')).toThrow('cannot be edited');
  });
});

test('a reversed deflate stream in a Marshal string opens, and is reversed again after an edit', () => {
  const createSave = (gold) => {
    const content = deflateSync(Buffer.from([4, 8, 0x5b, 6, 0x69, gold + 5])).reverse();
    return Buffer.concat([Buffer.from([4, 8, 0x5b, 6, 0x22, content.length + 5]), content]);
  };
  expect(editBytes(createSave(3), '/0/0', '9')).toEqual(createSave(9));
});
