import { FileInput, FileOutput, Files, FolderOpen, Link, Plus, Save, Trash2 } from 'lucide-react';
import { useEffect, useMemo, useRef, useState } from 'react';
import type { GameInfo, GameSummary } from '../../shared/ipc/games.ts';
import type { SlotSummary } from '../../shared/model.ts';
import { useEnvironment } from '../app/environment.ts';
import { selectSlots, useNavigation } from '../app/navigation.ts';
import { useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { useUnsaved } from '../editor/unsaved.ts';
import { gameName } from '../games/game-actions.ts';
import { CompareSlots } from '../history/CompareSlots.tsx';
import { Welcome } from '../home/Welcome.tsx';
import { linkDirectory } from '../link/LinkDialog.tsx';
import { Button } from '../ui/Button.tsx';
import { Empty, Loading, Pending } from '../ui/Status.tsx';
import { DeletedSaves, useLastSave } from './DeletedSaves.tsx';
import { createSlot, deleteSlots } from './slot-actions.ts';
import { filterSlots, sortSlots } from './slot-list.ts';
import { SlotList } from './SlotList.tsx';
import { SlotPane } from './SlotPane.tsx';
import { chooseAndImport, exportSlots } from './transfer.ts';

interface Props {
  game: GameSummary;
  info: GameInfo;
}

function NoSlots({ game, info }: Props) {
  const linked = game.kind === 'linked';
  const { lastSave, isLoading } = useLastSave(game.id, linked);
  if (isLoading) return <Loading />;
  if (lastSave) return <DeletedSaves game={game.id} lastSave={lastSave} />;
  return (
    <Empty
      icon={linked ? FolderOpen : Save}
      title={t('No slots yet')}
      text={
        linked
          ? t('Saves that the game writes to {folder} appear here. Slots that it deleted are in the trash.', {
              folder: game.folder,
            })
          : t(
              'Make a slot, or import a JSON save: you can also drop files on this window. To edit another game’s saves, link its folder.',
            )
      }
    >
      {info.canCreateSlot && (
        <Button look="primary" icon={Plus} onPress={() => createSlot(game.id)}>
          {t('New slot')}
        </Button>
      )}
      <Button icon={FileInput} onPress={() => chooseAndImport(game.id)}>
        {t('Import')}
      </Button>
      {!linked && (
        <Button icon={Link} onPress={() => linkDirectory()}>
          {t('Link a folder')}
        </Button>
      )}
    </Empty>
  );
}

function EmptyPage({ game, info }: Props) {
  if (game.name === '') return <Welcome />;
  return (
    <section className="column" aria-label={t('Slots')} data-pane>
      <div className="heading">
        <h1 className="clip data">{gameName(game)}</h1>
      </div>
      <NoSlots {...{ game, info }} />
    </section>
  );
}

function Several({ game, slots }: { game: string; slots: SlotSummary[] }) {
  const text = t('Select exactly two to see what differs.');
  return (
    <Empty
      icon={Files}
      title={t('{slotCount, plural, one {# slot} other {# slots}} selected', { slotCount: slots.length })}
      text={text}
    >
      <Button icon={FileOutput} onPress={() => exportSlots(game, slots)}>
        {t('Export…')}
      </Button>
      <Button icon={Trash2} onPress={() => deleteSlots(game, slots)}>
        {t('Move to trash')}
      </Button>
    </Empty>
  );
}

export function SlotsPage({ game, info }: Props) {
  const query = useCall('listSlots', { game: game.id });
  const { order, reversed } = useEnvironment().preferences;
  const filter = useNavigation((navigation) => navigation.filter);
  const selected = useNavigation((navigation) => navigation.selected);
  const sorted = useMemo(() => sortSlots(query.data ?? [], order, reversed), [query.data, order, reversed]);
  // A selected slot that is renamed out of the filter stays, or the next keys would go to its neighbour.
  const [kept, setKept] = useState({ filter, selected: [] as string[], ids: [] as string[] });
  if (kept.filter !== filter || kept.selected !== selected) {
    const wanted = new Set(selected);
    const candidates = sorted.filter(({ id }) => wanted.has(id));
    const shown = filterSlots(candidates, filter, kept.filter === filter ? kept.ids : []);
    setKept({ filter, selected, ids: shown.map(({ id }) => id) });
  }
  // By `kept.filter`, so that the render which `setKept` discards does not go through all slots too.
  const slots = useMemo(() => filterSlots(sorted, kept.filter, kept.ids), [sorted, kept]);
  // What the filter hides is not acted on.
  const chosen = useMemo(() => {
    const ids = new Set(selected);
    return slots.filter(({ id }) => ids.has(id));
  }, [slots, selected]);
  // A slot that is gone stays open for as long as it has unsaved edits.
  const stranded = useUnsaved((unsaved) => unsaved.slots).find(
    ({ game: id, slot }) =>
      id === game.id && selected.length === 1 && slot === selected[0] && !sorted.some((other) => other.id === slot),
  );

  // When the selected slot goes, its neighbour takes its place.
  const position = useRef(0);
  // The listing under way may be the first to have it.
  const awaited = query.isFetching && selected.length > 0;
  useEffect(() => {
    const next = slots[Math.min(position.current, slots.length - 1)];
    if (chosen[0]) position.current = slots.indexOf(chosen[0]);
    else if (next && !stranded && !awaited) selectSlots([next.id]);
  }, [slots, chosen, stranded, awaited]);

  if (!query.data) return <Pending query={query} />;
  if (sorted.length === 0 && !stranded) return <EmptyPage {...{ game, info }} />;
  const [first] = chosen;
  const open = chosen.length === 1 ? first?.id : stranded?.slot;
  return (
    <>
      <SlotList game={game.id} title={gameName(game)} total={sorted.length} {...{ info, slots, chosen }} />
      <section className="column" aria-label={t('Slot', { context: 'pane' })} data-pane>
        {open !== undefined && (
          <SlotPane key={open} game={game.id} slot={open} name={stranded?.name} summary={first} info={info} />
        )}
        {chosen.length === 2 && <CompareSlots key={selected.join('\n')} game={game.id} slots={chosen} />}
        {chosen.length > 2 && <Several game={game.id} slots={chosen} />}
      </section>
    </>
  );
}
