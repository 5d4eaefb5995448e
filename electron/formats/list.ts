import { adventureCreator } from './adventure-creator/index.ts';
import { blockWorld } from './block-world/index.ts';
import { configNode } from './config-node/index.ts';
import { es3 } from './es3/index.ts';
import type { Format } from './format.ts';
import { godotVar } from './godot-var/index.ts';
import { gvas } from './gvas/index.ts';
import { godotText } from './godot-text/index.ts';
import { ini } from './ini/index.ts';
import { json } from './json/index.ts';
import { lines } from './lines/index.ts';
import { marshal } from './marshal/index.ts';
import { nbt } from './nbt/index.ts';
import { lua } from './lua/index.ts';
import { nrbf } from './nrbf/index.ts';
import { odinJson } from './odin/index.ts';
import { pickle } from './pickle/index.ts';
import { registryExport } from './registry/index.ts';
import { renpy, renpyPersistent } from './renpy/index.ts';
import { rpgMakerMv, rpgMakerMz } from './rpg-maker/index.ts';
import { shifted } from './shifted/index.ts';
import { sqlite } from './sqlite/index.ts';
import { xml } from './xml/index.ts';
import { playerPrefs } from './xml/player-prefs.ts';
import { zip } from './zip/index.ts';

/** Among formats of one rank, the earlier is tried first. */
export const FORMATS: readonly Format[] = [
  // Binary
  nrbf,
  adventureCreator,
  nbt,
  gvas,
  godotVar,
  marshal,
  sqlite,
  renpy,
  renpyPersistent,
  pickle,
  zip,
  // JSON and its dialects
  es3,
  rpgMakerMv,
  rpgMakerMz,
  odinJson,
  json,
  // Other text
  blockWorld,
  playerPrefs,
  registryExport,
  xml,
  lua,
  godotText,
  configNode,
  ini,
  shifted,
  lines,
];
