import { LARGE_SLOT } from '../../../shared/ipc/editor.ts';
import type { nameOperations, Picker } from '../../../shared/ipc/names.ts';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import type { Language } from '../../../shared/messages/languages.ts';
import { verbatim } from '../../../shared/messages/text.ts';
import { getChild, type Branch, type Path } from '../../../shared/values/node.ts';
import { getNode } from '../../../shared/values/pointer.ts';
import { readDocument } from '../../games/editing/slot-document.ts';
import { loadSearchCatalogs } from '../../games/editing/synonyms.ts';
import { refuseRounding } from '../../../shared/values/rounding.ts';
import { toSlotObjects } from '../../profiles/address.ts';
import { withBuiltInProfiles } from '../../profiles/match.ts';
import { listShortcutPaths } from '../../profiles/shortcuts.ts';
import type { Context, SlotAddress } from '../context.ts';
import { addNamed, getEntryKey } from '../names/edits.ts';
import { tryLink } from '../../games/names/link-trial.ts';
import { loadNames } from '../names/load.ts';
import { findModel, type Names } from '../../games/names/names.ts';
import { matchesPattern, findMatchingNodes } from '../../games/names/rule.ts';
import { searchChoices } from '../../games/names/search.ts';
import { toViewModel } from '../../games/names/view-model.ts';

const TRIED_SLOTS = 10;

async function namesOf({ version, ...address }: SlotAddress & { version?: number }, context: Context) {
  const open = await context.slot(address);
  const document = await open.view(version);
  const loaded = await loadNames(address.game, document, context);
  return { ...loaded, open, names: loaded.of(document) };
}

function pickerInside(names: Names, path: Path, branch: Branch, text: string, language?: Language): Picker | null {
  const [rule, list] = [names.ruleInside(path, branch), names.listInside(path, branch)];
  if (!rule || !list) return null;
  const model = rule.unset ?? findModel(branch);
  const picker = {
    title: list.title,
    choices: searchChoices(list, text, language),
    copies: model && model.kind !== 'leaf',
  };
  if (rule.by === 'value') return picker;
  for (const choice of picker.choices) {
    const held = getChild(branch, getEntryKey(branch, choice.id));
    if (held && !(held.kind === 'leaf' && held.type.input === 'none')) choice.held = toViewModel(held);
  }
  if (rule.counts) return { ...picker, asks: 'amount' };
  const isFlag = model?.kind === 'leaf' && model.type.input === 'boolean';
  return picker.copies ? picker : { ...picker, asks: isFlag ? 'flag' : 'value' };
}

export const nameHandlers: Handlers<typeof nameOperations, Context> = {
  async tryLink({ game: id, slot, ...field }, context) {
    const game = await context.game(id);
    const others = (await game.listSlots())
      .filter((other) => other.id !== slot && other.size <= LARGE_SLOT && !other.damage)
      .sort((a, b) => b.updated - a.updated);
    const documents = slot === undefined ? [] : [await (await context.slot({ game: id, slot })).view(undefined)];
    for (const other of others.slice(0, TRIED_SLOTS - documents.length))
      documents.push(await readDocument(game, other.id));
    return tryLink(
      documents.map(({ root }) => root),
      field,
    );
  },

  async describeNames(view, context) {
    const { names, problem } = await namesOf(view, context);
    const kinds = names.rules.flatMap(({ by, pattern, listFor, counts }) => {
      const [found] = by === 'key' ? findMatchingNodes(names.root, pattern.slice(0, -1)) : [];
      const title = found?.node.kind === 'leaf' ? undefined : found && listFor(found.node)?.title;
      return found && typeof title === 'object' ? [{ path: found.path, title, counts }] : [];
    });
    const installed = (await context.game(view.game)).files?.profiles ?? [];
    // Matching parses files. The built-in shortcuts are all for games whose engine has labels.
    const profiles = names.labels.length > 0 ? withBuiltInProfiles(installed) : installed;
    // An engine labels a whole file to say that the game does not load its values.
    const isInCopy = (path: Path) => names.labels.some(({ pattern }) => matchesPattern(pattern, path.slice(0, 1)));
    const paths = listShortcutPaths(toSlotObjects(names.root), profiles).filter((path) => !isInCopy(path));
    const shortcuts = paths.map(
      (path) => names.labels.find(({ pattern }) => matchesPattern(pattern, path))?.text ?? verbatim(path.at(-1) ?? ''),
    );
    return {
      searches: [...shortcuts, ...kinds.map(({ title }) => title)],
      inventories: kinds.filter(({ counts }) => counts).map(({ path, title }) => ({ path, title })),
      problem,
    };
  },

  async listChoices({ path, text, language, ...address }, context) {
    await loadSearchCatalogs(language);
    const { names } = await namesOf(address, context);
    const node = getNode(names.root, path);
    if (node.kind !== 'leaf') return pickerInside(names, path, node, text, language);
    const list = names.listAt(path, 'value');
    return list ? { title: list.title, choices: searchChoices(list, text, language) } : null;
  },

  async addNamed({ path: into, id, text, base, ...address }, context) {
    const { open, of } = await namesOf(address, context);
    let path: Path = into;
    const state = await open.edit((document) => {
      const added = addNamed(of(document), into, id, text);
      refuseRounding(document, ...added.edits);
      path = added.path;
      return added.edits;
    }, base);
    return { state, path };
  },
};
