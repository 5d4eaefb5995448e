import { Folder, FolderPlus, ListTree, Undo2, X } from 'lucide-react';
import { useMemo, useState } from 'react';
import { NO_CORRECTIONS, type Corrections } from '../../shared/corrections.ts';
import type { Arrangement } from '../../shared/ipc/arrange.ts';
import { call } from '../app/bridge.ts';
import { runJob } from '../app/jobs.ts';
import { selectSlots } from '../app/navigation.ts';
import { removeQueries, refreshQueries, useCall } from '../app/queries.ts';
import { formatError, t } from '../app/words.ts';
import { settleUnsaved } from '../editor/closing.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import type { MenuEntry } from '../ui/menus.ts';
import { Banner, Pending } from '../ui/Status.tsx';
import { showToast } from '../ui/toasts.ts';
import { SharedDirectoryWarning } from './BindDialog.tsx';
import { Groups } from './Groups.tsx';
import './link.css';

export const arrangeTitle = () => t('Slots and folders');

interface Props {
  /** A picked folder, or a game that is linked. */
  subject: { file: string } | { game: string };
  initial?: Arrangement;
  apply: (arrangement: Arrangement) => unknown;
}

/** Where the user corrects which files make a slot. Each step shows at once, and nothing changes before Apply. */
export function ArrangeDialog({ subject, initial = {}, apply }: Props) {
  const [steps, setSteps] = useState([initial]);
  const [opened] = useState(() => crypto.randomUUID());
  const now = steps.at(-1) as Arrangement;
  const query = useCall('previewArranged', { ...subject, ...now }, { fixedBy: opened, keep: true });
  // A quick second step builds on the first, whose preview may still be on its way.
  const { data } = query;
  const preview = useMemo(() => data && { ...data, corrections: now.corrections ?? data.corrections }, [data, now]);
  const outdated = query.isFetching || query.isPlaceholderData;
  const change = (more: Arrangement) => setSteps([...steps, { ...now, ...more }]);
  const correct = (corrections: Corrections) => change({ corrections });
  const isCorrected = Object.values(preview?.corrections ?? {}).some(({ length }) => length > 0);

  async function addFolder(): Promise<void> {
    const folder = await call('chooseDirectory', {});
    if (!folder) return;
    change({ more: [...(now.more ?? []), folder.file] });
  }
  function removeFolder(name: string): void {
    change({ without: [...(now.without ?? []), name] });
  }

  const extra = (
    <>
      <Button icon={Undo2} isDisabled={steps.length < 2} onPress={() => setSteps(steps.slice(0, -1))}>
        {t('Undo')}
      </Button>
      {isCorrected && (
        <Button look="quiet" onPress={() => correct(NO_CORRECTIONS)}>
          {t('Back to automatic')}
        </Button>
      )}
    </>
  );
  const run = () => preview && apply(now);
  const disabled =
    !preview || outdated || ((preview.tooLarge || preview.sharedRoot !== undefined) && 'game' in subject);
  return (
    <Dialog wide title={arrangeTitle()} extra={extra} submit={{ label: t('Apply'), run, disabled }}>
      <p className="muted">
        {t('Say which files belong together. No file is moved or changed, and all history stays.')}
      </p>
      {!preview &&
        (query.error ? <Banner tone="danger">{formatError(query.error)}</Banner> : <Pending query={query} />)}
      {preview && (
        <>
          <ul className="source-list" aria-label={t('Folders')}>
            {preview.sources.map(({ name, root }) => (
              <li key={name} className="line">
                <Folder />
                <span className="clip grow mono data" title={root}>
                  {root}
                </span>
                {name ? (
                  <IconButton icon={X} label={t('Remove this folder')} onPress={() => removeFolder(name)} />
                ) : (
                  <Button look="quiet" icon={FolderPlus} onPress={addFolder}>
                    {t('Add a folder…')}
                  </Button>
                )}
              </li>
            ))}
          </ul>
          {preview.sharedRoot && <SharedDirectoryWarning root={preview.sharedRoot} />}
          {preview.tooLarge ? (
            <Banner tone="warning">
              {t('This is far more than save folders hold. Choose a folder nearer to the saves.')}
            </Banner>
          ) : (
            <Groups preview={preview} correct={correct} />
          )}
        </>
      )}
    </Dialog>
  );
}

async function arrangeGame(game: string): Promise<void> {
  if (!(await settleUnsaved(t('Save before the slots are rearranged?'), game))) return;
  await showDialog((close) => {
    async function apply(arrangement: Arrangement): Promise<void> {
      try {
        await runJob(t('Rearranging the slots…'), 'arrangeGame', { game, ...arrangement });
      } finally {
        selectSlots([]);
        await Promise.all([refreshQueries(), removeQueries(game)]);
      }
      close(true);
      showToast({ text: t('The slots were rearranged. No file was changed.') });
    }
    return <ArrangeDialog subject={{ game }} apply={apply} />;
  });
}

export function arrangeEntry(game: string): MenuEntry {
  return { label: `${arrangeTitle()}…`, icon: ListTree, run: () => arrangeGame(game) };
}
