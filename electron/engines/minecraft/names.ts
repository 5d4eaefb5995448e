// The fields of a world that players look for. The Chinese words are those of the game's own menus.
import { msg, type Text } from '../../../shared/messages/text.ts';
import { listKeys, type Branch, type Path } from '../../../shared/values/node.ts';
import { findNode } from '../../../shared/values/pointer.ts';
import type { EngineNames } from '../engine.ts';
import { BACKUP, createChoiceRule, listLabels } from '../names.ts';
import { LEVEL } from './slots.ts';

const MODE = msg('Game mode');
const MODES = [msg('Survival'), msg('Creative'), msg('Adventure')];
const SPECTATOR = msg('Spectator');
const modeWords: [Text, ...Text[]] = [MODE, ...MODES, SPECTATOR];

const DIFFICULTY = msg('Difficulty');
const DIFFICULTIES = [msg('Peaceful'), msg('Easy'), msg('Normal'), msg('Hard')];

const CHEATS = msg('Allow cheats');
const OFF_OR_ON = [msg('Off', { context: 'Minecraft' }), msg('On', { context: 'Minecraft' })];

function worldNames(world: Path, cheats: string): EngineNames {
  return {
    rules: [
      createChoiceRule([...world, 'Difficulty'], DIFFICULTY, DIFFICULTIES),
      createChoiceRule([...world, cheats], CHEATS, OFF_OR_ON),
    ],
    labels: listLabels(world, {
      Difficulty: [DIFFICULTY],
      [cheats]: [CHEATS, 'commands', '命令'],
      LevelName: [msg('World name')],
    }),
  };
}

function bedrock(): EngineNames {
  const { rules, labels } = worldNames([LEVEL], 'commandsEnabled');
  return {
    rules: [...rules, createChoiceRule([LEVEL, 'GameType'], MODE, { ...MODES, 6: SPECTATOR })],
    labels: [...listLabels([LEVEL], { GameType: modeWords }), ...labels],
  };
}

/** A player has a mode of their own, and the world's is only what a newcomer starts in. */
function java(slot: Branch): EngineNames {
  const world = [LEVEL, 'Data'];
  // Where the world holds its owner, the game ignores that player's own file.
  const players = findNode(slot, [...world, 'Player'])
    ? [[...world, 'Player']]
    : listKeys(slot).flatMap((name) => (/^(playerdata|players\/data)\/[^/]+\.dat$/.test(name) ? [[name]] : []));
  const { rules, labels } = worldNames(world, 'allowCommands');
  const fields: Parameters<typeof listLabels>[1] = {
    playerGameType: modeWords,
    Health: [msg('Health'), '血量'],
    foodLevel: [msg('Hunger')],
    XpLevel: [msg('Experience level')],
    Inventory: [msg('Inventory', { context: 'Minecraft' }), '背包'],
    Pos: [msg('Position'), '坐标'],
  };
  return {
    rules: [
      ...rules,
      ...players.map((player) => createChoiceRule([...player, 'playerGameType'], MODE, [...MODES, SPECTATOR])),
    ],
    labels: [
      ...players.flatMap((player) => listLabels(player, fields)),
      ...labels,
      ...listLabels(world, { GameType: [msg('for new players only')] }),
    ],
  };
}

export function minecraftNames(_: string, slot: Branch): EngineNames {
  const { rules, labels } = findNode(slot, [LEVEL, 'Data']) ? java(slot) : bedrock();
  const backups = listKeys(slot).filter((name) => name.endsWith('.dat_old'));
  return { rules, labels: [...labels, ...backups.map((name) => ({ pattern: [name], text: BACKUP }))] };
}
