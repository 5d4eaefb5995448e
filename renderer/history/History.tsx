import { CircleAlert, Eye, GitBranch, History as HistoryIcon, Pin, PinOff, Undo2 } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { VersionSummary } from '../../shared/model.ts';
import { keysLabel } from '../app/commands.ts';
import { useCall } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { useSlot, type OpenSlot } from '../editor/open-slot.ts';
import { listPlainFileActions } from '../timeline/plain-files.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { formatDate, formatFileDate } from '../ui/dates.ts';
import { Select } from '../ui/Field.tsx';
import type { MenuItem } from '../ui/menus.ts';
import { SelectableList } from '../ui/SelectableList.tsx';
import { Empty, Pending } from '../ui/Status.tsx';
import { exactTime } from '../ui/Time.tsx';
import { Changes } from './Changes.tsx';
import { getBaseVersion, foldRuns, isSameDay, listSingleEntries, type Entry } from './timeline.ts';
import { TimelineRow } from './TimelineRow.tsx';
import { branchVersion, pin, restore, unpinVersion, viewVersion } from './version-actions.ts';

const keyOf = (entry: Entry) => entry.key;

function getDayHeading({ newest }: Entry, previous: Entry | undefined): string | undefined {
  return previous && isSameDay(previous.newest, newest) ? undefined : formatDate(newest.time, 'day');
}

function actionsOn(slot: OpenSlot, summary: VersionSummary, current: boolean, isLinked: boolean): MenuItem[] {
  const { version, pinned } = summary;
  if (summary.damage) return [];
  return [
    pinned
      ? { label: t('Unpin'), icon: PinOff, run: () => unpinVersion(slot, summary) }
      : { label: t('Pin and name…'), icon: Pin, run: () => pin(slot, summary) },
    slot.summary && {
      label: t('New slot from this version'),
      icon: GitBranch,
      run: () => branchVersion(slot, version),
    },
    ...(isLinked
      ? listPlainFileActions({ ...slot.address, version }, `${slot.name} ${formatFileDate(summary.time)}`)
      : []),
    !current && { label: t('View this version'), icon: Eye, run: () => viewVersion(version) },
    !current && { label: t('Restore'), icon: Undo2, run: () => restore(slot, version) },
  ].filter((item) => typeof item === 'object');
}

function Comparison({ history, chosen, isLinked }: { history: VersionSummary[]; chosen: Entry[]; isLinked: boolean }) {
  const slot = useSlot();
  const [against, setAgainst] = useState<'previous' | 'current'>('previous');
  const [{ newest }, { oldest }] = [chosen[0], chosen.at(-1)] as [Entry, Entry];
  const current = history[0] as VersionSummary;
  const one = newest === oldest;
  const toCurrent = one && against === 'current' && newest !== current;
  const to = toCurrent ? current : newest;
  const from = chosen.length > 1 || toCurrent ? oldest.version : getBaseVersion(history, { newest, oldest });
  const damage = to.damage ?? oldest.damage;
  const side = (version: number) => ({ slot: slot.address.slot, version });
  const options = [
    ['previous', t('What it changed')],
    ['current', t('What changed since')],
  ] as const;
  const isShared = history.some(({ computer }) => computer && computer.name !== newest.computer?.name);
  const savedOn = isShared && newest.computer?.name;
  const modifier = keysLabel('CmdOrCtrl+').replace('+', '');

  return (
    <div className="column">
      <div className="toolbar version-bar">
        <div className="grow" title={t('Select two versions with {modifier} to compare them.', { modifier })}>
          <h3>
            {one
              ? t('Version {version}', { version: newest.version })
              : t('From version {from} to {version}', { from: from ?? oldest.version, version: to.version })}
          </h3>
          <small>{[exactTime(newest.time), savedOn].filter(Boolean).join(' · ')}</small>
        </div>
        {one && newest !== current && !damage && (
          <Select bare label={t('Compare')} value={against} options={options} onChange={setAgainst} />
        )}
        {one &&
          actionsOn(slot, newest, newest === current, isLinked).map(({ label, icon, run }) =>
            icon === Undo2 ? (
              <Button key={label} onPress={run}>
                {label}
              </Button>
            ) : (
              <IconButton key={label} {...{ label, icon }} onPress={run} />
            ),
          )}
      </div>
      {damage ? (
        <Empty icon={CircleAlert} title={t('This version is damaged')} text={say(damage.text)} />
      ) : (
        <Changes
          key={`${from} ${to.version}`}
          from={from === undefined ? undefined : side(from)}
          to={side(to.version)}
          reveals
        />
      )}
    </div>
  );
}

export function History() {
  const slot = useSlot();
  const query = useCall('history', slot.address);
  const history = query.data;
  const isLinked = useCall('listGames', {}).data?.find(({ id }) => id === slot.address.game)?.kind === 'linked';
  const [unfolded, setUnfolded] = useState<ReadonlySet<string>>(new Set());
  const [selected, setSelected] = useState<string[]>([]);
  // A player chooses among a linked game's saves by their places and times, so none is folded away.
  const entries = useMemo(
    () => (isLinked ? listSingleEntries(history ?? []) : foldRuns(history ?? [], unfolded)),
    [history, unfolded, isLinked],
  );
  if (!history) return <Pending query={query} />;
  if (entries.length === 0) {
    const text = t('Every save and every edit becomes a version.');
    return <Empty icon={HistoryIcon} title={t('No versions yet')} text={text} />;
  }

  // A selected version that has since been folded into a run stays the one that is compared.
  const singles = () => (isLinked ? entries : foldRuns(history, new Set(entries.map(keyOf))));
  const wanted = new Set(selected);
  const found = wanted.size ? singles().filter(({ key }) => wanted.has(key)) : [];
  const chosen = found.length ? found : entries.slice(0, 1);
  const active = entries.find(({ key }) => key === selected.at(-1)) ?? (chosen[0] as Entry);
  function fold({ key, unfolded: open }: Entry, unfold = !open): void {
    if (open !== undefined)
      setUnfolded(new Set(unfold ? [...unfolded, key] : [...unfolded].filter((other) => other !== key)));
  }
  const viewable = active.unfolded === undefined && active.newest !== history[0] && !active.newest.damage;

  return (
    <div className="column history">
      <div>
        <div className="column timeline">
          <SelectableList
            label={t('Versions')}
            items={entries}
            keyOf={keyOf}
            getHeading={getDayHeading}
            rowHeight={48}
            selected={found.length ? selected : chosen.map(keyOf)}
            onSelect={setSelected}
            keys={{
              Enter: () => (viewable ? viewVersion(active.newest.version) : fold(active)),
              ArrowRight: () => fold(active, true),
              ArrowLeft: () => fold(active, false),
            }}
            menu={([entry, other]) =>
              entry && !other && entry.unfolded === undefined
                ? actionsOn(slot, entry.newest, entry.newest === history[0], isLinked)
                : []
            }
          >
            {(entry) => <TimelineRow {...{ entry, history, isLinked }} onToggle={() => fold(entry)} />}
          </SelectableList>
        </div>
        <Comparison {...{ history, chosen, isLinked }} />
      </div>
    </div>
  );
}
