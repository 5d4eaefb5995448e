// Is bundled and run by Windows' Node.js. It syncs, lets the game save through `reg.exe`, restores that, and syncs.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { registry } from '../../containers/registry.ts';
import { GAME_KEY } from '../../containers/testing/hives.ts';
import { thisComputer } from '../../discovery/computer.ts';
import { scanGames } from '../../discovery/scan.ts';
import { Catalog } from '../../games/catalog/catalog.ts';
import { setBackupDirectory, snapshotChanged, syncGames } from '../index.ts';

process.chdir(process.argv[2]);
const computer = { platform: 'win32', home: resolve('windows'), env: {}, userHive: thisComputer().userHive };
const catalog = new Catalog(resolve('windows/app'));
const syncAll = () => snapshotChanged(catalog).then(() => syncGames(catalog, { apply: true, asked: true, computer }));
const setValue = (key, name, text) => execFileSync('reg', ['add', key, '/v', name, '/d', text, '/f']);

await setBackupDirectory(catalog, 'backup');
const { applied } = await syncAll();
const { found } = await scanGames(catalog, { computer });
setValue(`${GAME_KEY}\\Slots\\Later`, 'stray', 'x');
setValue(GAME_KEY, 'path', 'overwritten');
setValue(`${GAME_KEY} 2`, 'neighbour', 'stays');
const game = await catalog.open((await catalog.list())[0]);
await game.restore('Lantern.reg', 1);
await game.close();
setValue(GAME_KEY, 'chapter', '灯塔');
await syncAll();
const floatKey = GAME_KEY.replace('Gull', 'Tern');
const floatReadError = await registry.readEntries(computer.userHive, floatKey).catch(({ message }) => message);
console.log(JSON.stringify({ applied, found, floatReadError }));
