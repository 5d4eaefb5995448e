import { mkdtemp, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, posix } from 'node:path';
import { withLocation, SlotkeeperError } from '../../../../shared/errors.ts';
import { MAX_BYTES, tooLarge } from '../../../../shared/limits.ts';
import { msg } from '../../../../shared/messages/text.ts';
import { SETTINGS, type SlotId } from '../../../../shared/model.ts';
import { joinSourcePath, type Source } from '../../../../shared/sources.ts';
import { containerAdapters } from '../../../containers/index.ts';
import type { ObjectDocument } from '../../../../shared/values/node.ts';
import type { FormatOptions } from '../../../formats/format.ts';
import { openDocument } from '../../../formats/index.ts';
import { hasValues, isBroken } from '../../../formats/inspect.ts';
import { CONFIG, isExport, readExport, type VersionChange, type ExportedSlot } from '../../../store/index.ts';
import type { ImportOptions } from '../../game.ts';
import { createSlotFile, type SlotFile } from '../../../filesystem/slot-file.ts';
import type { Layout, SlotState } from '../../../engines/layout.ts';
import { Capture } from '../snapshot/capture.ts';
import { readSlot } from '../snapshot/read-slot.ts';
import { isZipPath } from '../timeline/plain-files.ts';
import { parsePortableTimeline, type PortableTimeline } from '../timeline/portable.ts';
import { importTimeline } from '../timeline/transfer.ts';
import { surveyDirectory, unpackZip } from './import-directory.ts';
import { createOtherGameError, isFromOtherGame } from './other-game.ts';
import { addSlot } from './new-slots.ts';
import { writeSlot } from './put.ts';
import { toRecord, toState, type SlotRecord } from '../snapshot/record.ts';
import { asNewFiles, listEmptyDirectories, getTargetPath, stateAs } from './slot-state.ts';
import { isListed, layoutNamed, layouts, getSaveTime } from '../grouping/survey.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import type { Transactions } from '../transactions.ts';

const OWN_SETTINGS = msg('The game keeps its own settings.');
const OWN_TEMPLATE = msg('The game keeps its own template.');

interface Arrival {
  layout: Layout;
  from: SlotId;
  record?: SlotRecord;
  past?: ExportedSlot;
  /** When the game saved it. */
  updated: number;
  load(): Promise<{ state: SlotState; change: VersionChange }>;
}

function wrongKind(file: string): SlotkeeperError {
  return new SlotkeeperError(
    'wrong-kind',
    msg('{file} holds no save of the kind that this game loads, so nothing was imported.', { file }),
  );
}

/** The layouts that the game is known to use. A folder that never had a slot may turn out to use any. */
function layoutsOf({ survey, heads }: DirectoryTransaction): Layout[] {
  const names = [...heads.values()].map(({ record }) => record.layout);
  const used = new Set([...names, ...[...survey.slots.values()].map(({ layout }) => layout.name)]);
  if (survey.layout !== layouts.files) used.add(survey.layout.name);
  return Object.values(layouts).filter(({ name }) => used.size === 0 || used.has(name));
}

/** Checks every slot before any is written. */
async function exported(transaction: DirectoryTransaction, file: string, options: ImportOptions) {
  const slots = await readExport(file, options);
  const { folder } = transaction;
  const { password = folder.options.password } = options;
  /** A shared file gives its own encryption to a part that joins it. A file that has to be made takes the part's. */
  async function opened(layout: Layout, id: SlotId, name: string, part: SlotFile): Promise<SlotFile> {
    if (!layout.parts || !folder.listing.files.has(getTargetPath(folder, layout, id, name))) return part;
    try {
      return createSlotFile(layout.parts.decrypt(await part.read(), { password }));
    } catch (error) {
      throw withLocation(file, error);
    }
  }
  const arrivals: Arrival[] = [];
  const deletedSlots = slots.filter(({ history }) => history?.isDeleted);
  if (
    slots.some(({ id, history }) => id !== CONFIG && history?.versions.some(({ manifest }) => !toRecord(manifest.meta)))
  )
    throw wrongKind(file);
  for (const slot of slots.filter(({ id, history }) => id !== CONFIG && !history?.isDeleted)) {
    const { meta, objects, name, note, tags, created } = slot.info;
    const record = toRecord(meta);
    if (!record || objects.length === 0 || isListed(slot.id) !== isListed(record.id)) throw wrongKind(file);
    const layout = layoutNamed(record.layout);
    for (const object of objects) getTargetPath(folder, layout, record.id, object.name);
    listEmptyDirectories(folder, layout, record.id, record);
    if (isListed(record.id) && layout.accepts?.(transaction.folder, record.id) === false) throw wrongKind(file);
    const load = async () => {
      // Another computer's places and permissions mean nothing here.
      const state = asNewFiles(
        toState(record, objects, (object) => slot.stream(object)),
        { dated: true },
      );
      const files = new Map<string, SlotFile>();
      for (const [object, part] of state.objects) files.set(object, await opened(layout, record.id, object, part));
      return {
        state: { ...state, objects: files },
        change: { reason: 'import' as const, details: { name, note, tags }, created },
      };
    };
    arrivals.push({ layout, from: record.id, record, load, updated: record.updated, past: slot.history && slot });
  }
  const used = layoutsOf(transaction);
  if (!arrivals.some(({ layout }) => used.includes(layout))) throw wrongKind(file);
  const storedTimeline = slots[0]?.history?.timeline;
  const timeline = storedTimeline === undefined ? undefined : parsePortableTimeline(storedTimeline, file);
  return { arrivals, config: slots.find(({ id }) => id === CONFIG), timeline, deletedSlots };
}

