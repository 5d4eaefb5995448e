import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { computeDigest } from '../store/index.ts';
import { listFiles, large } from '../store/testing/files.ts';

const password = 'café 口令';
const objects = { secretName: 'secretValue', world: large('secretWorld') };

async function storeWith(options) {
  const root = createTempDirectory();
  const saves = await openSaves(root, options);
  await saves.saveObjects(await saves.createSlot({ name: 'secretSlot' }), objects);
  return { root, saves };
}

test('no file of the store or of an export shows a name or a value', async () => {
  const { root, saves } = await storeWith({ password });
  await saves.saveSetting('secretSetting', 1);
  await saves.pin(0, 1, 'secretLabel');
  await saves.exportTo(join(root, 'export'));
  expect(listFiles(root).filter((file) => /secret|c2VjcmV0|"name"/.test(readFileSync(file, 'latin1')))).toEqual([]);
  expect(await (await openSaves(root, { password: password.normalize('NFD') })).loadObjects(0)).toEqual(objects);
});

test('a wrong or missing password is told apart from damage, also without the marker and for an export', async () => {
  const { root, saves } = await storeWith({ password });
  const [file, plain] = [join(createTempDirectory(), 'export'), await openSaves(createTempDirectory())];
  await saves.exportTo(file);
  await expect(openSaves(root, { password: 'guess' })).rejects.toMatchObject({ code: 'wrong-password' });
  rmSync(join(root, 'store.json'));
  await expect(openSaves(root)).rejects.toMatchObject({ code: 'password-required' });
  await expect(plain.importFrom(file)).rejects.toMatchObject({ code: 'password-required' });
  await expect(plain.importFrom(file, { password: 'guess' })).rejects.toMatchObject({ code: 'wrong-password' });
  expect(await plain.loadObjects((await plain.importFrom(file, { password }))[0])).toEqual(objects);
});

test('an altered manifest is refused although its checksum was made to fit', async () => {
  const { root, saves } = await storeWith({ password });
  const file = listFiles(join(root, 'saveData/0/v/2'))[0];
  const frame = readFileSync(file).subarray(0, readFileSync(file).length / 2);
  frame[90] ^= 1;
  frame.write(computeDigest(frame.subarray(4, -32)), frame.length - 32, 'hex');
  writeFileSync(file, Buffer.concat([frame, frame]));
  await expect(saves.loadObjects(0)).rejects.toMatchObject({ code: 'damaged' });
});

test('a slot copied in loads only if it was written with the same password', async () => {
  const [{ root, saves }, same, plain] = await Promise.all([{ password }, { password }, {}].map(storeWith));
  cpSync(join(same.root, 'saveData/0'), join(root, 'saveData/1'), { recursive: true });
  cpSync(join(plain.root, 'saveData/0'), join(root, 'saveData/2'), { recursive: true });
  expect(await saves.loadObjects(1)).toEqual(objects);
  await expect(saves.loadObjects(2)).rejects.toThrow('is not encrypted');
  await expect(openSaves(plain.root, { password })).rejects.toMatchObject({ code: 'not-encrypted' });
});
