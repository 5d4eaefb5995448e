// The values in fixtures/format-1.json and fixtures/format-2.json, which releases 014573e and 1f154a5 encoded.
const CLASS = Symbol.for('slotkeeper.class');

const createProtoRecord = (id) => JSON.parse(`{"first":${id},"__proto__":{"id":${id}},"__proto_":0,"last":true}`);
const nest = (depth, wrap) => Array.from({ length: depth }).reduce(wrap, 'end');

export const FORMAT_1_VALUES = {
  'a __proto__ key': [0, 1, 2, 3, 4].map(createProtoRecord),
  'keys that cbor-x reads': [{ __keys__: 1, constructor: 2, hasOwnProperty: 3 }, new Map([['__proto__', 1]])],
  'a leading U+FEFF': ['\uFEFF', '\uFEFF'.padEnd(70, 'x'), { ['\uFEFF'.padEnd(70, 'k')]: 1 }],
  'short text with a lone surrogate': ['é한\ud83d', { '\ude00': 1 }],
  'numbers and bytes': [-(2 ** 32), 0.1, NaN, -(2n ** 64n), 2n ** 80n, new Date(-1), Float32Array.of(0.5)],
  'bytes that resemble tags': [Uint8Array.of(0xd8, 0x1c, 0xed, 0xa0, 0x80), Buffer.from('__proto__')],
  'deep nesting': nest(450, (inner) => [inner]),
};

function createCycles() {
  const [map, set, list, record] = [new Map(), new Set(), [], createProtoRecord(1)];
  const hero = { [CLASS]: 'Hero', map, set, list, record, born: new Date(5) };
  map.set(map, hero).set('born', hero.born);
  set.add(set).add(hero);
  list.push(list, hero);
  record.last = record;
  return hero;
}

function createRing() {
  const cells = Array.from({ length: 300 }, (_, id) => ({ [CLASS]: 'Cell', id }));
  for (const cell of cells) cell.next = cells[(cell.id + 1) % cells.length];
  return cells[0];
}

export const FORMAT_2_VALUES = {
  ...FORMAT_1_VALUES,
  'long text with lone surrogates': '\ude00\ufffd한😀'.repeat(40),
  'cycles through each container': createCycles(),
  'a ring of deferred instances': createRing(),
  'more shapes than record ids': Array.from({ length: 270 }, (_, id) => ({ [`k${id % 260}`]: id })),
};
