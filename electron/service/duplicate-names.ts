import { sep } from 'node:path';
import type { GameSummary } from '../../shared/ipc/games.ts';

/** Gives games of one name the nearest folder that tells them apart. Many games keep their saves in `saves`. */
export function disambiguateNames<Listed extends GameSummary>(games: Listed[]): Listed[] {
  const upwards = ({ folder }: GameSummary) => folder.split(sep).reverse();
  const gamesByName = new Map<string, Listed[]>();
  for (const game of games) if (!gamesByName.get(game.name)?.push(game)) gamesByName.set(game.name, [game]);
  return games.map((game) => {
    const namesakes = (gamesByName.get(game.name) ?? [])
      .filter((other) => other !== game && !other.removed)
      .map(upwards);
    if (!game.external || namesakes.length === 0) return game;
    const own = upwards(game);
    const firstDifferences = namesakes.map((other) => own.findIndex((part, depth) => part !== other[depth]));
    const depths = [...new Set(firstDifferences)].sort((a, b) => b - a);
    return { ...game, place: depths.map((depth) => own[depth]).join(sep) };
  });
}
