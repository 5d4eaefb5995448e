import { Download, FolderSearch, Link, Radar, RefreshCw, SearchX, ShieldCheck } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { SearchResult } from '../../shared/discovery.ts';
import { byteSize, formatError, say, t } from '../app/words.ts';
import { linkDirectory } from '../link/LinkDialog.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { SearchField } from '../ui/Field.tsx';
import { Banner, Empty, ProgressBar } from '../ui/Status.tsx';
import { FoundList } from './FoundList.tsx';
import { matchesSearch } from './game-list.ts';
import { getCredit, PlacesDialog } from './PlacesDialog.tsx';
import { isSelected, protect, search, useSearch } from './search.ts';
import { Segments } from './Segments.tsx';
import './home.css';

async function editPlaces(): Promise<void> {
  await showDialog(() => <PlacesDialog />);
  await search();
}

/** The one place where the app asks to use the network. */
function DownloadOffer({ busy }: { busy: boolean }) {
  return (
    <section className="guard-summary" data-tone="good">
      <div className="emblem">
        <Download />
      </div>
      <div className="grow">
        <h2>{t('Find far more with the list of games')}</h2>
        <p className="muted">
          {t(
            'It says where some 19,000 games keep their saves. Slotkeeper downloads it from GitHub and refreshes it daily. Nothing about you or your games is sent.',
          )}
        </p>
      </div>
      <Button look="primary" isDisabled={busy} onPress={() => search({ download: true })}>
        {t('Download the list')}
      </Button>
    </section>
  );
}

function Results({ found }: SearchResult) {
  const [text, setText] = useState('');
  const [part, setPart] = useState<'new' | 'doubtful' | 'protected'>('new');
  const parts = {
    new: found.filter((one) => !one.protected && !one.doubt),
    doubtful: found.filter((one) => !one.protected && one.doubt),
    protected: found.filter((one) => one.protected),
  };
  const rows = parts[part].filter(({ name }) => matchesSearch(name, text));
  const allDone = part === 'new' && parts.new.length === 0 && parts.protected.length > 0;
  return (
    <>
      <div className="toolbar">
        <Segments
          label={t('Show', { context: 'filter' })}
          value={part}
          onChange={setPart}
          options={[
            ['new', t('Found'), parts.new.length],
            ['doubtful', t('For you to decide'), parts.doubtful.length],
            ['protected', t('Protected'), parts.protected.length],
          ]}
        />
        <SearchField label={t('Search games')} value={text} onChange={setText} />
      </div>
      {rows.length > 0 ? (
        <FoundList key={part} rows={rows} />
      ) : (
        <Empty
          icon={allDone ? ShieldCheck : SearchX}
          title={allDone ? t('No new games were found') : t('No game was found')}
          text={t(
            'A game is found once it has saved. If one is missing, add the folder that your games are in, or link its saves yourself.',
          )}
        >
          <Button icon={Link} onPress={() => linkDirectory()}>
            {t('Link a folder')}
          </Button>
        </Empty>
      )}
    </>
  );
}

function NoResult({ busy }: { busy: boolean }) {
  const text = t("In Steam, the other launchers and the system's own folders. No file is changed.");
  if (busy) return <Empty icon={Radar} title={t('Looking for your games')} text={text} />;
  return (
    <Empty icon={Radar} title={t('The search did not finish')}>
      <Button onPress={() => search()}>{t('Search again')}</Button>
    </Empty>
  );
}

function Footer() {
  const { result, ticks, work } = useSearch();
  const chosen = result?.found.filter((found) => isSelected(found, ticks)) ?? [];
  if (work) {
    return (
      <footer>
        <span role="status">{work.label}</span>
        <ProgressBar label={work.label} progress={work.progress} />
        <Button onPress={work.cancel}>{t('Cancel')}</Button>
      </footer>
    );
  }
  return (
    <footer>
      <small className="grow">{result?.manifests ? getCredit() : ''}</small>
      {chosen.length > 0 && (
        <span className="muted">{byteSize(chosen.reduce((sum, { bytes }) => sum + bytes, 0))}</span>
      )}
      <Button look="primary" icon={ShieldCheck} isDisabled={chosen.length === 0} onPress={() => protect(chosen)}>
        {chosen.length > 0
          ? t('Protect {gameCount, plural, one {# game} other {# games}}', {
              gameCount: new Set(chosen.map(({ title, key }) => title ?? key)).size,
            })
          : t('Protect')}
      </Button>
    </footer>
  );
}

export function FindPage() {
  const { result, work, error } = useSearch();
  useEffect(() => void search(), []);
  const busy = work !== undefined;
  return (
    <section className="column home" aria-label={t('Find my games')} data-pane>
      <div className="heading">
        <h1 className="grow">{t('Find my games')}</h1>
        <IconButton icon={RefreshCw} label={t('Search again')} isDisabled={busy} onPress={() => search()} />
        <Button icon={FolderSearch} isDisabled={busy} onPress={editPlaces}>
          {t('Where to look…')}
        </Button>
      </div>
      <div className="home-top">
        {result?.manifests === 0 && <DownloadOffer busy={busy} />}
        {error !== undefined && <Banner tone="danger">{formatError(error)}</Banner>}
        {result && result.notes.length > 0 && (
          <Banner tone="warning">
            <details>
              <summary>{t('Some places could not be read.')}</summary>
              {result.notes.map((note) => (
                <p key={say(note)}>{say(note)}</p>
              ))}
            </details>
          </Banner>
        )}
      </div>
      {result ? <Results {...result} /> : <NoResult busy={busy} />}
      <Footer />
    </section>
  );
}
