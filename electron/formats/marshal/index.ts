// Ruby's Marshal, in which RPG Maker XP, VX and VX Ace write their saves and their Data folder.
import type { Format } from '../format.ts';
import { openMarshal } from './nodes.ts';

export const marshal: Format = {
  id: 'marshal',
  label: 'Ruby Marshal',
  probe: ({ head }) => (/^\x04\x08[0TFilf"/:[{}oSuUdcmMIeC]/.test(head) ? 'likely' : undefined),
  open: ({ bytes }) => openMarshal(bytes),
};
