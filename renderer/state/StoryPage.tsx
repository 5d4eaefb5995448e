import { Ellipsis, FileInput, FileOutput, History, Plus, Redo2, Signpost, Undo2 } from 'lucide-react';
import { useMemo, useState } from 'react';
import { formatScalar } from '../../shared/state/spelling.ts';
import { useCommand } from '../app/commands.ts';
import { t } from '../app/words.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { confirmForGood } from '../ui/Dialog.tsx';
import { Banner, Empty, Pending } from '../ui/Status.tsx';
import { LineList, NameCell, StepCell, TriggersCell, type Cursor } from './LineList.tsx';
import { groupLines, getPartKey, createMatcher, triggerLines, type Line } from './lines.ts';
import { bringBackStory, exportStory, importStory, storyActions } from './story-actions.tsx';
import { editCopy, applyHistoryStep, useStepCounts, useStory, type Story } from './story.ts';

function StoryCells({ line }: { line: Line }) {
  switch (line.kind) {
    case 'group':
      return <NameCell name={line.group.key} note={line.group.note} />;
    case 'status': {
      const { id, note, values, first } = line.status;
      const at = first === undefined ? -1 : values.indexOf(first);
      const texts = values.map(formatScalar);
      return (
        <>
          <NameCell name={formatScalar(id)} note={note} />
          <div role="gridcell" title={texts.join(', ')}>
            <span className="clip muted data">
              {(at < 0 ? texts : [...texts.slice(0, at), '']).join(' · ')}
              {at >= 0 && <strong title={t('First value')}>{texts[at]}</strong>}
              {at >= 0 && ['', ...texts.slice(at + 1)].join(' · ')}
            </span>
          </div>
        </>
      );
    }
    case 'triggers':
      return <TriggersCell />;
    case 'trigger':
      return (
        <>
          <NameCell name={line.trigger.name} note={line.trigger.note} />
          <div role="gridcell">
            <span className="badge">{line.trigger.once ? t('Once') : t('Each time')}</span>
            {line.trigger.enabled === false && <span className="badge">{t('Starts off')}</span>}
          </div>
        </>
      );
    case 'condition':
      return <StepCell step={line.condition} first={line.first} />;
    case 'action':
      return <StepCell step={line.action} first={line.first} />;
  }
}

function Published({ story }: { story: Story }) {
  const recover = (
    <Button icon={FileOutput} onPress={() => exportStory(story.game, true)}>
      {t('Export those…')}
    </Button>
  );
  const label = t('Edit a copy');
  async function copy(): Promise<void> {
    const loss = t(
      'If the game publishes again, the copy is kept in place of the definitions that were made here earlier. Export those first if you need them.',
    );
    if (!story.hasReplaced || (await confirmForGood(label, loss, label))) await editCopy(story);
  }
  return (
    <Banner
      tone="info"
      actions={
        <>
          {story.hasReplaced && recover}
          <Button onPress={copy}>{label}</Button>
        </>
      }
    >
      {t("The game's code declares these statuses and triggers, so they are changed there.")}{' '}
      {story.hasReplaced && t('They took the place of some that were made here, which are kept.')}
    </Banner>
  );
}

function Definitions({ story }: { story: Story }) {
  const { game, definitions } = story;
  const { groups, triggers, published } = definitions;
  const [search, setSearch] = useState('');
  const [cursor, setCursor] = useState<Cursor>({});
  const lines = useMemo<Line[]>(
    () => [...groupLines(groups, createMatcher(search)), ...triggerLines(triggers ?? [], createMatcher(search))],
    [groups, triggers, search],
  );
  const actions = storyActions(story, (part, added) => {
    if (added) setSearch('');
    setCursor({ key: getPartKey(part), centre: {} });
  });
  const { undoable, redoable } = useStepCounts(story);
  const [undo, redo] = [() => applyHistoryStep(game, 'undo'), () => applyHistoryStep(game, 'redo')];
  useCommand('undo', undo, undoable > 0);
  useCommand('redo', redo, redoable > 0);

  const here = lines.find(({ key }) => key === cursor.key);
  const files = () => [
    !published && {
      label: t('Import a JSON file…'),
      icon: FileInput,
      run: () => importStory(story),
    },
    !published &&
      story.hasReplaced && {
        label: t('Bring back the replaced definitions'),
        icon: History,
        run: () => bringBackStory(story),
      },
    { label: t('Export as JSON…'), icon: FileOutput, run: () => exportStory(game, false) },
  ];
  return (
    <>
      <div className="heading">
        <h1 className="grow">{t('Story')}</h1>
        {!published && (
          <>
            <IconButton icon={Undo2} label={t('Undo')} command="undo" isDisabled={!undoable} onPress={undo} />
            <IconButton icon={Redo2} label={t('Redo')} command="redo" isDisabled={!redoable} onPress={redo} />
          </>
        )}
        <IconButton icon={Ellipsis} label={t('Story actions')} menu={files} />
      </div>
      {published && <Published story={story} />}
      {groups.length === 0 ? (
        <Empty
          icon={Signpost}
          title={t('No statuses yet')}
          text={t(
            'A status is a named state, such as a gate that is locked or open, and triggers react to it. A game that uses slotkeeper/state lists its own here. For any other, start with a group.',
          )}
        >
          {!published && (
            <Button look="primary" icon={Plus} onPress={actions.addGroup}>
              {t('New group')}
            </Button>
          )}
        </Empty>
      ) : (
        <LineList
          label={t('Statuses and triggers')}
          {...{ lines, search, cursor }}
          onSearch={setSearch}
          onCursor={setCursor}
          keys={published ? () => ({}) : actions.keys}
          menu={published ? undefined : actions.menu}
          tools={
            !published && (
              <>
                <Button icon={Plus} onPress={actions.addGroup}>
                  {t('New group')}
                </Button>
                <Button icon={Plus} onPress={() => actions.addStatus(here)}>
                  {t('New status')}
                </Button>
                <Button
                  icon={Plus}
                  isDisabled={groups.every(({ statuses }) => statuses.length === 0)}
                  onPress={actions.addTrigger}
                >
                  {t('New trigger')}
                </Button>
              </>
            )
          }
        >
          {(line, active) => (
            <>
              <StoryCells line={line} />
              {!published && ['group', 'status', 'trigger'].includes(line.kind) && (
                <div role="gridcell" className="line-menu">
                  <IconButton
                    icon={Ellipsis}
                    label={t('Actions')}
                    excludeFromTabOrder={!active}
                    menu={() => actions.menu(line)}
                  />
                </div>
              )}
            </>
          )}
        </LineList>
      )}
    </>
  );
}

/** A game's groups, statuses and triggers. */
export function StoryPage({ game }: { game: string }) {
  const { story, ...query } = useStory(game);
  if (story) return <Definitions key={game} story={story} />;
  return (
    <>
      <div className="heading">
        <h1>{t('Story')}</h1>
      </div>
      <Pending query={query} />
    </>
  );
}
