import { File, FolderOpen } from 'lucide-react';
import type { Grant } from '../../shared/ipc/fields.ts';
import { call } from '../app/bridge.ts';
import { runJob } from '../app/jobs.ts';
import { showOutside } from '../app/navigation.ts';
import { refreshQueries } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { showNewGame } from '../games/game-actions.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { PreviewDialog } from './PreviewDialog.tsx';
import { TitlesDialog } from './TitlesDialog.tsx';

function ChooseDialog({ close }: { close: (folder: Grant) => void }) {
  async function browse(): Promise<void> {
    const folder = await call('chooseDirectory', {});
    if (folder) close(folder);
  }
  async function browseFile(): Promise<void> {
    const [file] = await call('chooseFiles', { kind: 'save', several: false });
    if (file) close(file);
  }
  return (
    <Dialog title={t('Link a folder')}>
      <p className="muted">
        {t(
          "Pick a game's folder or its save folder. The saves stay where they are, and Slotkeeper keeps their history in its own folder.",
        )}
      </p>
      <div className="buttons">
        <Button look="primary" icon={FolderOpen} onPress={browse} autoFocus>
          {t('Choose a folder…')}
        </Button>
        <Button icon={File} onPress={browseFile}>
          {t('Choose a file…')}
        </Button>
      </div>
    </Dialog>
  );
}

/** Returns false if the directory is to be linked as one game. */
async function linkTitles(file: string): Promise<boolean> {
  const preview = await runJob(t('Looking at the folder…'), 'previewTitles', { file });
  if (preview.titles.length === 0) return false;
  const games = await showDialog<string[] | 'whole'>((close) => <TitlesDialog {...{ file, preview, close }} />);
  if (games === 'whole') return false;
  if (games?.length === 1 && games[0]) await showNewGame(games[0]);
  else if (games) await refreshQueries().then(() => showOutside('home'));
  return true;
}

/** With a folder that was dropped on the window, it goes straight to the preview. */
export async function linkDirectory(dropped?: Grant): Promise<void> {
  const folder = dropped ?? (await showDialog<Grant>((close) => <ChooseDialog close={close} />));
  if (!folder) return;
  const { file } = folder;
  if (await linkTitles(file)) return;
  const preview = await runJob(t('Looking at the folder…'), 'previewLink', { file });
  const game =
    preview === 'store'
      ? await call('addStore', { file })
      : await showDialog<string>((close) => <PreviewDialog {...{ file, preview, close }} />);
  if (game) await showNewGame(game);
}
