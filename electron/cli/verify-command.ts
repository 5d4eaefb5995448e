import type { Command } from 'commander';
import { toProblem } from '../../shared/errors.ts';
import { formatText } from '../../shared/messages/format.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import type { VerifyReport } from '../../shared/model.ts';
import type { Game } from '../games/game.ts';
import { gameCommand, jsonId, openStore, findStores, withGame, withPassword, type Options } from './game-command.ts';
import { formatCount, inUserLanguage, print, toPrintable, printWarning } from './output.ts';

/** As deep as a game keeps its saves inside its own folder. */
const LEVELS = 3;

type VerifyOptions = Options & { repair?: boolean };

interface Report {
  slots: number;
  versions: number;
  problems: { slot?: number | string; version?: number; code: string; text: Text }[];
  notices: Text[];
}

export function addVerifyCommand(program: Command): void {
  gameCommand(program, 'verify', 'check every checksum, and fail if anything is damaged')
    .option('--repair', 'first repair what parity, the live files and the backup can give back')
    .action(async function (folder: string) {
      const options = this.optsWithGlobals<VerifyOptions>();
      const stores = findStores(folder, LEVELS);
      const reports: Report[] = [];
      const isGameToo = findStores(folder, 1).length === 0;
      const checkFolder = withGame(async (game, { password }) => {
        reports.push(await checkGame(game, folder, { ...options, password }));
      });
      if (isGameToo) await checkFolder.call(this);
      for (const store of stores) reports.push(await checkStore(store, isGameToo || stores.length > 1, options));
      show(reports, options);
    });
}

/** The catalog and the backup take longer to load than a check of a store does to run. */
async function repairFolder(game: Game, folder: string, { password }: VerifyOptions): Promise<VerifyReport> {
  const { Catalog, getDefaultHome } = await import('../games/catalog/catalog.ts');
  const { repairGame } = await import('../runtime/repair.ts');
  const catalog = new Catalog(getDefaultHome());
  const entry = (await catalog.resolve(folder, { password })) ?? (await catalog.find(folder));
  return repairGame(game, entry && { catalog, entry, password });
}

async function checkGame(game: Game, folder: string, options: VerifyOptions): Promise<Report> {
  const report = await (options.repair ? repairFolder(game, folder, options) : game.verify());
  const problems = report.problems.map(({ slot, ...problem }) => ({ ...problem, slot: slot && jsonId(game, slot) }));
  return { ...report, problems };
}

/** Among several, a store that cannot be opened is one more problem, and each problem names its store. */
async function checkStore(folder: string, several: boolean, options: VerifyOptions): Promise<Report> {
  const checking = withPassword(async (password) => {
    const game = await openStore(folder, { password });
    return checkGame(game, folder, { ...options, password }).finally(() => game.close());
  });
  if (!several) return checking;
  const report = await checking.catch((error): Report => {
    return { slots: 0, versions: 0, problems: [toProblem(error)], notices: [] };
  });
  const problems = report.problems.map((problem) => ({
    ...problem,
    text: msg('{folder}: {text}', { folder, text: problem.text }),
  }));
  return { ...report, problems };
}

function show(reports: Report[], { json }: Options): void {
  const total = (key: 'slots' | 'versions') => reports.reduce((sum, report) => sum + report[key], 0);
  const [slots, versions] = [total('slots'), total('versions')];
  const [problems, notices] = [reports.flatMap((one) => one.problems), reports.flatMap((one) => one.notices)];
  if (json) {
    const found = problems.map(({ slot, version, code, text }) => ({ slot, version, code, message: formatText(text) }));
    print(
      JSON.stringify(
        { slots, versions, problems: found, notices: notices.map((notice) => formatText(notice)) },
        null,
        2,
      ),
    );
  } else {
    for (const notice of notices) print(toPrintable(inUserLanguage(notice)));
    const checked = `${formatCount(versions, 'version')} of ${formatCount(slots, 'slot')}`;
    print(`Checked ${checked}: ${formatCount(problems.length, 'problem')}.`);
  }
  for (const { text } of problems) printWarning(text);
  if (problems.length > 0) process.exitCode = 1;
}
