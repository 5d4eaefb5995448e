// A change of password takes effect when the marker is written, which holds the former keys until every file has been
// sealed anew. Each file is replaced whole, so a killed change loses nothing, and the next opening finishes it.
import { hasCode, SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import type { Session } from '../backend.ts';
import { concatBytes } from '../bytes.ts';
import { PackWriter } from '../chunks/pack-writer.ts';
import { OtherProtection, unlessDamaged } from '../errors.ts';
import { isEncrypted, Keyring, LOCK_END, getLockId } from '../keyring.ts';
import { OLD_MANIFEST, OLD_MARK } from '../manifest.ts';
import { ARCHIVE_FORMAT } from '../marker.ts';
import { listAllSlots, type Context, type Slot } from '../read/slot.ts';
import type { Job } from '../types.ts';
import { inSession } from './session.ts';

/** Undefined if the frame is under the new key already. A damaged one is sealed as it is, and so stays damaged. */
async function reframe(
  keyring: Keyring,
  bytes: Uint8Array | undefined,
  copies: 1 | 2,
): Promise<Uint8Array | undefined> {
  if (!bytes) return undefined;
  const sealed = bytes.subarray(4);
  if (isEncrypted(sealed) && getLockId(sealed) === keyring.lock) return undefined;
  const read = (from: number) => keyring.readFrameBytes('', bytes.subarray(from)).catch(unlessDamaged);
  const frame = await keyring.frameBytes((await read(0)) ?? (await read(bytes.length >> 1)) ?? bytes);
  return copies === 1 ? frame : concatBytes([frame, frame]);
}

async function resealBlobs({ files, keyring }: Slot, session: Session): Promise<void> {
  for (const { name, modified } of await files.list('blobs')) {
    const header = await files.read('blobs', name, 0, LOCK_END);
    const sealed =
      header && !(isEncrypted(header) && getLockId(header) === keyring.lock) && (await files.read('blobs', name));
    if (!sealed) continue;
    const bytes = await keyring.unseal(name, sealed).catch(() => undefined);
    await session.write('blobs', name, await keyring.seal(bytes ?? sealed), bytes && modified);
  }
}

async function resealPacks({ files, keyring, objects }: Slot, session: Session): Promise<void> {
  const pieces = await objects.pieces();
  const writer = new PackWriter(keyring, session);
  const former: string[] = [];
  for (const pack of pieces.packs.values()) {
    if (pack.written === undefined) {
      const bytes = await files.read('packs', pack.name);
      if (bytes && !isEncrypted(bytes)) await session.write('packs', pack.name, await keyring.seal(bytes));
    } else if (pack.lock !== keyring.lock) {
      await writer.copy(pieces, pieces.idsIn(pack), (holder) => holder.lock === keyring.lock);
      former.push(pack.name);
    }
  }
  await writer.finish();
  await session.flush();
  for (const name of former) await session.remove('packs', name);
}

async function reseal(slot: Slot, session: Session): Promise<void> {
  const { files, keyring } = slot;
  for (const file of await files.versions()) {
    for (const one of file.key === OLD_MANIFEST ? [file, { ...file, key: OLD_MARK }] : [file]) {
      const bytes = await reframe(keyring, await files.readVersion(one), one === file ? 2 : 1);
      if (bytes) await session.replaceVersion(one, bytes);
    }
  }
  for (const { name } of await files.list('notes')) {
    const bytes = await reframe(keyring, await files.read('notes', name), 1);
    if (bytes) await session.write('notes', name, [bytes]);
  }
  await resealBlobs(slot, session);
  await resealPacks(slot, session);
  for (const { name } of await files.list('parity')) await session.remove('parity', name);
  await session.flush();
}

export async function finishRekeying(context: Context, { onProgress }: Job = {}): Promise<void> {
  if (!context.marker.keyring.former) return;
  await context.backend.dropDrafts();
  const done = new Set<string>();
  // Another process may move a slot to or from the trash meanwhile.
  for (let more = true; more;) {
    const slots = (await listAllSlots(context)).filter((slot) => !done.has(slot.files.place()));
    const total = done.size + slots.length;
    for (const slot of slots) {
      try {
        await inSession(slot, 'tidy', (session) => reseal(slot, session));
        done.add(slot.files.place());
      } catch (error) {
        if (!hasCode(error, 'slot-missing')) throw error;
      }
      onProgress?.({ done: done.size, total });
    }
    more = slots.length > 0 && done.size > total - slots.length;
  }
  await context.marker.endRekeying();
}

/** Files from a merged or copied store have that store's salt, and the password that gives their key is about to go. */
async function learnKeys({ files, keyring, objects }: Slot): Promise<void> {
  await objects.pieces();
  for (const kind of ['blobs', 'notes'] as const) {
    for (const { name } of await files.list(kind)) {
      const header = await files.read(kind, name, kind === 'notes' ? 4 : 0, LOCK_END);
      if (header) await keyring.learn(header);
    }
  }
}

export async function setPassword(context: Context, password: string | undefined, job: Job = {}): Promise<void> {
  await finishRekeying(context);
  if (password === undefined && !context.marker.keyring.lock) return;
  if (context.marker.format >= ARCHIVE_FORMAT) {
    const text = msg('{place} is the compacted history of a linked game, which cannot have a password.', {
      place: context.backend.place,
    });
    throw new SlotkeeperError('unsupported', text);
  }
  const strays = context.backend.strays?.() ?? [];
  let next: Keyring | undefined;
  for (const slot of await listAllSlots(context)) {
    job.signal?.throwIfAborted();
    await learnKeys(slot);
    // A version that neither password opens would be sealed as if it were damaged.
    for (const { file, error } of await slot.versions()) {
      const bytes = error instanceof OtherProtection && (await slot.files.readVersion(file));
      if (!bytes) continue;
      next ??= await Keyring.open(context.platform, context.backend.place, password);
      await next.readFrame('', bytes).catch(() => Promise.reject(error));
    }
    strays.push(...(slot.files.strays?.() ?? []).map(({ place }) => place));
  }
  if (strays[0]) {
    throw new SlotkeeperError(
      'strays',
      msg(
        "{stray} looks like a sync tool's conflict copy, and would stay as it is. Move it away, and try again. The password is unchanged.",
        { stray: strays[0] },
      ),
    );
  }
  await context.marker.beginRekeying(password);
  await finishRekeying(context, job).catch((cause: unknown) => {
    const text = msg(
      'The password was changed, but not every file could be rewritten yet. Nothing is lost, and the next opening goes on. {message}',
      { message: (cause as Error).message },
    );
    throw new SlotkeeperError('unfinished', text, { cause });
  });
}
