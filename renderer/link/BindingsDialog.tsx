// A linked game's directories, each of which can be changed.
import { Folder, FolderSync, Undo2 } from 'lucide-react';
import { useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import type { MenuEntry } from '../ui/menus.ts';
import { Pending } from '../ui/Status.tsx';
import { changeGameDirectory, undoBinding } from './BindDialog.tsx';
import { SeparateButton } from './SeparateButton.tsx';
import './link.css';

function BindingsDialog({ game, close }: { game: string; close: () => void }) {
  const query = useCall('getBindingInfo', { game });
  const { sources, previousRoots } = query.data ?? {};
  const unboundText = t('No folder on this computer');
  async function change(source: string): Promise<void> {
    if (await changeGameDirectory(game, source)) close();
  }
  const undoButton = previousRoots && (
    <Button icon={Undo2} onPress={() => undoBinding(game).then(close)}>
      {t('Undo the last change')}
    </Button>
  );
  return (
    <Dialog wide title={t('Save folders', { context: 'dialog title' })} extra={undoButton}>
      <p className="muted">
        {t(
          'Saves are read from these folders, and restored to them. Changing one moves no file, and all history stays.',
        )}
      </p>
      {!sources && <Pending query={query} />}
      <ul className="source-list" aria-label={t('Folders')}>
        {sources?.map(({ name, root, exists }) => (
          <li key={name} className="line">
            <Folder />
            <span className={root ? 'grow mono data bound-path' : 'grow muted'}>{root || unboundText}</span>
            {!root && <small className="data">{name}</small>}
            {root && !exists && <small>{t('Missing')}</small>}
            <Button onPress={() => change(name)}>{t('Change…')}</Button>
          </li>
        ))}
      </ul>
      {previousRoots && (
        <dl className="facts selectable">
          <dt>{t('Before the last change')}</dt>
          <dd className="data bound-path">{previousRoots.map((root) => root || unboundText).join('\n')}</dd>
        </dl>
      )}
      <SeparateButton game={game} />
    </Dialog>
  );
}

export function createBindingsMenuEntry(game: string): MenuEntry {
  return {
    label: t('Change the folder…'),
    icon: FolderSync,
    run: () => showDialog((close) => <BindingsDialog game={game} close={() => close()} />),
  };
}
