import { hasCode, SlotkeeperError, toProblem } from '../errors.ts';
import { msg, type Text } from '../messages/text.ts';
import { SETTINGS, TEMPLATE, type SlotId } from '../model.ts';
import { CONFIG } from './types.ts';

/** The value that a message's `select` takes. */
function getSlotKind(slot: SlotId): string {
  if (slot === SETTINGS) return 'settings';
  if (slot === TEMPLATE) return 'template';
  return slot === CONFIG ? 'config' : 'slot';
}

/** A version that fails its checksums. Restoring `lastIntact` repairs the slot. */
export class DamageError extends SlotkeeperError {
  constructor(
    slot: SlotId,
    readonly version: number,
    cause: Text,
    readonly lastIntact: number | undefined,
  ) {
    const kind = getSlotKind(slot);
    const way =
      lastIntact !== undefined
        ? msg('The last intact version is {lastIntact}.', { lastIntact })
        : msg('No version is intact.');
    super(
      'damaged',
      msg(
        "Version {version} of {kind, select, settings {the settings} template {the template} config {the game's config} other {slot {slot}}} is damaged. {cause} {way}",
        { version, kind, slot, cause, way },
      ),
    );
  }
}

/** An intact file that the store's password does not open, as one from a copy that missed a change of password. */
export class OtherProtection extends SlotkeeperError {
  /** Without a `cause` it is not encrypted at all. */
  constructor(file: string, cause?: unknown) {
    const locked = msg(
      '{file} was saved under another password, perhaps in another copy of the folder. It opens once the game has that password again.',
      { file },
    );
    const plain = msg(
      '{file} is not encrypted, so it was not written by this game, or was saved in a copy without the password. It opens once the password is removed.',
      { file },
    );
    super('damaged', cause ? locked : plain, { cause });
  }
}

export function badChecksum(file: string): SlotkeeperError {
  return new SlotkeeperError(
    'damaged',
    msg('{file} was changed or cut short: it does not match its checksum.', { file }),
  );
}

export function fileMissing(file: string): SlotkeeperError {
  return new SlotkeeperError('damaged', msg('{file} is missing.', { file }));
}

export function newerFormat(file: string): SlotkeeperError {
  return new SlotkeeperError(
    'too-new',
    msg('{file} was written by a newer Slotkeeper, and is left untouched. Update to open it.', { file }),
  );
}

export function slotMissing(slot: SlotId): SlotkeeperError {
  return new SlotkeeperError('slot-missing', msg('There is no slot {slot}. It may have been deleted.', { slot }));
}

export function slotReplaced(slot: SlotId): SlotkeeperError {
  return new SlotkeeperError(
    'stale',
    msg(
      'Another slot has taken the place of slot {slot}, perhaps from a copy of the folder. Nothing was changed. List the slots again.',
      { slot },
    ),
  );
}

export function versionsLost(place: string, first: number, last: number): SlotkeeperError {
  const text =
    first === last
      ? msg('Version {first} is missing from {place}, and not through thinning.', { first, place })
      : msg('Versions {first} to {last} are missing from {place}, and not through thinning.', { first, last, place });
  return new SlotkeeperError('damaged', text);
}

export function versionMissing(slot: SlotId, version: number | string): SlotkeeperError {
  const kind = getSlotKind(slot);
  return new SlotkeeperError(
    'version-missing',
    msg(
      "There is no version {version} of {kind, select, settings {the settings} template {the template} config {the game's config} other {slot {slot}}}.",
      { version, kind, slot },
    ),
  );
}

export function createStaleError(slot: SlotId): SlotkeeperError {
  const kind = getSlotKind(slot);
  return new SlotkeeperError(
    'stale',
    msg(
      "Another save changed {kind, select, settings {the settings} template {the template} config {the game's config} other {slot {slot}}} in the meantime.",
      { kind, slot },
    ),
  );
}

/** Puts the system's error, which keeps its code, into words. Other errors pass as they are. */
export function notWritten(error: unknown): unknown {
  if (!(error instanceof Error && 'syscall' in error)) return error;
  const { text } = toProblem(error);
  const { code = 'unexpected' } = error as { code?: string };
  const told = msg('{text} What was saved before is safe.', { text });
  return new SlotkeeperError(code, told, { cause: error });
}

export function createUnconfirmedError(error: unknown): SlotkeeperError {
  const { text } = toProblem(error);
  const told = msg('The change was made, but the disk did not confirm it, so a power cut could undo it. {text}', {
    text,
  });
  return new SlotkeeperError('unconfirmed', told, { cause: error });
}

export function createMissingChunkError(place: string): SlotkeeperError {
  return new SlotkeeperError('damaged', msg('A file in {place} is missing or cannot be read.', { place }));
}

export function notKept(name: string): SlotkeeperError {
  return new SlotkeeperError('not-kept', msg('The history holds no intact copy of {name}.', { name }));
}

export function strayNotice(path: string): Text {
  return msg("{path} looks like a sync tool's conflict copy. It is kept, but not loaded.", { path });
}

/** For `catch`: damage gives undefined, and all else is thrown on. */
export function unlessDamaged(error: unknown): undefined {
  if (hasCode(error, 'damaged')) return undefined;
  throw error;
}
