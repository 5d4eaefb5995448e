import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { lacks, written } from '../binary/testing/oracle.ts';
import { openDocument } from '../index.ts';
import { insert, listBranchKeys, remove, rename, set, type } from '../testing/editing.ts';
import { expectPrinted, expectTexts } from '../testing/expect-edits.ts';

const open = (content) => openDocument('save', Buffer.from(content));
const fixture = (name) => open(readFileSync(join(import.meta.dirname, 'fixtures', name)));
const config = fixture('save.cfg');
const resource = fixture('save.tres');

function printed(documents, ending) {
  const files = written(documents);
  for (const file of files) renameSync(file, file + ending);
  const script = join(import.meta.dirname, 'testing/print.gd');
  const options = { encoding: 'utf8', cwd: dirname(files[0]), stdio: 'pipe' };
  const paths = files.map((file) => file + ending);
  return execFileSync('godot3-server', ['-s', script, 'check', ...paths], options).match(/^values: .*/gm);
}

test.skipIf(lacks('godot3-server'))('Godot 3 sees each edit of a ConfigFile and no other change', () => {
  const cases = [
    [type(config, '/player/gold', '5000000000'), '120', '5000000000'],
    [type(config, '/player/speed', '5'), '1.0', '5.0'],
    [type(config, '/player/name', 'Åsa\\"\n[x]'), 'Ada \\"the\\" 勇者', 'Åsa\\\\\\"[x]'],
    [type(config, '/player/position/0', '7.25'), '( 3, -4.5', '( 7.25, -4.5'],
    [set(config, '/player/alive', { legs: [4, 0.5] }), 'true', '{"legs": [ 4, 0.5 ]}'],
    [insert(config, '/player/scores/1', 15), '10, 20', '10, 15, 20'],
    [remove(config, '/player/bag/0'), '"rope", ', ''],
    [remove(config, '/player/chests/1'), '1: "open",', ''],
    [rename(config, '/player/chests/1', '2'), '1: "open"', '2: "open"'],
    [rename(config, '/player/chests/["Vector2( 1, 2 )"]', '["Vector2(5, 6)"]'), '( 1, 2 )', '( 5, 6 )'],
    [remove(config, '/player/notes'), '[ "player/notes", "first linesecond line" ], ', ''],
    [insert(config, '/options/a b', true), '0.75 ]', '0.75 ], [ "options/a b", true ]'],
    [insert(config, '/more', { a: 'b' }), '0.75 ]', '0.75 ], [ "more/a", "b" ]'],
  ];
  expectPrinted(printed([config, ...cases.map(([document]) => document)], '.cfg'), cases);
});

test.skipIf(lacks('godot3-server'))('Godot 3 sees each edit of a resource and no other change', () => {
  const saved = fixture('godot3.tres');
  const cases = [
    [type(saved, '/resource/resource_name', 'Ada the Bold'), 'Ada', 'Ada the Bold'],
    [type(saved, '/sub_resource 1/bg_color/1', '0.25'), '0.5', '0.25'],
    [insert(saved, '/resource/__meta__/bag/2', 'key'), '2 ]', '2, "key" ]'],
  ];
  expectPrinted(printed([saved, ...cases.map(([document]) => document)], '.tres'), cases);
});

test("Godot 4's typed values keep their types", () => {
  expect(listBranchKeys(resource.root)).toEqual([
    'gd_resource',
    'ext_resource 1_save',
    'sub_resource Resource_sword',
    'resource',
  ]);
  expectTexts(resource, [
    [type(resource, '/resource/state', 'awake'), '&"resting"', '&"awake"'],
    [insert(resource, '/resource/levels/3', 4), '3])', '3, 4])'],
    [type(resource, '/resource/prices/bread', '2'), '1.5', '2.0'],
  ]);
  expect(() => insert(resource, '/resource/levels/0', 'one')).toThrow('whole number');
  expect(() => type(resource, '/resource/cell/0', '0.5')).toThrow('int32');
  expect(() => remove(resource, '/resource/cell/0')).toThrow('fixes');
});

test('references between sections cannot be broken', () => {
  expect(() => type(resource, '/resource/script', 'ExtResource("2")')).toThrow('reference');
  expect(() => type(resource, '/ext_resource 1_save/@header', 'ext_resource')).toThrow('reference');
  expect(() => remove(resource, '/sub_resource Resource_sword')).toThrow('fixes');
});
