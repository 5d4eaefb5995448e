import { Ellipsis, FileX, RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Tab as TabButton, TabList, TabPanel, Tabs } from 'react-aria-components';
import { SlotkeeperError } from '../../shared/errors.ts';
import type { GameInfo } from '../../shared/ipc/games.ts';
import { SETTINGS, type SlotSummary } from '../../shared/model.ts';
import { useCommand } from '../app/commands.ts';
import { navigate, useNavigation, type Tab } from '../app/navigation.ts';
import { t } from '../app/words.ts';
import { Editor } from '../editor/Editor.tsx';
import { SlotContext, useOpenSlot, useSlot } from '../editor/open-slot.ts';
import { SaveBar } from '../editor/SaveBar.tsx';
import { History } from '../history/History.tsx';
import { Notices } from '../history/Notices.tsx';
import { Damage, OverwrittenEdit, Viewing } from '../history/SlotBanners.tsx';
import { reset } from '../history/version-actions.ts';
import { WorldMap } from '../map/WorldMap.tsx';
import { SlotNotices } from '../recovery/SlotNotices.tsx';
import { StateTab } from '../state/StateTab.tsx';
import { IconButton } from '../ui/Button.tsx';
import { Empty, Failure, Loading } from '../ui/Status.tsx';
import { Details } from './Details.tsx';
import { slotMenu } from './slot-actions.ts';
import { slotName } from './slot-list.ts';

interface Props {
  game: string;
  slot: string;
  info: GameInfo;
  /** Settings, the template and a slot that is gone have a name in place of a summary. */
  summary?: SlotSummary;
  name?: string;
}

/** For the tabs that need the slot's values. */
function WhenOpen({ children }: { children: ReactNode }) {
  const { state, error, summary, progress, cancel, reopen } = useSlot();
  const viewing = useNavigation((navigation) => navigation.viewing);
  // Values that were read before the damage are not what the slot holds.
  const outdated = state?.stranded !== undefined && state.undoable === 0;
  if ((state && !outdated) || (viewing !== undefined && (error || outdated))) return children;
  if (!error && !outdated) return <Loading progress={progress} onCancel={cancel} />;
  const failure = state?.stranded ? new SlotkeeperError(state.stranded.code, state.stranded.text) : error;
  if (!summary?.damage) return <Failure error={failure} retry={reopen} />;
  const text = t('Its earlier versions are in the History tab.');
  return <Empty icon={FileX} title={t('This slot cannot be read')} text={text} />;
}

export function SlotPane({ game, slot: id, info, summary, name: given }: Props) {
  const name = summary ? slotName(summary) : (given ?? id);
  const slot = useOpenSlot({ game, slot: id, name }, summary);
  const wanted = useNavigation((navigation) => navigation.tab);
  const viewing = useNavigation((navigation) => navigation.viewing);
  useCommand('showHistory', () => navigate({ tab: 'history' }));
  useCommand('find', () => navigate({ tab: 'values' }), wanted !== 'values' && wanted !== 'state');

  const tabs: [Tab, string, ReactNode][] = [
    [
      'values',
      t('Values'),
      <WhenOpen key="values">
        <Editor key={viewing} version={viewing} />
      </WhenOpen>,
    ],
    ['history', t('History'), <History key="history" />],
  ];
  if (slot.state?.hasMap) tabs.splice(1, 0, ['map', t('Map'), <WorldMap key="map" version={viewing} />]);
  if (info.kind === 'store' && id !== SETTINGS) {
    tabs.splice(1, 0, [
      'state',
      t('State'),
      <WhenOpen key="state">
        <StateTab version={viewing} />
      </WhenOpen>,
    ]);
  }
  if (summary) tabs.push(['details', t('Details'), <Details key="details" {...{ game, info }} slot={summary} />]);
  const tab = tabs.some(([key]) => key === wanted) ? wanted : 'values';

  const resetItem = info.hasTemplate && {
    label: t('Reset to the template'),
    icon: RotateCcw,
    run: () => reset(slot),
  };

  return (
    <SlotContext value={slot}>
      <div className="heading">
        <h2 className={summary ? 'clip data' : 'clip'} title={name}>
          {name}
        </h2>
        <span className="grow" />
        {summary && (
          <IconButton
            icon={Ellipsis}
            label={t('Slot actions')}
            menu={() => slotMenu(game, info, [summary], [resetItem])}
          />
        )}
      </div>
      <Tabs className="column" selectedKey={tab} onSelectionChange={(key) => navigate({ tab: key as Tab })}>
        <TabList className="tabs" aria-label={name}>
          {tabs.map(([key, label]) => (
            <TabButton key={key} id={key}>
              {label}
            </TabButton>
          ))}
        </TabList>
        <TabPanel key={tab} id={tab} className="column">
          <Damage />
          <OverwrittenEdit />
          {info.kind === 'linked' && <SlotNotices />}
          <Notices />
          {viewing !== undefined && tab !== 'history' && tab !== 'details' && <Viewing version={viewing} />}
          {tabs.find(([key]) => key === tab)?.[2]}
        </TabPanel>
      </Tabs>
      <SaveBar />
    </SlotContext>
  );
}
