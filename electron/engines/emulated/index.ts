// The slots of an emulated title. Discovery selects its files, and marks its sources by their identities.
import type { Engine } from '../engine.ts';
import { emulatedDirectories, emulatedFiles } from './slots.ts';

export const emulatedEngines: Engine[] = [
  { name: 'Emulator', layout: emulatedDirectories },
  { name: 'Emulator', layout: emulatedFiles },
];
