import { createHash, createHmac } from 'node:crypto';
import { crc32, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { formatText } from '../../shared/messages/format.ts';
import { diffNodes } from '../../shared/values/diff.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { openDocument } from '../formats/index.ts';
import { at, insert, listBranchKeys, listLeaves, set, getDocumentText, type } from '../formats/testing/editing.ts';
import { fixtureSaves } from '../formats/testing/saves.ts';
import { detectChecksum } from './checksums.ts';

const open = (bytes) => openDocument('save.dat', Buffer.from(bytes));
const json = (gold) => Buffer.from(`{"name":"Ada","gold":${gold}}`);
const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const uint32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const hash = (name, bytes, spelling?) => createHash(name).update(bytes).digest(spelling);
const sum = (bytes) => bytes.reduce((total, byte) => total + byte, 0);
/** CRC-16/ARC, bit by bit. */
function crc16(bytes) {
  let crc = 0;
  for (const byte of bytes)
    for (let bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ ((crc ^ (byte >> bit)) & 1 ? 0xa001 : 0);
  return uint32(crc).subarray(0, 2);
}
const packed = (frame) => (content) => frame(deflateSync(content), content);

test.each(
  Object.entries({
    'MD5 in bytes': (content) => joined('SAVE', hash('md5', content), content),
    'MD5 in base64': (content) => joined(hash('md5', content, 'base64'), '|', content),
    'SHA-1 on a line': (content) => joined(hash('sha1', content, 'hex'), '\r\n', content),
    'SHA-256 in capitals': (content) => joined(hash('sha256', content, 'hex').toUpperCase(), content),
    'CRC-32 in digits': (content) => joined(`${crc32(content)}\n`, content),
    'Adler-32': (content) => joined('SV', deflateSync(content).subarray(-4), content),
    'a sum of bytes': (content) => joined('SV', uint32(sum(content)), content),
    'the unpacked length': packed((stream, { length }) => joined(uint32(length).reverse(), stream)),
    'both lengths': packed((stream, { length }) => joined('SAV1', uint32(length), uint32(stream.length), stream)),
    'a CRC-32 after zlib': packed((stream) => joined(stream, uint32(crc32(stream)))),
    'a 16-bit sum': (content) => joined('SV', uint32(content.length), uint32(sum(content)).subarray(0, 2), content),
    'a CRC-16 after gzip': (content) => joined(gzipSync(content), crc16(content)),
    'a CRC-16 after JSON': (content) => joined(content, crc16(content)),
    'a sum in digits after JSON': (content) => joined(content, `|${sum(content)}`),
    'an MD5 right after JSON': (content) => joined(content, hash('md5', content, 'hex')),
    'a SHA-1 in bytes after JSON': (content) => joined(content, hash('sha1', content)),
    'a last line that sums the line break': (content) => joined(content, `\r\n# crc=${crc32(`${content}\r\n`)}\r\n`),
    'an MD5 after base64': (content) =>
      `${content.toString('base64')}|${hash('md5', content.toString('base64'), 'hex')}`,
    'a key that sums the rest': (content) => `${content.subarray(0, -1)},"checksum":"${hash('md5', content, 'hex')}"}`,
    'a key that sums the rest unindented': (content) =>
      JSON.stringify({ crc: crc32(content), ...JSON.parse(content) }, null, 2),
    'a key that sums the file with itself blank': (content) => {
      const file = (digest) => JSON.stringify({ hash: digest, ...JSON.parse(content) });
      return file(hash('sha256', file(''), 'base64'));
    },
    'an MD5 after gzip': (content) => joined(gzipSync(content), hash('md5', content)),
  }),
)('%s is kept right', (_, write) => {
  const edited = type(open(write(json(120))), '/gold', '95000');
  expect([edited.bytes(), edited.caution]).toEqual([joined(write(json(95_000))), undefined]);
  expect(listBranchKeys(edited.root)).toEqual(['name', 'gold']);
});

const md5 = (text) => hash('md5', text, 'hex');

test.each([
  ['/data/gold', (gold) => `{"data":${json(gold)},"meta":{"md5":"${md5(json(gold))}"}}`],
  ['/data/gold', (gold) => JSON.stringify({ checksum: md5(json(gold)), data: String(json(gold)) })],
  ['/S/gold', (gold) => `<S hash="${md5(`<S><gold>${gold}</gold></S>`)}"><gold>${gold}</gold></S>`],
  ['/S/gold', (gold) => `<S><gold>${gold}</gold></S>\n<!-- ${md5(`<S><gold>${gold}</gold></S>`)} -->\n`],
  ['/a/gold', (gold) => `[a]\ngold=${gold}\nchecksum=${md5(`[a]\ngold=${gold}\n`)}\n`],
  ['/0', (gold) => `${md5(`${gold}\nAda\n`)}\n${gold}\nAda\n`],
])('a checksum of %s is kept right, and is no change of its own (%#)', (pointer, write) => {
  const edited = type(type(open(write(120)), pointer, '7'), pointer, '95000');
  expect(getDocumentText(edited)).toBe(write(95_000));
  expect(diffNodes(open(write(120)).root, open(write(95_000)).root).map(({ path }) => toPointer(path))).toEqual([
    pointer,
  ]);
});

test('a checksum key follows added keys, and a whole new value', () => {
  const write = (value) => JSON.stringify({ ...value, checksum: md5(JSON.stringify(value)) });
  expect(getDocumentText(insert(open(write({ a: 1 })), '/b', 2))).toBe(write({ a: 1, b: 2 }));
  expect(getDocumentText(set(open(write({ a: 1 })), '', { c: 3 }))).toBe(write({ c: 3 }));
});

test("a checksum at an end of a binary file is mended, and the edit's undo gives the file back", () => {
  const own = (gold) => joined('OWN\0', uint32(gold), Buffer.alloc(40, 3));
  for (const [pointer, write] of [
    ['/0x4:int32', (gold) => joined(own(gold), uint32(crc32(own(gold))))],
    ['/0x14:int32', (gold) => joined(hash('md5', own(gold)), own(gold))],
    ['/0/0', (gold) => joined([4, 8, 91, 6, 105, 1, gold], hash('sha1', Buffer.of(4, 8, 91, 6, 105, 1, gold)))],
  ]) {
    const edited = type(open(write(200)), pointer, '250');
    expect(edited.bytes()).toEqual(write(250));
    const changes = diffNodes(open(write(200)).root, edited.root);
    expect(changes.reduceRight((document, { undo }) => document.apply(undo), edited).bytes()).toEqual(write(200));
  }
});

test('a checksum after BinaryFormatter is no tail of an older save', () => {
  const { bytes } = fixtureSaves.find(({ name }) => name.startsWith('nrbf'));
  const [pointer] = [...listLeaves(open(bytes).root)].find(([, leaf]) => leaf.type.input === 'integer');
  const checked = (file) => joined(file, hash('sha256', file));
  expect(type(open(checked(bytes)), pointer, '77').bytes()).toEqual(checked(type(open(bytes), pointer, '77').bytes()));
});

test.each([
  ['ARC', 0xbb3d],
  ['MODBUS', 0x4b37],
  ['KERMIT', 0x2189],
  ['X-25', 0x906e],
  ['XMODEM', 0x31c3],
  ['CCITT-FALSE', 0x29b1],
])('CRC-16/%s is known by its check value', (_, value) => {
  expect(detectChecksum(uint32(value).subarray(0, 2), 'inBytes', Buffer.from('123456789'))).toBeDefined();
});

test('an id in a header is no digest', () => {
  const id = '9f1c83e2-b7a5-4d06-a3f8-5ec1907bd264';
  const hex = id.replaceAll('-', '');
  for (const write of [
    (content) => joined('SAVE', Buffer.from(hex, 'hex'), content),
    (content) => joined(Buffer.from('e2831c9fa5b7064da3f85ec1907bd264', 'hex'), uint32(content.length), content),
    (content) => joined(hex, '\n', content),
    (content) => joined(id, '|', content),
    (content) => joined(`id=${md5('Ada')}\n`, content),
  ]) {
    expect(type(open(write(json(120))), '/gold', '95000').bytes()).toEqual(write(json(95_000)));
  }
});

test('a digest that cannot be made again refuses every edit', () => {
  const secret = (spelling?) => createHmac('sha256', 'secret').update(json(120)).digest(spelling);
  for (const file of [
    joined(uint32(json(120).length), secret(), json(120)),
    joined(secret('hex'), json(120)),
    joined(gzipSync(json(120)), secret('base64')),
    joined(json(120), '\n', secret('hex')),
    `{"gold":120,"checksum":"${secret('hex')}"}`,
  ]) {
    expect(at(open(file), '/gold').text).toBe('120');
    expect(() => type(open(file), '/gold', '950')).toThrow('cannot make again');
  }
});

test('a padded file keeps its size, and its header the length and the JAMCRC of the stream', () => {
  function createFile(gold) {
    const stream = deflateSync(json(gold), { level: 5 });
    const header = joined('SAVE', uint32(json(gold).length), uint32(stream.length), uint32(~crc32(stream)));
    return Buffer.concat([header, stream], 256);
  }
  expect(Buffer.from(type(open(createFile(120)), '/gold', '98765').bytes())).toEqual(createFile(98_765));
});

test('a long text key is recovered, also after a line with a version', () => {
  const key = Buffer.from('a key of more than thirty-two letters, which a game keeps in its code');
  const createFile = (gold) => {
    const items = Array.from({ length: 900 }, (_, index) => ({
      id: hash('md5', String(index), 'hex').slice(index % 29),
      count: index,
    }));
    return joined(
      'version: 0\n',
      Buffer.from(JSON.stringify({ gold, items })).map((byte, index) => byte ^ key[index % key.length]),
    );
  };
  expect(Buffer.from(type(open(createFile(120)), '/gold', '98765').bytes()).equals(createFile(98_765))).toBe(true);
});

test('the user is told of what may be a checksum', () => {
  for (const file of [
    joined([0x91, 0xf3], uint32(json(120).length), json(120)),
    joined(gzipSync(json(120)), [0x91, 0xf3]),
    '{"gold":120,"checksum":77}',
    '<Save hash="77"><gold>120</gold></Save>',
    `gold 120\n${md5('salt')}\n`,
    joined(json(120), '|77'),
  ]) {
    expect(formatText(open(file).caution)).toContain('may be a checksum');
  }
  expect([json(120), joined('SAVE v2|', json(120))].map((file) => open(file).caution)).toEqual([undefined, undefined]);
});

test("a picture's chunks are no header around a save", () => {
  const png = joined(
    [0x89],
    'PNG\r\n\x1a\n',
    Buffer.alloc(25),
    uint32(20).reverse(),
    'IDAT',
    deflateSync(Buffer.alloc(99)),
  );
  expect([open(png).chain, open(png).root.places]).toEqual([['bytes'], undefined]);
});
