// When a sync tool or a copied folder brings two histories of a slot together, all versions of both stay. The one that
// was saved last becomes current, the other's versions get numbers of their own, and the slot says so.
import type { Top } from '../backend.ts';
import { createStaleError } from '../errors.ts';
import { OLD_MANIFEST, toPortableManifest, type Local, type Manifest } from '../manifest.ts';
import {
  isReadable,
  getSlotHandle,
  listSlotHandles,
  type Head,
  type Readable,
  type Slot,
  type Version,
} from '../read/slot.ts';
import { checkBase } from '../write/commit.ts';
import { addClaims, copyHistory, relabelVersion } from '../write/copy.ts';
import { createSlot } from '../write/create.ts';
import { inSession } from '../write/session.ts';
import { readAncestry, type Ancestry } from './ancestry.ts';
import { removeVersions } from './removed.ts';
import { DAY, UNDO_PERIOD } from './retention.ts';
import { ORPHAN_GRACE } from './sweep.ts';

/** How long a slot says that it got another id. */
const MOVED_NOTICE = 7 * DAY;

const idOf = ({ manifest }: Readable) => manifest.versionId;

/** Going back to the last intact version saves nothing new. */
const savedAt = ({ manifest }: Readable) => (manifest.awaited?.idle ? -1 : manifest.updated);

const ancestryOf = (slot: Slot, versions: Readable[]) =>
  readAncestry(
    slot,
    versions.map(({ manifest }) => manifest),
  );

/** The versions that were current in some copy and have no such descendant, the one that was saved last first. */
async function findEnds(slot: Slot, versions: Readable[], ancestry: Ancestry): Promise<Readable[]> {
  const awaited = new Set(versions.map(({ manifest }) => manifest.awaited?.number));
  const claims: Readable[] = [];
  let arrived = false;
  for (const version of versions.filter(({ manifest }) => !manifest.current)) {
    const wasPassed = awaited.has(version.file.number);
    if (wasPassed && !(await slot.isIntact(version))) continue;
    arrived ||= wasPassed;
    claims.push(version);
  }
  const tips = new Set(ancestry.tips(claims.map(idOf)));
  const ends = claims.filter((version) => tips.has(idOf(version)));
  const collide = new Set(versions.map(({ file }) => file.number)).size < versions.length;
  // Versions that have not arrived yet make one line look like two.
  if (ends[0] && !arrived && !collide && !ancestry.isComplete(idOf(ends[0]))) return [ends[0]];
  return ends.sort((a, b) => savedAt(b) - savedAt(a) || (idOf(a) < idOf(b) ? -1 : 1));
}

/** The slot that these versions' history moved to at an earlier meeting. Of several copies, the one that has most of it. */
async function findHome(from: Slot, theirs: Readable[], uid: string): Promise<Slot | undefined> {
  const ids = new Set(theirs.map(idOf));
  let [home, most]: [Slot | undefined, number] = [undefined, -1];
  for (const slot of [
    ...(await listSlotHandles(from.context, 'saveData')),
    ...(await listSlotHandles(from.context, 'trash')),
  ]) {
    if (slot.files.place() === from.files.place() || (await slot.lastKnown()).uid !== uid) continue;
    const shared = (await slot.listing()).filter(({ key }) => ids.has(key)).length;
    if (shared >= most && (await slot.holdsOnly(uid))) [home, most] = [slot, shared];
  }
  return home;
}

/** Copies them to a slot of their own. False if some of their bytes are damaged, or have not arrived. */
async function copyOut(slot: Slot, theirs: Readable[], uid: string): Promise<boolean> {
  const [ancestry, markOf] = [await ancestryOf(slot, theirs), await slot.marks()];
  const [end = theirs[0] as Readable] = await findEnds(slot, theirs, ancestry);
  const ordered = [...theirs.filter((one) => one !== end).reverse(), end];
  const versions = await Promise.all(
    ordered.map(async ({ manifest, file }) => ({ manifest: { ...manifest, uid }, mark: await markOf(file) })),
  );
  const incoming = { objects: slot.objects, versions, runs: ancestry.noted, salvage: true };
  let home = await findHome(slot, theirs, uid);
  if (home) {
    await addClaims(home, incoming);
    while (!(await settleOnce(home, {})));
  } else {
    const met = { number: 0, until: Date.now() + MOVED_NOTICE, formerId: slot.id };
    const { id } = await createSlot(slot.context, (draft) => copyHistory(draft, incoming, uid, { met }));
    home = getSlotHandle(slot.context, id);
    slot.context.backend.announce?.();
  }
  home.lookAgain();
  for (const { manifest } of theirs) {
    if (!(await home.isIntact({ file: { number: 0, key: '' }, manifest: toPortableManifest(manifest) }))) return false;
  }
  return true;
}

