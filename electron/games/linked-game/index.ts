export { discoverGames } from './grouping/discover.ts';
export type { Reported } from './snapshot/findings.ts';
export type { LinkedGame } from './linked-game.ts';
export { assertLinkable, isLinked, openLinkedGame } from './open.ts';
export { previewDirectory, previewSources } from './grouping/preview.ts';
export { usesSteamCloud } from './scan/steam-cloud.ts';
