// The fields of a farm that players look for. The Chinese words are those of the game's own menus.
import { msg } from '../../../shared/messages/text.ts';
import { listKeys, type Branch } from '../../../shared/values/node.ts';
import type { EngineNames } from '../engine.ts';
import { BACKUP, listLabels } from '../names.ts';
import { FARM, INFO } from './slots.ts';

const FARMER: Parameters<typeof listLabels>[1] = {
  money: [msg('Money'), 'gold', '金币', '金錢', '金幣'],
  stamina: [msg('Energy'), '体力'],
  maxStamina: [msg('Most energy'), '体力'],
  health: [msg('Health'), '血量'],
  maxHealth: [msg('Most health'), '血量'],
  items: [msg('Inventory'), '物品'],
  friendshipData: [msg('Friendships'), '友谊'],
  clubCoins: [msg('Qi coins')],
  name: [msg('Name', { context: 'character' })],
  farmName: [msg('Farm name')],
  farmingLevel: [msg('Farming level')],
  miningLevel: [msg('Mining level')],
  foragingLevel: [msg('Foraging level')],
  fishingLevel: [msg('Fishing level')],
  combatLevel: [msg('Combat level')],
};

const WORLD: Parameters<typeof listLabels>[1] = {
  player: [msg('Farmer'), '玩家'],
  currentSeason: [msg('Season')],
  dayOfMonth: [msg('Day')],
  year: [msg('Year')],
};

/** The game loads the farm's own file. The others repeat its fields, so they get no names but a word on what they are. */
export function farmNames(_: string, slot: Branch): EngineNames {
  const labels = listKeys(slot).flatMap((name) => {
    if (name === INFO) return [{ pattern: [name], text: msg('only for the load screen') }];
    if (name.endsWith('_old')) return [{ pattern: [name], text: BACKUP }];
    if (!FARM.test(name)) return [];
    return [...listLabels([name, 'SaveGame', 'player'], FARMER), ...listLabels([name, 'SaveGame'], WORLD)];
  });
  return { rules: [], labels };
}
