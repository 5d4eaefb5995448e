import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import { hasCode, SlotkeeperError } from '../../shared/errors.ts';
import { getDistinctTexts } from '../../shared/messages/format.ts';
import { msg } from '../../shared/messages/text.ts';
import type { SlotId } from '../../shared/model.ts';
import { getProvidedParameters, type ParameterValues } from '../../shared/parameters.ts';
import { STEAM_CLOUD_WARNING } from '../../shared/link.ts';
import type { Game } from '../games/game.ts';
import { openStoreGame } from '../games/store-game/store-game.ts';
import { findStore, isExport, isStoreDirectory } from '../store/index.ts';
import { loadCatalog } from './load-catalog.ts';
import { printWarning } from './output.ts';
import { askPassword, getEnvironmentPassword } from './password.ts';

export interface Options extends ParameterValues {
  json?: boolean;
  password?: string;
}

export function gameCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument('<folder>', "a store, any game's save folder, or a listed game's name or id");
}

const slotCommands = new WeakSet<Command>();

export function slotCommand(program: Command, name: string, description: string): Command {
  const command = gameCommand(program, name, description).argument(
    '<slot>',
    'an id from "list" or, in a store, a name',
  );
  slotCommands.add(command);
  return command;
}

/** In a store a slot's name stands for it, as in the library: of several, the oldest. */
export async function resolveSlotId(game: Game, given: string): Promise<SlotId> {
  const isId = /^(\d+|\/(settings|template|config))$/.test(given);
  return isId ? given : ((await game.native?.findIdByName(given)) ?? given);
}

export function versionNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a version number from "history".');
}

/** A store's ids are numbers, as they are in the library. */
export function jsonId(game: Game, slot: SlotId): number | string {
  return game.kind === 'store' && /^\d+$/.test(slot) ? Number(slot) : slot;
}

/** Every store at or under a folder, also one whose marker is damaged. */
export function findStores(folder: string, levels: number): string[] {
  try {
    if (isStoreDirectory(folder)) return [folder];
    if (levels === 0) return [];
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && entry.name !== 'node_modules')
      .flatMap(({ name }) => findStores(join(folder, name), levels - 1));
  } catch (error) {
    return hasCode(error, 'damaged') ? [folder] : [];
  }
}

async function refuseExport(path: string): Promise<void> {
  if (!(await isExport(path).catch(() => false))) return;
  const command = `slotkeeper import NEW-FOLDER "${path}" --create`;
  throw new SlotkeeperError(
    'not-a-store',
    msg('{path} is an export. Open it into a store first: {command}', { path, command }),
  );
}

/** The foreign formats take longer to load than a command on a store does to run. */
export function openStore(root: string, options: { password?: string; create?: boolean }): Promise<Game> {
  return openStoreGame(root, options, async () => (await import('../formats/index.ts')).openDocument);
}

/** What linked folders need takes longer to load than a command on a store does to run. */
async function openGame(folder: string, options: Omit<Options, 'json'>): Promise<Game> {
  await refuseExport(folder);
  const stores = findStores(folder, 1);
  if (stores.length > 1) {
    throw new SlotkeeperError(
      'several-stores',
      msg('{folder} holds several stores. Give one of them: {stores}.', { folder, stores }),
    );
  }
  const store = findStore(folder);
  return store ? openStore(store, options) : (await loadCatalog()).openByQuery(folder, options);
}

/** A missing password is noticed before anything is written or printed, so the work can start again once it is typed. */
export async function withPassword<Result>(work: (password: string | undefined) => Promise<Result>): Promise<Result> {
  try {
    return await work(getEnvironmentPassword());
  } catch (error) {
    if (!hasCode(error, 'password-required') || !process.stdin.isTTY) throw error;
    return work(await askPassword());
  }
}

async function warnIfMissing(game: Game, given: string): Promise<void> {
  const problems = (await game.files?.missing()) ?? [];
  for (const text of getDistinctTexts(problems.map((problem) => problem.text))) {
    printWarning(
      msg(
        '{text} Its slots are as they were last kept. If it has moved, run: slotkeeper link NEW-FOLDER --to "{given}"',
        { text, given },
      ),
    );
  }
}

export async function warnBeforehand(game: Game, slot?: SlotId): Promise<void> {
  const caution = await game.files?.caution(slot);
  if (caution) printWarning(caution);
}

/** For a command that added a slot to the game's directory. */
export function warnOfSteamCloud(game: Game): void {
  if (game.files?.usesSteamCloud()) printWarning(STEAM_CLOUD_WARNING);
}

/** A command's action, given the open game and the arguments after the folder. */
export function withGame<Arguments extends unknown[], Own = object>(
  work: (game: Game, options: Options & Own, ...args: Arguments) => Promise<void>,
): (this: Command) => Promise<void> {
  return function () {
    const [folder, ...args] = this.processedArgs as [string, ...Arguments];
    const options = this.optsWithGlobals<Options & Own>();
    return withPassword(async (password) => {
      const game = await openGame(folder, { ...getProvidedParameters(options), password });
      try {
        await warnIfMissing(game, folder);
        const given = slotCommands.has(this) ? args.with(0, await resolveSlotId(game, args[0] as string)) : args;
        await work(game, { ...options, password }, ...(given as Arguments));
      } finally {
        await game.close();
      }
    });
  };
}
