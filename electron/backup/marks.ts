// Pins and their names. Each counts its changes, and the one that was changed most often wins, so no clock is asked.
import { z } from 'zod';
import { Keyring } from '../../shared/saves/keyring.ts';
import type { LocalSlot, Replica } from './replica.ts';
import type { Chain } from './chain.ts';

const marksSchema = z.array(z.tuple([z.string(), z.tuple([z.int(), z.boolean(), z.string().max(4096)])]));

type Mark = [changes: number, pinned: boolean, label: string];
/** By version id. */
export type Marks = Map<string, Mark>;

/** Deriving a key is slow. */
let last: { password?: string; keyring: Promise<Keyring> } | undefined;

/** The names of an encrypted store's pins are sealed with its password, like all else of it. */
function keyringOf({ store, password: given }: Replica): Promise<Keyring> {
  const password = store.encrypted ? given : undefined;
  if (!last || last.password !== password)
    last = { password, keyring: Keyring.open(store.platform, store.root, password) };
  return last.keyring;
}

export async function packMarks(replica: Replica, marks: Marks): Promise<string> {
  return Buffer.from(await (await keyringOf(replica)).frame([...marks])).toString('base64');
}

export async function readMarks(replica: Replica, chain: Chain | undefined): Promise<Marks> {
  const bundle = chain?.bundles.findLast(({ label }) => label.marks !== undefined);
  if (!bundle) return new Map();
  const bytes = Buffer.from(bundle.label.marks as string, 'base64');
  return new Map(marksSchema.safeParse(await (await keyringOf(replica)).readFrame(bundle.body.name, bytes)).data);
}

/** The slot's marks as they are now, given those that were sent last. */
export function marksNow({ versions }: LocalSlot, sent: Marks): Marks {
  const marks: Marks = new Map();
  for (const [id, { pinned, label }] of versions) {
    const [changes, wasPinned, wasLabel] = sent.get(id) ?? [0, false, ''];
    const now = changes + Number(pinned !== wasPinned || label !== wasLabel);
    if (now > 0) marks.set(id, [now, pinned, label]);
  }
  return marks;
}

const wins = (a: Mark, b: Mark = [0, false, '']) => (a[0] === b[0] ? String(a) > String(b) : a[0] > b[0]);

/** Takes the other computers' later marks into the slot and into `marks`. */
export async function mergeMarks(replica: Replica, local: LocalSlot, marks: Marks, theirs: Marks): Promise<void> {
  for (const [id, mark] of theirs) {
    const version = local.versions.get(id);
    if (!version || local.trashed || !wins(mark, marks.get(id))) continue;
    const [, pinned, label] = mark;
    if (version.pinned !== pinned || version.label !== label) await replica.store.pin(local.key, id, { pinned, label });
    marks.set(id, mark);
    Object.assign(version, { pinned, label });
  }
}

export const sameMarks = (a: Marks, b: Marks) => [...a].every(([id, mark]) => String(b.get(id)) === String(mark));
