import type { Command } from 'commander';
import { AMBIGUITY_TEXTS } from '../../shared/discovery.ts';
import { WHOLE_CARD_WARNING } from '../../shared/emulators.ts';
import { withLocation, SlotkeeperError, toProblem } from '../../shared/errors.ts';
import { msg, prefixText } from '../../shared/messages/text.ts';
import type { Found } from '../discovery/found.ts';
import type { Options } from './game-command.ts';
import { loadCatalog } from './load-catalog.ts';
import { formatCount, print, printArray, printColumns, printWarning } from './output.ts';

interface ScanOptions extends Options {
  manifest?: string;
  download?: boolean;
  add?: boolean;
}

export function addScanCommand(program: Command): void {
  program
    .command('scan')
    .description('find the games on this computer')
    .option('--manifest <file>', "a list of games in Ludusavi's format, in place of the kept one")
    .option('--download', 'first download the list from github.com/mtkennerly/ludusavi-manifest, if it has changed')
    .option('--add', 'list the games that were found, and keep a version of their slots')
    .action(scan);
}

function printFound(found: Found[], { json }: Options): void {
  // With these doubts, the files are saves all the same.
  const shown = found.filter(
    ({ doubt }) => !doubt || ['same-files', 'removed', 'excluded', 'unlisted'].includes(doubt),
  );
  shown.sort((a, b) => (a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1));
  if (json) return printArray(shown.map(({ name, folders }) => JSON.stringify({ name, folders })));
  if (shown.length === 0) return print('No game was found.');
  const rows = shown.map((one) => [
    one.protected ? 'yes' : 'no',
    `${one.files}`,
    `${one.bytes}`,
    one.name,
    one.folders.join(', '),
  ]);
  printColumns([['LISTED', 'FILES', 'BYTES', 'NAME', 'FOLDERS'], ...rows]);
}

async function scan(this: Command): Promise<void> {
  const options = this.optsWithGlobals<ScanOptions>();
  const catalog = await loadCatalog();
  if (options.download) {
    const { refreshManifest } = await import('../discovery/download.ts');
    await refreshManifest(catalog.home).catch((error: unknown) => {
      printWarning(toProblem(error).text);
      process.exitCode = 1;
    });
  }
  const { scanGames } = await import('../discovery/scan.ts');
  const { found, notes, manifests } = await scanGames(catalog, { manifest: options.manifest });
  if (manifests === 0) {
    notes.push(
      msg('Without a list of games, only the usual places of engines were searched. --download fetches the list.'),
    );
  }
  for (const { name, folders, doubt, protected: isListed } of found) {
    const why = isListed ? undefined : doubt;
    if (why)
      notes.push(withLocation([name, ...folders].join(', '), new SlotkeeperError(why, AMBIGUITY_TEXTS[why])).text);
  }
  for (const { name, isWholeCard } of found) if (isWholeCard) notes.push(prefixText(name, WHOLE_CARD_WARNING));
  let added: number | undefined;
  if (options.add) {
    const { markSeen, protectGames, updateListedGames } = await import('../discovery/protect.ts');
    const updateFailures = await updateListedGames(catalog, found);
    const chosen = found.filter((one) => !one.doubt && !one.protected);
    const { games, failed } = await protectGames(catalog, chosen);
    failed.push(...updateFailures);
    markSeen(catalog.home, found);
    for (const one of chosen) one.protected = !failed.some(({ name }) => name === one.name);
    notes.push(
      ...failed.map(({ name, problem }) => withLocation(name, new SlotkeeperError(problem.code, problem.text)).text),
    );
    if (failed.length > 0) process.exitCode = 1;
    added = games.length;
  }
  for (const note of notes) printWarning(note);
  printFound(found, options);
  if (added !== undefined && !options.json) print(`Protected ${formatCount(added, 'game')}.`);
}
