import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { diffNodes } from '../../../shared/values/diff.ts';
import { editValue } from '../../../shared/values/plain-edit.ts';
import { toNode, toValue } from '../../../shared/values/plain.ts';
import { searchNodes } from '../../../shared/values/search.ts';
import {
  at,
  insert,
  listBranchKeys,
  listLeaves,
  remove,
  rename,
  set,
  getDocumentText,
  type,
} from '../testing/editing.ts';
import { openDocument } from '../index.ts';
import { JsonDocument } from './document.ts';
import { plainJson } from './plain.ts';
import { readJson } from './span.ts';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const open = (content) => new JsonDocument(readJson(Buffer.from(content), 'json'), plainJson);
const openFile = (content) => openDocument('save', Buffer.from(content));
const unity = fixture('unity.json').toString();

describe('reading', () => {
  test('keeps the order of keys and every digit', () => {
    const document = open(unity);
    expect(listBranchKeys(document.root).slice(4, 7)).toEqual(['10', '2', '__proto__']);
    expect(['/steamId', '/weight', '/best', '/2'].map((pointer) => at(document, pointer).text)).toEqual([
      '76561190000000001',
      '0.30000001192092898',
      'Infinity',
      'twö',
    ]);
  });

  test('agrees with JSON.parse on what is valid', () => {
    const token = fc.constantFrom(...'[]{}:"\\ -.e01', '"a"', 'true', '"a":', '1,', '\\u00e9');
    fc.assert(
      fc.property(fc.array(token, { maxLength: 7 }), (tokens) => {
        const text = `{"k":${tokens.join('')}}`;
        fc.pre(!/,\s*[\]}]/.test(text));
        const accepts = (parse) => {
          try {
            return Boolean(parse(text));
          } catch {
            return false;
          }
        };
        expect(accepts(open)).toBe(accepts(JSON.parse));
      }),
      { numRuns: 3000 },
    );
  });

  test.each([
    ['{\n  "勇者": 1\n  "b": 2\n}', 'line 3, column 3: expected "," or "}"'],
    ['\ufeff{"勇者": tru}', 'line 1, column 8: expected a value'],
    ['{"a": "open\r\n}', 'line 1, column 12: expected a closing quote'],
    ['{"a": [1, 2', 'line 1, column 12: expected "," or "]", but the text ends'],
    ['{"path": "C:\\Games"}', 'line 1, column 14: expected an escape'],
    ["{'a': 1}", 'line 1, column 2: expected a key in double quotes'],
    ['{"a": 1}}', 'line 1, column 9: expected the end'],
    ['{"a": 1}\n\0\0', 'line 2, column 1: expected a value, but found the byte 0x00'],
  ])('says where %j is broken', (text, message) => expect(() => open(text)).toThrow(message));

  test.each(['[player]\nhp=3', '[2024-03-09 20:15] started', 'hello', ''])('leaves %j to other formats', (text) => {
    expect(openFile(text).chain).not.toContain('json');
  });

  test('tells repeated keys apart', () => {
    expect(getDocumentText(type(open('{"a":1,"a":2}'), '/a#2', '3'))).toBe('{"a":1,"a":3}');
  });
});

