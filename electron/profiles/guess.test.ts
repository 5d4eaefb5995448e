import { expect, test } from 'vitest';
import { toPointer } from '../../shared/values/pointer.ts';
import { openDocument } from '../formats/index.ts';
import { createPinAddress } from '../games/fields/pin-address.ts';
import { getSlotFacts, listFields } from './fields.ts';
import { rankFallbackMoney } from './money-fallback.ts';

function createObjects(files) {
  return {
    names: Object.keys(files),
    open: (name) => openDocument(name, Buffer.from(JSON.stringify(files[name]))).root,
  };
}

const findMoney = (save) => listFields(createObjects({ save })).find(({ id }) => id === 'money');

test.each([
  ['/funds', { day: 3, funds: 5 }],
  ['/m_PlayerGold', { goldEarned: 9, maxGold: 99, m_PlayerGold: 5 }],
  ['/player/coins', { shop: { coins: 9 }, enemies: [{ coins: 1 }], player: { coins: 5 } }],
  ['/Credits/value', { Credits: { type: 'int', value: 5 } }],
  ['/prefs/5/value', { prefs: [...'abcde', 'Cash'].map((key) => ({ key, value: '5' })) }],
  ['/ints/values/1', { ints: { keys: ['lives', 'money'], values: [3, 5] } }],
  ['/玩家/当前金币', { 玩家: { 当前金币: 5, 金币上限: 9 } }],
  ['/store.money', { 'store.money': 5, 'shop.money': 9 }],
  [
    '/vars/1/1',
    {
      vars: [
        ['hp', 3],
        ['gold', 5],
      ],
    },
  ],
  ['/coins', { high_scores: [{ coins: 9 }], coins: 5 }],
  ['/money', { money: 5, gold: 2, iron: 1 }],
  ['/gold/balance', { gold: { balance: 5 } }],
  ['/v/5/cash', { k: [...'abcde', 'hub'], v: [1, 1, 1, 1, 1, { cash: 5 }] }],
  ['/coins', { slotSummary: { coins: 9 }, coins: 5 }],
  ['/money', { money: 5, picture: btoa('\x89PNG\r\n'.repeat(3000)) }],
  ['/values/1', { values: [3, 5], keys: ['wood', 'cash'] }],
  ['/itemQuantities/1', { itemIds: ['wood', 'cash'], itemTiers: [1, 2], itemQuantities: [3, 5] }],
  ['/bValues/0', { aValues: [3], aKeys: ['wood'], bValues: [5], bKeys: ['cash'] }],
  ['/vars/0/mValue', { vars: [{ mInitialValue: 0, mName: 'currentCoinsCount', mValue: 5 }] }],
  ['/kronor', { kronor: 5 }],
  ['/pieniądze', { pieniądze: 5 }],
])('money is guessed at %s without ambiguity', (pointer, save) => {
  const field = findMoney(save);
  expect(toPointer(field.path.slice(1))).toBe(pointer);
  expect(field).toMatchObject({ value: '5', source: 'guess', isEditable: true, candidates: undefined });
});

