import { isWithin } from '../../../../shared/corrections.ts';
import { hasCode } from '../../../../shared/errors.ts';
import type { LinkPreview, PreviewPart, PreviewSlot } from '../../../../shared/link.ts';
import { getDistinctTexts } from '../../../../shared/messages/format.ts';
import { SETTINGS, TEMPLATE } from '../../../../shared/model.ts';
import { missingParameter } from '../../../../shared/parameters.ts';
import { withSources, type Source } from '../../../../shared/sources.ts';
import { usesPassword, type Inspection } from '../../../formats/inspect.ts';
import { listAncestors, slotRoot } from '../../../engines/paths.ts';
import { thisComputer } from '../../../engines/save-locations.ts';
import type { Bounds, ListedFile } from '../scan/listing.ts';
import { retryOnFileChange, SaveDirectory, UnreadableFile, type SaveDirectoryOptions } from '../scan/save-directory.ts';
import { surveyReadable } from '../scan/unreadable-files.ts';
import { usesSteamCloud } from '../scan/steam-cloud.ts';
import { describeSlots, getMainFile } from './describe.ts';
import { locateSaves } from './locate.ts';
import { createPatternSource, getGameName } from './pattern-source.ts';
import { isListed, getSaveTime, getSlotSize, surveyDirectory, type LiveSlot } from './survey.ts';

/** More than this is rather a game's installation, or somebody's documents. */
const SAVE_FOLDER: Bounds = { names: 30_000, bytes: 2 * 1024 ** 3 };
/** How much is parsed to name the formats, newest slots first. */
const SAMPLE = { files: 60, bytes: 8 * 1024 ** 2 };

/** A slot's main file speaks for it. */
function samplesOf(slot: LiveSlot): ListedFile[] {
  const main = slot.files.get(getMainFile(slot) ?? '');
  return main ? [main] : [...slot.files.values()];
}

async function sample(folder: SaveDirectory, slots: LiveSlot[]): Promise<Map<ListedFile, Inspection>> {
  const inspections = new Map<ListedFile, Inspection>();
  let bytes = 0;
  for (const slot of slots) {
    for (const file of samplesOf(slot)) {
      if (slot.part) inspections.set(file, slot.part.inspection);
      else if (inspections.size < SAMPLE.files && bytes + file.size <= SAMPLE.bytes) {
        bytes += file.size;
        try {
          inspections.set(file, await folder.inspect(file));
        } catch (error) {
          if (!(error instanceof UnreadableFile) && !hasCode(error, 'file-changed')) throw error;
        }
      }
    }
  }
  return inspections;
}

function formatsIn(inspections: (Inspection | undefined)[]): PreviewSlot['formats'] {
  return getDistinctTexts(inspections.flatMap((inspection) => inspection?.label ?? []));
}

function countsByFolder(files: Iterable<ListedFile>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { path } of files)
    for (const above of listAncestors(path)) counts.set(above, (counts.get(above) ?? 0) + 1);
  return counts;
}

/** What the slot consists of: its files, and the folders that hold nothing else. `all` counts each folder's files. */
function partsOf({ files, folder: own, id }: LiveSlot, all: ReadonlyMap<string, number>) {
  const parts = new Map<string, PreviewPart>();
  const paths = new Set<string>();
  const held = countsByFolder(files.values());
  for (const { path, size } of files.values()) {
    const isInside = own !== undefined && isWithin(path, own);
    const from = isInside ? own.length + 1 : slotRoot(path).length;
    const isPart = (folder: string) =>
      folder.length >= from && held.get(folder) === all.get(folder) && !isWithin(id, folder);
    const outer = (id !== SETTINGS && [...listAncestors(path)].find(isPart)) || path;
    parts.set(outer, { path: outer, size: size + (parts.get(outer)?.size ?? 0), isFolder: outer !== path });
    // Another slot may lie within this one's folder.
    paths.add(isInside && held.get(own) === all.get(own) ? own : outer);
  }
  return { paths: [...paths], parts: [...parts.values()] };
}

