// All of the game but its screen and where its saves lie. main.ts plays it in a terminal, and web/ in a browser.
import { CLASS, defineKey, SlotkeeperError, type OpenOptions, type Saves } from 'slotkeeper/browser';
import { SaveEvents } from 'slotkeeper/state';
import { Item, Player } from './player.ts';
import { story } from './story.ts';
import { makeWorld } from './world.ts';

export const saveOptions: OpenOptions = {
  classes: { Player, Item },
  migrations: {
    // The first saves held plain data.
    1: ({ player }) => {
      if (!player) return;
      Object.assign(player, { [CLASS]: 'Player', hand: null });
      for (const item of player.bag) Object.assign(item, { [CLASS]: 'Item', owner: player });
    },
  },
};

const HINTS = defineKey<boolean>('hints', { default: true });
const HELP =
  'Commands: look, talk, buy ITEM, climb, bag, save, quicksave, quickload, slots, load SLOT, new NAME, hints.';

function hint(): string {
  if (story.is('quests', 1, 'done')) return 'save, or start again with new';
  if (story.is('lighthouse', 'door', 'open') || story.is('harbour', 'keeper', 'fed')) return 'buy oil, then climb';
  return story.is('quests', 1, 'unseen') ? 'talk' : 'buy stew, then talk';
}

/** Returns what takes each line that the player types. */
export async function startGame(
  saves: Saves,
  itemsTable: Uint8Array,
  say: (line: string) => void,
): Promise<(line: string) => Promise<void>> {
  const { look, talk, buy, climb, bag, playerSystem } = makeWorld(itemsTable, say);
  const events = new SaveEvents(saves, story);
  let hints = await saves.loadSetting(HINTS);
  let startedAt = Date.now();

  const playTime = () => Math.round((Date.now() - startedAt) / 1000);
  const forMenu = () => ({ playTime: playTime(), facts: { gold: playerSystem.save().gold } });

  events.register('player', playerSystem);
  events.register('clock', {
    save: () => ({ seconds: playTime() }),
    load: ({ seconds }) => (startedAt = Date.now() - seconds * 1000),
  });
  events.onLoad(({ slot, strays }) => {
    say(`Playing slot ${slot}.`);
    for (const { path } of strays) say(`This game does not know ${path.join('/')}, and keeps it as it is.`);
    look();
  });

  let questMoved = false;
  story.onChange(({ group, cause }) => (questMoved ||= group === 'quests' && cause !== 'load'));

  async function save(): Promise<void> {
    // The next quicksave or autosave would go over a save that was put into its slot.
    const current = events.slot === undefined ? undefined : await saves.getSlot(events.slot);
    if (!current || /^(quicksave|autosave \d)$/.test(current.name))
      await events.saveAsNew({ name: 'Lighthouse', ...forMenu() });
    else await events.save(forMenu());
    say(`Saved to slot ${events.slot}.`);
  }

  async function listSlots(): Promise<void> {
    const slots = await saves.listSlots();
    if (slots.length === 0) say('There are no slots yet.');
    for (const { id, name, facts, updated } of slots) {
      say([id, name, facts && `${facts.gold} gold`, updated.toLocaleString()].join('  '));
    }
  }

  async function switchHints(): Promise<void> {
    await saves.saveSetting(HINTS, (hints = !hints));
    say(`Hints are ${hints ? 'on' : 'off'}.`);
  }

  const commands = new Map<string, (argument: string) => unknown>([
    ['look', look],
    ['talk', talk],
    ['buy', buy],
    ['climb', climb],
    ['bag', bag],
    ['save', save],
    ['quicksave', () => events.saveTo('quicksave', forMenu()).then(() => say('Quicksaved.'))],
    ['quickload', () => events.load('quicksave')],
    ['slots', listSlots],
    ['load', (slot) => (slot ? events.load(/^\d+$/.test(slot) ? Number(slot) : slot) : listSlots())],
    ['new', (name) => events.newSlot({ name: name || 'Lighthouse' })],
    ['hints', switchHints],
  ]);

  async function play(line: string): Promise<void> {
    const [word = '', ...rest] = line.trim().split(/\s+/);
    try {
      await (commands.get(word.toLowerCase()) ?? (() => say(HELP)))(rest.join(' '));
      if (questMoved) await events.autosave({ keep: 2, ...forMenu() }).then(() => say('Autosaved.'));
    } catch (error) {
      if (!(error instanceof SlotkeeperError)) throw error;
      say(error.message);
    }
    questMoved = false;
    if (hints) say(`(Try: ${hint()})`);
  }

  say(`THE LIGHTHOUSE\n${HELP}`);
  await play('look');
  return play;
}