test.each([
  [{ gold: 5, coins: 6 }, ['5', '6']],
  [{ players: [{ money: 5 }, { money: 6 }] }, ['5', '6']],
  [{ GP: 6, gold: 5, iron: 0 }, ['5', '6']],
  [{ fish: 5, fishPerClick: 2, xp: 3, xpEarned: 4 }, ['5']],
  [{ player: { name: 'Ann', balance: 5 } }, ['5']],
  [{ manifest: { cash: 5 } }, ['5']],
  [{ gems: 0, souls: 5 }, ['5', '0']],
  [{ actors: [0, 1, 2, 3, 4, 5].map((gold) => ({ isPlayer: gold === 5, gold })) }, ['5', '1', '2', '3', '0']],
  [{ inventory: { gold: 0 } }, ['0']],
  [{ credits: 1 }, ['1']],
  [{ money: 0, gems: 5 }, ['0', '5']],
  [{ money: 70, state: { data: { hero: { stats: { money: 70 } } } } }, ['70', '70']],
  [{ money: 5, state: btoa('\x01\x90'.repeat(3000)) }, ['5']],
  [{ usd: 5 }, ['5']],
  [{ MoneyBANK: 6, Money_0: 5 }, ['6', '5']],
  [{ gold: '1.5M', coins: 5 }, ['5']],
  [{ money: { m: 1.5, e: 30 }, coins: 5 }, ['5', '1.5', '30']],
  [{ diamondCounter: 5 }, ['5']],
  [
    {
      vars: [
        { mInitialValue: 0, mName: 'ore', mValue: 1 },
        { mType: 'coins', mValue: 5 },
      ],
    },
    ['5'],
  ],
  [{ arcade_tokens: 5 }, ['5']],
  [{ goldKeys: 5 }, ['5']],
  [{ totalGil: 6, owendGil: 5 }, ['6', '5']],
  [{ money: -1 }, ['-1']],
  [{ wallet: { clips: 5, feathers: 6 } }, ['5', '6']],
  [{ currencySave: { balances: [{ currencyType: 0, amount: 5 }] } }, ['5']],
  [{ global_currency_feathers__progress: 5 }, ['5']],
  [{ bankedcoins: 5, agility: 6 }, ['5']],
  [{ entities: [{ hp: 1 }, { gold: 5 }] }, ['5']],
  [{ bag: [{ name: 'Gold', count: 5 }] }, ['5']],
  [{ items: [...'abcde', 'gold'].map((name, nr) => ({ name, nr })) }, ['5']],
  [{ items: [...'abcde', 'Item.Currency'].map((itemTag, amount) => ({ itemTag, amount })) }, ['5']],
  [{ bag: [{ itemId: 'cash', quantity: 1 }], onlineBalance: 5 }, ['5', '1']],
  [{ PlayerMoneyArray: [5, 6], PlayerXPArray: [7, 8] }, ['5', '6']],
  [{ moneyList: [5] }, ['5']],
  [{ terraTokens: 5 }, ['5']],
  [{ 'Campaign.Resources_Budget': 5 }, ['5']],
  [{ TotalMRP: 6, CurrentMRP: 5 }, ['5']],
  [{ acorns: 5, allTimeAcorns: 6 }, ['5']],
  [{ player: { matter: { mantissa: 1.5, exponent: 30 }, matterCost: { mantissa: 2, exponent: 9 } } }, ['1.5', '30']],
  [{ money: { sign: 1, layer: 0, mag: 5 } }, ['5', '0']],
  [{ vars: ['hp', 3, 'gold', 5] }, ['5']],
  [{ rows: [[['gold'], [5]]] }, ['5']],
  [{ vars: [['gold', { value: 5 }]] }, ['5']],
  [{ vars: [{ variableName: 'Money', floatVal: 0, intVal: 5 }] }, ['5']],
  [{ vars: [{ Item1: 'Money', Item2: 5 }] }, ['5']],
  [
    {
      RefIds: [
        { rid: 1, data: { m_Value: { rid: 3 }, m_Name: { m_String: 'Cash' } } },
        { rid: 2, data: { m_Value: 6 } },
        { rid: 3, data: { m_Value: 5 } },
      ],
    },
    ['5'],
  ],
  [{ money: { m: 1.5, e: 30 } }, ['1.5', '30']],
  [{ teams: [...'abcdef'].map((name, budget) => ({ name, budget })), myTeam: 'f' }, ['5', '1', '2', '3', '0']],
])('%j needs a choice, and gives no fact', (save, values) => {
  expect(findMoney(save).candidates.map(({ value }) => value)).toEqual(values);
  expect(findMoney(save).isEditable).toBe(false);
  expect(getSlotFacts(createObjects({ save }))).toEqual({});
});

test('statistics, prices and flags are not money', () => {
  expect(findMoney({ moneySpent: 5, goldCost: 2, hasGold: 1, credits: true, gold: 'yes' })).toBeUndefined();
});

test.each([
  { items: [{ itemId: 'GoldMine', nr: 5 }] },
  { shop: { items: [{ itemId: 'gold', nr: 5 }] } },
  { items: [{ itemId: 'gold', price: 5 }] },
  { items: [{ itemId: 'gold', amount: { rid: 5 } }] },
  { moneyHistory: [5, 6], goldCostList: [5], coinsCollected: [0, 1] },
  { currentWave: 5, totalWave: 6, acorns: 5, totalAcorns: 6 },
])('%j has no money', (save) => {
  expect(findMoney(save)).toBeUndefined();
});

test('an amount that another value names is no rival of a certain key', () => {
  const save = { money: 5, bag: [{ itemId: 'money', nr: 6 }], goldList: [7] };
  expect(getSlotFacts(createObjects({ save }))).toEqual({ money: '5' });
});

