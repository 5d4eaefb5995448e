import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Command } from 'commander';
import type { BindingPlan, PathList } from '../../shared/binding.ts';
import { SlotkeeperError } from '../../shared/errors.ts';
import { joinSentences, msg } from '../../shared/messages/text.ts';
import { getProvidedParameters } from '../../shared/parameters.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import { findStore } from '../store/index.ts';
import type { Options } from './game-command.ts';
import { loadCatalog } from './load-catalog.ts';
import { formatCount, print, printArray, printColumns, printResult, printWarning } from './output.ts';
import { getEnvironmentPassword } from './password.ts';

interface LinkOptions extends Options {
  name?: string;
  to?: string;
  dryRun?: boolean;
  force?: boolean;
  whole?: boolean;
}

export function addLinkCommands(program: Command): void {
  program.command('games').description('list the games').action(listGames);

  program
    .command('link')
    .description('list a folder as a game, and keep a version of its slots')
    .argument(
      '<folder>',
      "a store, a save folder, a game's own folder, a file, or a quoted pattern such as 'saves/*.sav'",
    )
    .option('--name <name>', "the game's name (default: from the folder)")
    .option('--to <game>', 'make it the new place of a known game, given by name, id or former folder')
    .option('--dry-run', 'show the paths that would be read and written, and change nothing')
    .option('--force', "accept a folder that does not match the game's known files, or that other programs use")
    .option('--whole', "make one game of an emulator's folder, and not one of each title")
    .action(linkGame);

  program
    .command('unlink')
    .description('remove a game from the list; its history stays')
    .argument('<game>', "a game's name, id or folder")
    .action(unlinkGame);
}

async function listGames(this: Command): Promise<void> {
  const catalog = await loadCatalog();
  const listed = (await catalog.list())
    .filter(({ removed }) => !removed)
    .map((entry) => ({ id: entry.id, name: entry.name, folders: catalog.listSaveDirectories(entry).filter(Boolean) }));
  if (this.optsWithGlobals<Options>().json) return printArray(listed.map((game) => JSON.stringify(game)));
  if (listed.length === 0) return printWarning(msg('No game is listed yet.'));
  const formatDirectory = (path: string) => (existsSync(path) ? path : `${path} [missing]`);
  const rows = listed.map(({ id, name, folders }) => [
    id,
    name,
    folders.map(formatDirectory).join(', ') || '[missing]',
  ]);
  printColumns([['ID', 'NAME', 'FOLDERS'], ...rows]);
}

export async function findGame(catalog: Catalog, query: string): Promise<CatalogEntry> {
  const entry = await catalog.find(query);
  if (entry) return entry;
  throw new SlotkeeperError(
    'game-missing',
    msg('No known game has the name, id or folder {game}. "slotkeeper games" lists them.', { game: query }),
  );
}

function printPaths(label: string, { paths, count }: PathList): void {
  for (const path of paths) print(`${label}: ${path}`);
  if (count > paths.length) print(`${label}: ${formatCount(count - paths.length, 'more file')}`);
}

/** What `link` would do, and the way to do it. `check` throws where only `--force` would proceed. */
interface LinkPlan extends Partial<Pick<BindingPlan, 'read' | 'written'>> {
  id?: string;
  name: string;
  roots: string[];
  check?(): void;
  apply(): Promise<CatalogEntry>;
}

async function planRelink(catalog: Catalog, query: string, directory: string, force: boolean): Promise<LinkPlan> {
  const entry = await findGame(catalog, query);
  const { id, name } = entry;
  const binding = await import('../discovery/binding/index.ts');
  if (!entry.sources) {
    const store = await binding.checkStoreDirectory(catalog, entry, directory);
    const apply = () => catalog.relocate(id, store).then(() => catalog.update(id, { removed: undefined }));
    return { id, name, roots: [store], apply };
  }
  const source = entry.sources.find(({ root }) => root === resolve(query))?.name;
  const plan = await binding.planBinding(catalog, entry, directory, { source });
  return {
    ...plan,
    id,
    name,
    roots: plan.bindings.map(({ root }) => root),
    check: () => binding.assertAcceptable(plan, name),
    apply: () => binding.bindGame(catalog, entry, directory, { source, force }),
  };
}