describe('editing', () => {
  test.each([
    ['/speed', '5', '"speed": 1.0', '"speed": 5.0'],
    ['/steamId', '76561190000000003', '0001', '0003'],
    ['/best', 'NaN', 'Infinity', 'NaN'],
    ['/__proto__/name', 'a"b', '勇者', 'a\\"b'],
    ['/quests/reward', '3', '2.50', '3.0'],
  ])('%s = %s changes no other byte', (pointer, text, before, after) => {
    expect(getDocumentText(type(open(unity), pointer, text))).toBe(unity.replace(before, after));
  });

  test('typing the same text again keeps its escapes', () => {
    expect(getDocumentText(type(open(unity), '/2', 'twö'))).toBe(unity);
  });

  test.each([NaN, new Date(0), new Map(), undefined, new Uint8Array(1)])('refuses %s, which JSON lacks', (value) => {
    expect(() => set(open(unity), '/speed', value)).toThrow(expect.objectContaining({ code: 'invalid-value' }));
  });

  test('spaces a new member like its neighbours', () => {
    expect(getDocumentText(insert(open('{\r\n\t"a" : 1\r\n}'), '/b', [2]))).toBe('{\r\n\t"a" : 1,\r\n\t"b" : [2]\r\n}');
    expect(getDocumentText(insert(open('[1, 2,]'), '/2', 3))).toBe('[1, 2, 3,]');
  });

  test('renames and removes in place', () => {
    expect(getDocumentText(remove(rename(open('{"a": 1.0, "b": 2, "c": 3}'), '/a', 'z'), '/c'))).toBe(
      '{"z": 1.0, "b": 2}',
    );
  });

  test.each(['/bag/0', '/quests', '/weight'])('taking back the removal of %s gives the same bytes', (pointer) => {
    const original = open(unity);
    const removed = remove(original, pointer);
    const [{ undo }] = diffNodes(original.root, removed.root);
    expect(getDocumentText(removed.apply(undo))).toBe(unity);
  });

  test('a string that holds JSON stays a string when its whole value is replaced', () => {
    expect(JSON.parse(getDocumentText(set(open('{"s":"[1]"}'), '/s', { a: 1 })))).toEqual({ s: '{"a":1}' });
  });

  test('text in another encoding is kept, and never overwritten with its replacement characters', () => {
    const document = open(Buffer.from('{"name":"\xd3\xc2\xd5\xdf","hp":1}', 'latin1'));
    expect(type(document, '/hp', '2').bytes().toString('latin1')).toBe('{"name":"\xd3\xc2\xd5\xdf","hp":2}');
    expect(() => type(document, '/name', `${at(document, '/name').text}!`)).toThrow(/not stored as UTF-8/);
  });

  test('UTF-16 stays UTF-16', () => {
    const edited = type(openFile(Buffer.from(unity, 'utf16le')), '/10', '十');
    expect(edited.bytes().toString('utf16le')).toBe(unity.replace('ten', '十'));
  });

  test('any run of edits gives what the same edits give on a plain value', () => {
    const long = fc.constant('x'.repeat(1500));
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.oneof(fc.nat(3), long, fc.constantFrom('],"', null)),
        tie('list'),
        tie('record'),
      ),
      list: fc.array(tie('value'), { maxLength: 5 }),
      record: fc.dictionary(fc.constantFrom(...'abcd'), tie('value'), { noNullPrototype: true }),
    }));
    const step = fc.record({
      op: fc.constantFrom('set', 'insert', 'remove', 'rename'),
      turns: fc.array(fc.nat()),
      value,
    });
    fc.assert(
      fc.property(fc.array(value, { minLength: 2 }), fc.array(step), fc.constantFrom(0, 2), (plain, steps, indent) => {
        let document = open(JSON.stringify(plain, null, indent));
        for (const [number, { op, turns, value: next }] of steps.entries()) {
          const path = [];
          let [parent, node] = [undefined, document.root];
          for (const turn of [0, ...turns]) {
            if (!node.size) break;
            path.push(node.keyAt(turn % node.size));
            [parent, node] = [node, node.at(turn % node.size)];
          }
          if (!parent || (op === 'rename' && parent.kind === 'list')) continue;
          if (op === 'insert' && node.kind !== 'leaf') path.push(node.kind === 'list' ? `${node.size}` : `n${number}`);
          else if (op === 'insert' && parent.kind === 'object') continue;
          const edit = { op, path, value: toNode(next), to: `r${number}` };
          const [before, plainBefore] = [document, plain];
          [document, plain] = [document.apply(edit), editValue(plain, edit)];
          expect(toValue(document.root)).toEqual(plain);
          // `bytes()` would join the segments, and the next edit is to meet them.
          const { source } = document.span;
          expect(JSON.parse(source.slice(0, source.length))).toEqual(plain);
          const undone = diffNodes(before.root, document.root).reduceRight(
            (doc, { undo }) => doc.apply(undo),
            document,
          );
          expect(JSON.parse(getDocumentText(undone))).toEqual(plainBefore);
        }
      }),
      { numRuns: 200 },
    );
  });
});

