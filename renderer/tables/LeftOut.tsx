import type { TableContent } from '../../shared/ipc/tables.ts';
import { formatNumber, t } from '../app/words.ts';

/** The filled rows of the file that are not in the table, each with its reason. */
export function LeftOut({ leftOut, leftOutCount }: TableContent) {
  if (leftOutCount === 0) return null;
  return (
    <details className="left-out" open={leftOutCount <= 3}>
      <summary>{t('{leftOutCount, plural, one {# row} other {# rows}} left out', { leftOutCount })}</summary>
      <ul tabIndex={0} aria-label={t('Rows left out')}>
        {leftOut.map(({ row, reason, text }) => (
          <li key={row} className="line">
            <small>{t('Row {row}, {reason}:', { row, reason })}</small>
            <span className="clip data">{text}</span>
          </li>
        ))}
        {leftOutCount > leftOut.length && <li>… ({formatNumber(leftOutCount)})</li>}
      </ul>
    </details>
  );
}
