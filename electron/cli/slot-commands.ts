import { Option, type Command } from 'commander';
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import type { SlotSummary } from '../../shared/model.ts';
import type { Game } from '../games/game.ts';
import {
  gameCommand,
  jsonId,
  slotCommand,
  warnBeforehand,
  warnOfSteamCloud,
  withGame,
  type Options,
} from './game-command.ts';
import { localTime, printArray, printColumns, printResult, printWarning } from './output.ts';

let collator: Intl.Collator | undefined;

/** Constructing the collator takes 7 ms, and most listings compare no ids. */
function compareIds(left: string, right: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(left, right);
}

const ORDERS = {
  updated: (a: SlotSummary, b: SlotSummary) => b.updated - a.updated || compareIds(b.id, a.id),
  created: (a: SlotSummary, b: SlotSummary) => b.created - a.created || compareIds(b.id, a.id),
  id: (a: SlotSummary, b: SlotSummary) => compareIds(a.id, b.id),
};

export function addSlotCommands(program: Command): void {
  gameCommand(program, 'list', "list a game's slots")
    .addOption(new Option('--by <order>', 'times are newest first').choices(Object.keys(ORDERS)).default('updated'))
    .option('--trash', 'list the deleted slots')
    .action(withGame(list));

  slotCommand(program, 'delete', 'move a slot to the trash').action(withGame(deleteSlot));

  gameCommand(program, 'undelete', 'bring a slot back from the trash')
    .argument('<slot>', 'an id from "list --trash"')
    .action(withGame(undelete));
}

async function list(
  game: Game,
  { json, by, trash }: Options & { by: keyof typeof ORDERS; trash?: boolean },
): Promise<void> {
  const slots = trash ? (await game.listTrash()).map(({ slot }) => slot) : await game.listSlots();
  slots.sort(ORDERS[by]);
  if (json)
    printArray(
      slots.map(({ id, name, updated }) => JSON.stringify({ id: jsonId(game, id), name, updated: new Date(updated) })),
    );
  else if (slots.length === 0) printWarning(msg('There are no slots here.'));
  else {
    const time = by === 'created' ? by : 'updated';
    const hasNotes = slots.some(({ note }) => note);
    const rows = slots.map((slot) => [
      slot.id,
      localTime(slot[time]),
      slot.damage ? `${slot.name} [damaged]` : slot.name,
      ...(hasNotes ? [slot.note?.replace(/\s+/g, ' ') ?? ''] : []),
    ]);
    printColumns([['ID', time.toUpperCase(), 'NAME', ...(hasNotes ? ['NOTE'] : [])], ...rows]);
  }
  for (const { id, damage, notices = [] } of slots) {
    for (const text of damage ? [damage.text, ...notices] : notices)
      printWarning(msg('Slot {id}: {text}', { id, text }));
  }
}

async function deleteSlot(game: Game, options: Options, slot: string): Promise<void> {
  await warnBeforehand(game);
  await game.deleteSlot(slot);
  printResult(options, { id: jsonId(game, slot) }, `Moved slot ${slot} to the trash. "undelete" brings it back.`);
}

/** A game may use an id again, so the trash can hold it several times. The last one deleted comes back first. */
async function undelete(game: Game, options: Options, slot: string): Promise<void> {
  const byName = game.kind === 'store' && /\D/.test(slot);
  const found = (await game.listTrash()).find(({ slot: { id, name } }) => id === slot || (byName && name === slot));
  if (!found) {
    throw new SlotkeeperError('slot-missing', msg('Slot {slot} is not in the trash.', { slot }));
  }
  await warnBeforehand(game);
  const id = await game.undelete(found.entry);
  warnOfSteamCloud(game);
  printResult(
    options,
    { id: jsonId(game, id) },
    `Brought slot ${slot} back${id === found.slot.id ? '' : ` as ${id}, since its id is taken`}.`,
  );
}
