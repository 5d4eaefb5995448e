import { EyeOff, File, Folder, Merge, Save, Settings, Split, type LucideIcon } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { asSlot, joinSlots, leaveOut, splitSlot, includePath, type Corrections } from '../../shared/corrections.ts';
import type { LinkPreview, PreviewSlot } from '../../shared/link.ts';
import { SETTINGS } from '../../shared/model.ts';
import { byteSize, formatNumber, t } from '../app/words.ts';
import { slotName } from '../slots/slot-list.ts';
import { Button } from '../ui/Button.tsx';
import { SelectableList } from '../ui/SelectableList.tsx';
import { formatReason } from './ignored.ts';

const LEFT_OUT = '/left-out';
const MOST_PARTS = 300;

interface Group {
  id: string;
  name: string;
  icon: LucideIcon;
  size: number;
  slot?: PreviewSlot;
}

interface Props {
  preview: LinkPreview;
  correct: (corrections: Corrections) => void;
}

const idOf = ({ id }: Group) => id;

function groupsOf({ slots, settings, ignored }: LinkPreview): Group[] {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const of = (slot: PreviewSlot, name: string, icon: LucideIcon) => ({
    id: slot.id,
    name,
    icon,
    size: slot.parts.length,
    slot,
  });
  return [
    ...slots.toSorted((a, b) => compare(a.id, b.id)).map((slot) => of(slot, slotName(slot), Save)),
    ...(settings ? [of(settings, t('Settings'), Settings)] : []),
    { id: LEFT_OUT, name: t('Left out'), icon: EyeOff, size: ignored.length },
  ];
}

function Part({
  path,
  isFolder,
  note,
  children,
}: {
  path: string;
  isFolder?: boolean;
  note: string;
  children?: ReactNode;
}) {
  return (
    <li className="line">
      {isFolder ? <Folder /> : <File />}
      <span className="clip grow data" title={path}>
        {path}
      </span>
      <small>{note}</small>
      {children}
    </li>
  );
}

function Contents({ preview: { ignored, corrections }, correct, chosen }: Props & { chosen: Group[] }) {
  const action = (label: string, next: () => Corrections) => (
    <Button look="quiet" onPress={() => correct(next())}>
      {label}
    </Button>
  );
  const rows = chosen.flatMap(({ slot }) =>
    slot
      ? slot.parts.map(({ path, size, isFolder }) => (
          <Part key={`${slot.id}\n${path}`} {...{ path, isFolder }} note={byteSize(size)}>
            {slot.id === SETTINGS && !slot.sharesFile && action(t('Make a slot'), () => asSlot(corrections, path))}
            {action(t('Leave out'), () => leaveOut(corrections, [path]))}
          </Part>
        ))
      : ignored.map(({ path, reason }) => (
          <Part key={path} path={path} note={formatReason(reason)}>
            {reason !== 'link' && action(t('Take in'), () => includePath(corrections, path))}
          </Part>
        )),
  );
  const more = formatNumber(rows.length - MOST_PARTS);
  return (
    <ul className="group-parts" aria-label={t('Files')} tabIndex={0}>
      {rows.slice(0, MOST_PARTS)}
      {rows.length > MOST_PARTS && <li className="muted">{t('and {more} more', { more })}</li>}
      {rows.length === 0 && <li className="muted">{t('Nothing is left out.')}</li>}
    </ul>
  );
}

/** The slots beside their files, with what can be done to them. */
export function Groups({ preview, correct }: Props) {
  const { corrections } = preview;
  const groups = useMemo(() => groupsOf(preview), [preview]);
  const [selected, setSelected] = useState<string[]>([]);
  const wanted = new Set(selected);
  const picked = groups.filter(({ id }) => wanted.has(id));
  const chosen = picked.length > 0 ? picked : groups.slice(0, 1);
  const slots = chosen.flatMap(({ slot }) => slot ?? []);
  const movable = slots.length === chosen.length && slots.every(({ sharesFile }) => !sharesFile);
  const listed = movable && slots.every(({ id }) => id !== SETTINGS);
  const canSplit = ({ parts, joinedLike }: PreviewSlot) => parts.length > 1 || parts[0]?.isFolder || joinedLike;

  // The slot that the game's index lists must stay the slot, and otherwise the largest is most likely the save.
  const rankOf = ({ id, layout }: PreviewSlot) => (id === SETTINGS ? 2 : layout === preview.layout ? 1 : 0);
  function joinAll(): void {
    const [host, ...others] = slots.toSorted((a, b) => rankOf(b) - rankOf(a) || b.size - a.size);
    if (!host) return;
    correct(joinSlots(corrections, host.id, others));
    setSelected([host.id]);
  }

  return (
    <div className="groups">
      <div className="buttons">
        <Button icon={Merge} isDisabled={!movable || slots.length < 2} onPress={joinAll}>
          {t('Join')}
        </Button>
        <Button
          icon={Split}
          isDisabled={!listed || !slots.every(canSplit)}
          onPress={() => correct(slots.reduce(splitSlot, corrections))}
        >
          {t('Split')}
        </Button>
        <Button
          icon={Settings}
          isDisabled={!listed || preview.settings?.sharesFile}
          onPress={() => correct(joinSlots(corrections, SETTINGS, slots))}
        >
          {t('Make settings')}
        </Button>
        <Button
          icon={EyeOff}
          isDisabled={!listed}
          onPress={() =>
            correct(
              leaveOut(
                corrections,
                slots.flatMap(({ paths }) => paths),
              ),
            )
          }
        >
          {t('Leave out')}
        </Button>
        <small className="grow">
          {chosen.length > 1
            ? t('{chosenCount} selected', { chosenCount: chosen.length })
            : t('Select several to join them')}
        </small>
      </div>
      <SelectableList
        label={t('Slots')}
        className="group-list"
        items={groups}
        keyOf={idOf}
        rowHeight={28}
        selected={picked.length > 0 ? selected : chosen.map(idOf)}
        onSelect={setSelected}
        // The touch layout adds its item for selecting several.
        menu={() => []}
      >
        {({ name, icon: Icon, size }) => (
          <span className="line grow">
            <Icon />
            <span className="clip grow data">{name}</span>
            <small>{formatNumber(size)}</small>
          </span>
        )}
      </SelectableList>
      <Contents {...{ preview, correct, chosen }} />
    </div>
  );
}