const getAdapter = ({ container }: Source) => container && containerAdapters[container.kind];

/** Where any file may be a slot, the game's own saves show which kind it takes. */
async function isLikeOthers(
  { survey, folder }: DirectoryTransaction,
  name: string,
  document: ObjectDocument,
): Promise<boolean> {
  const others = [...survey.slots.values()].filter(
    ({ id, layout }) => layout === layouts.files && !getAdapter(folder.split(id).source)?.getImportName,
  );
  const alike = others.filter(({ id }) => posix.extname(id).toLowerCase() === posix.extname(name).toLowerCase());
  if (!document.unreadable && document.chain?.at(-1) !== 'lines' && alike.length > 0) return true;
  for (const file of alike.flatMap(({ files }) => [...files.values()])) {
    if (!hasValues(await folder.inspect(file))) return true;
  }
  return survey.slots.size === 0;
}

function rowsInLog(name: string): SlotkeeperError {
  return new SlotkeeperError(
    'in-use',
    msg(
      "This database's newest rows are in {name}-wal, and would be left behind. Quit the game, or open and close the database once in any SQLite program.",
      { name },
    ),
  );
}

async function saveFile(transaction: DirectoryTransaction, file: string, options: FormatOptions): Promise<Arrival[]> {
  const { size, mtimeMs } = await stat(file);
  const updated = Math.min(Math.round(mtimeMs), Date.now());
  if (size > MAX_BYTES) throw withLocation(file, tooLarge());
  if ((await stat(`${file}-wal`).catch(() => undefined))?.size) throw withLocation(file, rowsInLog(basename(file)));
  const bytes = await readFile(file);
  const name = basename(file).replace(/\.(bak|bac)$/i, '');
  const document = openDocument(basename(file), bytes, options);
  const { unreadable } = document;
  if (unreadable && isBroken({ problem: unreadable })) throw new SlotkeeperError(unreadable.code, unreadable.text);

  function createArrival(layout: Layout, from: SlotId): Arrival {
    const objects = new Map([[layout.objectOf?.(from) ?? name, createSlotFile(bytes, { modified: updated })]]);
    const state = { objects, whole: layout.parts && true };
    return { layout, from, updated, load: async () => ({ state, change: { reason: 'import' } }) };
  }
  for (const source of transaction.folder.sources.filter(({ role }) => !role)) {
    const entryName = getAdapter(source)?.getImportName?.(source.container?.selector ?? '', bytes);
    if (entryName) return [createArrival(layouts.files, joinSourcePath(source, entryName))];
  }
  for (const layout of layoutsOf(transaction)) {
    const sibling = [...transaction.survey.slots.values()].find(
      (slot) => slot.layout === layout && isListed(slot.id),
    )?.id;
    const ids = sibling && !unreadable ? layout.parts?.idsIn(bytes, sibling, options) : undefined;
    const fitting = (ids ?? [layout.adopt?.(name, document, sibling, transaction.folder)]).filter(
      (id): id is SlotId => id !== undefined && layout.accepts?.(transaction.folder, id) !== false,
    );
    if (fitting.length === 0 || (layout === layouts.files && !(await isLikeOthers(transaction, name, document))))
      continue;
    return fitting.map((from) => createArrival(layout, from));
  }
  throw wrongKind(file);
}

/** `name` is what the user picked, for messages. */
async function readDirectory(
  transaction: DirectoryTransaction,
  directory: string,
  name: string,
  { onSkip }: ImportOptions,
) {
  const { slots, folder } = await surveyDirectory(directory, transaction.folder);
  const usedLayouts = layoutsOf(transaction);
  const arrivals: Arrival[] = [];
  for (const live of slots.values()) {
    const { id, layout } = live;
    if (isListed(id) && (!usedLayouts.includes(layout) || layout.accepts?.(transaction.folder, id) === false)) {
      onSkip?.(msg('{id} is no save of the kind that this game loads, and was left out.', { id }));
      continue;
    }
    const load = async () => {
      const { state, unreadable } = await readSlot(folder, live, undefined);
      const [problem] = unreadable.values();
      if (problem) throw new SlotkeeperError(problem.code, problem.text);
      return { state: asNewFiles(state, { dated: true }), change: { reason: 'import' as const } };
    };
    arrivals.push({ layout, from: id, updated: getSaveTime(live), load });
  }
  if (!arrivals.some(({ from }) => isListed(from))) throw wrongKind(name);
  return arrivals;
}

