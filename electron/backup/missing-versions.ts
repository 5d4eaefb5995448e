// Names the versions that another computer backed up, and that could not be recovered from the backup directory.
import { withLocation, SlotkeeperError, toProblem, type Problem } from '../../shared/errors.ts';
import { joinSentences, msg, type Text } from '../../shared/messages/text.ts';
import { getSlotIdentity, type Bundle } from './chain.ts';
import { formatBundleName } from './file-names.ts';
import type { GameDirectory } from './game-directory.ts';
import type { Receipt } from './receive.ts';
import type { Replica } from './replica.ts';

const MAX_LISTED_COUNT = 10;
const ADVICE = msg(
  'If a sync tool is still copying, they will follow. Otherwise, press Sync now on that computer to replace the files.',
);

interface MissingFile {
  name: string;
  time: number;
}

/** Whether the local history has what the missing predecessor of `orphan` led up to. */
function isGapCovered({ local, isKnown }: Receipt, { label }: Bundle): boolean {
  const firstId = label.versions[0] ?? label.head;
  return (local?.versions.get(firstId)?.parents ?? [firstId]).every(isKnown);
}

function listMissingFiles(receipt: Receipt): MissingFile[] {
  const { chain, isKnown } = receipt;
  const absent = chain.orphans
    .filter((orphan) => !isGapCovered(receipt, orphan))
    .map((orphan) => ({ ...orphan, number: orphan.label.after as number }));
  const unrecovered = chain.bundles.filter(({ label }) => !label.versions.every(isKnown));
  const files = [...absent, ...unrecovered].map((file) => ({ name: formatBundleName(file), time: file.number }));
  return files.sort((a, b) => a.time - b.time);
}

function describeMissingFiles({ chain, local, isKnown }: Receipt, files: MissingFile[], computer: string): Text {
  const listed = files.slice(0, MAX_LISTED_COUNT).map(({ name, time }) => {
    return `${name} (${new Date(time).toLocaleString('sv-SE', { dateStyle: 'short', timeStyle: 'short' })})`;
  });
  const text = joinSentences(
    msg('The versions from {computer} in these missing or damaged backup files could not be recovered: {files}.', {
      computer,
      files: files.length > listed.length ? [...listed, '…'] : listed,
    }),
    !isKnown(chain.last.head) && msg('The newest save is one of them.'),
  );
  return withLocation(chain.last.slot ?? local?.key ?? chain.last.uid, new SlotkeeperError('note', text)).text;
}

/** Updates `replica.incompleteSlots`, and returns a problem that names every chain with missing versions. */
export async function reportMissingVersions(replica: Replica, directory: GameDirectory, receipts: Receipt[]) {
  const { incompleteSlots } = replica;
  const previousState = JSON.stringify([...incompleteSlots]);
  const texts: Text[] = [];
  const slots = new Map<string, { isIncomplete: boolean; receivedIds: string[] }>();
  for (const receipt of receipts) {
    const { chain, local, isKnown } = receipt;
    const identity = local?.identity ?? getSlotIdentity(chain.last);
    const slot = slots.get(identity) ?? { isIncomplete: false, receivedIds: incompleteSlots.get(identity) ?? [] };
    slots.set(identity, slot);
    slot.receivedIds = [...slot.receivedIds, ...[...chain.versions].filter(isKnown)];
    const files = listMissingFiles(receipt);
    if (files.length === 0) continue;
    slot.isIncomplete = true;
    texts.push(describeMissingFiles(receipt, files, directory.games.get(chain.writer)?.label.computer ?? chain.writer));
  }
  for (const [identity, { isIncomplete, receivedIds }] of slots) {
    if (isIncomplete) incompleteSlots.set(identity, [...new Set(receivedIds)]);
    else incompleteSlots.delete(identity);
  }
  if (JSON.stringify([...incompleteSlots]) !== previousState) await replica.saveState();
  const [first, ...rest] = texts;
  if (!first) return undefined;
  return toProblem(new SlotkeeperError('backup-incomplete', joinSentences(first, ...rest, ADVICE))) satisfies Problem;
}

/** For a directory in which a writer's game label cannot be read. Returns undefined if it has nothing to recover. */
export function describeMissingLabel({ path, files, chains }: GameDirectory): Problem | undefined {
  const readError = files.find(({ problem }) => problem)?.problem;
  if (readError || chains.every(({ versions }) => versions.size === 0)) return readError;
  const text = msg('{path} holds saves, but the files that describe their game are missing or damaged.', { path });
  return toProblem(new SlotkeeperError('backup-incomplete', joinSentences(text, ADVICE)));
}