/** Whether to go on waiting for late files. They arrive in the old folder, so the versions stay there too meanwhile. */
async function awaitsFiles(slot: Slot, note: string): Promise<boolean> {
  const since = (await slot.files.stat('notes', note))?.arrived;
  if (since !== undefined) return Date.now() - since < ORPHAN_GRACE;
  await inSession(slot, 'write', async (session) => {
    await session.write('notes', note, [await slot.keyring.frame({})]);
    await session.flush();
  });
  return true;
}

/** Two copies of a store may each have made a slot under this id. The younger ones move out. */
async function separate(slot: Slot, versions: Readable[], top: number, found: { winner?: Head }) {
  const uids = new Map<Readable, string>();
  const byAge = versions.toSorted(
    ({ manifest: a }, { manifest: b }) => a.created - b.created || (a.uid < b.uid ? -1 : 1),
  );
  for (const version of byAge) uids.set(version, await slot.uidOf(version.manifest));
  const [, other] = new Set(uids.values());
  if (other === undefined) return 'alone';
  const theirs = versions.filter((one) => uids.get(one) === other);
  const ours = versions.filter((one) => uids.get(one) !== other);
  const ancestry = await ancestryOf(slot, versions);
  const descend = (later: Readable[], earlier: Readable[]) => earlier.map(idOf).some(ancestry.within(later.map(idOf)));
  // A slot of format 1 goes on under another identity when it is copied under another id, or imported into.
  if (descend(theirs, ours) || descend(ours, theirs)) return 'alone';
  const [current = ours[0] as Readable] = await findEnds(slot, ours, await ancestryOf(slot, ours));
  // A save must not build on them while they are here. A last version that cannot be read may be this slot's.
  if (versions[0]?.file.number === top) found.winner = { ...current, top };
  await slot.context.marker.beforeWrite();
  const note = `moving-${idOf(theirs[0] as Readable)}`;
  if (!(await copyOut(slot, theirs, other)) && (await awaitsFiles(slot, note))) return 'waiting';
  // The highest number must stay taken, and by a version of this slot.
  if (theirs.some(({ file }) => file.number === top)) await renumber(slot, current, top, {});
  await inSession(slot, 'tidy', async (session) => {
    const files = theirs.map(({ file }) => file);
    await removeVersions(slot, session, files);
    await session.remove('notes', note);
  });
  return 'parted';
}

/**
 * In format 1 both copies used the same names, so a merge lays the newer one's versions over the start of the other's.
 * Where one copy ended and the next number is older, or of another slot, that next one does not descend from it.
 */
function unsplice(versions: Readable[], { ends = [] }: Top): void {
  const line = versions.filter(({ file }) => file.key === OLD_MANIFEST);
  for (const [index, { file, manifest: end }] of line.entries()) {
    const next = line[index - 1]?.manifest;
    if (!next || !ends.some(({ number, key }) => number === file.number && key === OLD_MANIFEST)) continue;
    const mayPrecede = ({ time, created }: Manifest) => time <= next.time && created === next.created;
    if (mayPrecede(end)) continue;
    const fork = line.slice(index).find(({ manifest }) => mayPrecede(manifest));
    next.parents = next.from = fork ? [idOf(fork)] : [];
  }
}

function renumber(
  slot: Slot,
  version: Readable,
  top: number,
  local: Parameters<typeof relabelVersion>[4],
): Promise<boolean> {
  return inSession(slot, 'write', async (session) => {
    return (await slot.top()).number === top && relabelVersion(slot, session, version, top, local);
  });
}

/** Removes the files that versions with a new number left under their old ones. */
async function removeDoubles(slot: Slot): Promise<void> {
  const find = async () => {
    const wanted = new Set((await slot.versions()).map(({ file }) => `${file.number} ${file.key}`));
    return (await slot.files.versions()).filter(({ number, key }) => !wanted.has(`${number} ${key}`));
  };
  const doubles = await find();
  if (doubles.length === 0) return;
  await inSession(slot, 'tidy', async (session) => {
    const present = await slot.listing();
    const isDouble = async (file: Version['file']) => {
      const id = (await slot.version(file)).manifest?.versionId ?? file.key;
      return present.some(({ number, key }) => key === id && number > file.number);
    };
    const sure = await Promise.all(doubles.map(isDouble));
    await removeVersions(
      slot,
      session,
      doubles.filter((_, index) => sure[index]),
    );
  });
}

