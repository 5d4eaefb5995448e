// The offer to import from Ludusavi, and what came of it.
import { FileInput, FolderOpen } from 'lucide-react';
import { useState } from 'react';
import { create } from 'zustand';
import type { LudusaviImport } from '../../shared/ludusavi.ts';
import type { Text } from '../../shared/messages/text.ts';
import { call } from '../app/bridge.ts';
import { runJob } from '../app/jobs.ts';
import { queryClient, useCall } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Banner, FailureBanner, ProgressBar } from '../ui/Status.tsx';

/** The banner moves from the welcome page to the home page as soon as a game is listed. */
const useIsImporting = create(() => false);

const refreshAll = () => queryClient.invalidateQueries({ predicate: ({ queryKey }) => queryKey[1] === 'live' });

function TextList({ title, texts, isOpen }: { title: string; texts: Text[]; isOpen?: boolean }) {
  if (texts.length === 0) return null;
  return (
    <details open={isOpen} className="selectable">
      <summary>{title}</summary>
      <ul className="import-notes">
        {texts.map((text, index) => (
          <li key={index} className="data">
            {say(text)}
          </li>
        ))}
      </ul>
    </details>
  );
}

function ResultDialog({ games, errors, notes, isCancelled }: LudusaviImport) {
  const backupCount = games.reduce((sum, game) => sum + game.backupCount, 0);
  const absentCount = games.filter(({ hasSaves }) => !hasSaves).length;
  return (
    <Dialog wide title={t('Import from Ludusavi')}>
      <p>
        {t(
          'Imported {backupCount, plural, one {# new backup} other {# new backups}} of {gameCount, plural, one {# game} other {# games}}. Each is in its game’s Timeline.',
          { backupCount, gameCount: games.length },
        )}
      </p>
      {absentCount > 0 && (
        <p className="muted">
          {t(
            '{absentCount, plural, one {# game has} other {# games have}} no saves on this computer now. Open one to put its saves back.',
            { absentCount },
          )}
        </p>
      )}
      {isCancelled && <Banner tone="info">{t('The import was cancelled. Run it again to add the rest.')}</Banner>}
      <TextList title={t('What could not be imported')} texts={errors} isOpen />
      <TextList title={t('What was left out on purpose')} texts={notes} />
    </Dialog>
  );
}

async function runImport(file?: string): Promise<void> {
  const text = t('Importing from Ludusavi…');
  useIsImporting.setState(true);
  const result = await runJob(text, 'importLudusavi', { file })
    .finally(refreshAll)
    .finally(() => useIsImporting.setState(false));
  await showDialog(() => <ResultDialog {...result} />);
}

function SourceDialog({ close }: { close: (source: { file?: string }) => void }) {
  const [file, setFile] = useState<string>();
  const query = useCall('findLudusavi', { file });
  const { data: offer, error } = query;
  async function chooseDirectory(): Promise<void> {
    const directory = await call('chooseDirectory', {});
    if (directory) setFile(directory.file);
  }
  return (
    <Dialog
      title={t('Import from Ludusavi')}
      extra={
        <Button icon={FolderOpen} onPress={chooseDirectory}>
          {t('Choose a folder…')}
        </Button>
      }
      submit={{ label: t('Import'), run: () => close({ file }), disabled: !offer }}
    >
      <FailureBanner title={t('This could not be read')} query={query} />
      {offer === undefined && !error && <ProgressBar label={t('Loading…')} />}
      {offer === null && <p>{t('Ludusavi was not found. Choose its folder, or the one that it backs up to.')}</p>}
      {offer && <p>{describeOffer(offer.gameCount)}</p>}
      {offer?.backupDirectories.map((directory) => (
        <p key={directory} className="mono data selectable">
          {directory}
        </p>
      ))}
    </Dialog>
  );
}

export async function showLudusaviDialog(): Promise<void> {
  const source = await showDialog<{ file?: string }>((close) => <SourceDialog close={close} />);
  if (source) await runImport(source.file);
}

function describeOffer(gameCount: number): string {
  return t(
    'Ludusavi has backups of {gameCount, plural, one {# game} other {# games}}. They can become history here, and its settings come along. Nothing of Ludusavi’s is changed.',
    { gameCount },
  );
}

/** Shows until the user has imported or declined. */
export function LudusaviBanner() {
  const { data: offer } = useCall('findLudusavi', {});
  const isImporting = useIsImporting();
  if (!offer?.gameCount || offer.isAnswered) return null;
  const actions = (
    <>
      <Button isDisabled={isImporting} onPress={() => call('declineLudusavi', {}).then(refreshAll)}>
        {t('Dismiss')}
      </Button>
      <Button look="primary" icon={FileInput} isDisabled={isImporting} onPress={() => runImport()}>
        {t('Import from Ludusavi')}
      </Button>
    </>
  );
  return (
    <Banner tone="info" actions={actions}>
      {describeOffer(offer.gameCount)}
    </Banner>
  );
}