async function planLink(catalog: Catalog, directory: string, options: LinkOptions): Promise<LinkPlan> {
  const { createPatternSource, getGameName } = await import('../games/linked-game/grouping/pattern-source.ts');
  const patternSource = createPatternSource(directory);
  const store = !patternSource && findStore(directory);
  if (store) {
    const name = basename(store);
    return { name, roots: [store], apply: () => catalog.add({ kind: 'store', name, folder: store }) };
  }
  const binding = await import('../discovery/binding/index.ts');
  const {
    id,
    name,
    sources = [],
  } = patternSource
    ? { id: undefined, name: getGameName(patternSource), sources: [patternSource] }
    : await catalog.findGameIn(directory, options, { anySize: true });
  const request = { id, name: options.name || name, sources };
  const { existing, sharedRoot } = await binding.findLinkTarget(catalog, request);
  const sourceNames = sources.map((source) => source.name);
  return {
    ...(options.dryRun && (await binding.listBoundPaths(sources, sourceNames, new Map()))),
    id: existing?.id ?? id,
    name: existing?.name ?? request.name,
    roots: sources.map(({ root }) => root),
    check: () => binding.assertNotShared(sharedRoot),
    apply: () => binding.linkDirectory(catalog, request, options),
  };
}

function checkPlan({ check }: LinkPlan): void {
  try {
    check?.();
  } catch (cause) {
    if (!(cause instanceof SlotkeeperError)) throw cause;
    const hint = msg('--dry-run shows the paths, and --force links the folder anyway.');
    throw new SlotkeeperError(cause.code, joinSentences(cause.text, hint), { cause });
  }
}

/** What the window's preview shows before linking. */
async function printLeftOut({ sources, corrections, parameters }: CatalogEntry, password?: string): Promise<void> {
  if (!sources) return;
  const { previewSources } = await import('../games/linked-game/index.ts');
  const { ignored } = await previewSources(sources, { ...parameters, password, corrections }, { anySize: true });
  for (const { path, reason } of ignored) print(`Left out (${reason}): ${path}`);
}

async function linkGame(this: Command, directory: string): Promise<void> {
  const { name, to, ...provided } = this.optsWithGlobals<LinkOptions>();
  const options = { ...provided, password: getEnvironmentPassword() };
  const catalog = await loadCatalog();
  if (to === undefined && !options.whole && !findStore(directory)) {
    const { linkEmulatedTitles } = await import('./link-titles.ts');
    if (await linkEmulatedTitles(catalog, resolve(directory), { ...options, name })) return;
  }
  const plan = await (to === undefined
    ? planLink(catalog, directory, { ...options, name })
    : planRelink(catalog, to, directory, options.force === true));
  if (options.dryRun && !options.json) {
    if (plan.read) printPaths('Reads', plan.read);
    if (plan.written) printPaths('Writes', plan.written);
  }
  if (!options.force) checkPlan(plan);
  if (options.dryRun) {
    const summary = `${plan.name} would be linked to ${plan.roots.join(', ')}. Nothing was changed.`;
    return printResult(options, { id: plan.id ?? null }, summary);
  }
  let entry = await plan.apply();
  const parameters = { ...entry.parameters, ...getProvidedParameters(options) };
  entry = await catalog.update(entry.id, { name: name || entry.name, parameters });
  if (entry.kind === 'linked') {
    const game = await catalog.open(entry, options.password);
    try {
      await game.files?.snapshot();
      for (const { text } of (await game.files?.missing({ unreadable: true })) ?? []) printWarning(text);
    } finally {
      await game.close();
    }
  }
  printResult(
    options,
    { id: entry.id },
    `${entry.name} is linked to ${(to === undefined ? [catalog.getSaveDirectory(entry)] : plan.roots).join(', ')}. Its id is ${entry.id}.`,
  );
  if (!options.json) await printLeftOut(entry, options.password);
}

async function unlinkGame(this: Command, query: string): Promise<void> {
  const catalog = await loadCatalog();
  const { id, name, removed } = await findGame(catalog, query);
  if (!removed) await catalog.update(id, { removed: Date.now() });
  const summary = `${name} was removed from the list. Its history stays, and no save was deleted.`;
  printResult(this.optsWithGlobals<Options>(), { id }, summary);
}
