// Shows what binding a game to a selected directory would read and write, before it is done.
import { useState } from 'react';
import { requiresForce, type BindingPlan, type PathList } from '../../shared/binding.ts';
import { call } from '../app/bridge.ts';
import { runJob } from '../app/jobs.ts';
import { removeQueries, refreshQueries } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { settleUnsaved } from '../editor/closing.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Checkbox } from '../ui/Field.tsx';
import { Banner } from '../ui/Status.tsx';
import { showToast } from '../ui/toasts.ts';
import './link.css';

const MAX_SHOWN_PATHS = 5;

export function SharedDirectoryWarning({ root }: { root: string }) {
  return (
    <Banner tone="warning">
      {t(
        'Other programs use {root} too. Their files would be kept as saves, and copied to your backup and your other computers.',
        { root },
      )}
    </Banner>
  );
}

function Paths({ list: { paths, count }, emptyText }: { list: PathList; emptyText: string }) {
  if (count === 0) return <dd className="muted">{emptyText}</dd>;
  return (
    <dd>
      {paths.slice(0, MAX_SHOWN_PATHS).map((path) => (
        <div key={path} className="mono data bound-path">
          {path}
        </div>
      ))}
      {count > MAX_SHOWN_PATHS && (
        <small>
          {t('and {moreCount, plural, one {# more file} other {# more files}}', { moreCount: count - MAX_SHOWN_PATHS })}
        </small>
      )}
    </dd>
  );
}

function Verdict({ plan: { verdict, bindings } }: { plan: BindingPlan }) {
  if (verdict === 'shared') return <SharedDirectoryWarning root={bindings[0]?.root ?? ''} />;
  if (verdict === 'match') return <p>{t("The game's saves are in this folder.")}</p>;
  if (verdict === 'empty') {
    return (
      <Banner tone="info">
        {t("None of the game's saves is here yet. Check that the game loads them from these paths.")}
      </Banner>
    );
  }
  return (
    <Banner tone="warning">
      {t(
        "These files do not look like the game's saves. They would be kept as saves, and copied to your backup and your other computers.",
      )}
    </Banner>
  );
}

function BindDialog({ plan, bind }: { plan: BindingPlan; bind: (force: boolean) => Promise<void> }) {
  const [isForced, setIsForced] = useState(false);
  const needsForce = requiresForce(plan.verdict);
  const submit = {
    label: t('Use this folder'),
    run: () => bind(isForced),
    disabled: needsForce && !isForced,
    autoFocus: !needsForce,
  };
  return (
    <Dialog wide title={t('Use this folder?')} submit={submit}>
      <Verdict plan={plan} />
      <dl className="facts selectable">
        <dt>{t('Folder')}</dt>
        <dd>
          {plan.bindings.map(({ source, root }) => (
            <div key={source} className="mono data bound-path">
              {root}
            </div>
          ))}
        </dd>
        <dt>{t('Reads')}</dt>
        <Paths list={plan.read} emptyText={t('No file yet')} />
        <dt>{t('Restores to')}</dt>
        <Paths list={plan.written} emptyText={t('No file yet')} />
      </dl>
      {needsForce && <Checkbox label={t('Use it anyway')} checked={isForced} onChange={setIsForced} />}
    </Dialog>
  );
}

function reloadGame(game: string): Promise<unknown> {
  return Promise.all([refreshQueries(), removeQueries(game)]);
}

function settleEdits(game: string): Promise<boolean> {
  return settleUnsaved(t('Save before the folder is changed?'), game);
}

export async function undoBinding(game: string): Promise<void> {
  if (!(await settleEdits(game))) return;
  await runJob(t('Reading the folder…'), 'undoBinding', { game }).finally(() => reloadGame(game));
  showToast({ text: t('The change of folder was undone. No file was changed.') });
}

/** Asks for a directory for one source, by default whichever it matches. Returns whether the game was bound to it. */
export async function chooseGameDirectory(game: string, source?: string): Promise<boolean> {
  const { file } = (await call('chooseDirectory', {})) ?? {};
  if (!file) return false;
  const selection = { game, source, file };
  const plan = await runJob(t('Looking at the folder…'), 'planBinding', selection);
  const isBound = await showDialog((close) => {
    async function bind(force: boolean): Promise<void> {
      await runJob(t('Reading the folder…'), 'bindGame', { ...selection, force }).finally(() => reloadGame(game));
      close(true);
    }
    return <BindDialog plan={plan} bind={bind} />;
  });
  if (isBound) showToast({ text: t('The history goes on in the new folder.'), undo: () => undoBinding(game) });
  return isBound === true;
}

/** Unsaved edits belong to the files that the game has now. */
export async function changeGameDirectory(game: string, source: string): Promise<boolean> {
  return (await settleEdits(game)) && chooseGameDirectory(game, source);
}
