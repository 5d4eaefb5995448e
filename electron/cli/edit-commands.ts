import type { Command } from 'commander';
import { withLocation, SlotkeeperError } from '../../shared/errors.ts';
import { joinSentences, msg } from '../../shared/messages/text.ts';
import { CONTENT } from '../../shared/saves/encoding/classes.ts';
import { parseJson } from '../../shared/saves/encoding/json.ts';
import { areEqual } from '../../shared/values/equal.ts';
import { containsGraphJson, untagGraph } from '../../shared/values/graph-json.ts';
import { Graph } from '../../shared/values/graph-nodes.ts';
import { CLASS, type Fields } from '../../shared/values/graph.ts';
import { invalidValue, parseLeaf } from '../../shared/values/leaf.ts';
import { isSequence, getTypeName, type Branch, type Node, type Path } from '../../shared/values/node.ts';
import { getNode, toPath, toPointer } from '../../shared/values/pointer.ts';
import { refuseRounding } from '../../shared/values/rounding.ts';
import { getTypeLabel } from '../../shared/values/type-names.ts';
import { openTaggedJson } from '../formats/json/index.ts';
import { Draft } from '../games/editing/draft.ts';
import { refuseUnsafeIntegers } from '../games/editing/integer-guard.ts';
import type { Game } from '../games/game.ts';
import { assertInFieldRange, isFieldId, setField } from './field-commands.ts';
import { slotCommand, withGame, type Options } from './game-command.ts';
import { formatBrief, print, toPrintable, printWarning } from './output.ts';
import { checkReadable, POINTER, refuseMistypedOption } from './value-commands.ts';

export function addEditCommands(program: Command): void {
  const withPairs = (name: string, description: string, value: string) =>
    slotCommand(program, name, description)
      .argument('<pointer>', POINTER)
      .argument('<value>', value)
      .argument('[more...]', 'further pointers, each with its value, for the same version')
      .allowUnknownOption()
      .hook('preAction', refuseMistypedOption)
      .hook('preAction', (command) => {
        if (command.args.length % 2) command.error(`error: missing the value for '${command.args.at(-1)}'`);
      });

  withPairs(
    'set',
    "change values, by pointer or by a field's id, as a new version",
    'read by the type that is there; JSON in place of null, an object or a list',
  )
    .option('--type <name>', 'give the values another type, such as number, where the file allows that')
    .option('--force', 'let an integer take a fraction or leave the 32-bit range where the file states no type')
    .action(function (query: string) {
      const setValues = withGame<[string, string, string, string[]]>((game, options, ...args) =>
        inPairs(set)(game, { ...options, linkedQuery: game.kind === 'linked' ? query : undefined }, ...args),
      );
      return setValues.call(this);
    });

  withPairs('add', 'add values, as a new version', 'JSON; a pointer that ends in /- adds to the end of a list').action(
    withGame(inPairs(add)),
  );

  slotCommand(program, 'remove', 'remove values, as a new version')
    .argument('<pointers...>', `each ${POINTER}`)
    .action(withGame(remove));
}

/** Makes one edit, and says what it did. */
type Step = (draft: Draft) => string | Promise<string>;

interface SetOptions extends Options {
  type?: string;
  /** The game as the command line names it, if it is linked. */
  linkedQuery?: string;
}

function inPairs(edit: (draft: Draft, target: string, text: string, options: SetOptions) => ReturnType<Step>) {
  return (game: Game, options: SetOptions, slot: string, pointer: string, value: string, more: string[]) => {
    const words = [pointer, value, ...more];
    const steps = words.flatMap((word, index): Step[] =>
      index % 2 ? [] : [(draft) => edit(draft, word, words[index + 1] as string, options)],
    );
    return saveAll(game, options, slot, steps);
  };
}

async function saveAll(
  game: Game,
  { json, force }: Options & { force?: boolean },
  slot: string,
  steps: Step[],
): Promise<void> {
  const draft = await Draft.open(game, slot);
  const lines: string[] = [];
  for (const step of steps) lines.push(await step(draft));
  if (!force) refuseUnsafeIntegers(draft.original, ...draft.edits.map(({ edit }) => edit));
  const changed = draft.undoable > 0;
  for (const caution of changed ? draft.document.cautions() : []) printWarning(caution);
  const saved = await draft.save();
  if (saved.conflicts) {
    const pointers = saved.conflicts.map(({ path }) => toPointer(path)).join(', ');
    throw new SlotkeeperError(
      'stale',
      msg(
        'The game changed {pointers} in the meantime, so nothing was written. Run the command again to overrule that.',
        { pointers },
      ),
    );
  }
  const { version } = saved;
  if (json) return print(JSON.stringify({ version, changed }));
  print(lines.map(toPrintable).join('\n') + (changed ? `, saved as version ${version}` : ''));
}

function readJson(text: string, className?: string): Node | undefined {
  let root: Node;
  try {
    ({ root } = openTaggedJson(Buffer.from(text)));
  } catch (error) {
    if (error instanceof SlotkeeperError) return undefined;
    throw error;
  }
  const isInstance = className !== undefined && root.kind === 'object';
  if (!isInstance && !containsGraphJson(text)) return root;
  const value = untagGraph(parseJson(text)) as Fields;
  if (isInstance) value[CLASS] ??= className;
  return new Graph(value).node(value);
}

