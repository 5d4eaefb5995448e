import { deflateSync, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { MAX_BYTES, MAX_DEPTH } from '../../shared/limits.ts';
import { diffNodes } from '../../shared/values/diff.ts';
import { searchNodes } from '../../shared/values/search.ts';
import { toTaggedJson } from '../../shared/values/tagged-json.ts';
import { formatText } from '../../shared/messages/format.ts';
import { analyzeFile } from './analyze.ts';
import { openDocument } from './index.ts';
import { inspectFile } from './inspect.ts';
import { int, stream } from './nrbf/testing/streams.ts';
import { parseTaggedJson } from '../../shared/saves/encoding/json.ts';
import { packLz } from '../wrappers/lz-codec.ts';
import { at, type } from './testing/editing.ts';

const nested = (levels) => `${'{"a":'.repeat(levels)}"deep"${'}'.repeat(levels)}`;
const wrappers = {
  JSON: (json) => Buffer.from(json),
  'Easy Save 3': (json) => Buffer.from(`{"a":{"__type":"Tree","value":${json.slice(5)}}`),
  'RPG Maker MV': (json) => Buffer.from(packLz(json).toString('base64')),
  'RPG Maker MZ': (json) => Buffer.from(deflateSync(json, { level: 1 }).toString('latin1')),
};

test.each(Object.entries(wrappers))('%s with 1,000 levels is searched, edited and compared', (format, wrap) => {
  const document = openDocument('deep.rpgsave', wrap(nested(1000)));
  const pointer = '/a'.repeat(1000);
  const edited = openDocument('deep', type(document, pointer, 'deeper').bytes());
  expect(document.format).toContain(format);
  expect(searchNodes(edited, 'deeper').map(({ path }) => path.length)).toEqual([1000]);
  expect(diffNodes(document.root, edited.root).map(({ after }) => after.text)).toEqual(['deeper']);
  expect(toTaggedJson(document.root)).toBe(nested(1000));
});

test.each(Object.entries(wrappers))('%s past the limit of nesting is refused', (_, wrap) => {
  expect(openDocument('deep.rpgsave', wrap(nested(50_000))).unreadable.code).toBe('too-deep');
});

test('imported JSON loads at the limit of nesting', () => {
  expect(JSON.stringify(parseTaggedJson(nested(MAX_DEPTH)))).toBe(nested(MAX_DEPTH));
});

test('an edit cannot nest values past the limit', () => {
  const document = openDocument('deep', Buffer.from(nested(1000)));
  const edit = { op: 'set', path: Array(1000).fill('a'), value: document.root };
  expect(() => document.apply(edit)).toThrow(/deeper than the limit/);
});

test('a 200 MB save opens and is edited', () => {
  const row = `"${'x'.repeat(1021)}",`;
  const bytes = Buffer.alloc(200 * 1024 * 1024 + 3);
  bytes.fill(row, 1).write('[');
  bytes.write('1]', bytes.length - 2);
  const edited = type(openDocument('huge', bytes), '/204800', '22');
  expect(at(edited, '/204800').text).toBe('22');
  expect(edited.bytes().length).toBe(bytes.length + 1);
}, 30_000);

test('a file past the size limit is refused', () => {
  expect(openDocument('huge', new Uint8Array(MAX_BYTES + 1)).unreadable.code).toBe('too-large');
});

test('gzip that unpacks past the size limit is refused', () => {
  const spaces = gzipSync(Buffer.alloc(1024 * 1024, ' '));
  const bomb = Buffer.concat([gzipSync('{"a":'), ...Array(501).fill(spaces)]);
  expect(openDocument('bomb', bomb).unreadable.code).toBe('too-large');
}, 30_000);

test.each([
  ['XML', (levels) => `<?xml version="1.0"?>${'<a>'.repeat(levels)}deep${'</a>'.repeat(levels)}`],
  ['Lua', (levels) => `return ${'{a='.repeat(levels)}"deep"${'}'.repeat(levels)}`],
  ['Godot', (levels) => `[a]\n\na=${'{"a":'.repeat(levels - 2)}"deep"${'}'.repeat(levels - 2)}`],
  ['Odin JSON', (levels) => `{"$type":"0|Tree",${nested(levels).slice(1)}`],
])('%s is edited at 1,000 levels, and refused past the limit, also inside a wrapper', (format, make) => {
  const document = openDocument('deep', gzipSync(make(1000)));
  expect(document.format).toBe(`gzip › ${format}`);
  const edited = type(document, '/a'.repeat(1000), 'deeper');
  expect(diffNodes(document.root, edited.root).map(({ after }) => after.text)).toEqual(['deeper']);
  expect(openDocument('deep', gzipSync(make(50_000))).unreadable.code).toBe('too-deep');
});

test('wrappers stack up to their limit', () => {
  const packed = (layers) => Array.from({ length: layers }).reduce((bytes) => gzipSync(bytes), Buffer.from('{"a":1}'));
  expect(openDocument('onion', packed(8)).chain).toHaveLength(9);
  expect(openDocument('onion', packed(9)).unreadable.code).toBe('too-deep');
});

test('a zip that declares more than the limit is refused before it is unpacked', () => {
  const zip = Buffer.from(zipSync({ a: Buffer.from('a') }));
  zip.writeUInt32LE(MAX_BYTES + 1, zip.indexOf('PK\x01\x02') + 24);
  expect(openDocument('bomb', Buffer.from(zip.toString('base64'))).unreadable.code).toBe('too-large');
});

test('a small file that unpacks to more lines than the limit is refused', () => {
  const bomb = Buffer.concat(Array(65).fill(gzipSync(Buffer.alloc(1024 * 1024, '\n'))));
  expect(openDocument('bomb', bomb).unreadable.code).toBe('too-large');
});

const repeat = (unit, count) => Buffer.alloc(unit.length * count, unit, 'latin1');
const emptyStream = stream([6, int(1), '']).toString('latin1');

test.each([
  ['Lua tables', () => ['return {', repeat('{},', 4e6), '}']],
  ['XML elements', () => ['<?xml version="1.0"?><a>', repeat('<b/>', 6e6), '</a>']],
  ['JSON lines', () => [repeat('{}\n', 4.3e6)]],
  ['NBT tags', () => ['\x0a\0\0', repeat('\x01\0\0\0', 4.3e6), '\0']],
  ['Marshal dumps', () => [repeat('\x04\x08[\0', 40_000)]],
  ['Godot variants', () => [repeat('\x08\0\0\0\x02\0\0\0\x01\0\0\0', 40_000)]],
  ['BinaryFormatter streams', () => [repeat(emptyStream, 40_000)]],
])('checking stops at its memory limit in a small file with very many %s', (_, makeParts) => {
  const bytes = gzipSync(Buffer.concat(makeParts().map((part) => Buffer.from(part))), { level: 1 });
  const { problem } = inspectFile('bomb', bytes, {});
  expect([problem.code, formatText(problem.text)]).toEqual(['too-large', expect.stringContaining('128 MB')]);
});

test('a gzip that unpacks past the checking limit still opens, and is still found to be truncated', async () => {
  const spaces = gzipSync(Buffer.alloc(1024 * 1024, ' '));
  const bytes = Buffer.concat([gzipSync('{"a":'), ...Array(70).fill(spaces), gzipSync('1}')]);
  for (const tail of ['', 'x', 'the rest of a longer save']) {
    expect((await analyzeFile('large', Buffer.concat([bytes, Buffer.from(tail)]), {})).problem.code).toBe('too-large');
  }
  expect((await analyzeFile('large', bytes.subarray(0, -200), {})).problem.code).toBe('damaged');
  expect(at(openDocument('large', bytes), '/a').text).toBe('1');
});
