// A slot's fields for the list of slots, read from its main file.
import type { SlotFacts } from '../../../../shared/slot-fields.ts';
import { listKeys, type Node } from '../../../../shared/values/node.ts';
import { readText } from '../../../engines/index-file.ts';
import type { FoundSlot } from '../../../engines/layout.ts';
import { findMainSaveName, matchesFilePattern } from '../../../profiles/address.ts';
import { getSlotFacts } from '../../../profiles/fields.ts';
import { withBuiltInProfiles } from '../../../profiles/match.ts';
import type { FieldDefinitions } from '../../../profiles/schema.ts';
import type { SaveDirectory } from '../scan/save-directory.ts';

/** Listing must stay quick, so a file that no profile names is read only if it is small and the game has few. */
const MAX_BYTES = { named: 8 * 1024 * 1024, other: 256 * 1024 };
const MAX_GAME_FILES = 200;
/** A pattern with fewer literal characters, such as `*.sav`, names the files of many games. */
const MIN_LITERAL_LENGTH = 6;
const MAX_ROOT_KEYS = 500;
const SAVE_NAME_KEY = /^(save(game)?(display)?(name|title)|worldname)$/;

function getMaxBytes({ options, listing }: SaveDirectory, name: string): number {
  const isNamedByProfile = withBuiltInProfiles(options.profiles)
    .flatMap(({ match }) => match?.files ?? [])
    .some((pattern) => pattern.replaceAll('*', '').length >= MIN_LITERAL_LENGTH && matchesFilePattern(pattern, name));
  if (isNamedByProfile) return MAX_BYTES.named;
  return listing.files.size > MAX_GAME_FILES ? 0 : MAX_BYTES.other;
}

function findSaveName(root: Node): string | undefined {
  const keys = root.kind === 'leaf' || root.size > MAX_ROOT_KEYS ? [] : listKeys(root);
  const nameKey = keys.find((key) => SAVE_NAME_KEY.test(key.toLowerCase().replaceAll('_', '')));
  return nameKey && readText(root, nameKey);
}

/** Reads the file once for each change of it. */
export async function readSlotFacts(
  folder: SaveDirectory,
  { files, part }: FoundSlot,
  mainName = findMainSaveName([...files.keys()]) ?? '',
  pins: FieldDefinitions = {},
): Promise<SlotFacts> {
  const file = files.get(mainName);
  if (!file || part || file.size > getMaxBytes(folder, mainName)) return {};
  return folder.fact(file, `facts ${JSON.stringify(pins)}`, async () => {
    const { root } = await folder.open(file);
    const facts = getSlotFacts({ names: [mainName], open: () => root }, { profiles: folder.options.profiles, pins });
    return { ...facts, name: facts.name ?? findSaveName(root) };
  });
}
