import { useEffect, useRef, useState } from 'react';
import type { Arrangement } from '../../shared/ipc/arrange.ts';
import type { LinkPreview } from '../../shared/link.ts';
import { call } from '../app/bridge.ts';
import { runJob } from '../app/jobs.ts';
import { useCall } from '../app/queries.ts';
import { byteSize, say, t } from '../app/words.ts';
import { RememberPassword } from '../games/Unlock.tsx';
import { ParameterFields, startingValues } from '../parameters/Parameters.tsx';
import { slotName } from '../slots/slot-list.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Checkbox, Field } from '../ui/Field.tsx';
import { Banner } from '../ui/Status.tsx';
import { Time } from '../ui/Time.tsx';
import { ArrangeDialog, arrangeTitle } from './ArrangeDialog.tsx';
import { SharedDirectoryWarning } from './BindDialog.tsx';
import { formatReason } from './ignored.ts';

const LISTED = 5;

function Recognised({ preview }: { preview: LinkPreview }) {
  const { slots, ignored } = preview;
  const andMore = (all: unknown[]) =>
    all.length > LISTED && t('and {allCount, number} more', { allCount: all.length - LISTED });
  const found = [
    t('{slotCount, plural, one {# slot} other {# slots}}', { slotCount: slots.length }),
    preview.hasSettings && t('settings'),
    preview.hasTemplate && t('a template'),
    byteSize(preview.bytes),
  ];
  const left = ignored.slice(0, LISTED).map(({ path, reason }) => `${path} (${formatReason(reason)})`);
  return (
    <>
      <dl className="facts selectable">
        <dt>{t('Folder')}</dt>
        <dd className="mono data">
          {preview.sources.map(({ name, root }) => (
            <div key={name}>{root}</div>
          ))}
        </dd>
        {!preview.tooLarge && (
          <>
            <dt>{t('Recognised')}</dt>
            <dd>{say(preview.recognised)}</dd>
            <dt>{t('Found', { context: 'link preview' })}</dt>
            <dd>{found.filter(Boolean).join(' · ')}</dd>
          </>
        )}
        {left.length > 0 && (
          <>
            <dt>{t('Left out')}</dt>
            <dd className="muted data">
              {left.join(', ')} {andMore(ignored)}
            </dd>
          </>
        )}
      </dl>
      {preview.unreadable.length > 0 && (
        <Banner tone="warning">
          {preview.unreadable.slice(0, LISTED).map(say).join(' ')} {andMore(preview.unreadable)}{' '}
          {t('All else is kept, and this will be once it can be read.')}
        </Banner>
      )}
      {slots.length > 0 && (
        <table className="table">
          <thead>
            <tr>
              <th style={{ width: '40%' }}>{t('Slot')}</th>
              <th>{t('Format')}</th>
              <th style={{ width: '20%' }}>{t('Last saved')}</th>
            </tr>
          </thead>
          <tbody>
            {slots.slice(0, LISTED).map((slot) => (
              <tr key={slot.id}>
                <td className="clip data">{slotName(slot)}</td>
                <td className="clip muted data">{slot.formats.map(say).join('; ') || t('Bytes only')}</td>
                <td className="clip muted">
                  <Time time={slot.updated} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {slots.length > LISTED && <small>{andMore(slots)}</small>}
    </>
  );
}

interface Props {
  file: string;
  preview: LinkPreview;
  close: (game: string) => void;
}

export function PreviewDialog({ file, preview: found, close }: Props) {
  const [arrangement, setArrangement] = useState<Arrangement>({});
  const isArranged = Object.keys(arrangement).length > 0;
  const query = useCall(
    'previewArranged',
    { file, ...arrangement },
    { enabled: isArranged, fixedBy: file, keep: true },
  );
  const preview = query.data ?? found;
  const [name, setName] = useState(preview.name);
  const [password, setPassword] = useState('');
  const [remember, setRemember] = useState(false);
  const [parameters, setParameters] = useState(startingValues(preview.needs?.parameter));
  const [agreed, setAgreed] = useState(false);
  const needsConsent = preview.tooLarge || preview.sharedRoot !== undefined;
  // Cancelling the dialog cancels the snapshot too.
  const linking = useRef<AbortController>(undefined);
  useEffect(() => () => linking.current?.abort(), []);

  async function link(): Promise<void> {
    const options = {
      ...arrangement,
      file,
      name: name.trim(),
      force: agreed,
      password: password || undefined,
      parameters: preview.needs && parameters,
    };
    linking.current = new AbortController();
    const game = await runJob(t('Keeping the first versions…'), 'linkDirectory', options, linking.current);
    if (password) await call('unlockGame', { game, password, remember });
    close(game);
  }
  async function arrange(): Promise<void> {
    const arranged = await showDialog<Arrangement>((done) => (
      <ArrangeDialog subject={{ file }} initial={arrangement} apply={done} />
    ));
    if (arranged) setArrangement(arranged);
  }
  const size = `${t('{files, plural, one {# file} other {# files}}', { files: preview.files })}, ${byteSize(preview.bytes)}`;

  return (
    <Dialog
      wide
      title={t('Link this folder?')}
      extra={<Button onPress={arrange}>{arrangeTitle()}…</Button>}
      submit={{ label: t('Link'), run: link, disabled: !name.trim() || query.isFetching || (needsConsent && !agreed) }}
    >
      {preview.existingGame === undefined ? (
        <Field label={t('Name')} value={name} onChange={setName} autoFocus />
      ) : (
        <Banner tone="info">
          {t('These saves belong to “{name}”, whose history goes on.', { name: preview.existingGame })}
        </Banner>
      )}
      <Field
        label={t('Only these files')}
        placeholder={t('All, or a pattern such as *.sav')}
        value={arrangement.pattern ?? found.sources[0]?.include?.[0] ?? ''}
        onChange={(pattern) => setArrangement({ ...arrangement, pattern })}
      />
      <Recognised preview={preview} />
      {preview.sharedRoot && <SharedDirectoryWarning root={preview.sharedRoot} />}
      {preview.tooLarge && (
        <Banner tone="warning">
          {t(
            'This is far more than a save folder holds: at least {size}. Linking copies all of it. You may have picked a folder above the saves.',
            { size },
          )}
        </Banner>
      )}
      {needsConsent && <Checkbox label={t('Copy all of it anyway')} checked={agreed} onChange={setAgreed} />}
      {!preview.tooLarge && preview.slots.length === 0 && (
        <Banner tone="warning">
          {t('There are no saves here yet. Those that the game makes later will be kept.')}
        </Banner>
      )}
      {preview.steamCloud && (
        <Banner tone="warning">
          {t(
            'Steam Cloud syncs this folder, and may put an old file back over an edit or a restore. If it does, both versions are in the history.',
          )}
        </Banner>
      )}
      {preview.password && (
        <>
          <Field
            label={t('Password')}
            hint={t('Some files look encrypted. Without the password they have a history, but no editor.')}
            type="password"
            value={password}
            onChange={setPassword}
          />
          {password && <RememberPassword checked={remember} onChange={setRemember} />}
        </>
      )}
      {preview.needs && (
        <ParameterFields
          source={{ file }}
          only={preview.needs.parameter}
          values={parameters}
          onChange={setParameters}
        />
      )}
    </Dialog>
  );
}
