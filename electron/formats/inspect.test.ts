import { createCipheriv } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { encode } from 'fast-png';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { formatText } from '../../shared/messages/format.ts';
import { becameUnreadable, inspectFile, isBroken } from './inspect.ts';
import { matchText } from '../../testing/texts.ts';

const inspect = (bytes, options = {}) => inspectFile('file', Buffer.from(bytes), options);
const noise = (length, seed = 0) =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16, seed), Buffer.alloc(16, seed >> 8)).update(Buffer.alloc(length));
const fixture = (name) => readFileSync(join(import.meta.dirname, name));

test.each([
  ['{"a": 1, // why\n"b": 2}', 'lines'],
  ["{'a': 1}", 'lines'],
  ['{"a": 1}\n9f86d081884c7d65', 'lines'],
  ['[1] started\n[2] said "hi"', 'lines'],
  ['[12.5] started', 'lines'],
  ['[[servers]]\nname = "a"\nports = [\n1]', 'ini|lines'],
  ['<Ada> hello\n<Bo> hi', 'lines'],
  ['<!DOCTYPE html><html><br></html>', 'lines'],
  ['player = {\n\tgold = 1\n\tcities = { 1 2 3 }\n}', 'lines'],
  ['local a = {1}\nprint(a)', 'lines'],
  ['return { f = function(a, b) return a end }', 'lines'],
  ['[Header]\nsome prose follows', 'lines'],
  ['INFO {"a":1}\nINFO {"a":2}', 'lines'],
  ['x^2 + y', 'lines'],
  ['d41d8cd98f00b204e9800998ecf8427e', 'lines'],
  ['Nobody', 'lines'],
  ['{1, 2, 3}', 'lua'],
  ['{"a", "b"}', 'lua'],
  ['{["a"]=1}', 'lua'],
  ['[1]\nhp=3', 'ini'],
  ['[a]\n\nname=Ada Lovelace\n', 'ini'],
  ['[a]\n\nname="unclosed\n', 'ini'],
  ['hp=3\nname=Ada', 'ini'],
  ['[a]\nplace=Vector2(1, 2)', 'godot-text'],
])('the healthy text %j opens', (text, ids) => expect(ids.split('|')).toContain(inspect(text).id));

test('a picture or an archive is never called encrypted, whatever its size', () => {
  for (let size = 1000; size < 1048; size++) {
    const files = [
      encode({ width: size, height: 1, data: noise(size * 4) }),
      Buffer.concat([Buffer.of(0xff, 0xd8, 0xff, 0xe0), noise(size)]),
      Buffer.concat([Buffer.of(3, 0, 0, 0), noise(size)]),
      gzipSync(noise(size)),
      deflateSync(noise(size)),
    ];
    for (const file of files) expect(inspect(file, { password: 'right' }).problem.code).toBe('unknown-format');
  }
});

test('noise is never called broken, and is never opened', () => {
  for (let seed = 0; seed < 1500; seed++) {
    const inspection = inspect(noise(33 + (seed % 700), seed), { cipherKey: 'a key' });
    expect([seed, inspection.id, isBroken(inspection)]).toEqual([seed, undefined, false]);
  }
});

const json = JSON.stringify(Array.from({ length: 300 }, (_, id) => ({ id, name: `item ${id * 7919}` })));

test.each([
  ['gzip', gzipSync(json), 4],
  ['gzip of an unknown format', gzipSync(noise(3000)), 4],
  ['zlib', deflateSync(json), 100],
  ['raw deflate', deflateRawSync(json), 100],
  ['zip', zipSync({ 'a.json': Buffer.from(json), 'b.zip': [zipSync({ c: noise(50) }), { level: 0 }] }), 4],
  ['base64', Buffer.from(Buffer.from(json).toString('base64')), 20, 4],
  ['JSON', Buffer.from('{"a":{"b":[{"c":1}]}}'), 1],
  ['XML', fixture('xml/fixtures/farm.xml'), 12, 3],
  ['Lua', fixture('lua/fixtures/save.jkr'), 40],
  ['Odin JSON', fixture('odin/fixtures/save.json'), 10],
])('%s that is cut anywhere is damaged', (_, file, first, last = 1) => {
  expect(isBroken(inspect(file))).toBe(false);
  for (let length = file.length - last; length >= first; length -= length > file.length - 40 ? 1 : 13) {
    expect([length, inspect(file.subarray(0, length)).problem?.code]).toEqual([length, 'damaged']);
  }
});

test.each(['[a]\n\nhp=3\nname="Ad', '[a]\n\nbag=[ 1, [ 2 ]', '[gd_resource format=2]\n\n[resource]\nat = Vec'])(
  "Godot's %j is damaged",
  (text) => expect(formatText(inspect(text).problem.text)).toContain('cut short'),
);

test('a flipped bit in a zip names the member', () => {
  const file = Buffer.from(fixture('zip/fixtures/slot.zip'));
  file[file.indexOf('second')] ^= 1;
  expect(formatText(inspect(file).problem.text)).toBe('file: notes.txt: The compressed data is damaged (CRC).');
});

test('a version is damaged where it has lost what the one before had', () => {
  const damage = (before, now) => becameUnreadable('save', inspect(before), inspect(now), {})?.text.en;
  const packed = gzipSync(noise(500));
  expect(damage('{"gold":1}', 'Disk full')).toBe('save: The file no longer reads as JSON.');
  expect(damage(packed, packed.subarray(0, 99))).toContain('cut short');
  expect(damage(packed, Buffer.from(packed).fill(0, 0, 64))).toBeDefined();
  expect(damage(noise(101), noise(55))).toBeUndefined();
  expect(damage('hp=3', 'hp=3\nThe end')).toBeUndefined();
  expect(damage('{"gold":', '{"gold":1')).toBeUndefined();
});

test('a file is described in both languages, by the labels that its readers declare', () => {
  const { label } = inspect(gzipSync('{"a": 1}\n{"a": 2}\n'));
  expect(label).toEqual(matchText('gzip › 每行一个 JSON', 'zh'));
});
