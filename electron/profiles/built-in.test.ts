import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { samples } from '../../testing/samples.ts';
import { openDocument } from '../formats/index.ts';
import { BUILT_IN_PROFILES } from './built-in.generated.ts';
import { listWrapperSteps } from './chains.ts';
import { withProfileChecksums } from './checksum-document.ts';
import { expandChecksums, isChecksumValid } from './checksums.ts';
import { createFieldEdits } from './field-edits.ts';
import { getSlotFacts, listFields } from './fields.ts';

function openSample(path) {
  const name = basename(path);
  const document = withProfileChecksums(
    name,
    openDocument(name, readFileSync(join(samples, '..', path))),
    BUILT_IN_PROFILES,
  );
  return { name, document, objects: { names: [name], open: () => document.root } };
}

const findProfile = (id) => BUILT_IN_PROFILES.find((profile) => profile.id === id);

test.each([
  ['stardew-valley', 'games/xml/stardew-valley/Saves/Chantal_185387457/Chantal_185387457', {}],
  ['celeste', 'games/xml/celeste/0.celeste', { name: 'Madeline', playTime: 239_860 }],
  ['balatro', 'games/lua/balatro/1/save.jkr', { money: '7' }],
  ['deep-rock-galactic', 'games/unreal/deep-rock/drg-save-test.sav', { money: '5837964', playTime: 3_206_799 }],
  ['hollow-knight', 'games/wrapped/hollow-knight/user1.dat', { money: '18069', location: 'GG_Atrium' }],
  ['slay-the-spire', 'games/wrapped/slay-the-spire/IRONCLAD.autosave', { money: '3117', playTime: 29 }],
  ['minecraft', 'games/minecraft/saves/World 1.18/level.dat', { level: '0', playTime: 136 }],
  ['minecraft-bedrock', 'games/minecraft/bedrock/adder/level.dat', { playTime: 113_832 }],
  ['rpg-maker-xp', 'games/marshal/xp/Save1.rxdata', { money: '18' }],
  ['rpg-maker-vx-ace', 'games/marshal/vx-ace/Save01.rvdata2', { money: '0', playTime: 18 }],
  ['rpg-maker-mv', 'samples/rpgmaker-mv/wulala/file1.rpgsave', { money: '0', playTime: 14 }],
  ['undertale', 'games/ini/undertale/file0', { playTime: 13_510 }],
  [
    'final-fantasy-pixel-remaster',
    'collection/final-fantasy-6-pixel-remaster/7nCxyzTwG31W3Zlg70mo751W8ETH1n+Km0dWOzRU84Y=',
    { money: '9999999' },
  ],
  ['dredge', 'collection/dredge/dredge-save0.bin', { money: '999999999' }],
  ['octopath-traveler', 'collection/octopath-traveler/SaveData0.sav', { money: '9999999', level: '99' }],
  ['sea-of-stars', 'collection/sea-of-stars/SOS_SaveSlot0.sos', { level: '30', playTime: 127_768 }],
  ['banner-saga', 'collection/banner-saga/0/resume.save.json', { money: '16' }],
  ['yakuza', 'collection/yakuza-kiwami-2/save01/data.sav', { money: '3007832', playTime: 75_222 }],
  ['yakuza', 'collection/yakuza-like-a-dragon/12345678/save001/data.sav', { playTime: 119_631 }],
  ['pokemon-essentials-18', 'games/marshal/essentials/Game.rxdata', { money: '3000' }],
  ['renpy', 'games/renpy/week/game/saves/1-1-LT1.save', { playTime: 12 }],
  ['palworld-local', 'games/unreal/palworld/LocalData.sav', {}],
  ['supermarket-simulator', 'samples/es3/supermarket-sim-early.es3', { money: '203.382019', level: '6' }],
  ['adventure-creator', 'collection/abc-murders/0/1/game.sav', { location: 'and_street' }],
  ['chrono-trigger-1', 'collection/cartridges/Chrono Trigger.srm', { money: '58048' }],
  ['pokemon-crystal', 'collection/cartridges/Pokemon - Crystal Version.srm', {}],
  ['pokemon-yellow', 'collection/cartridges/Pokemon - Yellow Version.srm', {}],
])('%s finds all of its fields in a real save', { tags: 'real-saves' }, (id, path, expectedFacts) => {
  const { objects, document } = openSample(path);
  const wrapperIds = listWrapperSteps(findProfile(id)).map((step) => step.id);
  expect(document.chain.slice(0, wrapperIds.length)).toEqual(wrapperIds);
  const declaredFields = listFields(objects).filter(({ source }) => source === 'profile');
  expect(declaredFields.map((field) => field.id).sort()).toEqual(Object.keys(findProfile(id).fields).sort());
  expect(getSlotFacts(objects)).toMatchObject(expectedFacts);
});

test.each([
  ['chrono-trigger-1', 'collection/cartridges/Chrono Trigger.srm'],
  ['pokemon-crystal', 'collection/cartridges/Pokemon - Crystal Version.srm'],
  ['pokemon-yellow', 'collection/cartridges/Pokemon - Yellow Version.srm'],
  ['pokemon-generation-3', 'games/binary/emerald/Pokemon - Emerald Version (USA, Europe).srm'],
])("%s computes the game's own checksums, and keeps them valid through an edit", { tags: 'real-saves' }, (id, path) => {
  const { name, document } = openSample(path);
  const listInvalid = (root) =>
    expandChecksums(findProfile(id).checksums).filter((block) => !isChecksumValid(root, block));
  // One of Emerald's sections is erased flash memory.
  const unusedBlocks = listInvalid(document.root);
  expect(unusedBlocks).toHaveLength(id === 'pokemon-generation-3' ? 1 : 0);
  const key = `0x${(findProfile(id).checksums[0].start + 16).toString(16)}:uint16`;
  const [edit] = createFieldEdits(document.root, { id: 'any', isEditable: true, path: [key], copies: [] }, '4321');
  const editedBytes = document.apply(edit).bytes();
  expect(Buffer.compare(editedBytes, document.bytes())).not.toBe(0);
  expect(listInvalid(openDocument(name, editedBytes).root)).toEqual(unusedBlocks);
  expect(openDocument(name, editedBytes).caution).toBeDefined();
  expect(document.apply(edit).caution).toBeUndefined();
});

test("Emerald's money is unmasked in a real save", { tags: 'real-saves' }, () => {
  const { objects } = openSample('games/binary/emerald/Pokemon - Emerald Version (USA, Europe).srm');
  expect(getSlotFacts(objects)).toMatchObject({ money: '5216' });
});
