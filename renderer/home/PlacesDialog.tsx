import { FileInput, FolderPlus, RefreshCw, X } from 'lucide-react';
import type { ManifestInfo } from '../../shared/discovery.ts';
import { call } from '../app/bridge.ts';
import { runJob } from '../app/jobs.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Checkbox, Select } from '../ui/Field.tsx';
import { Pending } from '../ui/Status.tsx';
import { Time } from '../ui/Time.tsx';
import { runReportingErrors } from '../ui/toasts.ts';

export function getCredit(): string {
  return t("The list of games is Ludusavi's manifest (MIT licence), compiled from PCGamingWiki.");
}

const changing = (change: Promise<unknown>) => change.finally(() => refreshQueries());
const download = () => changing(runJob(t('Downloading the list of games…'), 'refreshManifest', {}));

async function addRoot(): Promise<void> {
  const folder = await call('chooseDirectory', {});
  if (folder) await changing(call('addRoot', { file: folder.file }));
}

async function pickManifest(): Promise<void> {
  const [picked] = await call('chooseFiles', { kind: 'manifest', several: false });
  if (picked) await changing(runJob(t('Reading the list…'), 'setManifestFile', { file: picked.file }));
}

function ManifestLine({ origin, games, time }: ManifestInfo) {
  const names = {
    download: t('Downloaded'),
    file: t('From a file'),
    ludusavi: t("Ludusavi's copy on this computer"),
  };
  return (
    <li>
      <span className="grow">{names[origin]}</span>
      <small>
        {t('{games, plural, one {# game} other {# games}}', { games })} · <Time time={time} />
      </small>
      {origin === 'file' && (
        <IconButton icon={X} label={t('Remove')} onPress={() => changing(call('setManifestFile', {}))} />
      )}
    </li>
  );
}

export function PlacesDialog() {
  const query = useCall('discoveryInfo', {});
  const { data } = query;
  return (
    <Dialog wide title={t('Where to look')}>
      {!data && <Pending query={query} />}
      {data && (
        <>
          <section className="field places">
            <h3>{t('List of games')}</h3>
            <small>{getCredit()}</small>
            <ul>
              {data.manifests.map((manifest) => (
                <ManifestLine key={manifest.origin} {...manifest} />
              ))}
            </ul>
            <Checkbox
              label={t('Download it from GitHub, and refresh it daily')}
              checked={data.download}
              onChange={(on) =>
                runReportingErrors(() => (on ? download() : changing(call('setDiscovery', { download: false }))))
              }
            />
            <div className="buttons">
              {data.download && (
                <Button icon={RefreshCw} onPress={download}>
                  {t('Refresh now')}
                </Button>
              )}
              <Button icon={FileInput} onPress={pickManifest}>
                {t('Use a file…')}
              </Button>
            </div>
          </section>
          <section className="field places">
            <h3>{t('More folders')}</h3>
            <small>
              {t(
                "Steam, Proton, Wine, Heroic, Lutris, GOG and Epic are searched already. Add a folder of games, a Wine prefix, or another computer's disk.",
              )}
            </small>
            <ul>
              {data.roots.map((root) => (
                <li key={root}>
                  <span className="grow clip data" title={root}>
                    {root}
                  </span>
                  <IconButton icon={X} label={t('Remove')} onPress={() => changing(call('removeRoot', { root }))} />
                </li>
              ))}
            </ul>
            <div>
              <Button icon={FolderPlus} onPress={addRoot}>
                {t('Add a folder…')}
              </Button>
            </div>
          </section>
          <Select
            label={t('When a new game is found later')}
            value={data.newGames}
            options={
              [
                ['offer', t('Ask me')],
                ['protect', t('Protect it')],
                ['ignore', t('Do nothing')],
              ] as const
            }
            onChange={(newGames) => runReportingErrors(() => changing(call('setDiscovery', { newGames })))}
          />
        </>
      )}
    </Dialog>
  );
}
