import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compileMessageOrThrow } from '@lingui/message-utils/compileMessage';
import { parseSync } from 'vite';
import { describe, expect, test } from 'vitest';
import { checkCatalog } from '../scripts/messages/check.ts';
import { extractMessages, listSourceFiles, projectDirectory } from '../scripts/messages/extract.ts';
import { updatePo } from '../scripts/messages/po.ts';
import { toPseudoPattern } from '../scripts/messages/pseudo.ts';
import { compileMessage } from '../shared/messages/compiled/library-compiler.ts';
import { formatPattern } from '../shared/messages/icu.ts';

const WORD = /(?<![&a-z])[a-z]{3,}/;
const VISIBLE_PROPERTIES = new Set(['label', 'title', 'text', 'hint', 'placeholder', 'aria-label', 'alt']);

function* walkNodes(node) {
  if (node?.type) yield node;
  if (typeof node === 'object' && node) for (const child of Object.values(node)) yield* walkNodes(child);
}

/** The fixed parts of a string, or undefined for other expressions. */
function getLiteralText(node) {
  if (node?.type === 'JSXExpressionContainer') return getLiteralText(node.expression);
  if (node?.type === 'TemplateLiteral') return node.quasis.map(({ value }) => value.raw).join(' ');
  return typeof node?.value === 'string' ? node.value : undefined;
}

/** Visible text that bypasses the catalogs. */
function findInlineText(file, source) {
  const found = [];
  const checkNode = (node) => WORD.test(getLiteralText(node) ?? '') && found.push(getLiteralText(node).trim());
  for (const node of walkNodes(parseSync(file, source).program)) {
    if (node.type === 'Property' && node.key.name === 'en' && !file.startsWith('shared/messages'))
      checkNode(node.value);
    else if (!file.startsWith('renderer')) continue;
    else if (node.type === 'JSXText') checkNode(node);
    else if (node.type === 'JSXAttribute' && VISIBLE_PROPERTIES.has(node.name.name)) checkNode(node.value);
    else if (node.type === 'Property' && VISIBLE_PROPERTIES.has(node.key.name)) checkNode(node.value);
  }
  return found;
}

test('the inline text check reports each way of bypassing the catalogs', () => {
  const source = `
    const fine = <b title={t('Save')}>{t('{count} slots', { count })}</b>;
    const not = <b title="Hover here">Bare text</b>;
    toast({ text: 'Toast text' });
    const problem = { en: 'Inline pair', zh: '内联' };`;
  const expected = ['Bare text', 'Hover here', 'Inline pair', 'Toast text'];
  expect(findInlineText('renderer/sample.tsx', source).sort()).toEqual(expected);
});

test('no visible text in the source bypasses the catalogs', () => {
  const files = listSourceFiles();
  expect(files.length).toBeGreaterThan(100);
  const found = files.flatMap((file) =>
    findInlineText(file, readFileSync(join(projectDirectory, file), 'utf8')).map((text) => `${file}: ${text}`),
  );
  expect(found).toEqual([]);
});

describe('the catalog check', () => {
  const greeting = extractMessages('sample.ts', "msg('Hello {name}', { name })");
  async function createPo(translation) {
    const source = await updatePo('', greeting, 'zh');
    return updatePo(source.replace(/msgstr ""\n$/, `msgstr "${translation}"\n`), greeting, 'zh');
  }

  test('accepts a complete catalog', async () => {
    expect(await checkCatalog(await createPo('你好，{name}'), greeting, 'zh')).toEqual([]);
  });

  test.each([
    ['', 'is missing'],
    ['你好，{nam}', 'has no value for {nam}'],
    ['你好，{name', 'is invalid ICU MessageFormat'],
  ])('rejects the translation "%s"', async (translation, expected) => {
    expect(await checkCatalog(await createPo(translation), greeting, 'zh')).toEqual([
      expect.stringContaining(expected),
    ]);
  });

  test('rejects a catalog with a message that the source no longer has', async () => {
    expect(await checkCatalog(await createPo('你好，{name}'), [], 'zh')).toEqual([expect.stringContaining('stale')]);
  });

  test('rejects a message that cannot be extracted, by file and line', () => {
    expect(() => extractMessages('sample.ts', '\nt(`Hello ${name}`)')).toThrow('sample.ts:2');
  });
});

test('the pseudo-locale marks and pads a message, and leaves its values and plurals working', () => {
  const pattern = toPseudoPattern("It's {count, plural, =0 {no slot} one {# slot} other {# slots}} of {name} '{}'");
  const text = formatPattern(pattern, { count: 2, name: 'Hero' }, 'en');
  expect(text).toMatch(/^⟦\S+'\S 2 \S+ \S+ Hero \{\}·+⟧$/u);
  expect(text).not.toContain('slots');
});

test("the library's precompiled patterns equal Lingui's", () => {
  const files = ['shared/saves/errors.ts', 'shared/saves/library/class-list.ts', 'shared/tables/source/check.ts'];
  const patterns = [...files.flatMap((file) => extractMessages(file)).map(({ id }) => id), '{item0}{separator}{item1}'];
  expect(patterns.filter((pattern) => /, (plural|select),|'\{'/.test(pattern)).length).toBeGreaterThan(2);
  expect(patterns.map(compileMessage)).toEqual(patterns.map((pattern) => compileMessageOrThrow(pattern)));
});
