// Is bundled and run by Windows' Node.js. In the folder that it is given, it protects the user's games and syncs.
import { resolve } from 'node:path';
import { Catalog } from '../../games/catalog/catalog.ts';
import { protectGames } from '../../discovery/protect.ts';
import { scanGames } from '../../discovery/scan.ts';
import { backupStatus, setBackupDirectory, snapshotChanged, syncGames } from '../index.ts';

process.chdir(process.argv[2]);
const computer = { platform: process.platform, home: resolve('windows/Ada'), env: {} };
const catalog = new Catalog(resolve('windows/app'));
await protectGames(catalog, (await scanGames(catalog, { computer })).found, {});
await setBackupDirectory(catalog, 'backup', 'tide');
await snapshotChanged(catalog);
const result = await syncGames(catalog, { apply: true, asked: true, computer });
console.log(JSON.stringify({ platform: process.platform, ...result, games: (await backupStatus(catalog)).games }));
