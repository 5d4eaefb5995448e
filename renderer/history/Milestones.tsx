import type { VersionSummary } from '../../shared/model.ts';
import { t } from '../app/words.ts';

/** Says why a version stays for good, or that it is not on the way to the current one. */
export function Milestones({ version }: { version: VersionSummary }) {
  const { milestones = [], aside, reason, computer, mayBeTorn } = version;
  const other = computer ? t('Saved on {name}.', { name: computer.name }) : undefined;
  const why = t('After this version the save shrank sharply, lost a file or was damaged. It stays for good.');
  return (
    <>
      {aside && reason !== 'import' && (
        <span className="badge" title={other}>
          {t('Other copy')}
        </span>
      )}
      {mayBeTorn && (
        <span
          className="badge warning"
          title={t('The game was still writing when this was copied, so it may not load.')}
        >
          {t('May be incomplete')}
        </span>
      )}
      {milestones.includes('break') ? (
        <span className="badge warning" title={why}>
          {t('Before a break')}
        </span>
      ) : (
        milestones.includes('sitting') && (
          <span className="badge" title={t('It stays for good.')}>
            {t('End of a sitting')}
          </span>
        )
      )}
    </>
  );
}
