// Each save names its game, account and file, so the test knows where it belongs without asking Slotkeeper.
import { cpSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../../testing/directories.ts';
import { listAccountIds } from '../../discovery/binding/accounts.ts';
import { undoBinding } from '../../discovery/binding/index.ts';
import { appManifest, protonUser, STEAM } from '../../discovery/testing/computer.ts';
import { DEBOUNCE_INTERVALS } from '../../filesystem/change-tracker.ts';
import { holds } from '../testing/computers.ts';
import { createComputer, createManifestEntry, syncAll } from '../testing/library.ts';

DEBOUNCE_INTERVALS.debounce = 0;

const RUN_COUNT = Number(process.env.RUNS ?? 2);
const [ADA, BEN] = ['76561198000000001', '76561198000000002'];
const LIBRARIES = [STEAM, 'card'];
const MANIFEST = {
  Lantern: createManifestEntry(
    7,
    '<winDocuments>/My Games/Lantern',
    '<xdgData>/Lantern/Players/*.plr',
    '<xdgData>/Lantern/Worlds/*.wld',
  ),
  Harbour: createManifestEntry(8, '<base>/Saves'),
  Comet: createManifestEntry(9, '<winAppData>/Comet/<storeUserId>'),
};
const FILES = {
  Lantern: ['Players/a.plr', 'Players/b.plr', 'Worlds/a.wld'],
  Harbour: ['slot1.json', 'slot2.json'],
  Comet: ['Quick.sav', 'Slot1/Save.dat'],
  Novel: ['1.page', '2.page'],
  Diary: ['monday.entry'],
};
/** `novelRoot` is the directory that the user links. Diary is another game, which the user also calls Novel. */
const SETUPS = [
  { isNative: true, accounts: [ADA, BEN], spell: (path) => path, novelRoot: 'Saves' },
  { isNative: false, accounts: [BEN, ADA], spell: (path) => path.toLowerCase(), novelRoot: '' },
  { isNative: false, accounts: [BEN], spell: (path) => path.toUpperCase(), novelRoot: 'Saves', hasDiary: true },
];
const PRIVATE_FILES = { 'Documents/taxes.pdf': 'private', 'Documents/1.page': 'private', 'Work/notes.txt': 'private' };

class Player {
  harbourLibrary = STEAM;
  novelDirectory = 'Games/Novel';
  /** The files that a move has left behind, which must not change. */
  leftovers = {};

  constructor(
    readonly pc,
    readonly setup,
  ) {
    const libraryList = `"libraryfolders"\n{\n"1"\n{\n"path" "${join(pc.home, 'card')}"\n}\n}\n`;
    pc.write({ ...PRIVATE_FILES, [`${STEAM}/steamapps/libraryfolders.vdf`]: libraryList });
    pc.createDirectory('card/steamapps/common');
    for (const account of listAccountIds(setup.accounts)) pc.createDirectory(`${STEAM}/userdata/${account}`);
    this.install();
  }

  install() {
    this.pc.write({ [`${this.harbourLibrary}/steamapps/appmanifest_8.acf`]: appManifest(8, 'Harbour') });
    this.pc.createDirectory(`${this.harbourLibrary}/steamapps/common/Harbour`);
  }

  /** Where the game loads the account's saves. Undefined if it never does on this computer. */
  getDirectory(game, account) {
    const { isNative, accounts, hasDiary } = this.setup;
    return {
      Lantern: isNative ? '.local/share/Lantern' : `${protonUser(7)}/Documents/My Games/Lantern`,
      Harbour: `${this.harbourLibrary}/steamapps/common/Harbour/Saves`,
      Comet: accounts.includes(account) ? `${protonUser(9)}/AppData/Roaming/Comet/${account}` : undefined,
      Novel: `${this.novelDirectory}/Saves`,
      Diary: hasDiary ? 'Games/Diary' : undefined,
    }[game];
  }

  /** Comet runs under Wine, which opens the file that exists in any letter case. */
  resolvePath(game, account, file) {
    const directory = this.getDirectory(game, account);
    if (!directory || game !== 'Comet') return directory && `${directory}/${file}`;
    const existing = Object.keys(this.pc.read(directory)).find((path) => path.toLowerCase() === file.toLowerCase());
    return `${directory}/${existing ?? this.setup.spell(file)}`;
  }

  play(game, index, turn) {
    const account = game === 'Comet' ? this.setup.accounts[(index >> 1) % this.setup.accounts.length] : '';
    const file = FILES[game][index % FILES[game].length];
    const path = this.resolvePath(game, account, file);
    if (path) this.pc.write({ [path]: JSON.stringify({ [game]: { account, file, turn } }) });
  }

  async start(firstIndex, turn) {
    const { pc, setup } = this;
    for (const game of Object.keys(FILES)) this.play(game, firstIndex, turn);
    await pc.search();
    this.novelId = (await pc.link(`${this.novelDirectory}/${setup.novelRoot}`, 'Novel')).id;
    if (setup.hasDiary) await pc.link('Games/Diary', 'Novel');
  }

  async moveHarbour(mode) {
    const { pc } = this;
    const getInstall = () => `${this.harbourLibrary}/steamapps/common/Harbour`;
    const oldInstall = getInstall();
    rmSync(join(pc.home, this.harbourLibrary, 'steamapps/appmanifest_8.acf'));
    this.harbourLibrary = LIBRARIES.find((library) => library !== this.harbourLibrary);
    rmSync(join(pc.home, getInstall()), { recursive: true, force: true });
    this.install();
    if (mode !== 'reinstall')
      cpSync(join(pc.home, oldInstall), join(pc.home, getInstall()), { recursive: true, preserveTimestamps: true });
    if (mode !== 'copy') rmSync(join(pc.home, oldInstall), { recursive: true });
    this.leftovers = Object.fromEntries(
      Object.entries(pc.read(oldInstall)).map(([path, text]) => [`${oldInstall}/${path}`, text]),
    );
    await pc.search();
  }

  async renameNovel(selectedPath, turn) {
    const { pc } = this;
    const newDirectory = `Moved/Novel ${turn}`;
    mkdirSync(dirname(join(pc.home, newDirectory)), { recursive: true });
    renameSync(join(pc.home, this.novelDirectory), join(pc.home, newDirectory));
    this.novelDirectory = newDirectory;
    await pc.bind(this.novelId, selectedPath === '..' ? 'Moved' : `${newDirectory}/${selectedPath}`);
  }

  async pickWrongly(target, isForced) {
    const { pc } = this;
    const path = { Harbour: this.getDirectory('Harbour'), home: '' }[target] ?? target;
    const { sources } = await pc.catalog.get(this.novelId);
    // The home directory contains the right one, so that pick may be resolved to it.
    await pc
      .bind(this.novelId, path)
      .catch((error) => expect(['folder-mismatch', 'already-linked', 'no-folder']).toContain(error.code));
    if (isForced && target === 'Work') {
      await pc.bind(this.novelId, path, { force: true });
      await undoBinding(pc.catalog, this.novelId);
    }
    expect((await pc.catalog.get(this.novelId)).sources).toEqual(sources);
  }

  /** Restores the oldest version of one slot, or brings back a slot that a reinstall has removed. */
  async restore(game, index) {
    await this.pc.withGame(game === 'Novel' ? this.novelId : game, async (opened) => {
      await opened.snapshot();
      const slots = (await opened.listSlots()).filter(({ missing }) => !missing || game === 'Harbour');
      const slot = slots[index % slots.length];
      if (slot) await opened.restore(slot.id, (await opened.history(slot.id)).at(-1).version);
    });
  }

  /** Checks that each save lies where its game loads it. Returns the turn of each, by game, account and file. */
  checkFiles() {
    const turns = {};
    const files = this.pc.read();
    for (const [path, text] of Object.entries(files)) {
      if (path in this.leftovers || /\.(acf|vdf|yaml)$/.test(path)) continue;
      if (text === 'private') {
        expect(PRIVATE_FILES).toHaveProperty([path]);
        continue;
      }
      const [[game, { account, file, turn }]] = Object.entries(JSON.parse(text));
      expect(path).toBe(this.resolvePath(game, account, file));
      turns[JSON.stringify([game, account, file])] = turn;
    }
    expect(files).toMatchObject({ ...PRIVATE_FILES, ...this.leftovers });
    return turns;
  }
}

const who = fc.nat(2);
const index = fc.nat(11);
const game = fc.constantFrom('Lantern', 'Harbour', 'Comet', 'Novel');
const stepOf = (action, weight, members = {}) => ({
  weight,
  arbitrary: fc.record({ action: fc.constant(action), who, ...members }),
});
const step = fc.oneof(
  stepOf('play', 6, { game, index }),
  stepOf('sync', 5, { isAsked: fc.boolean() }),
  stepOf('search', 1),
  stepOf('restore', 2, { game, index }),
  stepOf('answer', 1, { choice: fc.constantFrom('mine', 'theirs') }),
  stepOf('move', 3, { mode: fc.constantFrom('rename', 'copy', 'reinstall') }),
  stepOf('rename', 2, { selectedPath: fc.constantFrom('', 'Saves', '..') }),
  stepOf('pick', 2, { target: fc.constantFrom('Documents', 'Work', 'Harbour', 'home'), isForced: fc.boolean() }),
);

async function runScenario(order, firstIndexes, steps) {
  const backup = createTempDirectory();
  const players = [];
  for (const setup of order) players.push(new Player(await createComputer(backup, MANIFEST), setup));
  const computers = players.map(({ pc }) => pc);
  let turn = 0;
  for (const [position, player] of players.entries()) await player.start(firstIndexes[position], ++turn);

  for (const { action, who: position, ...options } of steps) {
    const player = players[position];
    const actions = {
      play: () => player.play(options.game, options.index, turn),
      sync: () => player.pc.sync({ asked: options.isAsked }),
      search: () => player.pc.search(),
      restore: () => player.restore(options.game, options.index),
      answer: () =>
        player.pc.answerAll(options.choice).catch((error) => expect(['stale', 'folder-missing']).toContain(error.code)),
      move: () => player.moveHarbour(options.mode),
      rename: () => player.renameNovel(options.selectedPath, turn),
      pick: () => player.pickWrongly(options.target, options.isForced),
    };
    turn++;
    await actions[action]();
    player.checkFiles();
  }

  // Once each game has written each of its files somewhere, all computers that load a file must have the same one.
  for (const player of players) {
    for (const position of [0, 2]) player.play('Lantern', position, ++turn);
    for (const position of [0, 1]) player.play('Harbour', position, ++turn);
    await player.pc.search();
  }
  for (let round = 0; round < 8; round++) {
    await syncAll(computers, 1);
    const undecided = [];
    for (const pc of computers) if ((await pc.listChanges()).length > 0) undecided.push(pc);
    if (undecided.length === 0 && round > 1) break;
    if (round > 0) await undecided[0]?.sync().then(() => undecided[0].answerAll('theirs'));
  }
  const turnsByPlayer = players.map((player) => player.checkFiles());
  const allTurns = Object.entries(Object.assign({}, ...turnsByPlayer));
  for (const [position, player] of players.entries()) {
    const loadable = allTurns.filter(([key]) => player.getDirectory(...JSON.parse(key)));
    expect(turnsByPlayer[position]).toEqual(Object.fromEntries(loadable));
    expect([await player.pc.listProblems(), await player.pc.listChanges()]).toEqual([[], []]);
    expect((await player.pc.listGames()).map(({ name }) => name).sort()).toEqual([
      'Comet',
      'Harbour',
      'Lantern',
      'Novel',
      'Novel',
    ]);
  }
  expect(['taxes.pdf', 'notes.txt'].filter((name) => holds(backup, name))).toEqual([]);
}

test(
  'every file that is written among three computers is one that its game loads',
  { timeout: 120_000 * RUN_COUNT },
  () => {
    const order = fc.shuffledSubarray(SETUPS, { minLength: 3 });
    const firstIndexes = fc.array(index, { minLength: 3, maxLength: 3 });
    const steps = fc.array(step, { minLength: 20, maxLength: 30 });
    return fc.assert(fc.asyncProperty(order, firstIndexes, steps, runScenario), {
      numRuns: RUN_COUNT,
      endOnFailure: true,
    });
  },
);
