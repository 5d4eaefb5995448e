import type { ListedTable, OpenedTable } from '../../shared/ipc/tables.ts';
import type { EncodingPreview } from '../../shared/tables/source/encoding.ts';
import { columnLetter } from '../../shared/tables/source/cell-location.ts';
import { say, t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Banner } from '../ui/Status.tsx';
import { correct, forgetCorrections } from './table-actions.ts';

function usedFor(encoding: string): string | undefined {
  return {
    gbk: t('Simplified Chinese'),
    big5: t('Traditional Chinese'),
    shift_jis: t('Japanese'),
    'euc-kr': t('Korean'),
    'windows-1251': t('Cyrillic'),
    'windows-1252': t('Western European'),
    'windows-1250': t('Central European'),
    'windows-1254': t('Turkish'),
  }[encoding];
}

function Encodings({ previews, choose }: { previews: EncodingPreview[]; choose: (encoding: string) => unknown }) {
  return (
    <>
      <h3>{t('Which of these reads right?')}</h3>
      {previews.map(({ encoding, lines }) => (
        <div key={encoding} className="card encoding">
          <div>
            <strong className="data">{encoding.toUpperCase()}</strong> <small>{usedFor(encoding)}</small>
            <pre className="clip mono muted data">{lines.slice(0, 3).join('\n')}</pre>
          </div>
          <Button aria-label={t('Use {encoding}', { encoding })} onPress={() => choose(encoding)}>
            {t('Use')}
          </Button>
        </div>
      ))}
    </>
  );
}

function Corner({ rows }: { rows: string[][] }) {
  return (
    <table className="table corner data" aria-label={t('The top of the sheet')}>
      <thead>
        <tr>
          <td />
          {rows[0]?.map((_, column) => (
            <th key={column}>{columnLetter(column + 1)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            <th scope="row">{row + 1}</th>
            {cells.map((text, column) => (
              <td key={column} className="clip" title={text}>
                {text}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Why a file is not a table yet, with what helps to choose the right settings. */
export function Refused({ game, table, opened }: { game: string; table: ListedTable; opened: OpenedTable }) {
  const { problem, encodings = [], corner, settings } = opened;
  const forget = problem?.code === 'bad-setting' && (
    <Button onPress={() => forgetCorrections(game, table)}>{t('Forget the corrections')}</Button>
  );
  const previews = encodings.filter(({ valid, encoding }) => valid && encoding !== (settings.encoding ?? 'utf-8'));
  return (
    <>
      <Banner tone="danger" actions={forget}>
        {problem && say(problem.text).replace(table.source ?? '', () => table.name)}
      </Banner>
      <div className="sheet refused" tabIndex={0}>
        {problem?.code.endsWith('-encoding') && (
          <Encodings previews={previews} choose={(encoding) => correct(game, table, { encoding })} />
        )}
        {corner && corner.length > 0 && <Corner rows={corner} />}
      </div>
    </>
  );
}
