import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SlotkeeperError } from '../errors.ts';
import { formatText, withFormattedText } from './format.ts';
import { matchLanguage } from './languages.ts';
import { loadCatalog } from './load.ts';
import { joinTexts, listTexts, msg, prefixText, verbatim } from './text.ts';

test('a message that has crossed a thread formats in each language, with its nested messages', () => {
  const text = structuredClone(prefixText('slot.sav', msg('Cancelled.')));
  expect([formatText(text), formatText(text, 'zh')]).toEqual(['slot.sav: Cancelled.', 'slot.sav：已取消。']);
});

test('plurals and lists follow the language', () => {
  const formatSlots = (slotCount) =>
    formatText(msg('{slotCount, plural, one {# slot} other {# slots}}', { slotCount }));
  expect([1, 2, 1200].map(formatSlots)).toEqual(['1 slot', '2 slots', '1,200 slots']);
  const list = listTexts(['a', 'b', 'c']);
  expect([formatText(list), formatText(list, 'zh')]).toEqual(['a, b, c', 'a、b、c']);
});

test('a context selects another translation of the same English text', () => {
  const texts = [msg('Key'), msg('Key', { context: 'cipher' })];
  expect(texts.map((text) => formatText(text, 'zh'))).toEqual(['键', '密钥']);
});

test("a user's text stays text, whatever syntax it contains", () => {
  const fragment = fc.constantFrom('\\u0041', '\\xde', '\\', '{name}', "'", '#', '$&', ' ', '\n', 'C:');
  fc.assert(
    fc.property(fc.array(fragment), (fragments) => {
      const value = fragments.join('');
      expect(formatText(joinTexts([verbatim(value), value], '|'), 'zh')).toBe(`${value}|${value}`);
    }),
  );
});

test('a stored pair from an earlier release formats in each language', () => {
  const text = prefixText('a', { en: 'Cut.', zh: '不完整。' });
  expect([formatText(text), formatText(text, 'zh')]).toEqual(['a: Cut.', 'a：不完整。']);
});

test('a stored message that no catalog has any more uses its stored text', () => {
  const stored = { ...withFormattedText(msg('Removed {since}', { since: 1 })), zh: '已移除' };
  expect([formatText(stored), formatText(stored, 'zh')]).toEqual(['Removed 1', '已移除']);
});

test("an error's text has en and zh as plain data", () => {
  const { text } = new SlotkeeperError('cancelled', msg('Cancelled.'));
  expect(JSON.parse(JSON.stringify(text))).toMatchObject({ en: 'Cancelled.', zh: '已取消。' });
});

test('the first supported language is chosen', () => {
  const tagLists = [['de-DE', 'zh-Hant-TW', 'en'], ['zhx'], ['', 'en-XA'], ['es-419'], ['ru_RU']];
  expect(tagLists.map(matchLanguage)).toEqual(['zh', 'en', 'en-XA', 'es', 'ru']);
});

test('a catalog applies once it is loaded, with the plural rules of its language', async () => {
  const formatCount = (count) =>
    formatText(msg('{slotCount, plural, one {# slot} other {# slots}}', { slotCount: count }), 'ru');
  expect(formatCount(2)).toBe('2 slots');
  await loadCatalog('ru');
  expect([21, 3, 11].map(formatCount)).toEqual(['21 слот', '3 слота', '11 слотов']);
});
