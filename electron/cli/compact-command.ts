import type { Command } from 'commander';
import { formatByteSize } from '../../shared/byte-size.ts';
import { toProblem } from '../../shared/errors.ts';
import { prefixText } from '../../shared/messages/text.ts';
import type { CompactionResult } from '../../shared/model.ts';
import { withGame, type Options } from './game-command.ts';
import { printResult, printWarning } from './output.ts';
import { getEnvironmentPassword } from './password.ts';

function printCompaction(options: Options, result: CompactionResult): void {
  const [before, after] = [result.bytesBefore, result.bytesAfter].map(formatByteSize);
  printResult(options, result, `History took ${before}, and now takes ${after} with its parity.`);
}

/** A game that fails is named, and does not keep the others from their turn. */
async function compactLinkedGames(): Promise<CompactionResult> {
  const { Catalog, getDefaultHome } = await import('../games/catalog/catalog.ts');
  const catalog = new Catalog(getDefaultHome());
  const total = { bytesBefore: 0, bytesAfter: 0 };
  for (const entry of (await catalog.list()).filter(({ sources }) => sources)) {
    try {
      const game = await catalog.open(entry, getEnvironmentPassword());
      const { bytesBefore, bytesAfter } = await game.storage.compact().finally(() => game.close());
      total.bytesBefore += bytesBefore;
      total.bytesAfter += bytesAfter;
    } catch (error) {
      printWarning(prefixText(entry.name, toProblem(error).text));
      process.exitCode = 1;
    }
  }
  return total;
}

export function addCompactCommand(program: Command): void {
  const compactGame = withGame(async (game, options) => printCompaction(options, await game.storage.compact()));
  program
    .command('compact')
    .description('do now what idle time would: prune history, store it as deltas, and add parity')
    .argument('[game]', "a store, a save folder, or a listed game's name or id; by default all linked games")
    .action(async function (game?: string) {
      if (game === undefined) printCompaction(this.optsWithGlobals<Options>(), await compactLinkedGames());
      else await compactGame.call(this);
    });
}
