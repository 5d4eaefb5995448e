import { InvalidArgumentError, type Command } from 'commander';
import { parseByteSize } from '../../shared/byte-size.ts';
import type { Retention } from '../../shared/model.ts';
import { DEFAULT_RETENTION } from '../../shared/saves/history/retention.ts';
import type { StorageLimits } from '../../shared/storage-limits.ts';
import type { Catalog } from '../games/catalog/catalog.ts';
import { withPassword, type Options } from './game-command.ts';
import { loadCatalog } from './load-catalog.ts';
import { print, printColumns } from './output.ts';

type SettingValue = number | boolean;

interface Setting<Property> {
  property: Property;
  /** Undefined if `text` is invalid. */
  parse(text: string): SettingValue | undefined;
  expected: string;
}

function defineSize<Property>(property: Property, min: number): Setting<Property> {
  const parse = (text: string) => [parseByteSize(text)].find((bytes = -1) => bytes >= min);
  return { property, parse, expected: `a size of at least ${min} B, such as 2000000, 500MB or 2GB` };
}

function defineCount<Property>(property: Property, min: number): Setting<Property> {
  const parse = (text: string) => (/^\d{1,6}$/.test(text) && Number(text) >= min ? Number(text) : undefined);
  return { property, parse, expected: `an integer from ${min} to 999999` };
}

function defineFlag<Property>(property: Property): Setting<Property> {
  const parse = (text: string) => [true, false].find((flag) => String(flag) === text);
  return { property, parse, expected: 'true or false' };
}

const SHARED_SETTINGS = new Map<string, Setting<keyof StorageLimits | 'plainFiles'>>([
  ['history.maxBytes', defineSize('maxBytes', 1)],
  ['history.minFreeBytes', defineSize('minFreeBytes', 0)],
  ['backup.plainFiles', defineFlag('plainFiles')],
]);

const GAME_SETTINGS = new Map<string, Setting<keyof Retention>>([
  ['history.maxBytes', defineSize('budget', 1)],
  ['history.keepAll', defineFlag('keepAll')],
  ['history.latest', defineCount('latest', 1)],
  ['history.hourly', defineCount('hourly', 0)],
  ['history.daily', defineCount('daily', 0)],
]);

const HELP = `
Keys for all games:  ${[...SHARED_SETTINGS.keys()].join(', ')}
Keys with --game:    ${[...GAME_SETTINGS.keys()].join(', ')}`;

export function addConfigCommand(program: Command): void {
  program
    .command('config')
    .description('list the settings, read one, or set one')
    .argument('[key]', 'a setting, such as history.maxBytes')
    .argument('[value]', 'its new value, or "default"')
    .option('--game <game>', "one game's settings, by its folder, name or id")
    .addHelpText('after', HELP)
    .action(async function (key: string | undefined, text: string | undefined) {
      const { game, json } = this.optsWithGlobals<Options & { game?: string }>();
      const catalog = await loadCatalog();
      try {
        const values = await (game === undefined
          ? configureAllGames(catalog, key, text)
          : withPassword((password) => configureGame(catalog, { game, password }, key, text)));
        if (key !== undefined) print(String(values[key]));
        else if (json) print(JSON.stringify(values));
        else printColumns(Object.entries(values).map(([name, value]) => [name, String(value)]));
      } catch (error) {
        if (error instanceof InvalidArgumentError) this.error(`error: ${error.message}`);
        throw error;
      }
    });
}

/** Undefined if nothing is to be set. A member that is undefined returns to its default. */
function parseChange<Property extends string>(settings: Map<string, Setting<Property>>, key?: string, text?: string) {
  if (key === undefined) return undefined;
  const setting = settings.get(key);
  if (!setting) {
    if (GAME_SETTINGS.has(key)) throw new InvalidArgumentError(`${key} is set for one game: add --game`);
    if (SHARED_SETTINGS.has(key)) throw new InvalidArgumentError(`${key} is set for all games: omit --game`);
    throw new InvalidArgumentError(`unknown key "${key}", expected one of ${[...settings.keys()].join(', ')}`);
  }
  if (text === undefined) return undefined;
  const value = setting.parse(text);
  if (value !== undefined || text === 'default') return { [setting.property]: value };
  throw new InvalidArgumentError(`invalid value "${text}" for ${key}, expected ${setting.expected}, or "default"`);
}

function listValues<Property extends string>(
  settings: Map<string, Setting<Property>>,
  values: Record<Property, SettingValue>,
): Record<string, SettingValue> {
  return Object.fromEntries(Array.from(settings, ([key, { property }]) => [key, values[property]]));
}

async function configureAllGames(catalog: Catalog, key?: string, text?: string) {
  const change = parseChange(SHARED_SETTINGS, key, text);
  const { getStorageStatus } = await import('../games/budget/enforce.ts');
  const { updateStorageLimits } = await import('../games/budget/limits.ts');
  const { changeSettings, readSettings } = await import('../backup/settings.ts');
  if (change && 'plainFiles' in change) await changeSettings(catalog.home, { plainFiles: change.plainFiles === true });
  else if (change) await updateStorageLimits(catalog.home, change);
  const plainFiles = readSettings(catalog.home)?.plainFiles ?? false;
  return listValues(SHARED_SETTINGS, { ...(await getStorageStatus(catalog)).effective, plainFiles });
}

async function configureGame(
  catalog: Catalog,
  target: { game: string; password?: string },
  key?: string,
  text?: string,
) {
  const change = parseChange(GAME_SETTINGS, key, text);
  const game = await catalog.openByQuery(target.game, { password: target.password });
  try {
    if (change) {
      const changed = Object.entries({ ...(await game.storage.getRetention()), ...change });
      await game.storage.setRetention({
        ...DEFAULT_RETENTION,
        ...Object.fromEntries(changed.filter(([, value]) => value !== undefined)),
      });
    }
    const retention = await game.storage.getRetention();
    const budget = retention.budget ?? (await game.storage.diskUse()).budget;
    return listValues(GAME_SETTINGS, { ...retention, keepAll: retention.keepAll ?? false, budget });
  } finally {
    await game.close();
  }
}
