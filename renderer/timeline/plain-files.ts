// A snapshot or a version, saved as files that a player can copy by hand.
import { FileArchive, FolderOutput } from 'lucide-react';
import type { SlotId } from '../../shared/model.ts';
import { call } from '../app/bridge.ts';
import { runJob } from '../app/jobs.ts';
import { t } from '../app/words.ts';
import { showSkipped } from '../slots/Skipped.tsx';
import type { MenuItem } from '../ui/menus.ts';
import { showToast } from '../ui/toasts.ts';

type Subject = { game: string } & ({ snapshot: string } | { slot: SlotId; version: number });

async function savePlainFiles(subject: Subject, name: string, isZip: boolean): Promise<void> {
  const grant = isZip ? await call('chooseSaveFile', { kind: 'zip', name }) : await call('chooseDirectory', {});
  if (!grant) return;
  const destination = { file: grant.file, name: isZip ? undefined : name };
  const result =
    'snapshot' in subject
      ? await runJob(t('Exporting…'), 'extractSnapshot', { ...subject, ...destination })
      : await runJob(t('Exporting…'), 'extractVersion', { ...subject, ...destination });
  showToast({ text: t('Exported {name}.', { name: result.name }) });
  await showSkipped(t('The export is not complete'), result.warnings);
}

export function listPlainFileActions(subject: Subject, name: string): MenuItem[] {
  return [
    { label: t('Save as a folder…'), icon: FolderOutput, run: () => savePlainFiles(subject, name, false) },
    { label: t('Save as a zip file…'), icon: FileArchive, run: () => savePlainFiles(subject, name, true) },
  ];
}
