// Exporting, importing and removing a game's profile.
import { FileInput, FileOutput, FileX } from 'lucide-react';
import { useState } from 'react';
import type { ProfileSummary } from '../../shared/ipc/slot-fields.ts';
import { call } from '../app/bridge.ts';
import { removeQueries } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { settleUnsaved } from '../editor/closing.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Select } from '../ui/Field.tsx';
import type { MenuEntry } from '../ui/menus.ts';
import { showToast } from '../ui/toasts.ts';

async function exportProfile(game: string, name: string): Promise<void> {
  const target = await call('chooseSaveFile', { kind: 'profile', name });
  if (!target) return;
  const { hasKey } = await call('exportProfile', { game, file: target.file });
  showToast({
    text: hasKey
      ? t("Exported {name}. It contains the game's key or password.", { name: target.name })
      : t('Exported {name}.', { name: target.name }),
  });
}

async function importProfile(game: string): Promise<void> {
  if (!(await settleUnsaved(t('Save before importing a profile?'), game))) return;
  const [source] = await call('chooseFiles', { kind: 'profile', several: false });
  if (!source) return;
  await call('importProfile', { game, file: source.file });
  await removeQueries(game);
  showToast({ text: t('Imported the profile {name}.', { name: source.name }) });
}

function ProfileDialog({ profiles, close }: { profiles: ProfileSummary[]; close: (id: string) => void }) {
  const [selectedId, setSelectedId] = useState(profiles[0]?.id ?? '');
  return (
    <Dialog title={t('Remove a profile')} submit={{ label: t('Remove'), run: async () => close(selectedId) }}>
      <Select
        label={t('Profile')}
        value={selectedId}
        options={profiles.map(({ id, games }) => [id, `${id} · ${games.join(', ')}`] as const)}
        onChange={setSelectedId}
      />
    </Dialog>
  );
}

async function removeProfile(game: string): Promise<void> {
  const profiles = await call('listProfiles', { game });
  if (profiles.length === 0) return void showToast({ text: t('No imported profile applies to this game.') });
  if (!(await settleUnsaved(t('Save before removing a profile?'), game))) return;
  const id = await showDialog<string>((close) => <ProfileDialog {...{ profiles, close }} />);
  if (!id) return;
  await call('removeProfile', { id });
  await removeQueries(game);
  async function undo(): Promise<void> {
    if (!id || !(await settleUnsaved(t('Save before importing a profile?'), game))) return;
    await call('restoreProfile', { id });
    await removeQueries(game);
  }
  showToast({ text: t('Removed the profile {id}.', { id }), undo });
}

export function createProfileMenuEntries(game: string, name: string): MenuEntry[] {
  return [
    { label: t('Save as a profile…'), icon: FileOutput, run: () => exportProfile(game, name) },
    { label: t('Import a profile…'), icon: FileInput, run: () => importProfile(game) },
    { label: t('Remove a profile…'), icon: FileX, run: () => removeProfile(game) },
  ];
}