async function preview(sources: Source[], options: SaveDirectoryOptions, bounds?: Bounds): Promise<LinkPreview> {
  const empty = new SaveDirectory(sources, options);
  const listed = await empty.relisted({ bounds });
  const { listing, root } = listed;
  const { folder, slots, layout, ignored } = await surveyReadable(listing.partial ? empty : listed, surveyDirectory);
  const newestFirst = [...slots.values()].sort((a, b) => getSaveTime(b) - getSaveTime(a));
  const inspections = await sample(folder, newestFirst);
  const described = await describeSlots(folder, newestFirst);
  const fileWith = (test: (inspection: Inspection) => unknown) => [...inspections].find(([, one]) => test(one))?.[0];
  const fileThatSays = (code: string) => fileWith(({ problem }) => problem?.code === code);
  const needs = [...inspections].flatMap(([{ path }, { problem }]) => {
    const parameter = missingParameter(problem?.code)?.id;
    return parameter ? [{ parameter, file: folder.paths.placeOf(path) }] : [];
  });
  const counts = countsByFolder(folder.listing.files.values());
  const toPreview = (slot: LiveSlot): PreviewSlot => ({
    id: slot.id,
    name: described.get(slot.id)?.name ?? slot.name,
    updated: getSaveTime(slot),
    size: getSlotSize(slot),
    formats: formatsIn(Array.from(slot.files.values(), (file) => inspections.get(file))),
    layout: slot.layout.name,
    ...partsOf(slot, counts),
    joinedLike: slot.joinedLike,
    sharesFile: slot.part !== undefined,
  });
  const settings = slots.get(SETTINGS);
  return {
    folder: root,
    sources,
    corrections: folder.corrections,
    name: getGameName({ root, include: sources[0]?.include }),
    layout: layout.name,
    recognised: layout.title,
    slots: newestFirst.filter(({ id }) => isListed(id)).map(toPreview),
    settings: settings && toPreview(settings),
    hasSettings: slots.has(SETTINGS),
    hasTemplate: slots.has(TEMPLATE),
    ignored: ignored.toSorted((a, b) => (a.path < b.path ? -1 : 1)),
    unreadable: [...folder.listing.unreadable.values()].map(({ text }) => text),
    files: listing.files.size,
    bytes: listing.partial ? listing.bytes : newestFirst.reduce((sum, slot) => sum + getSlotSize(slot), 0),
    tooLarge: listing.partial,
    // A game may keep other noise beside its saves, so a password is wrong only if it opens nothing.
    password:
      fileThatSays('wrong-password') && !fileWith(usesPassword)
        ? 'wrong'
        : fileThatSays('password-required') && 'required',
    needs: needs[0],
    steamCloud: usesSteamCloud(root),
  };
}

/** The slots of these sources. A game that is linked already is listed at `anySize`. Nothing is written. */
export function previewSources(sources: Source[], options: SaveDirectoryOptions, { anySize = false } = {}) {
  return retryOnFileChange(() => preview(sources, options, anySize ? undefined : SAVE_FOLDER));
}

/** Where the saves are, given a save folder, the game's own, a file or a pattern. */
export async function locateSources(chosen: string, computer = thisComputer()): Promise<Source[]> {
  const patternSource = createPatternSource(chosen);
  if (patternSource) return [patternSource];
  const { folder, exclude, mirrors = [] } = await locateSaves(chosen, computer);
  return withSources([], [{ root: folder, exclude }, ...mirrors.map((root) => ({ root }))]);
}

/** What linking would bring, given a save folder or the game's own. */
export async function previewDirectory(chosen: string, options: SaveDirectoryOptions = {}, computer = thisComputer()) {
  return previewSources(await locateSources(chosen, computer), options);
}
