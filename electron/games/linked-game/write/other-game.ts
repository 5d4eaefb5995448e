// Many games share a layout, so that alone does not show that a save belongs to this one.
import { posix } from 'node:path';
import { SlotkeeperError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import { listKeys, type ObjectDocument } from '../../../../shared/values/node.ts';
import type { SlotState } from '../../../engines/layout.ts';
import { openDocument } from '../../../formats/index.ts';
import { isListed, type Survey } from '../grouping/survey.ts';

const MAX_SAMPLE = { fileCount: 20, bytes: 8 * 1024 * 1024, keyCount: 1000 };

const getExtension = (name: string) => posix.extname(name).toLowerCase().replaceAll(/\d+/g, '#');

function listRootKeys({ root }: ObjectDocument): string[] {
  return root.kind === 'object' && root.size <= MAX_SAMPLE.keyCount ? listKeys(root) : [];
}

/** True if no file of `state` has an extension of the game's saves, or if its largest such file shares no root key with them. */
export async function isFromOtherGame({ slots, folder }: Survey, state: SlotState): Promise<boolean> {
  const ownFiles = [...slots.values()].flatMap(({ id, files, part }) =>
    isListed(id) && !part ? [...files.values()] : [],
  );
  if (ownFiles.length === 0) return false;
  const ownExtensions = new Set(ownFiles.map(({ path }) => getExtension(path)));
  const alike = [...state.objects].filter(([name]) => ownExtensions.has(getExtension(name)));
  const [name, file] = alike.sort(([, a], [, b]) => b.size - a.size)[0] ?? [];
  if (name === undefined || !file) return true;
  const keys = new Set(
    file.size > MAX_SAMPLE.bytes ? [] : listRootKeys(openDocument(name, await file.read(), folder.options)),
  );
  const sample = ownFiles.filter(({ path }) => getExtension(path) === getExtension(name));
  if (keys.size === 0 || sample.length > MAX_SAMPLE.fileCount || sample.some(({ size }) => size > MAX_SAMPLE.bytes))
    return false;
  for (const own of sample) {
    const ownKeys = await folder.open(own).then(listRootKeys, () => []);
    if (ownKeys.length === 0 || ownKeys.some((key) => keys.has(key))) return false;
  }
  return true;
}

export function createOtherGameError(file: string): SlotkeeperError {
  return new SlotkeeperError(
    'other-game',
    msg("{file} is unlike this game's saves, and may be from another game. Nothing was imported.", { file }),
  );
}
