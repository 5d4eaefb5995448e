import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { diffNodes } from '../../../shared/values/diff.ts';
import { areEqual } from '../../../shared/values/equal.ts';
import { getTypeName } from '../../../shared/values/node.ts';
import { toNode } from '../../../shared/values/plain.ts';
import { getNode, toPointer } from '../../../shared/values/pointer.ts';
import { searchNodes } from '../../../shared/values/search.ts';
import { toTaggedJson } from '../../../shared/values/tagged-json.ts';
import { at, insert, remove, set, type } from '../testing/editing.ts';
import { leavesLike, generateMutations, walk } from './testing/random.ts';
import { readNrbf } from './index.ts';
import { chained, fixture, int, nested, stream } from './testing/streams.ts';

const open = (bytes) => readNrbf(bytes);
const again = (document) => open(document.bytes());
const hero = open(fixture('hero.dat'));
const bags = open(fixture('bags.dat'));
const shown = (document, pointer) => toTaggedJson(at(again(document), pointer));
const changes = (before, after) => diffNodes(before.root, again(after).root).map(({ path }) => toPointer(path));

describe('reading', () => {
  test.each([
    ['/hp', 'int', '30'],
    ['/i64', 'long', '-9223372036854775808'],
    ['/u64', 'ulong', '18446744073709551615'],
    ['/single', 'float', '0.1'],
    ['/price', 'decimal', '19.90'],
    ['/letter', 'char', '字'],
    ['/utc', 'DateTime', '2024-03-09T20:15:00.1234567Z'],
    ['/local', 'DateTime', '2024-03-09T20:15:00'],
    ['/played', 'TimeSpan', '1.02:03:04.5'],
    ['/mood', 'Mood', '1'],
    ['/some', 'int', '5'],
    ['/picture', 'bytes', '0102ff'],
    ['/letters/4', 'char', 'z'],
    ['/grid/1/2', 'int', '6'],
    ['/sparse/290/name', 'string', 'axe'],
    ['/serial', 'int', '9'],
  ])('%s is the %s %s', (pointer, name, text) => {
    expect(at(hero, pointer)).toMatchObject({ type: { name }, text });
  });

  test.each([
    ['/numbers', 'List<int>', '[5,6,7]'],
    ['/maybe', 'List<Nullable<int>>', '[1,null]'],
    ['/counts', 'Dictionary<string, int>', '{"$map":[["potion",3],["1",1]]}'],
    ['/byPlace', 'Dictionary<Point, float>', '{"$map":[[{"x":1,"y":2},0.5]]}'],
    ['/sorted', 'SortedDictionary<string, int>', '{"$map":[["a",1],["b",2]]}'],
    ['/seen', 'HashSet<int>', '{"$set":[4,8]}'],
    ['/queue', 'Queue<string>', '["q1","q2","q3","q4"]'],
    ['/shelf', 'Shelf', '["book"]'],
  ])('%s shows the items of a %s', (pointer, name, json) => {
    expect([getTypeName(at(bags, pointer)), toTaggedJson(at(bags, pointer))]).toEqual([name, json]);
  });

  test("other formats' bytes are left to them", () => {
    for (const bytes of [Buffer.alloc(0), Buffer.alloc(64), Buffer.from('{"a": "some JSON text"}')])
      expect(open(bytes)).toBeUndefined();
  });

  test('several objects saved into one file are a list, and each is edited alone', () => {
    const twice = open(fixture('twice.dat'));
    expect(changes(twice, type(type(twice, '/0', 'renamed'), '/1/count', '3'))).toEqual(['/0', '/1/count']);
  });

  test('a class without member types is read where it has no bare primitives, and otherwise explained', () => {
    expect(shown(type(open(fixture('untyped-texts.dat')), '/name', 'Tom'), '')).toBe('{"name":"Tom","owner":null}');
    expect(() => open(fixture('untyped.dat'))).toThrow(/^Item: .*without its members' types/);
  });

  test('remoting messages show their inline values and their call array', () => {
    const call = (name) =>
      stream([21, int(0x22), 18, name, 18, 'Door', 18, 'id', int(2), 17, 8, int(5)], { root: 0, headers: 0 });
    expect(toTaggedJson(open(call('Open')).root)).toBe(
      '{"MethodName":"Open","TypeName":"Door","CallContext":"id","Argument1":5}',
    );
    expect(type(open(call('Open')), '/MethodName', 'Close').bytes()).toEqual(call('Close'));
    const reply = (number) => stream([22, int(0x818), 1, 1, 16, int(1), int(1), 8, 8, int(number)]);
    expect(type(open(reply(1)), '/CallArray/0', '2').bytes()).toEqual(reply(2));
  });
});

describe('editing', () => {
  test.each([
    ['/hp', '1.5', /-2147483648 to 2147483647/],
    ['/u8', '300', /0 to 255/],
    ['/mood', '256', /Mood.*0 to 255/],
    ['/single', '1e39', /3.4028235e38/],
    ['/price', '1e3', /no exponent/],
    ['/price', `0.${'1'.repeat(29)}`, /28 digits/],
    ['/letter', 'ab', /exactly 1/],
    ['/letters/2', 'x', /half of a character/],
    ['/name', '\ud83d', /half of a character/],
    ['/played', 'soon', /hours:minutes/],
    ['/utc', '0000-01-01', /1 to 9999/],
  ])('%s refuses %s', (pointer, text, why) => {
    expect(() => type(hero, pointer, text)).toThrow(why);
  });

  test('a place refuses another type, and a class keeps its members', () => {
    expect(() => set(hero, '/hp', toNode('7'))).toThrow('expects int here, not string');
    expect(() => set(hero, '/held/place', toNode(null))).toThrow('expects Point');
    expect(() => set(hero, '/held', at(hero, '/pet'))).toThrow('expects Item, null here, not Pet');
    expect(() => remove(hero, '/hp')).toThrow('fixes which members');
    expect(() => remove(bags, '/sortedList/a')).toThrow('fixes which members');
  });

  test('a date stays UTC or local, whatever zone is typed', () => {
    expect(at(again(type(hero, '/utc', '2025-01-01T08:00:00+08:00')), '/utc').text).toBe('2025-01-01T00:00:00Z');
    const { text } = at(again(type(hero, '/local', '2025-01-01T00:00:00Z')), '/local');
    expect([text.length, Date.parse(text)]).toEqual([19, Date.UTC(2025, 0, 1)]);
  });

  test('a shared string changes in the chosen field only', () => {
    expect(changes(hero, type(hero, '/name', 'Bea'))).toEqual(['/name']);
    expect(changes(hero, type(hero, '/nick', 'Bea'))).toEqual(['/nick']);
  });

  test('a shared object is marked, and an edit shows at each path', () => {
    expect(at(bags, '/favourite').sharedId).toBe(at(bags, '/items/1').sharedId ?? 'a mark');
    expect(at(bags, '/items/0').sharedId).toBeUndefined();
    expect(shown(type(bags, '/favourite/count', '9'), '/items/0/spare/count')).toBe('9');
  });

  test('adding to an empty list leaves the other empty lists, which share its array', () => {
    expect(changes(bags, insert(bags, '/noNumbers/0', toNode(1)))).toEqual(['/noNumbers/0']);
  });

  test('a removed item leaves the file, even one that defined a class or a string for others', () => {
    const edited = remove(remove(bags, '/items/0'), '/stacks/0');
    expect(changes(bags, edited)).toEqual(['/items/0', '/stacks/0']);
    expect(edited.bytes().includes('heavy')).toBe(false);
  });

  test('a copy has its own parts, and shares what the original shares', () => {
    let edited = insert(bags, '/items/3', at(bags, '/items/0'));
    edited = type(type(edited, '/items/3/place/x', '4'), '/favourite/name', 'ruby');
    expect(['/items/0/place/x', '/items/3/place/x', '/items/3/spare/name'].map((path) => shown(edited, path))).toEqual([
      '0',
      '4',
      '"ruby"',
    ]);
  });

  test('an object taken back from an older version points at the present owner', () => {
    const later = again(type(set(hero, '/pet', toNode(null)), '/hp', '1'));
    expect(shown(set(later, '/pet', at(hero, '/pet')), '/pet/owner/hp')).toBe('1');
  });

  test('a shared object is shared again when its saved removal is taken back', () => {
    const later = again(remove(bags, '/items/1'));
    const [{ undo }] = diffNodes(bags.root, later.root);
    expect(shown(type(again(later.apply(undo)), '/favourite/count', '9'), '/items/1/count')).toBe('9');
  });

  test('every removal can be taken back from the older version', () => {
    for (const { path } of walk(bags.root)) {
      if (path.length === 0 || !getNode(bags.root, path.slice(0, -1)).flexible) continue;
      const later = again(bags.apply({ op: 'remove', path }));
      const [{ undo }] = diffNodes(bags.root, later.root);
      expect(changes(bags, later.apply(undo)), toPointer(path)).toEqual([]);
    }
  });

  test('keys keep their type and stay distinct', () => {
    const big = insert(bags, '/noFlags/9007199254740993', toNode(true));
    expect(shown(big, '/noFlags')).toBe('{"$map":[[{"$bigint":"9007199254740993"},true]]}');
    expect(() => insert(bags, '/byId/seven', at(bags, '/favourite'))).toThrow('expects int');
    expect(() => insert(bags, '/byId/07', at(bags, '/favourite'))).toThrow('already has 7');
    expect(() => insert(bags, '/counts/1', toNode(2))).toThrow('already has "1"');
    expect(() => insert(bags, '/anyCase/ORB', toNode(2))).toThrow('already has');
    expect(() => type(bags, '/seen/0', '8')).toThrow('already has 8');
  });

  test('a null offers the types that may replace it, and a fixed place offers none', () => {
    const offered = (key) => hero.root.blanks(hero.root.indexOf(key)).map(getTypeName);
    expect(['motto', 'none', 'lost', 'hp', 'mood'].map(offered)).toEqual([
      ['null', 'string'],
      ['null', 'int'],
      ['null', 'Item'],
      [],
      [],
    ]);
  });

  test('the tail of an older save is kept', () => {
    const tail = Buffer.from('\x06old quest\x0b');
    const edited = type(open(Buffer.concat([fixture('hero.dat'), tail])), '/pet/name', 'A much longer name');
    expect(edited.bytes().subarray(-tail.length)).toEqual(tail);
  });
});

test.each(['hero.dat', 'bags.dat'])(
  'in %s a random value changes only itself, and setting it back gives the same bytes',
  (name) => {
    const document = open(fixture(name));
    const leaves = [...walk(document.root)].filter(
      ({ node, path }) =>
        node.kind === 'leaf' && node.type.input !== 'none' && !['letters', 'utc', 'seen', 'ranks'].includes(path[0]),
    );
    const edits = fc
      .constantFrom(...leaves)
      .chain(({ node, path }) => leavesLike(node).map((value) => ({ path, node, value })));
    fc.assert(
      fc.property(edits, ({ path, node, value }) => {
        const edited = again(document.apply({ op: 'set', path, value }));
        expect(getNode(edited.root, path).text).toBe(value.text);
        expect(diffNodes(document.root, edited.root)).toHaveLength(Number(node.text !== value.text));
        // A string that was shared stays a string of its own.
        if (node.type.name === 'string') return;
        expect(fixture(name).equals(edited.apply({ op: 'set', path, value: node }).bytes())).toBe(true);
      }),
    );
  },
);

describe('bad input', () => {
  test.each(['hero.dat', 'bags.dat', 'twice.dat'])(
    'a mutated %s is refused clearly, or can be walked and rewritten',
    (name) => {
      fc.assert(
        fc.property(generateMutations(fixture(name)), (bytes) => {
          let document;
          try {
            document = open(bytes);
          } catch (error) {
            expect(error).toBeInstanceOf(SlotkeeperError);
          }
          const number = document && [...walk(document.root)].find(({ node }) => node.type?.name === 'int');
          if (!number) return;
          const edited = type(document, toPointer(number.path), '1');
          expect(areEqual(again(edited).root, edited.root)).toBe(true);
        }),
        { numRuns: 600 },
      );
    },
  );

  test.each([
    ['a cut file', fixture('hero.dat').subarray(0, 700), /at byte \d+: it is cut short/],
    ['a huge array', stream([15, int(1), int(2 ** 31 - 1), 9]), /cut short/],
    ['a huge class', stream([4, int(1), 'A', int(2 ** 31 - 1)]), /cut short/],
    ['two billion nulls', stream([16, int(1), int(2 ** 31 - 1), 14, int(2 ** 31 - 1)]), /more empty places/],
    ['a dangling reference', stream([16, int(1), int(1), 9, int(5)]), /object that it lacks/],
    ['endless nesting', nested(50_000), /deeper than the limit/],
  ])('%s is refused', (_, bytes, why) => {
    expect(() => open(bytes)).toThrow(why);
  });

  test.each(Object.entries({ nested, chained }))(
    '1,000 %s levels are read, searched, edited and written',
    (_, build) => {
      const deep = open(build(1000));
      const [{ path }] = searchNodes(deep, '7');
      expect(path).toHaveLength(1000);
      expect(changes(deep, type(deep, toPointer(path), '8'))).toEqual([toPointer(path)]);
    },
  );
});
