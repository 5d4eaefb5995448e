import { commands } from '../../shared/commands.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { keysLabel } from './commands.ts';
import { say, t } from './words.ts';

function KeyList({ title, keys }: { title: string; keys: (readonly [keys: string, action: string])[] }) {
  return (
    <section className="field">
      <h3>{title}</h3>
      <dl className="facts">
        {keys.flatMap(([key, action]) => [
          <dt key={key}>
            <kbd>{keysLabel(key)}</kbd>
          </dt>,
          <dd key={action}>{action}</dd>,
        ])}
      </dl>
    </section>
  );
}

export function ShortcutsDialog() {
  const anywhere = Object.values(commands).flatMap((command) =>
    command.keys ? [[command.keys, say(command.label).replace('…', '')] as const] : [],
  );
  return (
    <Dialog wide title={t('Keyboard shortcuts')}>
      <div className="fields" tabIndex={0} role="group" aria-label={t('Keyboard shortcuts')}>
        <KeyList title={t('Anywhere')} keys={anywhere} />
        <KeyList
          title={t('In lists and the editor')}
          keys={[
            ['↑ ↓', t('Move')],
            ['← →', t('Collapse, expand')],
            ['*', t('Expand all')],
            ['Enter', t('Edit or open')],
            ['Esc', t('Stop editing')],
            ['F2', t('Rename')],
            ['Insert', t('Add a value')],
            ['Delete', t('Remove, or take a change back')],
            ['Shift+↑ ↓', t('Select a range')],
            ['CmdOrCtrl+↑ ↓, Space', t('Select one more')],
            ['Shift+F10', t("The row's menu")],
          ]}
        />
      </div>
    </Dialog>
  );
}
