// Every number up to the highest has had a version. Notes say which were removed on purpose, so that `verify` can tell
// those from the lost. Notes only ever grow, so those of two merged copies simply add up.
import type { Session, VersionFile } from '../backend.ts';
import { toHex } from '../../hex.ts';
import { unlessDamaged } from '../errors.ts';
import { OLD_MANIFEST, OLD_MARK } from '../manifest.ts';
import type { Slot } from '../read/slot.ts';

/** Version numbers, from the first to the last. */
export type Span = [number, number];

const NOTE = 'removed-';

const spansOf = (files: readonly VersionFile[]) => files.map(({ number }): Span => [number, number]);
const isSpan = (span: unknown) => Array.isArray(span) && Number.isInteger(span[0]) && Number.isInteger(span[1]);

/** The numbers from 1 to `last` that are in none of the spans. */
function gaps(spans: readonly Span[], last: number): Span[] {
  const found: Span[] = [];
  let next = 1;
  for (const [first, end] of [...spans.toSorted((a, b) => a[0] - b[0]), [last + 1, last + 1] as Span]) {
    if (next < first && next <= last) found.push([next, Math.min(first - 1, last)]);
    next = Math.max(next, end + 1);
  }
  return found;
}

/** Format 1 kept no such notes, and nobody knows what a damaged one said. Their gaps count as removed. */
async function readRemoved(slot: Slot, files: readonly VersionFile[]): Promise<{ names: string[]; spans: Span[] }> {
  const list = async () =>
    (await slot.files.list('notes')).map(({ name }) => name).filter((name) => name.startsWith(NOTE));
  const names = await list();
  let [spans, isKnown] = [[] as Span[], true];
  for (const name of names) {
    const bytes = await slot.files.read('notes', name);
    // It was merged into another just now.
    if (!bytes && !(await list()).includes(name)) return readRemoved(slot, files);
    const noted = bytes && (await slot.keyring.readFrame(slot.files.place('notes', name), bytes).catch(unlessDamaged));
    if (Array.isArray(noted) && noted.every(isSpan)) spans = spans.concat(noted);
    else isKnown = false;
  }
  const unknown = files.reduce((most, { number, key }) => {
    return !isKnown || key === OLD_MANIFEST ? Math.max(most, number) : most;
  }, 0);
  return { names, spans: spans.concat(gaps(spansOf(files), unknown)) };
}

/** Durably, in one note that replaces the others. */
export async function noteRemoved(slot: Slot, session: Session, removed: readonly Span[]): Promise<void> {
  if (removed.length === 0) return;
  const { names, spans } = await readRemoved(slot, await slot.files.versions());
  const all = spans.concat(removed);
  const last = all.reduce((most, [, end]) => Math.max(most, end), 0);
  const frame = await slot.keyring.frame(gaps(gaps(all, last), last));
  await session.write('notes', NOTE + toHex(slot.context.platform.random(8)), [frame]);
  await session.flush();
  for (const name of names) await session.remove('notes', name);
}

export async function removeVersions(slot: Slot, session: Session, files: readonly VersionFile[]): Promise<void> {
  const marks = files.filter(({ key }) => key === OLD_MANIFEST).map(({ number }) => ({ number, key: OLD_MARK }));
  await noteRemoved(slot, session, spansOf(files));
  await session.removeVersions([...files, ...marks]);
}

/** The numbers up to `last` whose versions are gone, although nothing removed them. */
export async function lostVersions(slot: Slot, last: number): Promise<Span[]> {
  // A version is noted before it goes, so looking in this order accuses none that is being thinned.
  const files = await slot.files.versions();
  return gaps(spansOf(files).concat((await readRemoved(slot, files)).spans), last);
}
