import { blockWorlds } from './block-worlds/index.ts';
import { easySave } from './easy-save/index.ts';
import { emulatedEngines } from './emulated/index.ts';
import type { Engine } from './engine.ts';
import { gamePass } from './game-pass/index.ts';
import { godot } from './godot/index.ts';
import { levelDb } from './leveldb/index.ts';
import { minecraft } from './minecraft/index.ts';
import { renpy } from './renpy/index.ts';
import { rpgMakerXp } from './rpg-maker-xp/index.ts';
import { rpgMaker } from './rpg-maker/index.ts';
import { stardewValley } from './stardew-valley/index.ts';
import { telltale } from './telltale/index.ts';
import { undertale } from './undertale/index.ts';
import { unity } from './unity/index.ts';
import { unreal } from './unreal/index.ts';

/** Each takes its files from what those before it left, so one that has to read files to know them comes last. */
export const engines: readonly Engine[] = [
  ...emulatedEngines,
  rpgMaker,
  rpgMakerXp,
  minecraft,
  stardewValley,
  renpy,
  undertale,
  unity,
  gamePass,
  levelDb,
  telltale,
  unreal,
  godot,
  blockWorlds,
  easySave,
];
