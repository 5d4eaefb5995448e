import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { crc32, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { toPointer } from '../../../shared/values/pointer.ts';
import { createBranch } from '../../formats/branch.ts';
import { openDocument } from '../../formats/index.ts';
import { decodeLz4Block, encodeLz4Block } from '../../wrappers/lz4.ts';
import { createPinAddress } from '../../games/fields/pin-address.ts';
import { encodeZstdFrame } from '../../wrappers/zstd-frame.ts';
import { toSlotObjects } from '../address.ts';
import { createFieldEdits } from '../field-edits.ts';
import { listFields } from '../fields.ts';
import { mayHaveFallbackMoney, rankFallbackMoney } from '../money-fallback.ts';
import { hasPayload } from './content.ts';

function openSave(content) {
  const document = openDocument('save', Buffer.from(content));
  const root = createBranch({ kind: 'object', typeName: 'slot', size: 1, key: () => 'save', at: () => document.root });
  return { document, root, objects: toSlotObjects(root) };
}

const findMoney = ({ objects }, pins) => listFields(objects, { pins }).find(({ id }) => id === 'money');

/** Returns the file after the field is set to 4321 through a pin. */
function setPinnedMoney(save, money) {
  const [edit] = createFieldEdits(save.root, findMoney(save, { money }), '4321');
  return Buffer.from(save.document.apply({ ...edit, path: edit.path.slice(1) }).bytes());
}

/** `create` makes a save with the specified amount. Returns the money's guess. */
function expectFirstChoiceIsSet(create, amount = 500) {
  const save = openSave(create(amount));
  const field = findMoney(save);
  expect(Number(field?.value)).toBe(amount);
  const edited = setPinnedMoney(save, createPinAddress(save.objects, field.path));
  expect(edited.toString('latin1')).toBe(Buffer.from(create(4321)).toString('latin1'));
  return field;
}

test.each([
  ['/countries/FRA/treasury', 'EU4txt\nplayer="FRA"\ncountries={\n\tENG={ treasury=7 }\n\tFRA={ treasury=§.000 }\n}\n'],
  ['/living/12/gold', 'living=\n{\n 12={ name="A {" gold=§ }\n}\n'],
  ['/SiiNunit/bank/money_account', 'SiiNunit\r\n{\r\nbank : _nameless.1f {\r\n money_account: §\r\n}\r\n}\r\n'],
  ['/save/hero/cash', '"save"\n{\n\t"hero"\n\t{\n\t\t"cash"\t\t"§"\n\t}\n}\n'],
  ['/party/0/gold', 'name: Ada\nparty:\n- name: Bo\n  gold: §\n- name: Cy\n  gold: 7\n'],
  ['/0/coins', '\r{"heat":1.5,"coins":§}\r@\r{"id":1}|\r{"id":2}\r@'],
  ['/gold', '#HERO\nv2\nhp=3;gold=§;goldSpent=9'],
  ['/gold', 'v2\nhp|System.Int32|3|gold|System.Int32|§'],
  ['/0/gold', '"name", "gold",\n"Ada", "§",\n'],
  ['/0/gold', 'name,gold,hp\nAda,§,3\n'],
  ['/gold', 'oy4:namey4:goldy2:hpi3R1i§y2:ontg'],
  ['/0/gold', '{"on":True,"at":Vector2(1, 2),"gold":§}'],
  ['/gold', 'local t = ...\nt = objects [ 1 ]\nt [ "hp" ] = 3 t [ "gold" ] = §\nend\n'],
  ['/gold', 'hp|3|gold|§|day|2'],
  ['/savegame/hero/coins', '(savegame\n  (hero\n    (lives 3)\n    (coins §))\n  (coins-spent 6)\n)\n'],
  ['/0/gold', 'a:2:{s:2:"hp";i:3;s:4:"gold";i:§;}'],
  ['/0/玩家/金币', "{'玩家': {'名': '勇者', '金币': §}}"],
  ['/items/0/count', 'items = [Item(name="ore", count=3), {name="coins", count=§}] # v2\nend\n'],
])('%s in a text of unknown syntax is a choice, and only its digits change', (pointer, template) => {
  const field = expectFirstChoiceIsSet((amount) => template.replace('§', amount));
  expect(toPointer(field.path)).toBe(`/save/(content)${pointer}`);
  expect(field.candidates).toBeDefined();
});

test.each(['{"a":1}|{"b":"}]","gold":[500]}', '{"on":True,"b":\'{\',"gold":[500]}', '{"a":1,b:"\\"",gold:[500]}'])(
  'the JSON dialect %s is damaged only if it is truncated',
  (text) => {
    const getProblemCode = (length) => openDocument('save', Buffer.from(text.slice(0, length))).unreadable?.code;
    expect([text.length, -1, -3].map(getProblemCode)).toEqual([undefined, 'damaged', 'damaged']);
  },
);

test.each([
  'Name: Ada\nPlayer Gold: $§\n',
  'name\nAda\ngold\n§\nday\n2\n',
  'pilot Ada\naccount\n\tcredits §\n\tscore 400\n',
  'name,Ada\nmoney,§\n',
])('the money on its own line in %j is certain', (template) => {
  expect(expectFirstChoiceIsSet((amount) => template.replace('§', amount)).candidates).toBeUndefined();
});

test.each([
  'Gold: 1,200\n',
  'Gold: 1 200\n',
  'Gold: 1\u00a0200\n',
  "Gold: 1'200\n",
  'Gold: 1,20,000\n',
  'Gold: 3/10\n',
  'gold 1.2.3\n',
  'Gold: 5k\n',
  'gold: "5 bars"\n',
])('a part of the value in %j is not offered', (text) => expect(findMoney(openSave(text))).toBeUndefined());

test("a number in a nested string of PHP's serialize is not offered, since the string has a length", () => {
  expect(findMoney(openSave('a:1:{s:1:"d";s:23:"a:1:{s:4:"gold";i:500;}";}'))).toBeUndefined();
});

test.each([
  ['Lua', (gold) => JSON.stringify({ day: 2, variables: `Variable={["a.b"]=true, ["Act.Gold"]=${gold}}; ` })],
  ['a statement', (gold) => `gold = ${gold};\nname = Ada;\n`],
  ['XML', (gold) => JSON.stringify({ data: `<save><gold>${gold}</gold></save>` })],
  ['JSON in XML', (gold) => `<save><data>{"hp":3,"gold":${gold}}</data></save>`],
  ['JSON in a text', (gold) => `version 2\nstate "{\\"hp\\":3,\\"gold\\":${gold}}"\n`],
  [
    'zlib in base64',
    (gold) => JSON.stringify({ data: deflateSync(`{"name":"Ada the Bold","gold":${gold}}`).toString('base64') }),
  ],
])('money in %s inside a string is a choice', (_, create) => {
  expect(expectFirstChoiceIsSet(create).candidates).toBeDefined();
});

const encode = (method, width) => (value) => {
  const bytes = Buffer.alloc(width);
  bytes[method](method.includes('Big') ? BigInt(value) : value);
  return bytes;
};
const [int32, int32be, int64] = [encode('writeInt32LE', 4), encode('writeInt32BE', 4), encode('writeBigInt64LE', 8)];
const [float32, float64] = [encode('writeFloatLE', 4), encode('writeDoubleLE', 8)];
const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const unrealString = (text) => join(int32(text.length + 1), text, [0]);
const unrealInt = (name, value) =>
  join(unrealString(name), unrealString('IntProperty'), int32(4), int32(0), [0], int32(value));

const createBinary =
  (writeEntry, heroName = 'Ada') =>
  (gold) => {
    const entries = Object.entries({ [heroName]: 1, health: 80, day: 12, gold, stamina: 33, kills: 1500 });
    return join([0xf0, 0x01, 0x00, 0x00], ...entries.map(([name, value]) => writeEntry(name, value)));
  };

const BINARY_ENTRIES = {
  BinaryWriter: (name, value) => join([name.length], name, int32(value)),
  'BinaryWriter with floats': (name, value) => join([name.length], name, float32(value)),
  writeUTF: (name, value) => join([0, name.length], name, int32be(value)),
  'a tag after the name': (name, value) => join(int32(name.length), name, [2], int32(value)),
  'a tag before the name': (name, value) => join([4], int32(name.length), name, int64(value)),
  'C strings': (name, value) => join(`m_${name}`, [0], float64(value)),
  'UTF-16': (name, value) => join([0x17, 1], int32(name.length), Buffer.from(name, 'utf16le'), int32(value)),
  'Unreal properties': unrealInt,
  'Unreal Engine 3 properties': (name, value) =>
    join(unrealString(name), unrealString('IntProperty'), int32(4), int32(0), int32(value)),
  'Easy Save 2': (name, value) =>
    join('~', [name.length], name, int32(10), [255, 0x6b, 0xd7, 0x3e, 0x6e], float32(value), '{'),
};

test.each(Object.keys(BINARY_ENTRIES).flatMap((layout) => [0, 7, 70_000].map((amount) => [layout, amount])))(
  'in a binary file with %s, %i after a name is a choice',
  (layout, amount) => {
    expect(expectFirstChoiceIsSet(createBinary(BINARY_ENTRIES[layout]), amount).candidates).toBeDefined();
  },
);

const createRandomBytes = (blockCount) =>
  join(...Array.from({ length: blockCount }, (_, index) => hash('sha256', String(index), 'buffer')));

test.each([
  ['ciphertext', createRandomBytes(40)],
  // Literals and match tokens have fewer distinct values than ciphertext.
  ['an LZ stream', createRandomBytes(100).map((byte) => byte & 0xbf)],
])('a name inside %s has no number', (_, region) => {
  const save = openSave(join([0xf0, 1, 0, 0], region, BINARY_ENTRIES.BinaryWriter('gold', 500), region));
  expect([findMoney(save), rankFallbackMoney(save.objects)]).toEqual([undefined, []]);
});

test('digits in a length-prefixed string are not offered as a binary number', () => {
  const encodeString = (text) => join(int32(text.length), text);
  const texts = ['playerName', 'Adelaide', 'gold', '12500', 'location', 'Harbour'];
  expect(findMoney(openSave(join(...texts.map(encodeString))))).toBeUndefined();
});

test.each([
  ['a chunk tag and its length', join(int32(4), 'gold', 'NPDT', int32(8), int64(50))],
  ['UTF-16 characters', join(int32(4), Buffer.from('gold": "many",', 'utf16le'))],
  ['the length of a path', join(unrealString('Gold'), unrealString('/Script/CoreUObject'))],
  ['the length of a long path', join(unrealString('Gold'), unrealString(`/Game/${'Items/'.repeat(22)}`))],
  ["a struct's type parameters", join(unrealString('StructProperty'), int32(1), unrealString('Wallet'), int32(1))],
  ['the rest of a padded name', join(...[7, 4, 900].map((count) => join(int32(count), 'Gold_001'.padEnd(32, '\0'))))],
  ['a misaligned number after another name', join(int32(6), 'helmet', [3, 9], int32(77), [1, 2, 3])],
])('%s is not offered as a number', (_, bytes) => {
  const save = openSave(join([0xf0, 1, 0, 0], bytes));
  expect([findMoney(save), rankFallbackMoney(save.objects)]).toEqual([undefined, []]);
});

test('a text with control characters is read as a text', () => {
  expectFirstChoiceIsSet((gold) => `${'flag=yes\n'.repeat(30)}log="\x11Y9\x11!"\nhero={ gold=${gold} }\n`);
});

test.each([int32, int64])('an edit in an archive of JSON documents updates its lengths (case %#)', (encodeLength) => {
  function createArchive(gold) {
    const entries = Object.entries({ header: { gold: 500 }, player: { gold, log: 'a'.repeat(99) } }).map(
      ([name, value]) => {
        const text = JSON.stringify(value);
        return { text, header: join(encodeLength(name.length), name, encodeLength(text.length)) };
      },
    );
    const index = entries.map(({ header }) => header);
    return join(encodeLength(2), ...entries.map(({ header, text }) => join(header, text)), ...index);
  }
  expectFirstChoiceIsSet(createArchive);
  expect(hasPayload(openSave(createArchive(5)).document.root)).toBe(true);
});

test("JSON in a UTF-16 string in Unreal's chunks, between a header and a trailer, is a payload", () => {
  const marker = [20, 25, 8, 5, 23, 41, 15, 0xa9, 0x4a, 0xa5];
  const blockSize = 2048;
  function createChunk(block) {
    const compressed = deflateSync(block);
    const sizes = join(int64(compressed.length), int64(block.length));
    return join(Buffer.from('c1832a9e22222222', 'hex'), int64(blockSize), [3], sizes, sizes, compressed);
  }
  expectFirstChoiceIsSet((gold) => {
    const text = `${JSON.stringify({ log: createRandomBytes(25).toString('hex'), gold })}\0`;
    const content = join(int32(4 + 2 * text.length), int32(-text.length), Buffer.from(text, 'utf16le'));
    return join(marker, createChunk(content.subarray(0, blockSize)), createChunk(content.subarray(blockSize)), marker);
  });
});

test("a payload in a game's own variant of a known format is read by its names", () => {
  expectFirstChoiceIsSet((gold) => {
    const payload = deflateSync(join('GVAS', int32(2), createBinary(unrealInt)(gold)));
    return join(Buffer.alloc(100, 1), int32(payload.length), payload);
  });
});

test('a name before ciphertext has its number', () => {
  expectFirstChoiceIsSet((gold) => join(createBinary(unrealInt)(gold), createRandomBytes(400)));
});

test('a round float after 13 bytes of type tags is a choice', () => {
  const tags = [2, 1, 17, 1, 36, 1, 1, 6, 1, 147, 1, 1, 1];
  const value = Buffer.from(Float32Array.of(386).buffer);
  const save = openSave(join([1, 1, 1, 4], 'gold', tags, value, [6, 1, 17, 1, 1, 1, 6], 'health', [6, 1, 3, 0, 0, 0]));
  expect(findMoney(save).candidates.map(({ path }) => path.at(-1))).toContain('+13:float32');
});

test('an amount in a binary file takes the name of the item before it', () => {
  const createItem = (name, count) => join(unrealString(name), unrealString('None'), unrealInt('Count', count));
  expectFirstChoiceIsSet((count) => join([1, 0], createItem('Item.Key', 2), createItem('Item.Currency', count)));
});

const packString = (text) => join([0xa0 + text.length], text);
const packInteger = (value) => (value < 128 ? [value] : [0xcd, value >> 8, value & 255]);
const amf3String = (text) => join([2 * text.length + 1], text);

function createSharedObject(version, ...members) {
  const rest = join('TCSO', [0, 4, 0, 0, 0, 0, 0, 1], 's', int32be(version), ...members);
  return join([0, 0xbf], int32be(rest.length), rest);
}

function createGff(gold) {
  const tables = [56, 1, 68, 2, 92, 2, 124, 0, 124, 8, 132, 0];
  const labels = ['Age', 'Gold'].map((label) => label.padEnd(16, '\0'));
  const words = [...tables, -1, 0, 2, 5, 0, 30, 4, 1, gold];
  return join('BIC V3.2', ...words.map(int32), ...labels, int32(0), int32(1));
}

/** Java wrote the fixture, with 500 in a `HashMap`. */
function createJavaStream(gold) {
  const bytes = readFileSync(new URL('fixtures/java-stream.bin', import.meta.url));
  bytes.writeInt32BE(gold, bytes.indexOf(int32be(500)));
  return bytes;
}

test.each([
  [
    '/hero/gold',
    (gold) => join([0x82], packString('on'), [0xc3], packString('hero'), [0x81], packString('gold'), packInteger(gold)),
  ],
  ['/Gold', createGff],
  ['/0/purse/gold/value', createJavaStream],
  ['/gold', (gold) => createSharedObject(0, [0, 2], 'on', [1, 1, 0, 0, 4], 'gold', [0], float64(gold).reverse(), [0])],
  [
    '/hero/gold',
    (gold) => {
      const integer = gold < 128 ? [4, gold] : [4, 0x80 | (gold >> 7), gold & 127];
      return createSharedObject(3, amf3String('hero'), [0x0a, 0x0b, 1], amf3String('gold'), integer, [1, 0]);
    },
  ],
])('%s in a standard serialization (case %#) is a choice, and may change its width', (pointer, create) => {
  expect(toPointer(expectFirstChoiceIsSet(create, 50).path)).toBe(`/save/(content)${pointer}`);
});

test.each([
  ['zlib', deflateSync],
  ['gzip', gzipSync],
  ['LZ4', encodeLz4Block],
  ['framed LZ4', (text) => join(Buffer.from('04224d18604082', 'hex'), int32(text.length - 2 ** 31), text, int32(0))],
  ['Zstandard', encodeZstdFrame],
  ['plain', (text) => text],
])('an edit of a %s payload after a long header updates its lengths and the checksum', (_, pack) => {
  expectFirstChoiceIsSet((gold) => {
    const content = Buffer.from(`hero = { gold = ${gold} }\n${'flag = yes\n'.repeat(40)}`);
    const payload = pack(pack === deflateSync ? content : Buffer.from(JSON.stringify({ gold, log: 'a'.repeat(300) })));
    const rest = join(
      Buffer.alloc(100, 1),
      pack === deflateSync ? int32(content.length) : '',
      int32(payload.length),
      payload,
    );
    return join('SAVE', int32(rest.length + 4), encode('writeUInt32LE', 4)(crc32(rest)), rest);
  });
});

test.each([
  [
    'hex in INI',
    (gold) => `[save]\nmap="${createBinary(BINARY_ENTRIES.BinaryWriter)(gold).toString('hex').toUpperCase()}"\n`,
  ],
  ['base64', (gold) => createBinary(BINARY_ENTRIES.BinaryWriter)(gold).toString('base64')],
  ['base64 between other fields', (gold) => `v2|${btoa(JSON.stringify({ name: 'Ada'.repeat(20), gold }))}|END`],
  ["JavaScript's escape", (gold) => escape(JSON.stringify({ name: 'Ada (勇者)'.repeat(4), gold }))],
  ['URL encoding', (gold) => encodeURIComponent(JSON.stringify({ name: 'Ada 勇者'.repeat(4), gold }))],
])('money under %s is a choice', (_, create) => {
  expect(expectFirstChoiceIsSet(create).candidates).toBeDefined();
});

test('a text with a length before a picture is a payload', () => {
  expectFirstChoiceIsSet((gold) => {
    const text = JSON.stringify({ name: 'Ada', gold });
    return join('SAVE', int32(2), int32(text.length), text, int32(904), [0x89], 'PNG', Buffer.alloc(900));
  });
});

test.each([[0x5a], [0x91, 0x22, 0xe3, 0x47, 0x1c]])('binary content under a XOR key (case %#) is read', (...key) => {
  expectFirstChoiceIsSet((gold) => {
    const flags = Array.from({ length: 30 }, (_, index) => unrealInt(`quest${'s'.repeat(index % 7)}`, index));
    return join(...flags, unrealInt('Gold', gold)).map((byte, index) => byte ^ key[index % key.length]);
  });
});

test('a boxed number that a Java stream shares is not edited', () => {
  const references = Array.from({ length: 30 }, (_, handle) => [0x71, 0, 0x7e, 0, handle]);
  const save = openSave(join(createJavaStream(50), ...references));
  expect(() => setPinnedMoney(save, createPinAddress(save.objects, findMoney(save).path))).toThrow('cannot hold');
});

test.each([encodeZstdFrame, gzipSync])('a stream that more data follows is no payload (case %#)', (pack) => {
  const stream = pack(Buffer.from(JSON.stringify({ gold: 5, log: 'a'.repeat(300) })));
  expect(findMoney(openSave(join(Buffer.alloc(100, 1), stream, Buffer.alloc(2000, 1))))).toBeUndefined();
});

test.each([
  ['GFF', createGff(500)],
  ['a Java stream', createJavaStream(500)],
  ['Unreal properties', createBinary(unrealInt)(500)],
  ['a text', Buffer.from('v2\nhero = { "gold": 500, bag = [("a" 1)] }\n- name: x\n  gold: 2\n')],
])('no cut or changed byte of %s makes the search throw', (_, bytes) => {
  for (let offset = 0; offset < bytes.length; offset += 13) {
    for (const variant of [bytes.subarray(0, offset), bytes.with(offset, 0xff), bytes.with(offset, 0x0e)]) {
      expect(() => rankFallbackMoney(openSave(variant).objects)).not.toThrow();
    }
  }
});

test('an LZ4 match may overlap its own output, and may not precede the start', () => {
  const createBlock = (distance) => join([0x2f], 'ab', [distance, 0, 1, 0x10], '!');
  expect(decodeLz4Block(createBlock(2), 99).toString()).toBe(`${'ab'.repeat(11)}!`);
  expect([decodeLz4Block(createBlock(3), 99), decodeLz4Block(createBlock(2), 22)]).toEqual([undefined, undefined]);
});

test('a pin in a binary file follows its name when bytes move', () => {
  const save = openSave(createBinary(BINARY_ENTRIES.BinaryWriter)(500));
  const money = createPinAddress(save.objects, findMoney(save).path);
  const createMoved = createBinary(BINARY_ENTRIES.BinaryWriter, 'Adalbert the Bold');
  expect(setPinnedMoney(openSave(createMoved(9)), money)).toEqual(createMoved(4321));
});

test('a pin in a binary file is not applied once the padding after its name has changed', () => {
  const createPadded = (padding) =>
    createBinary((name, value) => join(int32(name.length), name, Buffer.alloc(padding), float64(value)))(121);
  const save = openSave(createPadded(1));
  const money = createPinAddress(save.objects, findMoney(save).path);
  expect(findMoney(openSave(createPadded(3)), { money })).toMatchObject({ source: 'guess', value: '121' });
});

test.each([
  ['a text', `${'flag_a = { set = yes }\n'.repeat(8000)}hero = { gold = 500 }\n`],
  ['a list', gzipSync(JSON.stringify({ actors: [...Array(300).fill({ hp: 1 }), { bag: { gold: 500 } }] }))],
])('the fallback list finds money past the limits of the overview in %s', (_, content) => {
  const save = openSave(content);
  expect([findMoney(save), mayHaveFallbackMoney(save.objects)]).toEqual([undefined, true]);
  const [{ path }] = rankFallbackMoney(save.objects);
  expect(findMoney(save, { money: createPinAddress(save.objects, path) })).toMatchObject({ value: '500' });
});

test.each(['(', '"\\', 'a:\n ', "a='", '- a', '{a=', '\n '])('a text of many %j has no money', (unit) => {
  expect(rankFallbackMoney(openSave(`x\n${unit.repeat(20_000)}`).objects)).toEqual([]);
});
