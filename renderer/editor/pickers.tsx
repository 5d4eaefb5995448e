// Choosing an id by its name: for a value, or for something to add.
import { useState, type KeyboardEvent } from 'react';
import type { Row } from '../../shared/ipc/editor.ts';
import { MAX_CHOICES, type Choice } from '../../shared/ipc/names.ts';
import type { Text } from '../../shared/messages/text.ts';
import type { Path } from '../../shared/values/node.ts';
import { call } from '../app/bridge.ts';
import { useEnvironment } from '../app/environment.ts';
import { useCall } from '../app/queries.ts';
import { formatNumber, t } from '../app/words.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Checkbox, Field, SearchField, Select } from '../ui/Field.tsx';
import { Pending } from '../ui/Status.tsx';
import { dismissUndo } from '../ui/toasts.ts';
import { VirtualList } from '../ui/VirtualList.tsx';
import type { OpenSlot } from './open-slot.ts';
import { nameLabel, valueLabel } from './ValueText.tsx';

function useChoices({ address, state }: OpenSlot, path: Path, current?: string, takesAny = false) {
  const [typed, setTyped] = useState('');
  const [text, setText] = useState('');
  const [wanted, setWanted] = useState(current);
  const language = useEnvironment((environment) => environment.language);
  const query = useCall(
    'listChoices',
    { ...address, path: [...path], text, language },
    { fixedBy: state?.revision, keep: true },
  );
  // One search runs at a time, so that typing into a huge table queues none.
  if (!query.isFetching && text !== typed.trim()) {
    setText(typed.trim());
    setWanted(undefined);
  }
  const listed = query.data?.choices ?? [];
  // An id that the table lacks may still be what the game wants, such as 0 for nothing. A name is looked up first.
  const own = text || current;
  const name = text ? t('Use as typed') : t('The present value');
  const unlisted = takesAny && own && !listed.some(({ id }) => id === own) ? [{ id: own, name }] : [];
  const isId = !text || /^-?\d+$/.test(text);
  const choices: Choice[] = isId || listed.length === 0 ? [...unlisted, ...listed] : listed;
  // Until something is typed or picked, Enter changes nothing.
  const first = text || !takesAny ? 0 : -1;
  const active = Math.max(
    first,
    choices.findIndex(({ id }) => id === (wanted ?? (text ? undefined : current))),
  );
  // A typed id means itself, whatever the search still finds.
  const isTypedId = isId && text !== '' && choices[active]?.id === text;
  const settled = (isTypedId || !query.isPlaceholderData) && text === typed.trim();
  // Enter must not take a choice that was found for what was typed before.
  return { query, choices, active, chosen: settled ? choices[active] : undefined, settled, typed, setTyped, setWanted };
}

function ChoiceList({ query, choices, active, typed, setTyped, setWanted }: ReturnType<typeof useChoices>) {
  const move = (index: number) => choices[index] && setWanted(choices[index].id);
  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.nativeEvent.isComposing) return;
    event.preventDefault();
    move(active + step);
  }
  const submitFrom = (element: Element) => element.closest('form')?.requestSubmit();
  const most = formatNumber(MAX_CHOICES);

  return (
    <>
      <SearchField
        label={t('Search by name or id')}
        maxLength={1000}
        value={typed}
        onChange={setTyped}
        onKeyDown={onKeyDown}
        autoFocus
      />
      <div className="column choices">
        {query.data === undefined ? (
          <Pending query={query} />
        ) : choices.length === 0 ? (
          <p className="empty muted">{t('No name or id matches')}</p>
        ) : (
          <VirtualList
            role="listbox"
            aria-label={t('Names')}
            count={choices.length}
            rowHeight={28}
            active={Math.max(0, active)}
            onMove={move}
            onKeyDown={(event) => event.key === 'Enter' && submitFrom(event.currentTarget)}
          >
            {(index, rowProps) => {
              const { id, name, held } = choices[index] as Choice;
              return (
                <div
                  key={id}
                  {...rowProps}
                  className="row option"
                  role="option"
                  aria-selected={index === active}
                  onClick={() => move(index)}
                  onDoubleClick={(event) => submitFrom(event.currentTarget)}
                >
                  <span className="clip mono muted data choice-id">{id}</span>
                  <span className="clip grow data">{nameLabel(name)}</span>
                  {held && <small className="clip data">{t('Now {held}', { held: valueLabel(held) })}</small>}
                </div>
              );
            }}
          </VirtualList>
        )}
      </div>
      {choices.length >= MAX_CHOICES && <small>{t('The first {most}. Type to narrow them.', { most })}</small>}
    </>
  );
}

function PickDialog({ slot, row, close }: { slot: OpenSlot; row: Row; close: () => void }) {
  const list = useChoices(slot, row.path, row.value.leaf?.input === 'none' ? undefined : row.value.text, true);
  const title = list.query.data && nameLabel(list.query.data.title);
  const id = list.chosen?.id;
  async function run(): Promise<void> {
    if (id !== row.value.text) await slot.edit({ op: 'set', path: [...row.path], text: id ?? '' });
    close();
  }
  return (
    <Dialog
      title={title ? t('Choose from {title}', { title }) : t('Choose')}
      submit={{ label: t('Choose'), run, disabled: !id }}
    >
      <ChoiceList {...list} />
    </Dialog>
  );
}

export function pickId(slot: OpenSlot, row: Row): Promise<unknown> {
  return showDialog((close) => <PickDialog {...{ slot, row, close }} />);
}

interface Target {
  path: Path;
  title: string | Text;
}

function AddDialog({ slot, targets, close }: { slot: OpenSlot; targets: Target[]; close: (added: Path) => void }) {
  const [target, setTarget] = useState(targets[0] as Target);
  const [typed, setTyped] = useState<string>();
  const list = useChoices(slot, target.path);
  const { asks, copies } = list.query.data ?? {};
  const text = asks && (typed ?? (asks === 'flag' ? 'true' : '1'));
  async function run(): Promise<void> {
    const request = { base: slot.state?.version ?? 0, path: [...target.path], id: list.chosen?.id ?? '', text };
    const { state, path } = await call('addNamed', { ...slot.address, ...request });
    slot.adopt(state);
    dismissUndo();
    close(path);
  }
  const name = nameLabel(target.title);

  return (
    <Dialog
      title={targets.length > 1 ? t('Add items') : t('Add to {name}', { name })}
      submit={{ label: t('Add'), run, disabled: !list.chosen }}
    >
      {targets.length > 1 && (
        <Select
          bare
          label={t('Kind')}
          value={target}
          options={targets.map((one) => [one, nameLabel(one.title)] as const)}
          onChange={setTarget}
        />
      )}
      <ChoiceList {...list} />
      {asks === 'flag' && (
        <Checkbox label={t('On')} checked={text === 'true'} onChange={(on) => setTyped(String(on))} />
      )}
      {asks && asks !== 'flag' && (
        <Field label={asks === 'amount' ? t('How many to add') : t('Value')} value={text ?? ''} onChange={setTyped} />
      )}
      {copies && <small>{t('The new item starts as a copy of the last one.')}</small>}
    </Dialog>
  );
}

/** Adds to one of these branches, and gives the new value's path. */
export function addByName(slot: OpenSlot, targets: Target[]): Promise<Path | undefined> {
  return showDialog<Path>((close) => <AddDialog {...{ slot, targets, close }} />);
}