test.each([
  ['save.xml', '<save><stock resource-type="Coins" amount="5"/><ore resource-type="Iron" amount="6"/></save>'],
  ['save.xml', '<save><stock><resource-type value="Coins"/><amount value="5"/></stock></save>'],
  ['save.xml', `<save>${'<ore><id value="1"/></ore>'.repeat(600)}<stock type-name="Coins" amount="5"/></save>`],
  ['save.xml', '<save><item><key><string>gold</string></key><value><int>5</int></value></item><day>1</day></save>'],
  ['save.txt', '(savegame\n  (hero\n    (lives 3)\n    (coins 5))\n  (coins-spent 6)\n)\n'],
])('%s (case %#) offers its amount as a choice', (name, text) => {
  const objects = { names: [name], open: () => openDocument(name, Buffer.from(text)).root };
  expect(listFields(objects)[0]).toMatchObject({ id: 'money', isEditable: false, candidates: [{ value: '5' }] });
});

test('a pin on a money record follows the member that names its kind', () => {
  const createSave = (ids) => createObjects({ save: { bag: ids.map((itemId) => ({ itemId, nr: itemId.length })) } });
  const money = createPinAddress(createSave(['ore', 'coins']), ['save', 'bag', '1', 'nr']);
  expect(listFields(createSave(['coins', 'ore']), { pins: { money } })[0]).toMatchObject({ source: 'pin', value: '5' });
});

test('a choice whose path has no name carries that of its record', () => {
  expect(findMoney({ bag: [{ itemId: 'coins', nr: 5 }] }).candidates).toMatchObject([{ name: 'coins' }]);
});

test('a pin in a property list follows the key before its value', () => {
  function createPlist(values) {
    const members = Object.entries(values).map(([key, value]) => `<key>${key}</key><integer>${value}</integer>`);
    return {
      names: ['a'],
      open: () => openDocument('a', Buffer.from(`<plist><dict>${members.join('')}</dict></plist>`)).root,
    };
  }
  const [field] = listFields(createPlist({ day: 1, gold: 5 }));
  const money = createPinAddress(createPlist({ day: 1, gold: 5 }), field.path);
  const [pinned] = listFields(createPlist({ age: 2, day: 1, gold: 6 }), { pins: { money } });
  expect([field.value, pinned.source, pinned.value]).toEqual(['5', 'pin', '6']);
});

test('the fallback lists a statistic of money', () => {
  expect(rankFallbackMoney(createObjects({ save: { coinsEarned: 50, xpEarned: 60 } }))).toMatchObject([
    { value: '50' },
  ]);
});

test('the fallback ranks a unique key above one that many branches have', () => {
  const items = Object.fromEntries([...'abcdefghij'].map((suffix) => [`item_${suffix}`, { pointer: 9000 }]));
  const [best] = rankFallbackMoney(createObjects({ save: { ...items, avatar: { granite: 50 } } }));
  expect(best.path).toEqual(['save', 'avatar', 'granite']);
});

test.each([
  { items: [...'abcdef'].map((id) => ({ id, count: id === 'f' ? 500 : 30 })) },
  { a: { b: { c: { d: { e: { f: { inventory: { moss: 30, glimmer: 500 } } } } } } } },
  { state: { history: [1, 2, 3, 4, 5, 6, 500].map((money) => ({ variables: { money } })) } },
  { total_clicks: 9000, glimmer: 500 },
  { saveTimeStamp: { part: 900 }, credits: 'Music by Ann Lee:4707|Art by Bo Day:4706', glimmer: 500 },
])('the fallback of %j starts with the likeliest amount', (save) => {
  expect(rankFallbackMoney(createObjects({ save }))[0].value).toBe('500');
});

test('the numbers in a file of currencies are choices', () => {
  const [field] = listFields(createObjects({ 'currencies.sav': { glimmer: 5 } }));
  expect(field.candidates).toMatchObject([{ value: '5' }]);
});

test.each(['save.json.bak', 'save-bak.json', 'backup_save.json'])(
  "the game's own backup %s is not searched",
  (name) => {
    const objects = createObjects({ [name]: { gold: 1 }, 'save.json': { gold: 2 } });
    expect(getSlotFacts(objects)).toEqual({ money: '2' });
  },
);

test.each([
  [{ playTime: 90.5 }, 90],
  [{ playTime: '01:00:05' }, 3605],
  [{ totalPlayTimeMs: 2000 }, 2],
  [{ playTime: 5400 }, undefined],
])('the play time of %j is %s seconds', (save, expected) => {
  expect(getSlotFacts(createObjects({ save })).playTime).toBe(expected);
});

test('level and location are guessed', () => {
  const save = { player: { level: 7, skillLevel: 2 }, currentScene: 'Harbour', map: 3 };
  expect(getSlotFacts(createObjects({ save }))).toEqual({ level: '7', location: 'Harbour' });
});

test('an amount beyond the range of a double is the money', () => {
  expect(findMoney({ gold: '1.7e8022', platinum: '4e36' })).toMatchObject({ value: '1.7e8022', candidates: undefined });
});
