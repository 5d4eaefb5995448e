// The values that the user pinned as fields. They are in the game's config, and apply to all of its slots.
import { z } from 'zod';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { SlotId } from '../../../shared/model.ts';
import { isStandardFieldId } from '../../../shared/slot-fields.ts';
import type { Branch, Path } from '../../../shared/values/node.ts';
import { findNode } from '../../../shared/values/pointer.ts';
import { toSlotObjects } from '../../profiles/address.ts';
import { listLineNumbers } from '../../profiles/content/content.ts';
import { scoreKey } from '../../profiles/key-scores.ts';
import { fieldsSchema, type FieldDefinitions } from '../../profiles/schema.ts';
import type { Game } from '../game.ts';
import { createPinAddress } from './pin-address.ts';

const CONFIG_NAME = 'fields';
const pinsSchema = z.object({ format: z.literal(1), pins: fieldsSchema });

export async function loadPins(game: Pick<Game, 'storage'>): Promise<FieldDefinitions> {
  const config = await game.storage.loadConfig(CONFIG_NAME);
  return config === undefined ? {} : pinsSchema.parse(config).pins;
}

async function savePins(game: Game, pins: FieldDefinitions): Promise<void> {
  const { data, error } = pinsSchema.safeParse({ format: 1, pins });
  if (data) return game.storage.saveConfig(CONFIG_NAME, data);
  const reason = error.issues[0]?.message;
  throw new SlotkeeperError('invalid-value', msg('The field cannot be pinned: {reason}', { reason }));
}

/** A pin of a line such as `Gold: 5` is of its number. Of several numbers, only the money is told by its name. */
function narrowToLineNumber(root: Branch, path: Path, name: string): Path {
  const linesPath = path.slice(0, -1);
  const lines = findNode(root, linesPath);
  if (!lines || lines.kind === 'leaf' || lines.typeName !== 'lines' || !findNode(root, path)) return path;
  const numbers = listLineNumbers(lines, Number(path.at(-1)));
  const isMoney = (number: Path) => name === 'money' && scoreKey(number.at(-1) ?? '').money;
  const [match, other] = numbers.length === 1 ? numbers : numbers.filter(isMoney);
  return match && !other ? [...linesPath, ...match] : path;
}

/** `name` is a standard field's id, or the label of a new field. Returns the field's id. */
export async function pinField(game: Game, slot: SlotId, root: Branch, path: Path, name: string): Promise<string> {
  const pins = await loadPins(game);
  const address = createPinAddress(
    toSlotObjects(root),
    name === 'location' ? path : narrowToLineNumber(root, path, name),
    game.kind === 'linked' ? slot : undefined,
  );
  const label = isStandardFieldId(name) ? undefined : name;
  let id = Object.keys(pins).find((other) => pins[other]?.label === name) ?? name;
  if (!/^[a-z][\w-]{0,39}$/i.test(id)) {
    let number = 1;
    while (`field${number}` in pins) number++;
    id = `field${number}`;
  }
  await savePins(game, { ...pins, [id]: { ...address, ...(label && { label }) } });
  return id;
}

export async function unpinField(game: Game, id: string): Promise<void> {
  const remaining = Object.entries(await loadPins(game)).filter(([other]) => other !== id);
  await savePins(game, Object.fromEntries(remaining));
}
