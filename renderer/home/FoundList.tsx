import { Check } from 'lucide-react';
import { useState, type KeyboardEvent } from 'react';
import { AMBIGUITY_TEXTS, type FoundSaves } from '../../shared/discovery.ts';
import { WHOLE_CARD_WARNING } from '../../shared/emulators.ts';
import { byteSize, formatNumber, say, t } from '../app/words.ts';
import { Time } from '../ui/Time.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { Artwork } from './Artwork.tsx';
import { canProtect, isSelected, setSelected, useSearch } from './search.ts';
import { shortPath } from './short-path.ts';

const ROW_HEIGHT = 56;
/** With two lines for the reason. */
const AMBIGUOUS_ROW_HEIGHT = 84;

function Cells({ found }: { found: FoundSaves }) {
  const { name, steam, via, doubt, folders, files, bytes, partial, updated } = found;
  const [first = '', ...more] = folders;
  const over = partial ? '> ' : '';
  return (
    <>
      <div role="gridcell" className="game-name">
        <Artwork name={name} steam={steam} />
        <div className="grow">
          <div className="line">
            <strong className="clip data">{name}</strong>
            {(found.system ? [found.system, ...via] : via)
              .filter((label) => label !== name)
              .map((label) => (
                <span key={label} className="badge">
                  {label}
                </span>
              ))}
          </div>
          {doubt && !found.protected && (
            <small className="doubt ambiguity" title={say(AMBIGUITY_TEXTS[doubt])}>
              {say(AMBIGUITY_TEXTS[doubt])}
            </small>
          )}
          <small className="line data" title={folders.join('\n')}>
            {found.isWholeCard ? (
              <span className="clip doubt" title={say(WHOLE_CARD_WARNING)}>
                {say(WHOLE_CARD_WARNING)}
              </span>
            ) : (
              <span className="clip">
                {doubt && doubt !== 'unlisted' && doubt !== 'shared-key' ? first : shortPath(first)}
              </span>
            )}
            {more.length > 0 && `+${more.length}`}
          </small>
        </div>
      </div>
      <div role="gridcell">{updated > 0 ? <Time time={updated} /> : '–'}</div>
      <div role="gridcell">{over + formatNumber(files)}</div>
      <div role="gridcell">{over + byteSize(bytes)}</div>
    </>
  );
}

export function FoundList({ rows }: { rows: FoundSaves[] }) {
  const { ticks, work } = useSearch();
  const [cursor, setCursor] = useState(0);
  const active = Math.min(cursor, rows.length - 1);
  const open = rows.filter(canProtect);
  const chosen = open.filter((found) => isSelected(found, ticks)).length;
  const toggle = (found?: FoundSaves) => found && !work && setSelected([found], !isSelected(found, ticks));
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== ' ') return;
    event.preventDefault();
    toggle(rows[active]);
  }
  return (
    <>
      <div className="found-columns heads">
        <label>
          <input
            type="checkbox"
            aria-label={t('Select all')}
            disabled={open.length === 0 || work !== undefined}
            checked={chosen > 0 && chosen === open.length}
            ref={(box) => void (box && (box.indeterminate = chosen > 0 && chosen < open.length))}
            onChange={({ target }) => setSelected(open, target.checked)}
          />
        </label>
        <span>{t('Name')}</span>
        <span>{t('Last saved')}</span>
        <span>{t('Files')}</span>
        <span>{t('Size')}</span>
      </div>
      <VirtualList
        role="grid"
        aria-label={t('Found on this computer')}
        aria-rowcount={rows.length}
        count={rows.length}
        rowHeight={open.some(({ doubt }) => doubt) ? AMBIGUOUS_ROW_HEIGHT : ROW_HEIGHT}
        {...{ active, onKeyDown }}
        onMove={setCursor}
      >
        {(index, rowProps) => {
          const found = rows[index] as FoundSaves;
          return (
            <div
              key={found.key}
              {...rowProps}
              className="row found-columns found-row"
              role="row"
              aria-rowindex={index + 1}
              onClick={() => (setCursor(index), toggle(found))}
            >
              <div role="gridcell">
                {found.protected && <Check aria-label={t('Protected')} />}
                {canProtect(found) && (
                  <input
                    type="checkbox"
                    tabIndex={-1}
                    aria-label={found.name}
                    checked={isSelected(found, ticks)}
                    readOnly
                  />
                )}
              </div>
              <Cells found={found} />
            </div>
          );
        }}
      </VirtualList>
    </>
  );
}
