import { expect, test } from 'vitest';
import { loadCsv } from './load.ts';

function getQuestions(csv, settings) {
  try {
    loadCsv(csv, settings);
  } catch (error) {
    return error.questions;
  }
  return [];
}

test('a type row with enum names is no item', () => {
  const csv = 'id,kind,rarity\nstring,ItemKind,Rarity\nsword,Weapon,Rare\nherb,Food,Common';
  expect(loadCsv(csv)).toEqual([
    { id: 'sword', kind: 'Weapon', rarity: 'Rare' },
    { id: 'herb', kind: 'Food', rarity: 'Common' },
  ]);
});

test('a first row that could be enum names or an item called string is asked about, and each answer works', () => {
  const csv = 'id,kind,rarity\nstring,Material,Common\nsword,Weapon,Rare';
  const [{ row, answers }] = getQuestions(csv);
  expect(row).toBe(2);
  expect(answers.map(({ settings }) => loadCsv(csv, settings).map(({ id }) => id))).toEqual([
    ['string', 'sword'],
    ['sword'],
  ]);
});

test('one word among three numbers is asked about', () => {
  const questions = getQuestions('id,price\n1,10\n2,free\n3,30\n4,40');
  expect(questions).toMatchObject([{ row: 3, column: 2, text: { en: expect.stringContaining('"free"') } }]);
});

test.each([[{}], [{ key: 'id' }]])('a float key is asked about, and each answer works, with %j', (settings) => {
  const csv = 'id,name\n1.5,Cave\n2.5,Tower';
  const [{ answers }] = getQuestions(csv, settings);
  expect(answers.map((answer) => loadCsv(csv, { ...settings, ...answer.settings })[0].id)).toEqual(['1.5', 1.5]);
});

test("a cell's position in Chinese is separated by commas, not as a list", () => {
  const text = { zh: expect.stringContaining('第 1 行，C 列：') };
  expect(() => loadCsv('id,n,n\n1,2,3')).toThrow(expect.objectContaining({ text: expect.objectContaining(text) }));
});
