import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lacks, mismatches } from '../binary/testing/oracle.ts';
import { openDocument } from '../index.ts';
import { at, insert, listBranchKeys, remove, rename, set, type } from '../testing/editing.ts';

const open = (path) => openDocument(path, readFileSync(join(import.meta.dirname, path)));
const script = join(import.meta.dirname, 'testing/game.py');

test.skipIf(lacks('python3')).each([
  ['../renpy/fixtures/1-1-LT1.save', '/log/0/store.'],
  ['fixtures/story.pickle', '/0/store.'],
  ['../renpy/fixtures/auto-1-LT1.save', '/log/0/store.'],
])('Python sees each edit of %s and no other change', (path, store) => {
  const save = open(path);
  const cases = {
    'roots["store.gold"] = 70000': type(save, `${store}gold`, '70000'),
    'roots["store.gold"] = 2**63': type(save, `${store}gold`, String(2n ** 63n)),
    'roots["store.seed"] = -2**39': type(save, `${store}seed`, String(-(2 ** 39))),
    'roots["store.name"] = "é" * 200': type(save, `${store}name`, 'é'.repeat(200)),
    'roots["store.name"] = "b"': type(type(save, `${store}name`, 'a'), `${store}name`, 'b'),
    'roots["store.hero"].name = "Lucy"': type(save, `${store}hero/name`, 'Lucy'),
    'roots["store.hero"].luck = 5.0': type(save, `${store}hero/friend/luck`, '5'),
    'roots["store.long"] = ""': type(save, `${store}long`, ''),
    'roots["store.rival"] = {"hp": [1.5]}': set(save, `${store}rival`, { hp: [1.5] }),
    'roots["store.place"] = (4, "cave")': type(save, `${store}place/0`, '4'),
    'roots["store.empty"] = List([1])': set(save, `${store}empty`, [1]),
    'del roots["store.bag"][0]': remove(save, `${store}bag/0`),
    'del roots["store.bag"][1]': remove(save, `${store}bag/1`),
    'del roots["store.bag"]': remove(save, `${store}bag`),
    'del roots["store.hero"]': remove(save, `${store}hero`),
    'del roots["store.seen"]': remove(save, `${store}seen`),
    'roots["store.one"].clear()': remove(save, `${store}one/0`),
    'roots["store.one"].insert(0, 1)': insert(save, `${store}one/0`, 1),
    'roots["store.one"].append(1)': insert(save, `${store}one/1`, 1),
    'roots["store.empty"].append("a")': insert(save, `${store}empty/0`, 'a'),
    'roots["store.nothing"][(1, "a")] = None': insert(save, `${store}nothing/[1,"a"]`, null),
    'roots["store.order"]["b"] = 2': insert(save, `${store}order/b`, 2),
    'roots["store.bag"].insert(1, Dict(id=7, count=70000))': insert(save, `${store}bag/1`, at(save, `${store}bag/2`)),
    'roots["store.hero"].flags.add(9)': insert(save, `${store}hero/flags/2`, 9),
    'roots["store.hero"].mana = 3': insert(save, `${store}hero/mana`, 3),
    'roots["store.seen"][6] = roots["store.seen"].pop(5)': rename(save, `${store}seen/5`, '6'),
  };
  expect(mismatches('python3', script, save, { ...cases, 'roots.clear()': save })).toEqual(['roots.clear()']);
});

test.skipIf(lacks('python3'))('a pickle of many frames is read by Python after an edit', () => {
  const program = 'import pickle, sys; sys.stdout.buffer.write(pickle.dumps([str(n) * 9 for n in range(9000)] * 2, 4))';
  const long = openDocument('long', execFileSync('python3', ['-c', program]));
  const cases = { 'del value[5]; value[17000] = "x"': type(remove(long, '/5'), '/17000', 'x') };
  expect(mismatches('python3', script, long, cases)).toEqual([]);
});

test.skipIf(lacks('python3')).each([2, 4])('in protocol %d, what refers to itself is put back so', (protocol) => {
  const python = (program, input?) =>
    execFileSync('python3', ['-c', `import pickle, sys, types\n${program}`], { input });
  const save = openDocument(
    'save',
    python(`
hero, knot, shared = types.SimpleNamespace(), ([],), [7]
hero.friend = hero
knot[0].append(knot)
sys.stdout.buffer.write(pickle.dumps({'hero': hero, 'knot': knot, 'a': shared, 'b': shared}, ${protocol}))`),
  );
  const back = ['hero', 'knot'].reduce(
    (edited, key) => edited.apply({ op: 'insert', path: [key], value: at(save, `/${key}`), at: 0 }),
    openDocument('save', remove(remove(save, '/hero'), '/knot').bytes()),
  );
  const check = `
v = pickle.load(sys.stdin.buffer)
print(v['hero'].friend is v['hero'], v['knot'][0][0] is v['knot'], v['a'] is v['b'], v['b'])`;
  expect(String(python(check, back.bytes())).trim()).toBe('True True True [7]');
});

test('nothing that a pickle names is run', () => {
  const document = openDocument('save', Buffer.from('\x80\x02cos\nremove\nX\x04\0\0\0save\x85R.', 'latin1'));
  expect(document.root.typeName).toBe('remove');
  expect(at(document, '/args/0').text).toBe('save');
});

test('what a pickle cannot hold is refused', () => {
  const save = open('fixtures/story.pickle');
  expect(listBranchKeys(at(save, '/0/store.seen'))).toEqual(['["script.rpy",12]', '5']);
  expect(() => insert(save, '/0/store.hero/flags/0', 2)).toThrow('twice');
  expect(() => remove(save, '/0/store.place/0')).toThrow('fixes');
});
