import { ChevronDown, ChevronRight, File, Image } from 'lucide-react';
import { useLayoutEffect, useMemo, useState, type CSSProperties, type KeyboardEvent, type ReactNode } from 'react';
import { create } from 'zustand';
import { PICTURE } from '../../shared/link.ts';
import { useNavigation } from '../app/navigation.ts';
import { useCall } from '../app/queries.ts';
import { formatNumber, t } from '../app/words.ts';
import { useSlot } from '../editor/open-slot.ts';
import { Pending } from '../ui/Status.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { fileRows, listDirectories, type FileRow } from './file-tree.ts';
import { Picture } from './Picture.tsx';
import './files.css';

/** The file that each slot was left on, which outlasts a search and a look at another tab. */
const useChosen = create<Record<string, string>>(() => ({}));

interface TreeProps {
  objects: string[];
  main: string;
  current: string;
  edited: string[];
  onChoose: (object: string) => void;
}

function FileTree({ objects, main, current, edited, onChoose }: TreeProps) {
  const [open, setOpen] = useState(() => new Set(listDirectories(current)));
  const [cursor, setCursor] = useState(current);
  const [shown, setShown] = useState(current);
  if (shown !== current) {
    setShown(current);
    setCursor(current);
    setOpen(new Set([...open, ...listDirectories(current)]));
  }
  const rows = useMemo(() => fileRows(objects, main, open), [objects, main, open]);
  const active = Math.max(
    0,
    rows.findIndex(({ key }) => key === cursor),
  );
  const marked = new Set(edited.flatMap((object) => [object, ...listDirectories(object)]));

  function move({ key, files }: FileRow): void {
    setCursor(key);
    if (files === undefined) onChoose(key);
  }
  function fold({ key, files }: FileRow, wanted = !open.has(key)): void {
    if (files !== undefined) setOpen(new Set(wanted ? [...open, key] : [...open].filter((other) => other !== key)));
  }
  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[active] as FileRow;
    const parent = rows.slice(0, active).findLast(({ depth }) => depth < row.depth);
    if (event.key === 'Enter' || event.key === ' ') fold(row);
    else if (event.key === 'ArrowRight') fold(row, true);
    else if (event.key === 'ArrowLeft' && open.has(row.key)) fold(row, false);
    else if (event.key === 'ArrowLeft' && parent) move(parent);
    else return;
    event.preventDefault();
  }

  return (
    <VirtualList
      role="tree"
      aria-label={t('Files')}
      className="file-tree"
      count={rows.length}
      rowHeight={26}
      style={{ '--row-count': rows.length } as CSSProperties}
      onMove={(index) => move(rows[index] as FileRow)}
      {...{ active, onKeyDown }}
    >
      {(index, { style, ...rowProps }) => {
        const row = rows[index] as FileRow;
        const { key, name, depth, files } = row;
        const Icon = files ? (open.has(key) ? ChevronDown : ChevronRight) : PICTURE.test(name) ? Image : File;
        return (
          <div
            key={key}
            {...rowProps}
            style={{ ...style, paddingLeft: 8 + 14 * depth }}
            className="row option"
            role="treeitem"
            aria-level={depth + 1}
            aria-expanded={files ? open.has(key) : undefined}
            aria-selected={key === current}
            title={name}
            onClick={() => {
              move(row);
              fold(row);
            }}
          >
            <span className="line grow">
              <Icon />
              <span className="clip grow data">{name}</span>
              {marked.has(key) && <span className="dot" role="img" aria-label={t('Unsaved')} />}
              {files && <small>{formatNumber(files)}</small>}
            </span>
          </div>
        );
      }}
    </VirtualList>
  );
}

interface Props {
  version?: number;
  /** The values of one object or, without one, of all. */
  children: (object?: string) => ReactNode;
}

/** A slot of many files shows one at a time, beside the tree of them all. Any other slot shows as it is. */
export function SlotFiles({ version, children }: Props) {
  const { address, summary, state } = useSlot();
  const main = summary?.mainFile;
  const slotKey = `${address.game}/${address.slot}`;
  const chosen = useChosen((all) => all[slotKey]);
  const revealed = useNavigation(({ reveal }) => reveal?.path[0]);
  const options = { enabled: main !== undefined, fixedBy: state?.revision ?? '', keep: true };
  const query = useCall('listFiles', { ...address, version }, options);
  useLayoutEffect(() => {
    if (revealed !== undefined) useChosen.setState({ [slotKey]: revealed });
  }, [revealed, slotKey]);

  if (main === undefined) return children();
  if (!query.data) return <Pending query={query} />;
  const { objects, edited } = query.data;
  const current = [revealed, chosen, main, objects[0]].find((one) => one !== undefined && objects.includes(one));
  if (current === undefined) return children();
  const onChoose = (object: string) => useChosen.setState({ [slotKey]: object });
  return (
    <div className="column slot-files">
      <div>
        <FileTree {...{ objects, main, current, edited, onChoose }} />
        <div className="column" key={current}>
          {PICTURE.test(current) ? (
            <Picture object={current} version={version} instead={children(current)} />
          ) : (
            children(current)
          )}
        </div>
      </div>
    </div>
  );
}
