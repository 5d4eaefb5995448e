// The files of real games that every-format.test.ts lacks: those among other files, and those too large for it.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diffNodes } from '../../../shared/values/diff.ts';
import { toPointer } from '../../../shared/values/pointer.ts';
import { samples } from '../../../testing/directories.ts';
import { openDocument } from '../index.ts';
import { at, listLeaves, type } from '../testing/editing.ts';
import { lacks, written } from './testing/oracle.ts';

const open = (name) => openDocument(name, readFileSync(join(samples, '../games', name)));

/** With a few of its texts longer, or else of its integers larger. */
function edited(document, under = '') {
  const leaves = [...listLeaves(at(document, under))];
  const texts = leaves.filter(([, leaf]) => leaf.type.input === 'text');
  const all = texts.length ? texts : leaves.filter(([, leaf]) => leaf.type.input === 'integer');
  const pointers = [...new Set([all[0], all[all.length >> 1], all.at(-1)].map(([pointer]) => under + pointer))];
  const text = texts.length ? 'much longer, 更长'.repeat(20) : '100';
  return { pointers, document: pointers.reduce((before, pointer) => type(before, pointer, text), document) };
}

describe("real games' saves", { tags: 'real-saves' }, () => {
  test.each([
    ['minecraft/saves/World 1.18/level.dat', 'gzip › NBT'],
    ['minecraft/saves/Old world/level.dat', 'gzip › NBT'],
    ['minecraft/bedrock/adder/level.dat', 'Bedrock NBT'],
    ['unreal/deep-rock/drg-save-test.sav', 'Unreal GVAS'],
    ['unreal/palworld/LocalData.sav', 'PlZ › Unreal GVAS'],
    ['godot/var-godot4/savegame.save', 'Godot 4 store_var'],
    ['godot/var-pebble/savegame.save', 'Godot 3 store_var'],
    ['godot/var-keyboard/savegame.save', 'Godot 3 store_var'],
    ['marshal/xp/Save1.rxdata', 'Ruby Marshal'],
    ['renpy/kana/game/saves/1-1-LT1.save', "Ren'Py"],
  ])('%s changes only where it is edited', (name, format) => {
    const original = open(name);
    const { pointers, document } = edited(original);
    const reopened = openDocument(name, document.bytes());
    expect(reopened.format).toBe(format);
    expect(diffNodes(original.root, reopened.root).map(({ path }) => toPointer(path))).toEqual(pointers);
  });

  test('a signed persistent is read, and not edited', () => {
    const persistent = open('renpy/week/game/saves/persistent');
    expect(persistent.format).toBe("zlib › Ren'Py persistent");
    expect(() => edited(persistent)).toThrow('signature');
  });

  test.skipIf(lacks('ruby')).each([
    ['marshal/xp/Save1.rxdata', 12],
    ['marshal/vx-ace/Save01.rvdata2', 2],
  ])('Ruby loads an edited %s', (name, count) => {
    const { pointers, document } = edited(open(name));
    const script = join(import.meta.dirname, '../marshal/testing/count.rb');
    const counted = execFileSync('ruby', [script, ...written([document]), 'much longer'], { encoding: 'utf8' });
    expect(counted.trim()).toBe(`${count} ${pointers.length}`);
  });

  test.skipIf(lacks('python3')).each(['kana', 'week'])(
    'Python follows every opcode of an edited save of %s',
    (game) => {
      const { pointers, document } = edited(open(`renpy/${game}/game/saves/1-1-LT1.save`), '/log');
      const program = 'import pickletools, sys, zipfile; pickletools.dis(zipfile.ZipFile(sys.argv[1]).read("log"))';
      const listing = execFileSync('python3', ['-X', 'utf8', '-c', program, ...written([document])], {
        maxBuffer: 2 ** 24,
      });
      expect(String(listing).match(/UNICODE +'much longer/g)).toHaveLength(pointers.length);
    },
  );
});
