import { ChevronsDownUp, Plus } from 'lucide-react';
import { useRef, type KeyboardEvent } from 'react';
import { call } from '../app/bridge.ts';
import { useCommand } from '../app/commands.ts';
import { navigate, revealValue, useNavigation } from '../app/navigation.ts';
import { t } from '../app/words.ts';
import { SlotFiles } from '../files/SlotFiles.tsx';
import { SlotOverview } from '../overview/SlotOverview.tsx';
import { IconButton } from '../ui/Button.tsx';
import { SearchField } from '../ui/Field.tsx';
import { NamesBar } from './NamesBar.tsx';
import { useSlot } from './open-slot.ts';
import { SearchResults } from './SearchResults.tsx';
import { afterTyping } from './unsaved.ts';
import { addValue } from './value-dialogs.tsx';
import { ValueTree } from './ValueTree.tsx';
import './editor.css';

/** The values of the open slot or, with `version`, of one of its earlier versions. */
export function Editor({ version }: { version?: number }) {
  const slot = useSlot();
  const search = useNavigation((navigation) => navigation.search);
  const box = useRef<HTMLInputElement>(null);
  const listRef = useRef<HTMLDivElement>(null);
  useCommand('find', () => box.current?.select());

  async function add(): Promise<void> {
    const path = await addValue(slot, [], { kind: 'object' });
    if (path) revealValue(path);
  }
  const addObject = version === undefined && slot.state?.flexible ? add : undefined;
  const collapseAll = async () =>
    slot.adopt(await call('setExpanded', { ...slot.address, version, path: [], expanded: false, deep: true }));

  function toResults(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || (event.key !== 'ArrowDown' && event.key !== 'Enter')) return;
    event.preventDefault();
    listRef.current?.focus();
  }

  return (
    <>
      {slot.summary && version === undefined && <SlotOverview />}
      <div className="toolbar">
        <SearchField
          ref={box}
          label={t('Search keys and values')}
          maxLength={1000}
          value={search}
          onChange={(text) => navigate({ search: text })}
          onKeyDown={toResults}
        />
        <IconButton icon={ChevronsDownUp} label={t('Collapse all')} onPress={() => afterTyping(collapseAll)} />
        {addObject && <IconButton icon={Plus} label={t('Add an object')} onPress={() => afterTyping(addObject)} />}
      </div>
      <NamesBar version={version} />
      {search.trim() ? (
        <SearchResults text={search.trim()} {...{ version, listRef }} />
      ) : (
        <SlotFiles version={version}>
          {(object) => <ValueTree {...{ version, object, listRef, addObject }} />}
        </SlotFiles>
      )}
    </>
  );
}
