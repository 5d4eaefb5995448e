import type { Command } from 'commander';
import { withLocation, SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { selfContained } from '../../shared/values/graph-nodes.ts';
import { getTypeName, type Path } from '../../shared/values/node.ts';
import { findNode, getNode, toPath, toPointer } from '../../shared/values/pointer.ts';
import type { Hit } from '../../shared/values/search.ts';
import { toTaggedJson } from '../../shared/values/tagged-json.ts';
import { typedNumber } from '../../shared/values/typed-number.ts';
import { Draft } from '../games/editing/draft.ts';
import { findNumbers, type Narrowing } from '../games/editing/find-numbers.ts';
import type { Game } from '../games/game.ts';
import { readDocument, type SlotDocument } from '../games/editing/slot-document.ts';
import { isFieldId, readFieldValue } from './field-commands.ts';
import {
  gameCommand,
  jsonId,
  slotCommand,
  resolveSlotId,
  versionNumber,
  withGame,
  type Options,
} from './game-command.ts';
import { formatBrief, print, printArray, printColumns, userLanguage, printWarning } from './output.ts';

export const POINTER = "a JSON Pointer that starts with an object's name, such as /player/gold";

type Reading = Options & { at?: number };

export function addValueCommands(program: Command): void {
  slotCommand(program, 'get', 'print a value, or the whole slot')
    .argument('[pointer]', `${POINTER}, or a field's id, such as money`)
    .option('--at <version>', 'read an earlier version', versionNumber)
    .action(withGame(get));

  gameCommand(program, 'find', 'list the values whose key or content holds a text, the best match first')
    .usage('[options] <folder> [slot] <text>')
    .argument('<slot>', 'an id from "list" or, in a store, a name; omit it to search every slot')
    .argument('[text]', 'in any letter case')
    .option('--at <version>', 'search an earlier version', versionNumber)
    .option('--was <number>', "in a game's own format, only places that held this number before")
    .option(
      '--since <version>',
      'the version that --was is about (default: the one before); alone, any change',
      versionNumber,
    )
    .allowUnknownOption()
    .hook('preAction', refuseMistypedOption)
    .action(function (this: Command) {
      const query = this.processedArgs[0] as string;
      const action = withGame((game, options: Finding, first: string, second?: string) =>
        second === undefined ? findInAllSlots(game, query, options, first) : find(game, query, options, first, second),
      );
      return action.call(this);
    });
}

/** `-Infinity` is a value and needs no escaping, but `--jsno` must not end up in a save. */
export function refuseMistypedOption(command: Command): void {
  const escaped = process.argv.includes('--') ? process.argv.slice(process.argv.indexOf('--')) : [];
  const option = command.args.find((text) => /^--\w/.test(text) && !escaped.includes(text));
  if (option) command.error(`error: unknown option '${option}'`);
}

/**
 * A file that has only bytes must not pass for its values. `bytesWillDo` where it is in an unknown format, and is
 * asked for as a whole.
 */
export function checkReadable(
  document: SlotDocument,
  path: Path,
  bytesWillDo = path.length < 2 || /^0x/i.test(path[1] as string),
): void {
  const [name] = path;
  const { root } = document;
  const names = name === undefined ? Array.from({ length: root.size }, (_, index) => root.keyAt(index)) : [name];
  const problems = names
    .flatMap((own) => document.object(own)?.unreadable ?? [])
    .filter(({ code }) => code !== 'unknown-format' || !bytesWillDo);
  const [first] = problems;
  if (first && problems.length === names.length) throw new SlotkeeperError(first.code, first.text);
  for (const { text } of problems) printWarning(text);
}

async function get(game: Game, { json, at }: Reading, slot: string, pointer = ''): Promise<void> {
  const draft = await Draft.open(game, slot, at);
  const { document } = draft;
  if (!isFieldId(pointer)) checkReadable(document, toPath(pointer));
  const node = isFieldId(pointer) ? await readFieldValue(draft, pointer) : getNode(document.root, toPath(pointer));
  print(node.kind === 'leaf' && !json ? node.text : toTaggedJson(selfContained(node), 2));
}

type Finding = Reading & { was?: string; since?: number };

/** A small number stands all over a large file. */
const MOST_PLACES = 10_000;

async function narrowingFor(game: Game, slot: string, { at, was, since }: Finding): Promise<Narrowing | undefined> {
  if (was === undefined && since === undefined) return undefined;
  const version = since ?? (await game.history(slot)).filter((one) => one.version <= (at ?? Infinity))[1]?.version;
  if (version !== undefined) return { document: await readDocument(game, slot, version), was };
  throw new SlotkeeperError(
    'version-missing',
    msg('{slot} has no earlier version yet. Let the number change in the game, save, and search again.', { slot }),
  );
}

/** The catalog takes longer to load than a search of a store does to run, so a store without tables skips it. */
async function loadSearchNames(game: Game, query: string, options: Finding, document: SlotDocument) {
  if (game.kind !== 'linked' && (await game.storage.loadConfig('tables')) === undefined) return undefined;
  return (await import('./names.ts')).loadCommandNames(game, query, options, document);
}

async function findHits(game: Game, query: string, options: Finding, slot: string, text: string): Promise<Hit[]> {
  const { loadSearchScope, searchSlot } = await import('../games/names/search-slot.ts');
  const document = await readDocument(game, slot, options.at);
  const narrowing = await narrowingFor(game, slot, options);
  const places = findNumbers(document, text, MOST_PLACES, narrowing);
  if (places.length === MOST_PLACES) {
    printWarning(
      msg('Only the first {mostPlaces} places are listed. Narrow them down with --was.', { mostPlaces: MOST_PLACES }),
    );
  }
  const names = narrowing ? undefined : await loadSearchNames(game, query, options, document);
  const scope = await loadSearchScope(game, document, names, userLanguage);
  const values = narrowing ? [] : searchSlot(document, scope, text, Infinity);
  // An entry that the engine knows but the save lacks has no pointer that `get` or `set` accepts.
  const hits = [...values.filter((hit) => !hit.parent || findNode(document.root, hit.path)), ...places];
  checkReadable(document, [], hits.length > 0 || typedNumber(text) !== undefined);
  return hits;
}

function toHitJson({ path, node }: Hit) {
  return {
    pointer: toPointer(path),
    type: getTypeName(node),
    value: node.kind === 'leaf' ? node.text : formatBrief(node),
  };
}

const toHitColumns = ({ path, node }: Hit) => [toPointer(path), getTypeName(node), formatBrief(node)];

async function find(game: Game, query: string, options: Finding, slot: string, text: string): Promise<void> {
  const hits = await findHits(game, query, options, await resolveSlotId(game, slot), text);
  if (options.json) printArray(hits.map((hit) => JSON.stringify(toHitJson(hit))));
  else if (hits.length === 0) printWarning(msg('Nothing was found.'));
  else printColumns(hits.map(toHitColumns));
}

async function findInAllSlots(game: Game, query: string, options: Finding, text: string): Promise<void> {
  if (options.at !== undefined || options.since !== undefined) {
    throw new SlotkeeperError(
      'version-missing',
      msg('--at and --since need a slot, since each slot numbers its own versions.'),
    );
  }
  const matches: { slot: string; hit: Hit }[] = [];
  for (const { id: slot } of await game.listSlots()) {
    try {
      for (const hit of await findHits(game, query, options, slot, text)) matches.push({ slot, hit });
    } catch (error) {
      if (!(error instanceof SlotkeeperError)) throw error;
      printWarning(withLocation(slot, error).text);
    }
  }
  if (options.json)
    printArray(matches.map(({ slot, hit }) => JSON.stringify({ slot: jsonId(game, slot), ...toHitJson(hit) })));
  else if (matches.length === 0) printWarning(msg('Nothing was found.'));
  else printColumns(matches.map(({ slot, hit }) => [slot, ...toHitColumns(hit)]));
}
