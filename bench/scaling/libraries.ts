// Two libraries that both contain the measured games: a linked game with the same live save, and the demo's store.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createDemo } from '../../electron/demo/index.ts';
import { writeBackups, writeConfig } from '../../electron/discovery/ludusavi/testing/backups.ts';
import { enforceSharedLimits } from '../../electron/games/budget/enforce.ts';
import { Catalog } from '../../electron/games/catalog/catalog.ts';
import { snapshotAndCheck } from '../../electron/games/health/overview.ts';
import { createWorkspace } from '../command.ts';
import { copySave, extractPlaythrough, installGames, listLibraryGames, listPlaythroughs } from '../real-inputs.ts';

export const GAME = 'Playthrough';
const SMALL_LIBRARY = { gameCount: 3, saveCount: 3 };

async function replaySaves(catalog, saveDirectory, saves) {
  copySave(saves[0], saveDirectory, 0);
  const entry = await catalog.add({ kind: 'linked', name: GAME, folder: saveDirectory });
  for (const [index, source] of saves.entries()) {
    copySave(source, saveDirectory, index);
    await snapshotAndCheck(catalog, entry, {});
  }
  const game = await catalog.open(entry);
  const [{ id: slot, version }] = await game.listSlots();
  await game.close();
  return { slot, version };
}

function writeCommandInputs(root, userDirectory) {
  const profile = { format: 1, id: 'bench', games: [GAME], match: { files: ['*'] } };
  writeFileSync(join(root, 'profile.yaml'), JSON.stringify(profile));
  writeFileSync(join(root, 'table.csv'), 'id,name\n1,Sword\n');
  const files = { [join(userDirectory, '.local/share/Imported/save.json')]: '{"gold":1}' };
  writeBackups(join(root, 'ludusavi'), 'Imported', [{ when: '2025-03-10T20:00:00Z', files }]);
  const manifest = { Imported: { files: { '<xdgData>/Imported': {} } } };
  writeConfig(join(userDirectory, '.config/ludusavi'), { backup: { path: join(root, 'ludusavi') } }, manifest);
}

async function createLibrary(gameNames, saves) {
  const { userDirectory, manifest } = installGames(gameNames);
  const workspace = createWorkspace(userDirectory);
  const catalog = new Catalog(workspace.home);
  const current = await replaySaves(catalog, workspace.saveDirectory, saves);
  const store = await catalog.get(await createDemo(catalog, 'en'));
  workspace.runSlotkeeper('scan', '--add', '--manifest', manifest);
  // As after the first save of any game.
  await enforceSharedLimits(catalog);
  writeCommandInputs(workspace.root, userDirectory);
  const description = `${(await catalog.list()).length} games and a history of ${saves.length} saves`;
  const saveGame = () => copySave(saves.at(-2), workspace.saveDirectory, saves.length);
  return { ...workspace, ...current, saveGame, manifest, storeName: store.name, description };
}

export async function createLibraries() {
  const [saves] = listPlaythroughs()
    .map(extractPlaythrough)
    .sort((a, b) => b.length - a.length);
  const gameNames = listLibraryGames();
  return {
    small: await createLibrary(gameNames.slice(0, SMALL_LIBRARY.gameCount), saves.slice(-SMALL_LIBRARY.saveCount)),
    large: await createLibrary(gameNames, saves),
  };
}
