import { BellRing, Cloud, FileInput, FolderSync, History, Link, Plus, Radar, Sparkles, SquarePen } from 'lucide-react';
import icon from '../../build/icon.svg';
import { call } from '../app/bridge.ts';
import { useCommand } from '../app/commands.ts';
import { showOutside } from '../app/navigation.ts';
import { t } from '../app/words.ts';
import { addDemo, unnamedGame } from '../games/game-actions.ts';
import { linkDirectory } from '../link/LinkDialog.tsx';
import { createSlot } from '../slots/slot-actions.ts';
import { importFiles } from '../slots/transfer.ts';
import { chooseBackup, chooseRemoteBackup } from '../sync/actions.ts';
import { Button } from '../ui/Button.tsx';
import { LudusaviBanner } from './Ludusavi.tsx';
import './welcome.css';

const newSlot = async () => createSlot(await unnamedGame());

async function importSlots(): Promise<void> {
  const files = await call('chooseFiles', { kind: 'import', several: true });
  if (files.length > 0) await importFiles(await unnamedGame(), files);
}

/** What shows while there is no game. */
export function Welcome() {
  useCommand('newSlot', newSlot);
  useCommand('import', importSlots);
  const promises = [
    {
      Icon: History,
      title: t('Every save is kept'),
      text: t('Go back to any moment, in any game, and see what changed.'),
    },
    {
      Icon: BellRing,
      title: t('Damage is caught'),
      text: t('You hear at once when a save is ruined, and get the good one back.'),
    },
    {
      Icon: SquarePen,
      title: t('Any value can change'),
      text: t('Open a save, change what you like, and undo it later.'),
    },
  ];
  return (
    <section className="welcome" aria-label={t('Welcome')} data-pane>
      <div className="home-top">
        <LudusaviBanner />
      </div>
      <img src={icon} alt="" draggable={false} />
      <h1>{t('Never lose a save again')}</h1>
      <p>
        {t(
          'Slotkeeper finds the games on this computer and keeps their saves as you play. Nothing leaves your computer.',
        )}
      </p>
      <Button look="primary" icon={Radar} onPress={() => showOutside('find')} autoFocus>
        {t('Find my games')}
      </Button>
      <ul>
        {promises.map(({ Icon, title, text }) => (
          <li key={title}>
            <Icon />
            <h2>{title}</h2>
            <p>{text}</p>
          </li>
        ))}
      </ul>
      <div className="buttons">
        <span className="muted">{t('Or:')}</span>
        <Button look="quiet" icon={FolderSync} onPress={() => chooseBackup({ mustExist: true })}>
          {t('Open a backup')}
        </Button>
        <Button look="quiet" icon={Cloud} onPress={() => chooseRemoteBackup({ mustExist: true })}>
          {t('Open a cloud backup')}
        </Button>
        <Button look="quiet" icon={Link} onPress={() => linkDirectory()}>
          {t('Link a folder')}
        </Button>
        <Button look="quiet" icon={FileInput} onPress={importSlots}>
          {t('Import')}
        </Button>
        <Button look="quiet" icon={Plus} onPress={newSlot}>
          {t('New slot')}
        </Button>
        <Button look="quiet" icon={Sparkles} onPress={addDemo}>
          {t('Try the demo game')}
        </Button>
      </div>
    </section>
  );
}
