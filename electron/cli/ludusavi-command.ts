import type { Command } from 'commander';
import { msg } from '../../shared/messages/text.ts';
import type { Options } from './game-command.ts';
import { loadCatalog } from './load-catalog.ts';
import { formatCount, print, toPrintable, printColumns, printWarning } from './output.ts';

export function addLudusaviCommand(program: Command): void {
  program
    .command('import-ludusavi')
    .description("import Ludusavi's backups and settings")
    .argument('[directory]', "Ludusavi's own directory, or one with its backups (default: where it is found)")
    .action(runImport);
}

async function runImport(this: Command, directory?: string): Promise<void> {
  const { importLudusavi } = await import('../discovery/ludusavi/import.ts');
  const controller = new AbortController();
  const abort = () => controller.abort();
  process.once('SIGINT', abort);
  const { games, errors, notes, isCancelled } = await importLudusavi(await loadCatalog(), {
    directory,
    signal: controller.signal,
    onProgress({ done, total }) {
      if (process.stderr.isTTY)
        process.stderr.write(done < total ? `${Math.floor((100 * done) / total)}%\r` : '    \r');
    },
  }).finally(() => process.off('SIGINT', abort));
  for (const text of [...notes, ...errors]) printWarning(text);
  if (isCancelled) printWarning(msg('The import was cancelled. Run it again to add the rest.'));
  if (errors.length > 0 || isCancelled) process.exitCode = 1;
  if (this.optsWithGlobals<Options>().json) {
    return print(
      toPrintable(JSON.stringify({ games: games.map(({ name, versionCount }) => ({ name, versionCount })) })),
    );
  }
  const rows = games.map(({ name, backupCount, versionCount, hasSaves }) => [
    `${backupCount}`,
    `${versionCount}`,
    hasSaves ? 'yes' : 'no',
    name,
  ]);
  if (rows.length > 0) printColumns([['NEW BACKUPS', 'NEW VERSIONS', 'SAVES HERE', 'NAME'], ...rows]);
  const backupCount = games.reduce((sum, game) => sum + game.backupCount, 0);
  print(`Imported ${formatCount(backupCount, 'new backup')} of ${formatCount(games.length, 'game')}.`);
}
