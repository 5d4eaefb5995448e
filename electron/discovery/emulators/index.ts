import { dolphin } from './dolphin.ts';
import { duckStation } from './duckstation.ts';
import type { Emulator } from './emulator.ts';
import { melonDs } from './melonds.ts';
import { mgba } from './mgba.ts';
import { pcsx2 } from './pcsx2.ts';
import { ppsspp } from './ppsspp.ts';
import { retroArch } from './retroarch.ts';
import { rpcs3 } from './rpcs3.ts';
import { ryujinx } from './ryujinx.ts';

/** A file that two of them would take belongs to the first. */
export const emulators: readonly Emulator[] = [
  pcsx2,
  mgba,
  melonDs,
  retroArch,
  duckStation,
  dolphin,
  ppsspp,
  rpcs3,
  ryujinx,
];
