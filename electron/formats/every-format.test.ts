import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { diffNodes } from '../../shared/values/diff.ts';
import { areEqual } from '../../shared/values/equal.ts';
import { searchNodes } from '../../shared/values/search.ts';
import { openDocument } from './index.ts';
import { REFERENCE } from './scalars.ts';
import { at, insert, listLeaves, remove, type, createInputText } from './testing/editing.ts';
import { fixtureSaves, sampleSaves } from './testing/saves.ts';

const texts = (leaves) => Object.fromEntries([...leaves].map(([pointer, { text }]) => [pointer, text]));

function checkSave({ name, bytes, options }) {
  const open = (content) => openDocument(name, content, options);
  const runs = (ofSmall, ofLarge) => (bytes.length > 100_000 ? 1 : bytes.length > 4000 ? ofLarge : ofSmall);

  test(`${name} opens, and gives its bytes back`, () => {
    const document = open(bytes);
    expect(document.unreadable).toBeUndefined();
    expect(listLeaves(document.root).size).toBeGreaterThan(0);
    expect(bytes.equals(document.bytes())).toBe(true);
  });

  test(`in ${name}, random edits change the edited values and no other`, () => {
    const original = open(bytes);
    const leaves = listLeaves(original.root);
    // A .NET char that is half of a character cannot change alone.
    const editable = [...leaves].filter(
      ([, { type, text }]) =>
        type.input !== 'none' && type !== REFERENCE && (type.length ?? text.length) === text.length,
    );
    // INI has no way to write a quote inside quotes.
    const fitted = (text) => (original.chain.includes('ini') ? text.replaceAll('"', "'") : text);
    const edit = fc.nat(editable.length - 1).chain((index) => {
      const [pointer, leaf] = editable[index];
      // An Unreal enum's value always has its type's prefix.
      const prefix = original.chain.includes('gvas') ? (/^.*::/.exec(leaf.text)?.[0] ?? '') : '';
      return fc.tuple(
        fc.constant(pointer),
        createInputText(leaf).map((text) => prefix + fitted(text)),
      );
    });
    fc.assert(
      fc.property(fc.uniqueArray(edit, { selector: ([pointer]) => pointer, minLength: 1, maxLength: 4 }), (edits) => {
        const edited = edits.reduce((document, [pointer, text]) => type(document, pointer, text), original);
        const reopened = open(edited.bytes());
        const expected = texts(leaves);
        for (const [pointer, text] of edits) {
          const leaf = at(reopened, pointer);
          expect(leaf.type.name).toBe(leaves.get(pointer).type.name);
          if (leaf.type.input === 'number') expect(Number(leaf.text)).toBe(Number(text));
          else if (leaf.type.input === 'date') expect(leaf.text).toContain(text.slice(0, 7));
          else expect(leaf.text).toBe(text);
          expected[pointer] = leaf.text;
        }
        expect(reopened.format).toBe(original.format);
        expect(texts(listLeaves(reopened.root))).toEqual(expected);
        expect(areEqual(edited.root, reopened.root)).toBe(true);

        const undone = diffNodes(original.root, reopened.root).reduceRight(
          (doc, { undo }) => doc.apply(undo),
          reopened,
        );
        expect(texts(listLeaves(undone.root))).toEqual(texts(leaves));
      }),
      { numRuns: runs(10, 3) },
    );
  });

  test(`in ${name}, every value that a list offers can be added to it`, () => {
    const document = open(bytes);
    const parents = new Set([...listLeaves(document.root).keys()].map((pointer) => pointer.replace(/\/[^/]*$/, '')));
    for (const pointer of [...parents].slice(0, runs(30, 3))) {
      const parent = at(document, pointer);
      if (parent.kind !== 'list' || !parent.flexible) continue;
      for (const blank of parent.blanks()) {
        const reopened = open(insert(document, `${pointer}/${parent.size}`, blank).bytes());
        expect(at(reopened, pointer).size).toBe(parent.size + 1);
      }
    }
    expect(parents.size).toBeGreaterThan(0);
  });

  test(`in ${name}, a search finds with its shortcut what it finds without`, () => {
    const document = open(bytes);
    const words = [...listLeaves(document.root)].flatMap(([pointer, { text }]) => [pointer.split('/').at(-1), text]);
    const found = (searched, text) => searchNodes(searched, text).map(({ path }) => path.join('/'));
    fc.assert(
      fc.property(fc.nat(words.length - 1), fc.nat(3), (index, from) => {
        const text = words[index].slice(from, from + 8).toUpperCase();
        expect(found(document, text)).toEqual(found({ root: document.root }, text));
      }),
      { numRuns: runs(25, 4) },
    );
  });
}

describe("the project's saves", () => fixtureSaves.forEach(checkSave));

describe("real games' saves", { tags: 'real-saves' }, () => {
  test('are there for every format', () => {
    const formats = sampleSaves.map(({ name, bytes, options }) => openDocument(name, bytes, options).chain.at(-1));
    expect(formats).toEqual(
      expect.arrayContaining(['json', 'easy-save', 'rpg-maker-mv', 'rpg-maker-mz', 'nrbf', 'lines']),
    );
  });
  sampleSaves.forEach(checkSave);
});

function unlessRefused(edit) {
  try {
    return edit();
  } catch (error) {
    expect(error.name).toBe('SlotkeeperError');
    return undefined;
  }
}

test.each(fixtureSaves)(
  'in $name, a member that is removed leaves the rest, and can be put back',
  ({ name, bytes, options }) => {
    const original = openDocument(name, bytes, options);
    const pointers = [...listLeaves(original.root).keys()].flatMap((pointer) => [
      pointer,
      pointer.replace(/\/[^/]*$/, ''),
    ]);
    for (const pointer of [...new Set(pointers)].filter(Boolean).slice(0, 60)) {
      if (at(original, pointer.replace(/\/[^/]*$/, '')).holdsIds) continue;
      const edited = unlessRefused(() => remove(original, pointer));
      if (!edited) continue;
      const removed = openDocument(name, edited.bytes(), options);
      const changes = diffNodes(original.root, removed.root);
      const undone = changes.reduceRight((document, change) => document.apply(change.undo), removed);
      expect([pointer, removed.chain, changes.length > 0]).toEqual([pointer, original.chain, true]);
      expect([pointer, diffNodes(original.root, undone.root).map(({ path }) => path)]).toEqual([pointer, []]);
    }
  },
);
