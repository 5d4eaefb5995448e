import { expect, test } from 'vitest';
import { MAX_HITS } from '../../shared/ipc/editor.ts';
import { formatText } from '../../shared/messages/format.ts';
import { loadCatalog } from '../../shared/messages/load.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { findLabels } from '../games/names/search.ts';
import { openSlot } from './testing/service.ts';

async function openSearch(objects) {
  const editor = await openSlot(objects);
  const findPointers = async (text, language) =>
    (await editor.on('search', { text, language })).map(({ path }) => toPointer(path));
  return { ...editor, findPointers };
}

test('the outermost exact key comes first, also after more substring hits than the limit', async () => {
  const cards = Array.from({ length: MAX_HITS + 1 }, () => ({ p_score_bonus: 0, score: 1 }));
  const { findPointers } = await openSearch({ run: { cards, state: { m_Score: 7 } } });
  expect((await findPointers('score')).slice(0, 2)).toEqual(['/run/state/m_Score', '/run/cards/0/score']);
});

test('synonyms in both languages match whole words of keys', async () => {
  const { findPointers } = await openSearch({ hero: { totalCoins: 1, geometry: 2, note: 'no money', geo: 3 } });
  expect(await findPointers('money')).toEqual(['/hero/geo', '/hero/note', '/hero/totalCoins']);
  expect(await findPointers('金币')).toEqual(['/hero/geo', '/hero/totalCoins']);
});

async function translateToPseudo(id) {
  await loadCatalog('en-XA');
  return formatText({ id }, 'en-XA');
}

test("a label in the window's language finds its field and its synonyms, and English and Chinese still match", async () => {
  const { findPointers, on } = await openSearch({ hero: { budget: 1, shop: { coins: 2 }, lvl: 3, xp: 4 } });
  const money = await translateToPseudo('Money');
  expect(await findPointers(money)).toEqual([]);
  for (const text of [money, 'money', formatText({ id: 'Money' }, 'zh')]) {
    expect(await findPointers(text, 'en-XA')).toEqual(['/hero/budget', '/hero/shop/coins']);
  }
  expect(await findPointers(await translateToPseudo('Level'), 'en-XA')).toEqual(['/hero/lvl']);
  expect(await findPointers(await translateToPseudo('Experience'), 'en-XA')).toEqual(['/hero/xp']);
  await on('pinField', { path: ['hero', 'xp'], name: 'Очки' });
  expect(await findPointers('очки')).toEqual(['/hero/xp']);
});

test("an engine's label matches by its translation, and by that of an English synonym", async () => {
  const labels = [{ pattern: ['gold'], text: { id: 'Gold' }, synonyms: ['money'] }];
  for (const id of ['Gold', 'Money']) {
    const text = await translateToPseudo(id);
    expect(findLabels({ labels }, text, 'en-XA')).toEqual(labels);
    expect(findLabels({ labels }, text, 'en')).toEqual([]);
  }
});

test('a number with separators matches, and an equal value comes first', async () => {
  const { findPointers } = await openSearch({ hero: { seed: 1194630, score: 19463, note: 'won 19,463' } });
  expect(await findPointers('19,463')).toEqual(['/hero/score', '/hero/note', '/hero/seed']);
});

test('the other slots that match are listed with their hit counts', async () => {
  const { on, saves } = await openSlot({ hero: { gold: 1 } });
  for (const hero of [{ mana: 1 }, { funds: 2, cash: 3 }]) await saves.saveObjects(await saves.createSlot(), { hero });
  expect(await on('searchOtherSlots', { text: 'money' })).toMatchObject([{ slot: '2', hitCount: 2 }]);
});
