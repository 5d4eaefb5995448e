import { ArrowDown, ArrowUp, Copy, Pencil, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Definitions } from '../../shared/state/definitions.ts';
import { movePart, triggersUsing, removePart, type Part } from '../../shared/state/revise.ts';
import { call } from '../app/bridge.ts';
import { t } from '../app/words.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import type { MenuEntry } from '../ui/menus.ts';
import { showToast } from '../ui/toasts.ts';
import type { FormProps } from './form.tsx';
import { GroupDialog } from './GroupDialog.tsx';
import type { Line } from './lines.ts';
import { statusName, triggerNames } from './phrases.ts';
import { StatusDialog } from './StatusDialog.tsx';
import { reviseStory, applyHistoryStep, type Story } from './story.ts';
import { TriggerDialog } from './TriggerDialog.tsx';

async function reviseUndoably(story: Story, definitions: Definitions, text: string, keep?: boolean): Promise<void> {
  if (JSON.stringify(definitions) === story.json) return void showToast({ text: t('Nothing changed.') });
  await reviseStory(story, definitions, keep);
  showToast({ text, undo: () => applyHistoryStep(story.game, 'undo') });
}

export async function importStory(story: Story): Promise<void> {
  const [chosen] = await call('chooseFiles', { kind: 'json', several: false });
  if (!chosen) return;
  const definitions = JSON.parse(await call('readStoryFile', { file: chosen.file })) as Definitions;
  const text = t('The definitions are now those of {name}.', { name: chosen.name });
  await reviseUndoably(story, definitions, text, true);
}

/** The two sets change places. */
export async function bringBackStory(story: Story): Promise<void> {
  const definitions = JSON.parse(await call('readReplacedStory', { game: story.game })) as Definitions;
  await reviseUndoably(story, definitions, t('The replaced definitions are back.'), true);
}

export async function exportStory(game: string, replaced: boolean): Promise<void> {
  const target = await call('chooseSaveFile', { kind: 'json', name: 'story' });
  if (!target) return;
  await call('exportStory', { game, replaced, file: target.file });
  showToast({ text: t('Exported to {name}.', { name: target.name }) });
}

function partOf(line: Line): Part | undefined {
  if ('trigger' in line) return { trigger: line.trigger.name };
  if (line.kind === 'triggers') return undefined;
  return { group: line.group.key, id: line.kind === 'status' ? line.status.id : undefined };
}

async function remove(story: Story, part: Part): Promise<void> {
  const name =
    'trigger' in part ? part.trigger : part.id === undefined ? part.group : statusName({ ...part, id: part.id });
  const users = 'group' in part ? triggersUsing(story.definitions, part) : [];
  // Undo would not do here: the triggers may be far out of view.
  const agreed =
    users.length === 0 ||
    (await showDialog((close) => (
      <Dialog
        title={t('“{name}” is in use', { name })}
        submit={{
          label: t('Remove with {triggerCount, plural, one {# trigger} other {# triggers}}', {
            triggerCount: users.length,
          }),
          danger: true,
          run: () => close(true),
        }}
      >
        <p>{t('These triggers name it, and cannot stay without it:')}</p>
        <p className="selectable data">{triggerNames(users)}</p>
      </Dialog>
    )));
  if (!agreed) return;
  const text = users.length
    ? t('Removed “{name}” and {triggerCount, plural, one {# trigger} other {# triggers}}.', {
        name,
        triggerCount: users.length,
      })
    : t('Removed “{name}”.', { name });
  await reviseUndoably(story, removePart(story.definitions, part), text);
}

/** What can be done on the Story page. `reveal` is told of the part that changed. */
export function storyActions(story: Story, reveal: (part: Part, added: boolean) => void) {
  const { definitions } = story;

  function form(render: (props: FormProps) => ReactNode, added = true): Promise<unknown> {
    return showDialog((close) =>
      render({
        definitions,
        async save(revised, part) {
          await reviseStory(story, revised);
          close(true);
          reveal(part, added);
        },
      }),
    );
  }

  function addStatus(near?: Line): Promise<unknown> {
    const group = near && 'group' in near ? near.group : definitions.groups.at(-1);
    return form((props) => <StatusDialog {...props} group={group?.key ?? ''} />);
  }

  function edit(line: Line): Promise<unknown> {
    return form((props) => {
      if (line.kind === 'group') return <GroupDialog {...props} old={line.group} />;
      if (line.kind === 'status') return <StatusDialog {...props} group={line.group.key} old={line.status} />;
      return 'trigger' in line && <TriggerDialog {...props} old={line.trigger} />;
    }, false);
  }

  async function move(part: Part, by: -1 | 1): Promise<void> {
    reveal(part, false);
    await reviseStory(story, movePart(definitions, part, by));
  }

  function keys(line: Line) {
    const part = partOf(line);
    if (!part) return {};
    return {
      Enter: () => edit(line),
      F2: () => edit(line),
      Delete: () => remove(story, part),
      'Alt+ArrowUp': () => move(part, -1),
      'Alt+ArrowDown': () => move(part, 1),
    };
  }

  function menu(line: Line): MenuEntry[] {
    const part = partOf(line);
    if (!part) return [];
    return [
      { label: t('Edit…'), icon: Pencil, keys: 'Enter', run: () => edit(line) },
      'group' in line && { label: t('New status…'), icon: Plus, run: () => addStatus(line) },
      'trigger' in line && {
        label: t('Duplicate…'),
        icon: Copy,
        run: () => form((props) => <TriggerDialog {...props} model={line.trigger} />),
      },
      'line',
      { label: t('Move up'), icon: ArrowUp, keys: 'Alt+↑', run: () => move(part, -1) },
      { label: t('Move down'), icon: ArrowDown, keys: 'Alt+↓', run: () => move(part, 1) },
      'line',
      {
        label: t('Remove', { context: 'delete' }),
        icon: Trash2,
        keys: 'Delete',
        danger: true,
        run: () => remove(story, part),
      },
    ];
  }

  return {
    addGroup: () => form((props) => <GroupDialog {...props} />),
    addStatus,
    addTrigger: () => form((props) => <TriggerDialog {...props} />),
    keys,
    menu,
  };
}
