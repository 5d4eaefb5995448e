// What a sync records about the slots that it received. A scan reads it too, since such a slot's absence is no loss.
import { join } from 'node:path';
import { z } from 'zod';
import { readStateFile } from '../../../filesystem/state-file.ts';

const receiveStateSchema = z.object({
  format: z.literal(1),
  slots: z.array(z.string()),
  absent: z.array(z.string()).default([]),
  incomplete: z.array(z.tuple([z.string(), z.array(z.string())])).default([]),
});

export const getReceiveStatePath = (gameDirectory: string) => join(gameDirectory, 'arriving.json');

export const readReceiveState = (gameDirectory: string) =>
  readStateFile(getReceiveStatePath(gameDirectory), receiveStateSchema);

/** The identity of a linked game's slot. */
export const formatSlotIdentity = (uid: string, slot: string) => `${uid} ${slot}`;