/** A zip archive is unpacked into `scratchDirectory`, unless the game's own saves are zip archives. */
async function readArrivals(
  transaction: DirectoryTransaction,
  file: string,
  scratchDirectory: string,
  options: ImportOptions,
): Promise<{
  arrivals: Arrival[];
  config?: ExportedSlot;
  timeline?: PortableTimeline;
  deletedSlots?: ExportedSlot[];
  isSingleSave?: boolean;
}> {
  const { folder, heads } = transaction;
  const addPath = (error: unknown) => Promise.reject(withLocation(file, error));
  if ((await stat(file).catch(addPath)).isDirectory())
    return { arrivals: await readDirectory(transaction, file, file, options) };
  if (await isExport(file).catch(addPath)) return exported(transaction, file, options);
  if (!isZipPath(file) || [...heads.keys(), ...folder.listing.files.keys()].some(isZipPath)) {
    return { arrivals: await saveFile(transaction, file, folder.options), isSingleSave: true };
  }
  const directory = await unpackZip(file, await mkdtemp(join(scratchDirectory, 'zip-')), folder, options.signal);
  return { arrivals: await readDirectory(transaction, directory, file, options) };
}

/** One save that resembles the game's own is enough. */
async function assertSameGame({ survey }: DirectoryTransaction, arrivals: readonly Arrival[], file: string) {
  const saves = arrivals.filter(({ from, layout }) => isListed(from) && !layout.parts);
  for (const { load } of saves) if (!(await isFromOtherGame(survey, (await load()).state))) return;
  if (saves.length > 0) throw createOtherGameError(file);
}

export async function importFile(transactions: Transactions, file: string, options: ImportOptions) {
  const scratchDirectory = await mkdtemp(join(tmpdir(), 'slotkeeper-import-'));
  try {
    return await importSlots(transactions, file, scratchDirectory, options);
  } finally {
    await rm(scratchDirectory, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function importSlots(transactions: Transactions, file: string, scratchDirectory: string, options: ImportOptions) {
  const {
    arrivals,
    config,
    timeline,
    deletedSlots = [],
    isSingleSave,
  } = await transactions.locked(async (transaction) => {
    const found = await readArrivals(transaction, file, scratchDirectory, options);
    if (options.rejectsOtherGame) await assertSameGame(transaction, found.arrivals, file);
    // The game's own history gets its snapshots first, apart from the imported one.
    if (found.timeline) await new Capture({ signal: options.signal }).run(transaction);
    // A slot that needs another id must not take one that a later slot could retain.
    const isTaken = ({ from }: Arrival) => Number(transaction.survey.slots.has(from));
    return { ...found, arrivals: found.arrivals.toSorted((a, b) => isTaken(a) - isTaken(b)) };
  }, options.signal);
  const added: SlotId[] = [];
  const addedIds = new Map<SlotId, SlotId>();
  for (const [index, { layout, from, record, past, updated, load }] of arrivals.entries()) {
    options.signal?.throwIfAborted();
    const { state, change } = await load();
    // What was settings on another computer may be a slot here.
    const wouldReplace = ({ folder }: DirectoryTransaction) =>
      !layout.parts &&
      [...state.objects.keys()].some((name) => folder.listing.files.has(layout.pathOf(folder, from, name) ?? ''));
    const add = async (transaction: DirectoryTransaction) => {
      if (isListed(from)) {
        const id = await addSlot(
          transaction,
          { layout, from, state, record, past, updated, retainsId: !isSingleSave && arrivals.length > 1 },
          change,
        );
        added.push(id);
        addedIds.set(from, id);
        if (!isSingleSave && id !== from) options.onSkip?.(msg('{from} arrived as {id}.', { from, id }));
      } else if (transaction.survey.slots.has(from) || wouldReplace(transaction))
        options.onSkip?.(from === SETTINGS ? OWN_SETTINGS : OWN_TEMPLATE);
      else
        await writeSlot(
          transaction,
          { layout, id: from },
          await stateAs(state, layout, from, from, transaction.folder.options),
          change,
        );
    };
    await transactions.batch(() => [], add, options.signal);
    options.onProgress?.({ done: index + 1, total: arrivals.length });
  }
  if (config) {
    const { objects } = await config.load();
    await transactions.locked(({ history }) =>
      history.store.commit(CONFIG, (current) => {
        const absent = [...objects].filter(([name]) => !current.objects.some((own) => own.name === name));
        return { reason: 'import', objects: new Map(absent) };
      }),
    );
  }
  if (timeline)
    await transactions.locked((transaction) => importTimeline(transaction, timeline, addedIds, deletedSlots));
  return added;
}
