// .NET's own BinaryFormatter, through Mono, loads what we write.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasCode } from '../../../shared/errors.ts';
import { toNode } from '../../../shared/values/plain.ts';
import { getNode } from '../../../shared/values/pointer.ts';
import { oracles, samples, createTempDirectory } from '../../../testing/directories.ts';
import { at, insert, remove, type } from '../testing/editing.ts';
import { leavesLike, walk } from './testing/random.ts';
import { readNrbf } from './index.ts';
import { fixture } from './testing/streams.ts';

const hasMono = spawnSync('mcs', ['--version']).status === 0;

/** Compiles a program, and returns what it prints for the documents. */
function loadedBy(source, assembly, documents) {
  const folder = createTempDirectory();
  execFileSync('mcs', [`-out:${assembly}.exe`, source], { cwd: folder });
  documents.forEach((document, index) => writeFileSync(join(folder, `${index}`), document.bytes()));
  const names = documents.map((_, index) => `${index}`);
  return execFileSync('mono', [`${assembly}.exe`, 'read', ...names], { cwd: folder, encoding: 'utf8', maxBuffer: 1e8 });
}

/** Members that the program cannot print as we show them. */
const UNPRINTED = /^[^=]*\/(watched|serial|letters|played)\b/;

/** The leaves as Game.cs prints them. */
function printed({ root }) {
  const lines = [...walk(root)]
    .filter(({ node }) => node.kind === 'leaf')
    .map(({ path, node: { type, text } }) => {
      const parent = (depth) => getNode(root, path.slice(0, depth));
      const keys = path.map((key, depth) => {
        if (parent(depth).kind === 'set') return text;
        if (parent(depth).kind !== 'map' || !/^["{]/.test(key)) return key;
        const value = JSON.parse(key);
        return value.$bigint ?? (key[0] === '{' ? `${value.x},${value.y}` : value);
      });
      if (type.input === 'date')
        text = text.endsWith('Z')
          ? `${text.slice(0, -1)} Utc`
          : `${text} ${path.at(-1) === 'local' ? 'Local' : 'Unspecified'}`;
      return `/${keys.join('/')}=${type.input === 'boolean' ? { true: 'True', false: 'False' }[text] : text}`;
    });
  return lines.filter((line) => !UNPRINTED.test(line)).sort();
}

function expectLoaded(documents) {
  const output = loadedBy(join(import.meta.dirname, 'testing/Game.cs'), 'Game', documents).split(/\r?\n/);
  documents.forEach((document, index) => {
    const lines = output[index].split('\t').filter((line) => line && !UNPRINTED.test(line));
    expect(lines.sort()).toEqual(printed(document));
  });
}

function randomEdit(document, draw) {
  const pick = (items) => items[draw(fc.noBias(fc.nat(items.length - 1)))];
  const { path, node } = pick(
    [...walk(document.root)].filter(
      ({ node, path }) => node.kind !== 'leaf' && !path.includes('watched') && !path.includes('letters'),
    ),
  );
  const index = draw(fc.noBias(fc.nat(Math.max(node.size - 1, 0))));
  const fresh = (blank) => (blank.kind === 'leaf' && blank.type.input !== 'date' ? draw(leavesLike(blank)) : blank);
  const newKey = () => pick(['3', '-40', 'torch', '{"x":5,"y":6}']);
  const op = node.size === 0 ? 'insert' : pick(node.flexible ? ['set', 'insert', 'remove', 'rename'] : ['set']);
  const own = node.size ? [...path, node.keyAt(index)] : path;
  if (op === 'remove' || op === 'rename') return { op, path: own, to: newKey() };
  const models = [...node.blanks(op === 'set' ? index : undefined), ...(node.size ? [node.at(index)] : [])];
  const printable = models.filter((model) => model.type?.name !== 'TimeSpan');
  const value = fresh(printable.length ? pick(printable) : toNode(0));
  return { op, path: op === 'set' ? own : [...path, node.kind === 'map' ? newKey() : String(index)], value };
}

test.skipIf(!hasMono)('random edits of every kind load as the editor shows them', () => {
  let seed = fc.readConfigureGlobal().seed;
  const draw = (arbitrary) => fc.sample(arbitrary, { numRuns: 1, seed: seed++ })[0];
  const documents = [];
  for (let round = 0; round < 40; round++) {
    let document = readNrbf(fixture(round % 4 ? 'bags.dat' : 'hero.dat'));
    for (let step = 0; step < 25; step++) {
      try {
        document = document.apply(randomEdit(document, draw));
      } catch (error) {
        if (!hasCode(error, 'invalid-value', 'key-taken', 'fixed-shape')) throw error;
      }
    }
    documents.push(document);
  }
  expectLoaded(documents);
});

test.skipIf(!hasMono)('collections that were saved empty take their first items, and others give up their last', () => {
  const bags = readNrbf(fixture('bags.dat'));
  const firsts = {
    'noCounts/gold': 5,
    'noFlags/12': true,
    'noRanks/1': 'first',
    'noTags/0': 'new',
    'noChain/0': 'link',
    'noPath/0': { x: 1, y: 2 },
  };
  const filled = Object.entries(firsts).reduce(
    (document, [place, value]) => insert(document, `/${place}`, toNode(value)),
    bags,
  );
  const lasts = [
    '/counts/potion',
    '/counts/"1"',
    '/table/k',
    '/chain/0',
    '/chain/0',
    ...Array(4).fill('/queue/0'),
    '/ranks/0',
    '/ranks/0',
  ];
  expectLoaded([insert(filled, '/noItems/0', at(bags, '/noItems').blanks()[0]), lasts.reduce(remove, bags)]);
});

test.skipIf(!hasMono)("a Unity game's save loads with each kind of edit", { tags: 'real-saves' }, () => {
  let player = readNrbf(readFileSync(join(samples, 'unity-slots/saveData/0/PlayerData')));
  const values = {
    '/name': '新名字',
    '/gold': '-0.05',
    '/rank': 'é',
    '/job': '2',
    '/fog/1/2': '9',
    '/equipped/attack': '99',
  };
  for (const [pointer, text] of Object.entries(values)) player = type(player, pointer, text);
  player = insert(remove(player, '/weapons/1'), '/bag/灯', toNode(4));
  const lines = loadedBy(join(oracles, 'UnitySlots.cs'), 'Assembly-CSharp', [player]).split('\n');
  expect(lines).toEqual(
    expect.arrayContaining(['/name=新名字', '/gold=-0.05', '/rank=é', '/job=Thief', '/fog/5=9', '/bag/灯=4']),
  );
  expect(lines.filter((line) => line.startsWith('/weapons'))).toEqual(['/weapons/0/name=铁剑', '/weapons/0/attack=99']);
});
