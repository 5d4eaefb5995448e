// The changes to a mirror that its remote does not have yet. The backup lock protects the file.
import { join } from 'node:path';
import { z } from 'zod';
import { readStateFile, writeStateFile } from '../../filesystem/state-file.ts';

const queueSchema = z.object({
  format: z.literal(1),
  /** By path, the file's fingerprint to upload, or null for a removal. */
  changes: z.record(z.string(), z.string().nullable()),
  /** Of this computer's plain copies, when they were last uploaded. */
  plainCopiesDigest: z.string().optional(),
  /** When the last batch of files was compared with the remote, and the path at which it ended. */
  scrub: z.object({ time: z.number(), lastPath: z.string() }).optional(),
});

export type Queue = z.infer<typeof queueSchema>;

const getQueueFile = (directory: string) => join(directory, 'queue.json');

/** Without its queue, a mirror returns to the remote's state, and the next sync sends the history's versions again. */
export function readQueue(directory: string): Queue {
  return readStateFile(getQueueFile(directory), queueSchema) ?? { format: 1, changes: {} };
}

export async function updateQueue(directory: string, update: (queue: Queue) => void): Promise<void> {
  const queue = readQueue(directory);
  const previous = JSON.stringify(queue);
  update(queue);
  if (JSON.stringify(queue) !== previous) await writeStateFile(getQueueFile(directory), queue);
}
