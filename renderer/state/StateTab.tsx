import { Signpost } from 'lucide-react';
import { useMemo, useState } from 'react';
import { create } from 'zustand';
import { hasCode } from '../../shared/errors.ts';
import type { StateRequest } from '../../shared/state/edit-state.ts';
import type { Definitions, StatusName } from '../../shared/state/definitions.ts';
import { followRenames } from '../../shared/state/former-names.ts';
import { inspectState } from '../../shared/state/inspect.ts';
import type { SavedState } from '../../shared/state/saved.ts';
import { call } from '../app/bridge.ts';
import { showPage } from '../app/navigation.ts';
import { useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { useSlot } from '../editor/open-slot.ts';
import { Button } from '../ui/Button.tsx';
import { Checkbox, Select } from '../ui/Field.tsx';
import { Banner, Empty, Pending } from '../ui/Status.tsx';
import { dismissUndo } from '../ui/toasts.ts';
import { LineList, type Cursor } from './LineList.tsx';
import { getPartKey } from './lines.ts';
import { createRemovalRequest, stateLines, type Scope, type StateLine } from './state-lines.ts';
import { StateCells } from './StateCells.tsx';
import { useStory } from './story.ts';
import { TriggerRuns, type Ran } from './TriggerRuns.tsx';

/** By game. They stay from slot to slot, to follow one status through them. */
const useFilters = create<Record<string, { search: string; scope: Scope }>>(() => ({}));

const useRunsTriggers = create<Record<string, boolean>>(() => ({}));

interface Props {
  definitions: Definitions;
  saved: SavedState;
  before?: SavedState;
  readOnly: boolean;
}

function NoStory() {
  return (
    <Empty
      icon={Signpost}
      title={t('This game has no statuses yet')}
      text={t(
        'Statuses are named states, such as a gate that is locked or open. Once the game has some, you set them here from dropdowns.',
      )}
    >
      <Button onPress={() => showPage('story')}>{t('Define statuses')}</Button>
    </Empty>
  );
}

function SlotStatuses({ definitions, saved, before: unedited, readOnly }: Props) {
  const { address, adopt, state } = useSlot();
  const runsTriggers = useRunsTriggers((byGame) => byGame[address.game] ?? true);
  const setRunsTriggers = (on: boolean) => useRunsTriggers.setState({ [address.game]: on });
  const [ran, setRan] = useState<Ran[]>([]);
  const before = useMemo(() => unedited && followRenames(definitions, unedited), [definitions, unedited]);
  const { search = '', scope: wanted } = useFilters((filters) => filters[address.game]) ?? {};
  const [cursor, setCursor] = useState<Cursor>({});
  const scopes: [Scope, string][] = [
    ['all', t('Everything')],
    ['triggers', t('Triggers')],
    ['outside', t('Outside the definitions')],
    ['unsaved', t('Unsaved edits')],
    ...definitions.groups.map(({ key }): [Scope, string] => [`group ${key}`, key]),
  ];
  const scope = scopes.find(([other]) => other === wanted)?.[0] ?? 'all';
  const inspection = useMemo(() => inspectState(definitions, saved), [definitions, saved]);
  const lines = useMemo(() => stateLines(inspection, before, scope, search), [inspection, before, scope, search]);

  function filter(filters: { search: string; scope: Scope }, key?: string): void {
    useFilters.setState({ [address.game]: filters });
    if (key !== undefined) setCursor({ key, centre: {} });
  }

  async function edit(request: StateRequest, gesture?: string): Promise<void> {
    const asked = 'group' in request ? { ...request, withoutTriggers: !runsTriggers } : request;
    const { runs, ...edited } = await call('editState', { ...address, request: asked, gesture });
    adopt(edited);
    const step = edited.undoable;
    setRan((all) => [...all.filter((run) => run.step < step), ...runs.map((run) => ({ ...run, step }))]);
    dismissUndo();
  }

  function keys(line: StateLine) {
    const goTo = ({ group, id }: StatusName) => filter({ search: '', scope: 'all' }, getPartKey({ group, id }));
    if (line.kind === 'stray' && !readOnly) return { Delete: () => edit(createRemovalRequest(line.stray)) };
    const step = line.kind === 'condition' ? line.condition : line.kind === 'action' ? line.action : undefined;
    return step && 'group' in step ? { Enter: () => goTo(step) } : {};
  }

  if (definitions.groups.length === 0 && inspection.strays.length === 0) return <NoStory />;
  const showStrays = <Button onPress={() => filter({ search: '', scope: 'outside' })}>{t('Show')}</Button>;
  return (
    <LineList
      label={t('Statuses and triggers')}
      {...{ lines, search, cursor, keys }}
      onSearch={(text) => filter({ search: text, scope })}
      onCursor={setCursor}
      tools={
        <>
          {!readOnly && Boolean(definitions.triggers?.length) && (
            <Checkbox label={t('Run triggers')} checked={runsTriggers} onChange={setRunsTriggers} />
          )}
          <span className="scope data">
            <Select
              bare
              label={t('What to list')}
              value={scope}
              options={scopes}
              onChange={(chosen) => filter({ search, scope: chosen })}
            />
          </span>
        </>
      }
      banner={
        <>
          <TriggerRuns runs={readOnly ? [] : ran.filter(({ step }) => step <= (state?.undoable ?? 0))} />
          {inspection.strays.length > 0 && (
            <Banner tone="warning" actions={scope !== 'outside' && showStrays}>
              {t(
                '{strayCount, plural, one {# saved value} other {# saved values}} outside the definitions. The game keeps such values, but does not use them.',
                { strayCount: inspection.strays.length },
              )}
            </Banner>
          )}
        </>
      }
    >
      {(line, active) => <StateCells {...{ line, active, before }} edit={readOnly ? undefined : edit} />}
    </LineList>
  );
}

/** The statuses and triggers of the open slot or, with `version`, of one of its earlier versions. */
export function StateTab({ version }: { version?: number }) {
  const { address, state } = useSlot();
  const { story, ...storyQuery } = useStory(address.game);
  const fixedBy = version ?? state?.revision ?? '';
  const query = useCall('readState', { ...address, version }, { fixedBy, keep: true });
  if (!story) return <Pending query={storyQuery} />;
  // A game without statuses may use the object's name for something else.
  if (story.definitions.groups.length === 0 && hasCode(query.error, 'invalid-state', 'too-new')) return <NoStory />;
  if (!query.data) return <Pending query={query} />;
  return <SlotStatuses definitions={story.definitions} {...query.data} readOnly={version !== undefined} />;
}
