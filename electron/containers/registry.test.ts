import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { selectKeyTree } from '../formats/registry/model.ts';
import { readRegKeys } from '../formats/registry/reg-file.ts';
import { createRegistryEntry, registry } from './registry.ts';
import { createUserHive, GAME_KEY } from './testing/hives.ts';
import { assertExportable, listRegistryChanges } from './windows-registry.ts';
import { WineHive } from './wine-hive.ts';

const parseHive = (content) => new WineHive(Buffer.from(content), 'HKEY_CURRENT_USER');
const createValue = (name, number) => ({ name, type: 3, data: Buffer.from([number]) });

function writeHive(text) {
  const root = join(createTempDirectory(), 'user.reg');
  writeFileSync(root, text);
  return root;
}

test("reads each type of Wine's values as its bytes", () => {
  const [key, subkey] = parseHive(createUserHive()).readKeys(GAME_KEY.toUpperCase());
  const values = Object.fromEntries(
    key.values.map(({ name, type, data }) => [name, `${type} ${data.toString('hex')}`]),
  );
  expect(values).toMatchObject({
    big: '11 ffffffffffffffff',
    lines: '7 61000000620000000000',
    none: '0 ',
    nul: '1 6100000062000000',
    odd: '1 610062',
    'quote "存档"': `1 ${Buffer.from('line\nbreak été \ud83d\0', 'utf16le').toString('hex')}`,
  });
  expect(key.modified).toBe(1_700_000_000_000);
  expect([subkey.path, subkey.values[0].data.length]).toEqual([`${GAME_KEY}\\Slots\\[1]`, 27]);
});

test('any value survives a .reg file and a hive', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aF1"\\[]@=; \n\0é灯'), maxLength: 8 });
  const data = fc.oneof(
    fc.uint8Array({ maxLength: 60 }).map(Buffer.from),
    text.map((content) => Buffer.from(`${content}\0`, 'utf16le')),
  );
  const value = fc.record({ name: text, type: fc.constantFrom(0, 1, 2, 3, 4, 5, 7, 11, 0xffff0007), data });
  const subkeyName = fc.string({ unit: fc.constantFrom(...'aF1"[]; 灯'), minLength: 1, maxLength: 4 });
  const path = fc.array(subkeyName, { maxLength: 2 }).map((names) => [GAME_KEY, ...names].join('\\'));
  const keyLists = fc.array(fc.record({ path, values: fc.array(value, { maxLength: 5 }) }), {
    minLength: 1,
    maxLength: 4,
  });
  fc.assert(
    fc.property(keyLists, (keys) => {
      const expected = selectKeyTree(GAME_KEY, keys);
      expect(readRegKeys(createRegistryEntry(GAME_KEY, keys).bytes)).toEqual(expected);
      const written = parseHive(createUserHive()).replaceKeys(GAME_KEY, expected, 0);
      expect(selectKeyTree(GAME_KEY, parseHive(written).readKeys(GAME_KEY))).toEqual(expected);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a write leaves the bytes of other keys and of unchanged subkeys', async () => {
  const [entry] = await registry.readEntries(writeHive(createUserHive()), GAME_KEY);
  const root = writeHive(createUserHive().replace('"default"', '"later"'));
  await registry.writeEntries(root, GAME_KEY, [entry]);
  expect(readFileSync(root, 'utf8')).toContain('"lines"=str(7):"a\\0b\\0"\n');
  const removeRootKey = (text) => text.replace(/\[Software\\\\Gull\\\\Lantern\][^]*?\n\n/, '');
  expect(removeRootKey(readFileSync(root, 'utf8'))).toBe(removeRootKey(createUserHive()));
  expect(await registry.readEntries(root, GAME_KEY)).toEqual([entry]);
  await registry.writeEntries(root, GAME_KEY, []);
  expect(readFileSync(root, 'utf8')).toBe(createUserHive(''));
});

test.each([
  ['[HKEY_CURRENT_USER\\Software\\Gull\\Lantern 2]', "outside this game's key"],
  [`[-${GAME_KEY}]`, 'deletes'],
])('refuses a file with %s', async (line, expected) => {
  const root = writeHive(createUserHive());
  const entry = { name: 'Lantern.reg', bytes: Buffer.from(`REGEDIT4\n${line}\n`) };
  await expect(registry.writeEntries(root, GAME_KEY, [entry])).rejects.toThrow(expected);
  expect(readFileSync(root, 'utf8')).toBe(createUserHive());
});

test.each(['', createUserHive().slice(0, 300)])('a truncated hive is an error, not an empty key', async (text) => {
  await expect(registry.readEntries(writeHive(text), GAME_KEY)).rejects.toMatchObject({ code: 'damaged' });
});

test.each([
  ['Windows', undefined, ['nul', 'odd']],
  ['Wine', 'C:', ['gold_h2087635173', 'nul', 'odd', 'speed_h195170146']],
])("refuses the values that %s's reg export may truncate", (_, configDirectory, expected) => {
  vi.stubEnv('WINECONFIGDIR', configDirectory);
  onTestFinished(() => void vi.unstubAllEnvs());
  const [{ path, values }] = parseHive(createUserHive()).readKeys(GAME_KEY);
  for (const value of values) {
    const check = () => assertExportable([{ path, values: [value] }]);
    if (expected.includes(value.name)) expect(check).toThrow(`${GAME_KEY}\\${value.name}`);
    else expect(check).not.toThrow();
  }
});

test('on Windows, only what differs is imported', () => {
  const oldKeys = [
    { path: 'H\\A', values: [createValue('gone', 1), createValue('same', 1), createValue('x', 1)] },
    { path: 'H\\A\\Old', values: [] },
    { path: 'H\\A\\Old\\Inner', values: [] },
    { path: 'H\\A\\Same', values: [createValue('x', 1)] },
  ];
  const newKeys = [
    { path: 'H\\A', values: [createValue('same', 1), createValue('x', 2)] },
    { path: 'H\\A\\New', values: [] },
    oldKeys[3],
  ];
  expect(listRegistryChanges(oldKeys, newKeys)).toEqual([
    { path: 'H\\A\\Old', isDeletion: true, values: [] },
    { path: 'H\\A', values: [{ name: 'gone' }, { name: 'x', content: { type: 3, data: Buffer.from([2]) } }] },
    { path: 'H\\A\\New', values: [] },
  ]);
});