function readLike(old: Node, text: string): Node {
  const asBigint = old.kind === 'leaf' && old.type.input === 'number' && /^\s*\{\s*"\$bigint"/.test(text);
  if (old.kind === 'leaf' && old.type.input !== 'none' && !asBigint) return parseLeaf(old.type, text);
  const value = readJson(text, old.kind === 'leaf' ? undefined : old.className);
  if (value && ((old.kind === 'leaf' && !asBigint) || value.kind === old.kind)) return value;
  const example = old.kind === 'leaf' ? '5, true, "text"' : isSequence(old) ? '[…]' : '{…}';
  const tagged = old.kind === 'map' || old.kind === 'set' ? `{"$${old.kind}": […]}` : example;
  throw invalidValue(
    msg('This is {type}, so give the new value as JSON: {example}.', {
      type: getTypeLabel(getTypeName(old)),
      example: tagged,
    }),
  );
}

/** The types that the window offers for the value, with its own. */
function typesAt(draft: Draft, path: Path): Node[] {
  const parent = getNode(draft.document.root, path.slice(0, -1)) as Branch;
  const others = path.length > 0 ? parent.blanks(parent.indexOf(path.at(-1) as string)) : [];
  return [getNode(draft.document.root, path), ...others];
}

function typeNamed(name: string, types: Node[]): Node {
  const found = types.find((one) => getTypeName(one).toLowerCase() === name.toLowerCase());
  if (found) return found;
  const names = [...new Set(types.map(getTypeName))].join(', ');
  throw invalidValue(msg('The type {name} is not possible here. --type takes: {names}.', { name, names }));
}

function withTypeHint(error: unknown, [own, ...others]: Node[]): unknown {
  if (!(error instanceof SlotkeeperError) || own?.kind !== 'leaf' || !own.type.guessed) return error;
  const names = others.map(getTypeName).filter((name) => name !== own.type.name);
  if (names.length === 0) return error;
  return invalidValue(joinSentences(error.text, msg('--type takes: {names}.', { names })));
}

/** `typed`, or the id that it names where the value at `path` has names from the game's engine or a table. */
async function resolveEnumName(
  { game, document }: Draft,
  path: Path,
  typed: string,
  options: SetOptions,
): Promise<string> {
  const node = getNode(document.root, path);
  const isNumeric = node.kind === 'leaf' && ['integer', 'number'].includes(node.type.input);
  if (options.linkedQuery === undefined || !isNumeric || !Number.isNaN(Number(typed))) return typed;
  const { loadCommandNames, resolveValueName } = await import('./names.ts');
  return resolveValueName(await loadCommandNames(game, options.linkedQuery, options, document), path, typed) ?? typed;
}

async function set(draft: Draft, pointer: string, typed: string, options: SetOptions): Promise<string> {
  const { type } = options;
  if (isFieldId(pointer) && type === undefined) return setField(draft, pointer, typed);
  const path = toPath(pointer);
  checkReadable(draft.document, path);
  const before = getNode(draft.document.root, path);
  const text = type === undefined ? await resolveEnumName(draft, path, typed, options) : typed;
  let value: Node;
  try {
    value = readLike(type === undefined ? before : typeNamed(type, typesAt(draft, path)), text);
  } catch (error) {
    throw withLocation(pointer, type === undefined ? withTypeHint(error, typesAt(draft, path)) : error);
  }
  await assertInFieldRange(draft, { op: 'set', path, value });
  refuseRounding(draft.document, { op: 'set', path, value });
  draft.apply({ op: 'set', path, value });
  const after = getNode(draft.document.root, path);
  if (!areEqual(before, after)) return `${pointer}: ${formatBrief(before)} → ${formatBrief(after)}`;
  draft.undo();
  return `${pointer}: already ${formatBrief(after)}`;
}

/** A position in an instance of a subclass of Array or Set is among its items, and no new field. */
function amongItems(root: Node, path: Path): Path {
  const [above, key] = [path.slice(0, -1), path.at(-1) ?? ''];
  const parent = getNode(root, above);
  if (parent.kind === 'leaf' || parent.className === undefined || !/^(-|\d+)$/.test(key)) return path;
  const index = parent.indexOf(CONTENT);
  return index >= 0 && isSequence(parent.at(index)) ? [...above, CONTENT, key] : path;
}

function add(draft: Draft, pointer: string, text: string): string {
  const pointed = toPath(pointer);
  if (pointed.length > 1) checkReadable(draft.document, pointed);
  const given = amongItems(draft.document.root, pointed);
  const parent = getNode(draft.document.root, given.slice(0, -1));
  const path = isSequence(parent) && given.at(-1) === '-' ? given.with(-1, String((parent as Branch).size)) : given;
  const value = readJson(text);
  if (!value) {
    const example = `5, true, "text", {…}`;
    const why = msg('Give the new value as JSON: {example}.', { example });
    throw withLocation(toPointer(given), invalidValue(why));
  }
  refuseRounding(draft.document, { op: 'insert', path, value });
  draft.apply({ op: 'insert', path, value });
  return `+ ${toPointer(path)}: ${formatBrief(value)}`;
}

const inOrder = new Intl.Collator('en', { numeric: true });

/** From the end, so that every pointer means what it did before the command. */
function remove(game: Game, options: Options, slot: string, pointers: string[]): Promise<void> {
  const steps = [...new Set(pointers)]
    .sort((a, b) => inOrder.compare(b, a))
    .map((pointer): Step => (draft) => {
      const path = toPath(pointer);
      if (path.length > 1) checkReadable(draft.document, path);
      const before = getNode(draft.document.root, path);
      draft.apply({ op: 'remove', path });
      return `- ${pointer}: ${formatBrief(before)}`;
    });
  return saveAll(game, options, slot, steps);
}
