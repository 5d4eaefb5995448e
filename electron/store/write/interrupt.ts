import { join } from 'node:path';
import { hasCode } from '../../../shared/errors.ts';
import { discardPath, forAll, moveDirectory, uniqueName } from '../../filesystem/disk.ts';

export function unlessGone(error: unknown): false {
  if (hasCode(error, 'ENOENT')) return false;
  throw error;
}

/** Removes these directories from `parent`, so that their sessions fail. */
export async function interruptWriters(parent: string, names: readonly string[]): Promise<void> {
  await forAll(names, async (name) => {
    const away = join(parent, uniqueName());
    if (await moveDirectory(join(parent, name), away).catch(unlessGone)) await discardPath(away);
  });
}
