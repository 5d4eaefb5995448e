import { createReadStream, createWriteStream } from 'node:fs';
import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { hasCode, SlotkeeperError, toProblem } from '../../shared/errors.ts';
import { formatText } from '../../shared/messages/format.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import type { Game } from '../games/game.ts';
import { findStore, isExport, readExport } from '../store/index.ts';
import {
  gameCommand,
  jsonId,
  resolveSlotId,
  versionNumber,
  warnBeforehand,
  warnOfSteamCloud,
  openStore,
  withGame,
  withPassword,
  type Options,
} from './game-command.ts';
import { formatCount, printResult, printWarning } from './output.ts';

const PIPE = '-';

export function addTransferCommands(program: Command): void {
  gameCommand(program, 'export', 'write slots, or the whole game, as one file')
    .usage('[options] <folder> [slots...] <file>')
    .argument('<slots-and-file...>', 'ids from "list", or none for the whole game; then the file, or - for a pipe')
    .option('--history', 'include every version')
    .action(withGame(exportSlots));

  gameCommand(program, 'import', 'add slots from a file, overwriting none')
    .argument('<file>', 'an export, a save file, or a folder or zip of save files; - for a pipe')
    .option('--force', "also a save that is unlike the game's own")
    .option('--objects', 'take what "get --json" printed as the objects of a slot; in a store only')
    .option('--data-version <n>', "of those objects (default: the highest among the game's slots)", versionNumber)
    .option('--name <file>', 'the file name that a pipe lacks', 'save.json')
    .option('--create', 'make the folder a store, if it is missing or empty')
    .action(async function (folder: string, file: string) {
      const options = this.optsWithGlobals<Importing>();
      if (options.create && !findStore(folder)) return importIntoNew(resolve(folder), options, file);
      try {
        await withGame(importFile).call(this);
      } catch (error) {
        if (!hasCode(error, 'no-folder', 'wrong-kind') || !(await isVacant(folder))) throw error;
        const { code, text } = toProblem(error);
        throw new SlotkeeperError(code, msg('{text} To make a store at {folder}, add --create.', { text, folder }));
      }
    });
}

async function withScratchFile<Result>(name: string, work: (file: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'slotkeeper-'));
  return work(join(folder, basename(name))).finally(() => rm(folder, { recursive: true, force: true }));
}

async function checkTarget(game: Game, file: string, alone: boolean): Promise<void> {
  if (file === PIPE && process.stdout.isTTY) {
    throw new SlotkeeperError('no-file', msg('An export is not text. Send it to a pipe or a file.'));
  }
  if ((await game.listSlots()).some(({ id, name }) => id === file || (alone && name === file))) {
    throw new SlotkeeperError(
      'no-file',
      msg('{file} is a slot. Give the file to write after it, or write ./{file}.', { file }),
    );
  }
  const existing = file === PIPE ? undefined : await stat(file).catch(() => undefined);
  if (existing?.size && !(existing.isFile() && (await isExport(file)))) {
    throw new SlotkeeperError(
      'file-exists',
      msg('{file} exists and is no export, so it was not replaced. Choose another name.', { file }),
    );
  }
}

async function exportSlots(game: Game, options: Options & { history?: boolean }, words: string[]): Promise<void> {
  const slots = await Promise.all(words.slice(0, -1).map((slot) => resolveSlotId(game, slot)));
  const file = words.at(-1) as string;
  await checkTarget(game, file, slots.length === 0);
  const skipped: Text[] = [];
  const job = { history: options.history, onSkip: (note: Text) => skipped.push(note) };
  const write = (target: string) => game.exportTo(target, slots.length ? slots : undefined, job);
  if (file === PIPE) {
    await withScratchFile('export', async (scratch) => {
      await write(scratch);
      await pipeline(createReadStream(scratch), process.stdout, { end: false });
    });
  } else {
    await write(file);
    const what = slots.length ? `slot${slots.length > 1 ? 's' : ''} ${slots.join(', ')}` : 'the game';
    const but = skipped.length ? `, without ${formatCount(skipped.length, 'part')}` : '';
    printResult(options, { file, ...listed(skipped) }, `Exported ${what} to ${file}${but}.`);
  }
  for (const note of skipped) printWarning(note);
}

function listed(skipped: Text[]): { skipped?: string[] } {
  return skipped.length ? { skipped: skipped.map((note) => formatText(note)) } : {};
}

type Importing = Options & { create?: boolean; force?: boolean; objects?: boolean; dataVersion?: number; name: string };

function isVacant(folder: string): Promise<boolean> {
  return readdir(folder).then(
    (names) => names.length === 0,
    (error: unknown) => hasCode(error, 'ENOENT'),
  );
}

function withSource<Result>(file: string, name: string, read: (source: string) => Promise<Result>): Promise<Result> {
  if (file !== PIPE) return read(file);
  return withScratchFile(name, (scratch) =>
    pipeline(process.stdin, createWriteStream(scratch)).then(() => read(scratch)),
  );
}

/** The export is checked first, so that a mistyped password never becomes the store's. */
async function importIntoNew(folder: string, options: Importing, file: string): Promise<void> {
  if (!(await isVacant(folder))) {
    throw new SlotkeeperError(
      'not-a-store',
      msg('--create needs a new or empty folder, and {folder} is neither.', { folder }),
    );
  }
  await withSource(file, options.name, (source) =>
    withPassword(async (password) => {
      if (await isExport(source)) await readExport(source, { password });
      const game = await openStore(folder, { password, create: true });
      await importFile(game, { ...options, password }, source).finally(() => game.close());
    }),
  );
}

async function importFile(game: Game, options: Importing, file: string): Promise<void> {
  const { password, objects, dataVersion, name } = options;
  if (objects && !game.native) {
    throw new SlotkeeperError(
      'fixed-shape',
      msg(
        '--objects needs a store, since this game reads only its own kind of file. Use "export" and "import", or "set".',
      ),
    );
  }
  await warnBeforehand(game);
  const skipped: Text[] = [];
  const slots = await withSource(file, name, (source) =>
    game.importFrom(source, {
      password,
      objects,
      dataVersion,
      rejectsOtherGame: !options.force,
      onSkip: (note) => skipped.push(note),
    }),
  );
  if (slots.length > 0) warnOfSteamCloud(game);
  const sentence = `Imported ${formatCount(slots.length, 'slot')}${slots.length ? `: ${slots.join(', ')}` : ''}.`;
  printResult(options, { slots: slots.map((id) => jsonId(game, id)), ...listed(skipped) }, sentence);
  for (const note of skipped) printWarning(note);
}
