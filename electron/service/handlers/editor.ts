import { writeFile } from 'atomically';
import { SlotkeeperError, toProblem } from '../../../shared/errors.ts';
import { MAX_HITS, type editorOperations, type SlotMatch } from '../../../shared/ipc/editor.ts';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import { getDistinctTexts } from '../../../shared/messages/format.ts';
import { msg, verbatim } from '../../../shared/messages/text.ts';
import { listKeys, type Path } from '../../../shared/values/node.ts';
import { findNode, getNode, toPointer } from '../../../shared/values/pointer.ts';
import { selfContained } from '../../../shared/values/graph-nodes.ts';
import { refuseRounding } from '../../../shared/values/rounding.ts';
import { toTaggedJson } from '../../../shared/values/tagged-json.ts';
import { getWorldMap } from '../../engines/views.ts';
import { findNumbers } from '../../games/editing/find-numbers.ts';
import { refuseUnsafeIntegers } from '../../games/editing/integer-guard.ts';
import { readDocument } from '../../games/editing/slot-document.ts';
import { assertEditsInRange } from '../../profiles/field-edits.ts';
import type { Context, SlotAddress } from '../context.ts';
import { namedConflict } from '../names/changes.ts';
import { setEmpty } from '../names/edits.ts';
import { loadNames } from '../names/load.ts';
import { listBlanks, requestedEdit, convertType } from '../requested-edit.ts';
import { toRow } from '../rows.ts';
import { addParent, loadSearchScope, searchSlot } from '../../games/names/search-slot.ts';
import { toViewModel } from '../../games/names/view-model.ts';

/** Characters. A text box or the clipboard would hang the window on more. */
const LONGEST_TEXT = 4_000_000;

type View = SlotAddress & { version?: number };

async function openView(view: View, context: Context) {
  const open = await context.slot(view);
  const document = await open.view(view.version);
  return { open, document, marks: view.version === undefined ? open.marks : undefined };
}

async function nodeAt(view: View & { path: Path }, context: Context) {
  return getNode((await openView(view, context)).document.root, view.path);
}

