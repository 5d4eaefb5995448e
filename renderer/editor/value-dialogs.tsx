// Edits that take more than the row has room for.
import { useState } from 'react';
import type { Row, ValueView } from '../../shared/ipc/editor.ts';
import type { Path } from '../../shared/values/node.ts';
import { call } from '../app/bridge.ts';
import { useCall } from '../app/queries.ts';
import { formatError, say, t } from '../app/words.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Checkbox, Field, Select } from '../ui/Field.tsx';
import { showToast } from '../ui/toasts.ts';
import { typeHint } from './InlineInput.tsx';
import { typeLabel } from './labels.ts';
import { restoreLineEndings } from './line-endings.ts';
import type { OpenSlot } from './open-slot.ts';
import { useCommitBeforeLeaving } from './unsaved.ts';
import { ValueText } from './ValueText.tsx';

type Container = Pick<ValueView, 'kind' | 'size'>;

function TypeSelect({
  types,
  ...rest
}: {
  types: ValueView[];
  value: number;
  onChange: (type: number) => void;
  autoFocus: boolean;
}) {
  return (
    <Select label={t('Type')} options={types.map(({ type }, index) => [index, typeLabel(type)] as const)} {...rest} />
  );
}

interface AddProps {
  slot: OpenSlot;
  parent: Path;
  container: Container;
  types: ValueView[];
  close: (added: Path) => void;
}

function AddDialog({ slot, parent, container, types, close }: AddProps) {
  const keyed = container.kind === 'object' || container.kind === 'map';
  const isObject = parent.length === 0;
  const [key, setKey] = useState('');
  const [type, setType] = useState(
    isObject
      ? Math.max(
          0,
          types.findIndex(({ kind }) => kind === 'object'),
        )
      : 0,
  );
  const [typed, setTyped] = useState<string>();
  const blank = types[type] as ValueView;
  const input = blank.leaf?.input ?? 'none';
  const text = typed ?? blank.text;

  async function add(): Promise<void> {
    const path = [...parent, keyed ? key : String(container.size)];
    await slot.edit({ op: 'insert', path, type, text: input === 'none' ? undefined : text });
    close(path);
  }
  function chooseType(index: number): void {
    setType(index);
    setTyped(undefined);
  }
  const mapHint = t('1 is a number, and "1" is text.');

  return (
    <Dialog
      title={isObject ? t('Add an object') : t('Add to {parent}', { parent: parent.at(-1) })}
      submit={{ label: t('Add'), run: add, disabled: keyed && key === '' }}
    >
      {keyed && (
        <Field
          label={isObject ? t('Name') : t('Key')}
          hint={container.kind === 'map' ? mapHint : undefined}
          value={key}
          onChange={setKey}
          autoFocus
        />
      )}
      <TypeSelect types={types} value={type} onChange={chooseType} autoFocus={!keyed} />
      {input === 'boolean' && (
        <Checkbox label={text} checked={text === 'true'} onChange={(on) => setTyped(String(on))} />
      )}
      {input !== 'boolean' && input !== 'none' && (
        <Field label={t('Value')} hint={typeHint(blank.leaf, text)} value={text} onChange={setTyped} />
      )}
    </Dialog>
  );
}

/** Gives the new value's path. In a list it goes to the position `container.size`. */
export async function addValue(slot: OpenSlot, parent: Path, container: Container): Promise<Path | undefined> {
  const types = await call('listTypes', { ...slot.address, path: [...parent], inside: true });
  if (types.length) return showDialog<Path>((close) => <AddDialog {...{ slot, parent, container, types, close }} />);
  showToast({
    text: t('The file does not say what a new item here looks like. Duplicate an item instead.'),
  });
  return undefined;
}

function TypeDialog({ slot, row, types, close }: { slot: OpenSlot; row: Row; types: ValueView[]; close: () => void }) {
  const current = types.findIndex(({ type }) => type === row.value.type);
  const [type, setType] = useState(Math.max(current, 0));
  const request = { path: [...row.path], type };
  const changes = type !== current;
  const { data: preview, error } = useCall(
    'previewType',
    { ...slot.address, ...request },
    { enabled: changes, fixedBy: slot.state?.revision },
  );
  async function change(): Promise<void> {
    await slot.edit({ op: 'retype', ...request });
    close();
  }
  const loss = preview?.loss;
  const label = loss ? t('Change anyway') : t('Change');
  return (
    <Dialog
      title={t('Change the type of {path}', { path: row.path.at(-1) })}
      submit={{ label, run: change, disabled: !preview, danger: loss !== undefined }}
    >
      <TypeSelect types={types} value={type} onChange={setType} autoFocus />
      <div className="conversion" role="status">
        <span className="muted">{t('Now')}</span>
        <span className="line">
          <ValueText value={row.value} />
        </span>
        <span className="muted">{t('Becomes')}</span>
        <span className="line">{preview ? <ValueText value={preview.result} /> : '…'}</span>
        <small className={loss || error ? 'danger' : undefined}>
          {error ? formatError(error) : loss ? say(loss) : preview && t('Nothing is lost.')}
        </small>
      </div>
    </Dialog>
  );
}

export async function changeType(slot: OpenSlot, row: Row): Promise<void> {
  const types = await call('listTypes', { ...slot.address, path: [...row.path], inside: false });
  if (types.length) await showDialog((close) => <TypeDialog {...{ slot, row, types, close }} />);
  else showToast({ text: t('The game fixes the type of this value.') });
}

interface LongTextProps {
  title: string;
  initial: string;
  hint?: string;
  /** Absent where the text can only be read. */
  apply?: (text: string) => Promise<void>;
  close: () => void;
}

function LongTextDialog({ title, initial, hint, apply, close }: LongTextProps) {
  const [text, setText] = useState(initial);
  async function run(): Promise<void> {
    if (text !== initial) await apply?.(restoreLineEndings(initial, text));
    close();
  }
  const commit = () =>
    run().then(
      () => true,
      () => false,
    );
  useCommitBeforeLeaving({ commit, drop: close }, text !== initial);
  return (
    <Dialog wide title={title} submit={apply && { label: t('Apply'), run }}>
      <Field label={t('Value')} {...{ hint, rows: 14, value: text, onChange: setText, readOnly: !apply }} autoFocus />
    </Dialog>
  );
}

export async function editLongText(slot: OpenSlot, row: Row, version?: number): Promise<void> {
  const path = [...row.path];
  const whole = await call('readText', { ...slot.address, version, path });
  const initial = row.value.leaf?.input === 'bytes' ? whole.replace(/..(?!$)/g, '$& ') : whole;
  const apply = version === undefined ? (text: string) => slot.edit({ op: 'set', path, text }) : undefined;
  const hint = typeHint(row.value.leaf, '');
  await showDialog((close) => <LongTextDialog title={path.at(-1) ?? ''} {...{ initial, hint, apply, close }} />);
}