/** The versions that need a new number, oldest first. */
function displaced(
  versions: Readable[],
  ancestry: Ancestry,
  [winner, ...losers]: [Readable, ...Readable[]],
): Readable[] {
  const [isWinners, isLosers] = [ancestry.within([idOf(winner)]), ancestry.within(losers.map(idOf))];
  const moving = new Set(
    versions.filter((one) => !one.manifest.current && isLosers(idOf(one)) && !isWinners(idOf(one))),
  );
  const taken = new Set<number>();
  for (const version of new Set([winner, ...versions.filter((one) => isWinners(idOf(one))), ...versions])) {
    if (taken.has(version.file.number)) moving.add(version);
    else if (!moving.has(version)) taken.add(version.file.number);
  }
  return versions.filter((version) => moving.has(version)).reverse();
}

async function settleOnce(slot: Slot, found: { winner?: Head }): Promise<boolean> {
  const top = await slot.top();
  const versions = (await slot.versions()).filter(isReadable);
  unsplice(versions, top);
  const parting = slot.startsEmpty ? 'alone' : await separate(slot, versions, top.number, found);
  if (parting !== 'alone') return parting === 'waiting';
  if (versions[0]?.file.number !== top.number) return (await slot.top()).number === top.number;
  const ancestry = await ancestryOf(slot, versions);
  const [winner, ...losers] = await findEnds(slot, versions, ancestry);
  if (!winner) return true;
  const until = Date.now() + UNDO_PERIOD;
  found.winner = { ...winner, top: top.number, met: losers[0] && { number: losers[0].file.number, until } };
  const moving = displaced(versions, ancestry, [winner, ...losers]);
  const head = await slot.headAt(top);
  if (moving.length || head.file.key !== winner.file.key || head.file.number !== winner.file.number) {
    await slot.context.marker.beforeWrite();
    const lost = moving.indexOf(losers[0] as Readable);
    const local: Local = { met: lost < 0 ? head.met : { number: top.number + 1 + lost, until } };
    for (const [index, version] of moving.entries()) {
      if (!(await renumber(slot, version, top.number + index, { ...local, current: winner.file }))) return false;
    }
    if (!moving.length && !(await renumber(slot, winner, top.number, local))) return false;
    slot.context.backend.announce?.();
  }
  found.winner = undefined;
  await removeDoubles(slot);
  // The sign of a version that is still on its way stays, or nothing would tell of it once it is here.
  const [isKnown, last] = [ancestry.within(versions.map(idOf)), (await slot.top()).number];
  const wasHere = (number: number) => versions.some(({ file }) => file.number === number && file.key === OLD_MANIFEST);
  slot.files.unmix?.(({ number, key }) => number < last && (key === OLD_MANIFEST ? wasHere(number) : isKnown(key)));
  return true;
}

const underWay = new Map<string, Promise<Head | undefined>>();

/** Where nothing can be written, as on a full disk, it still tells which version is current. */
export function resolveDivergence(slot: Slot): Promise<Head | undefined> {
  const place = slot.files.place();
  const run = async () => {
    const found: { winner?: Head } = {};
    try {
      while (!(await settleOnce(slot, found))) found.winner = undefined;
    } catch {
      // The next look tries again.
    }
    return found.winner;
  };
  const result = underWay.get(place) ?? run().finally(() => underWay.delete(place));
  underWay.set(place, result);
  return result;
}

/** Makes a descendant of the current version current, or the current one again, under a new number which it returns. */
export async function selectHead(slot: Slot, wanted: string | undefined, base?: string | number): Promise<number> {
  const number = await inSession(slot, 'write', async (session) => {
    for (;;) {
      const head = await slot.head();
      checkBase(slot, head, base);
      const version = wanted === undefined ? head : await slot.find(wanted, head);
      if (!isReadable(version) || !(await slot.isIntact(version)))
        throw await slot.damage(version.file.number, version.error ?? createStaleError(slot.id));
      if (version === head && (wanted !== undefined || !head.met)) return head.file.number;
      const versions = (await slot.versions()).filter(isReadable);
      const follows = (await ancestryOf(slot, versions)).within([idOf(version)]);
      if (head.file.number && !follows(head.manifest?.versionId ?? head.file.key)) throw createStaleError(slot.id);
      const listed = versions.find((one) => idOf(one) === idOf(version)) ?? version;
      if (await relabelVersion(slot, session, listed, head.top, {})) return head.top + 1;
    }
  });
  await removeDoubles(slot);
  return number;
}