describe('one document on each line', () => {
  const lines = fixture('godot.save').toString();

  test("is a list, and keeps Godot's spelling of infinity", () => {
    expect(at(open(lines), '/2/x').text).toBe('Infinity');
    expect(getDocumentText(type(open(lines), '/2/x', '-Infinity'))).toBe(lines.replace('inf', '-inf'));
  });

  test.each(['\r\n', '\r', '\n\n'])('keeps the line end %j', (end) => {
    const text = lines.replaceAll('\n', end);
    expect(getDocumentText(insert(open(text), '/3', {}))).toBe(`${text}{}${end}`);
  });

  test('takes a new document on one line', () => {
    expect(getDocumentText(insert(open(lines), '/3', at(open(unity), '/bag/0')))).toBe(
      `${lines}{"id": 1,"worn": true}\n`,
    );
  });

  test('keeps two lines, without which it would read back as another shape', () => {
    expect(() => remove(remove(open(lines), '/0'), '/0')).toThrow(/at least two lines/);
  });

  test('stays gzipped', () => {
    const edited = type(openFile(fixture('godot-gzip.save')), '/1/hp', '9');
    expect(edited.format).toBe('gzip › JSON lines');
    expect(gunzipSync(edited.bytes()).toString()).toBe(lines.replace(':8', ':9'));
  });
});

describe('shortcuts', () => {
  test.each([
    ['["\\u52C7者"]', '勇者'],
    ['["\\u0047old"]', 'gold'],
    ['["ÉCOLE"]', 'école'],
    ['["300 \u212a"]', '300 k'],
    ['["a\\/b"]', 'a/b'],
    ['["{\\"n\\":\\"\\\\u52c7\\"}"]', '勇'],
    ['{"a":inf}', 'finity'],
  ])('a search of %s finds %s', (text, needle) => expect(searchNodes(open(text), needle)).toHaveLength(1));

  test('a search finds text at every offset of a large file', () => {
    const document = open(JSON.stringify(Array.from({ length: 30_000 }, (_, index) => `needle ${index}`)));
    expect(searchNodes(document, 'NEEDLE')).toHaveLength(30_000);
  });

  test('a diff skips the items around an edit', () => {
    const document = open(JSON.stringify(Array.from({ length: 50_000 }, (_, id) => ({ id }))));
    expect(document.root.equalEnds(type(document, '/20000/id', '7').root)).toEqual({ head: 20_000, tail: 29_999 });
  });

  test('an edit shares the unchanged bytes, also after more edits than there are segments', () => {
    const original = open(JSON.stringify(Array.from({ length: 3000 }, (_, id) => ({ id }))));
    let document = type(original, '/0/id', '77');
    expect(document.span.value(1).bytes.buffer).toBe(original.bytes().buffer);
    for (let index = 0; index < 3000; index += 10) document = type(document, `/${index}/id`, '-1');
    expect(JSON.parse(getDocumentText(document))).toEqual(
      Array.from({ length: 3000 }, (_, id) => ({ id: id % 10 ? id : -1 })),
    );
  });

  test('items that are called equal at the ends are equal', () => {
    const list = fc.array(fc.constantFrom(1, 11, '1', ',1', '",1,"', [1], [1, 1]), { maxLength: 6 });
    fc.assert(
      fc.property(list, list, (a, b) => {
        const { head, tail } = open(JSON.stringify(a)).root.equalEnds(open(JSON.stringify(b)).root);
        expect(head + tail).toBeLessThanOrEqual(Math.min(a.length, b.length));
        expect([a.slice(0, head), a.slice(a.length - tail)]).toEqual([b.slice(0, head), b.slice(b.length - tail)]);
      }),
      { numRuns: 2000 },
    );
  });

  test('a string that only starts like JSON stays text', () => {
    expect([...listLeaves(open('["{\\"a\\"", "[1] sword", "AAEAAAD"]').root).keys()]).toEqual(['/0', '/1', '/2']);
  });
});
