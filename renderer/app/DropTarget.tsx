import { FileInput } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import { finishTyping } from '../editor/unsaved.ts';
import { unnamedGame } from '../games/game-actions.ts';
import { linkDirectory } from '../link/LinkDialog.tsx';
import { importFiles } from '../slots/transfer.ts';
import { addTables } from '../tables/table-actions.ts';
import { Empty } from '../ui/Status.tsx';
import { runReportingErrors, showToast } from '../ui/toasts.ts';
import { grantDropped } from './bridge.ts';
import { useNavigation } from './navigation.ts';
import { t } from './words.ts';

interface Props {
  /** The one that is open. */
  game?: string;
  hasGames: boolean;
}

async function take(files: File[], { game, hasGames }: Props): Promise<void> {
  await finishTyping();
  const grants = (await Promise.all(files.map(grantDropped))).filter((grant) => grant !== null);
  const saves = grants.filter(({ file }) => file.startsWith('open:'));
  if (grants.length < files.length) {
    showToast({
      text: t('Save the file to a disk first, then drop it.'),
      error: true,
    });
  }
  if (saves.length && game) await (useNavigation.getState().page === 'tables' ? addTables : importFiles)(game, saves);
  else if (saves.length && !hasGames) await importFiles(await unnamedGame(), saves);
  else if (saves.length) showToast({ text: t('Open the game to import into first.'), error: true });
  for (const folder of grants) if (!saves.includes(folder)) await linkDirectory(folder);
}

/** The whole window takes files to import and folders to link. */
export function DropTarget(props: Props) {
  const [over, setOver] = useState(false);
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = 'copy';
    setOver(event.type !== 'drop' && (event.type !== 'dragleave' || event.relatedTarget !== null));
    const files = [...event.dataTransfer.files];
    if (event.type === 'drop') void runReportingErrors(() => take(files, props));
  });
  useEffect(() => {
    const leaving = new AbortController();
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
      window.addEventListener(type, (event) => onDrag(event), { signal: leaving.signal });
    }
    return () => leaving.abort();
  }, []);
  return (
    over && (
      <div className="drop-target">
        <Empty icon={FileInput} title={t('Drop files to import them, or a folder to link it')} />
      </div>
    )
  );
}
