// The fixture has two computers and their backup, as release 1f154a5 left them with four games that it had split.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { extractZippedFixture } from '../../../testing/zipped-fixture.ts';
import { STEAM } from '../../discovery/testing/computer.ts';
import { DEBOUNCE_INTERVALS } from '../../filesystem/change-tracker.ts';
import { readValue } from '../../games/linked-game/testing/games.ts';
import { createComputer, syncAll } from '../testing/library.ts';

DEBOUNCE_INTERVALS.debounce = 0;

const [ADA, BEN] = ['76561198000000001', '76561198000000002'];

async function extractFixture() {
  const root = extractZippedFixture(join(import.meta.dirname, 'fixtures/split-games.zip'));
  const computers = [];
  for (const name of ['pc', 'deck']) {
    // That release derived the computer's id from a host name that this machine does not have.
    const [app, id] = [join(root, name, 'app'), readFileSync(join(root, name, 'computer-id'), 'utf8')];
    const settings = JSON.parse(readFileSync(join(app, 'backup.json'), 'utf8'));
    const computer = { id, inode: String(statSync(app, { bigint: true }).ino) };
    writeFileSync(join(app, 'backup.json'), JSON.stringify({ ...settings, computer }));
    computers.push(await createComputer(undefined, {}, app, join(root, name, 'home')));
  }
  return computers;
}

/** The gold and the pin's label of each version, oldest first. */
function readVersions(pc, name, slot) {
  return pc.withGame(name, async (game) => {
    const versions = (await game.history(slot)).toReversed();
    const readVersion = async ({ version, label }) => (await readValue(game, slot, `/${slot}/gold`, version)) + label;
    return Promise.all(versions.map(readVersion));
  });
}

test.runIf(process.platform === 'linux').each([
  ['pc', [0, 1]],
  ['deck', [1, 0]],
])(
  'games that an earlier release split are joined, if the %s upgrades first',
  async (_, order) => {
    const computers = await extractFixture();
    const [pc, deck] = computers;
    await syncAll(
      order.map((index) => computers[index]),
      3,
    );
    expect([await pc.listProblems(), await deck.listProblems()]).toEqual([[], []]);
    expect((await pc.listGames()).map(({ name }) => name).sort()).toEqual([
      'Comet',
      'Ember',
      'Harbour',
      'Lantern Deluxe',
    ]);

    // Steam had moved Harbour, which then had a second source.
    expect(await readVersions(pc, 'Harbour', 'slot1.json')).toEqual(['1Start', '2', '3']);
    await pc.withGame('Harbour', (game) => game.restore('slot1.json', 1));
    expect(pc.read('card/steamapps/common')).toEqual({ 'Harbour/save/slot1.json': '{"gold":1}' });
    expect(pc.read(`${STEAM}/steamapps/common`)).toEqual({});

    // Ember's parent directory had been linked as a second game.
    expect(await readVersions(pc, 'Ember', 'hero.json')).toEqual(expect.arrayContaining(['1', '2Linked', '3']));

    // Lantern had two backup directories, and Comet's accounts had opposite names on the two computers.
    pc.write({ [`.local/share/Comet/${ADA}/slot1.json`]: '{"gold":100}' });
    deck.write({ [`.local/share/Comet/${BEN}/slot1.json`]: '{"gold":200}' });
    await syncAll(computers);
    for (const computer of computers) {
      expect(computer.read('.config/unity3d/Gull/Lantern')).toEqual({
        'saves/pc.json': '{"gold":1}',
        'saves/deck.json': '{"gold":6}',
      });
      expect(computer.read('.local/share/Comet')).toEqual({
        [`${ADA}/slot1.json`]: '{"gold":100}',
        [`${BEN}/slot1.json`]: '{"gold":200}',
      });
      expect((await computer.listGames()).filter(({ name }) => name.startsWith('Lantern'))).toHaveLength(1);
      expect(await computer.listChanges()).toEqual([]);
    }
  },
  120_000,
);
