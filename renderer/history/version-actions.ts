import { TEMPLATE, type VersionSummary } from '../../shared/model.ts';
import { call } from '../app/bridge.ts';
import { navigate, showSlot } from '../app/navigation.ts';
import { refreshQueries } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { settleUnsaved } from '../editor/closing.tsx';
import type { OpenSlot } from '../editor/open-slot.ts';
import { askText } from '../ui/Dialog.tsx';
import { showToast } from '../ui/toasts.ts';

/** Runs what gives the slot a new version, and offers to go back to the one before it. */
export async function writeWithUndo({ address }: OpenSlot, text: string, write: () => Promise<number>): Promise<void> {
  const written = await write();
  navigate({ viewing: undefined });
  const before = (await call('history', address)).find(({ version, aside }) => version < written && !aside);
  await refreshQueries(address.game);
  const undo = async () => {
    await call('restoreVersion', { ...address, version: before?.version ?? 0 });
    await refreshQueries(address.game);
  };
  showToast({ text, undo: before && !before.damage ? undo : undefined });
}

export async function restore(slot: OpenSlot, version: number): Promise<void> {
  const { address } = slot;
  if (!(await settleUnsaved(t('Save before restoring?'), address.game, [address.slot]))) return;
  const text = t('Version {version} was restored.', { version });
  await writeWithUndo(slot, text, () => call('restoreVersion', { ...address, version }));
}

export async function reset(slot: OpenSlot): Promise<void> {
  const { address } = slot;
  const question = t('Save before resetting?');
  if (!(await settleUnsaved(question, address.game, [address.slot, TEMPLATE]))) return;
  await writeWithUndo(slot, t('The slot was reset.'), () => call('resetSlot', address));
}

export async function branchVersion({ address, name }: OpenSlot, version: number): Promise<void> {
  const copy = t('{name} (version {version})', { name, version });
  const id = await call('duplicateSlot', { ...address, version, name: copy });
  await refreshQueries(address.game);
  showSlot(address.game, id);
}

export function viewVersion(version: number): void {
  navigate({ viewing: version, tab: 'values' });
}

async function mark({ address }: OpenSlot, version: number, pinned: boolean, label: string): Promise<void> {
  await call('pinVersion', { ...address, version, pinned, label });
  await refreshQueries(address.game);
}

export function pin(slot: OpenSlot, { version, label }: VersionSummary): Promise<unknown> {
  return askText({
    title: t('Pin version {version}', { version }),
    label: t('Name'),
    hint: t('A pinned version stays for good, however the history thins.'),
    action: t('Pin'),
    initial: label,
    optional: true,
    run: (text) => mark(slot, version, true, text.trim()),
  });
}

export async function unpinVersion(slot: OpenSlot, { version, label }: VersionSummary): Promise<void> {
  await mark(slot, version, false, '');
  showToast({
    text: t('Version {version} was unpinned.', { version }),
    undo: () => mark(slot, version, true, label),
  });
}
