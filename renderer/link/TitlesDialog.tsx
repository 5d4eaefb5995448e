import type { TitlesPreview } from '../../shared/discovery.ts';
import { WHOLE_CARD_WARNING } from '../../shared/emulators.ts';
import { runJob } from '../app/jobs.ts';
import { byteSize, say, t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Banner } from '../ui/Status.tsx';
import { showToast } from '../ui/toasts.ts';

const MAX_LISTED_COUNT = 200;

interface Props {
  file: string;
  preview: TitlesPreview;
  /** With the ids of the protected games, or `whole` if the user wants the directory as one game. */
  close: (result: string[] | 'whole') => void;
}

export function TitlesDialog({ file, preview: { titles, notes }, close }: Props) {
  async function linkTitles(): Promise<void> {
    const { games, failed } = await runJob(t('Keeping the first versions…'), 'linkTitles', { file });
    for (const { name, problem } of failed.slice(0, 3))
      showToast({ text: `${name}: ${say(problem.text)}`, error: true });
    close(games);
  }
  const label = t('Protect {gameCount, plural, one {# game} other {# games}}', { gameCount: titles.length });
  return (
    <Dialog
      wide
      title={t("An emulator's saves and states")}
      submit={{ label, run: linkTitles, autoFocus: true }}
      extra={<Button onPress={() => close('whole')}>{t('Link as one game…')}</Button>}
    >
      <p className="muted">
        {t('Each title becomes a game with its own history. ROMs and BIOS files are not copied.')}
      </p>
      {notes.map((note) => (
        <Banner key={say(note)} tone="warning">
          {say(note)}
        </Banner>
      ))}
      <ul className="found-games source-list" tabIndex={0} aria-label={t('All games')}>
        {titles.slice(0, MAX_LISTED_COUNT).map(({ key, name, system, bytes, isWholeCard }) => (
          <li key={key}>
            <div className="line">
              <strong className="clip grow data">{name}</strong>
              {system && <span className="badge">{system}</span>}
              <small>{byteSize(bytes)}</small>
            </div>
            {isWholeCard && <small>{say(WHOLE_CARD_WARNING)}</small>}
          </li>
        ))}
        {titles.length > MAX_LISTED_COUNT && <li>…</li>}
      </ul>
    </Dialog>
  );
}