export const editorHandlers: Handlers<typeof editorOperations, Context> = {
  openSlot: async (address, context) => (await context.slot(address)).follow(context.job),
  closeSlot: (address, context) => context.closeSlot(address),
  followSlot: async (address, context) => (await context.slot(address)).follow(),

  async rows({ start, count, object, ...view }, context) {
    const { open, document, marks } = await openView(view, context);
    const names = (await loadNames(view.game, document, context)).of(document);
    open.outline.limitTo(document.root, object);
    const { total, places } = open.outline.rows(document.root, start, count);
    return { total, start, rows: places.map((place) => toRow(place, document, names, marks)) };
  },

  async setExpanded({ path, expanded, deep, ...view }, context) {
    const { open, document } = await openView(view, context);
    const node = getNode(document.root, path);
    if (!expanded) open.outline.collapse(path);
    else if (deep && node.kind !== 'leaf') open.outline.expandBelow(node, path);
    else open.outline.expand(path);
    return open.touch();
  },

  async reveal({ path, object, ...view }, context) {
    const { open, document } = await openView(view, context);
    open.outline.limitTo(document.root, object);
    return { index: open.outline.reveal(document.root, path), state: open.touch() };
  },

  findRow: async ({ base, path, ...address }, context) => (await context.slot(address)).findRow(base, path),

  async search({ text, earlier, language, ...view }, context) {
    const { open, document, marks } = await openView(view, context);
    const names = (await loadNames(view.game, document, context)).of(document);
    const narrowing = earlier && { document: await open.view(earlier.version), was: earlier.was };
    const scope = await loadSearchScope(await context.game(view.game), document, names, language);
    const values = earlier ? [] : searchSlot(document, scope, text, MAX_HITS);
    // A number that has just been set stays in the list, since no other row shows it.
    const searched = marks?.size ? [await open.withDraft((draft) => draft.original), document] : [document];
    const numbers = searched
      .flatMap((one) => findNumbers(one, text, MAX_HITS, narrowing))
      .filter(({ path }) => findNode(document.root, path));
    const hits = new Map([...values, ...numbers].map((hit) => [toPointer(hit.path), hit]));
    const places = [...hits.values()].slice(0, MAX_HITS).map((hit) => addParent(document, hit));
    return places.map((place) => toRow({ ...place, expanded: false }, document, names, marks));
  },

  async searchOtherSlots({ text, language, ...address }, context) {
    const game = await context.game(address.game);
    const matches: SlotMatch[] = [];
    for (const { id: slot, name } of await game.listSlots()) {
      if (slot === address.slot) continue;
      context.job.signal?.throwIfAborted();
      try {
        const document = await readDocument(game, slot);
        const names = (await loadNames(address.game, document, context)).of(document);
        const scope = await loadSearchScope(game, document, names, language);
        const hits = [...searchSlot(document, scope, text, MAX_HITS), ...findNumbers(document, text, MAX_HITS)];
        if (hits.length > 0) matches.push({ slot, name, hitCount: Math.min(hits.length, MAX_HITS) });
      } catch (error) {
        if (!(error instanceof SlotkeeperError)) throw error;
        matches.push({ slot, name, hitCount: 0, error: toProblem(error) });
      }
    }
    return matches;
  },

  async readText(view, context) {
    const node = await nodeAt(view, context);
    const fits = node.kind !== 'leaf' || (node.bytes?.length ?? 0) * 3 <= LONGEST_TEXT;
    const text = fits ? (node.kind === 'leaf' ? node.text : toTaggedJson(selfContained(node), 2)) : undefined;
    if (text !== undefined && text.length <= LONGEST_TEXT) return text;
    throw new SlotkeeperError(
      'too-large',
      msg('This value is too long to copy or to edit as text. Export it as JSON.'),
    );
  },

  async readBytes({ start, count, ...view }, context) {
    const node = await nodeAt(view, context);
    return new Uint8Array((node.kind === 'leaf' && node.bytes?.subarray(start, start + count)) || []);
  },

  async exportValue({ file, path, ...view }, context) {
    const { document } = await openView(view, context);
    const object = path.length === 1 ? document.object(path[0] as string) : undefined;
    // A file that came as JSON leaves as it came, to the byte.
    const json =
      object?.chain?.join() === 'json'
        ? object.bytes()
        : `${toTaggedJson(selfContained(getNode(document.root, path)), 2)}\n`;
    await writeFile(file, json);
  },

  async worldMap({ level, ...view }, context) {
    const { document } = await openView(view, context);
    return getWorldMap(document)?.(level) ?? null;
  },

  async listFormats(address, context) {
    const { document } = await openView(address, context);
    const objects = listKeys(document.root).flatMap((name) => document.object(name) ?? []);
    return getDistinctTexts(objects.map(({ format, label }) => label ?? verbatim(format)));
  },

  async listTypes({ path, inside, ...address }, context) {
    return listBlanks((await openView(address, context)).document.root, path, inside).map(toViewModel);
  },

  async previewType({ path, type, ...address }, context) {
    const { document } = await openView(address, context);
    const { value, loss } = convertType(document.root, path, type);
    return { result: toViewModel(getNode(document.apply({ op: 'set', path, value }).root, path)), loss };
  },

  async edit({ request, base, isForced, ...address }, context) {
    const open = await context.slot(address);
    const names = await loadNames(address.game, await open.view(undefined), context);
    const profiles = (await context.game(address.game)).files?.profiles;
    return open.edit((document) => {
      const filling = request.op === 'set' && setEmpty(names.of(document), request.path, request.text);
      const edits = filling || [requestedEdit(document.root, request) ?? []].flat();
      assertEditsInRange(document.root, profiles, edits);
      // A change of type has shown its result.
      if (request.op !== 'retype') refuseRounding(document, ...edits);
      if (!isForced) refuseUnsafeIntegers(document, ...edits);
      return edits;
    }, base);
  },

  undo: async (address, context) => (await context.slot(address)).undo(),
  redo: async (address, context) => (await context.slot(address)).redo(),
  discard: async (address, context) => (await context.slot(address)).discard(),
  redoAll: async (address, context) => (await context.slot(address)).redo(Infinity),
  async save({ choices, ...address }, context) {
    const open = await context.slot(address);
    const state = await open.save(choices);
    if (state.conflicts.length === 0) return state;
    const document = await open.view(undefined);
    const names = (await loadNames(address.game, document, context)).of(document);
    return { ...state, conflicts: open.conflicts.map((conflict) => namedConflict(conflict, names)) };
  },
  saveAsNew: async ({ name, ...address }, context) => (await context.slot(address)).saveAsNew(name),
};
